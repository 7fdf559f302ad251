% The thesis's two defaults. They are built in because the drop tests do not bear them out.
-holds(stable(A),I) :- holds(small_base(A),I), not holds(stable(A),I).
-holds(stable(A),I) :- holds(tower_height(A,N),I), N > 4, not holds(stable(A),I).
