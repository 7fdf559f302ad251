% Nothing stays on an irregular surface.
-holds(stable(A),I) :- holds(relation(on,A,B),I), has_surface(B,irregular).

% Defaults: a small base and a tall tower are usually unstable.
-holds(stable(A),I) :- holds(small_base(A),I), not holds(stable(A),I).
-holds(stable(A),I) :- holds(tower_height(A,N),I), N > 4, not holds(stable(A),I).
