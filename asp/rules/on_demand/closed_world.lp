% What is false. These are many and large, so each is in force only when another rule reads its head.

% An object is in one place.
-holds(relation(on,A,B),I) :- holds(relation(on,A,C),I), object(B), B != C.
-holds(relation(on,A,table),I) :- holds(relation(on,A,C),I), object(C).
-holds(relation(on,A,B),I) :- holds(in_hand(robot,A),I), object(B).
-holds(relation(on,A,table),I) :- holds(in_hand(robot,A),I).
-holds(in_hand(robot,A),I) :- holds(relation(on,A,B),I).

% Between touching and far
holds(relation(not_touching,A,B),I) :-
    object(A), object(B), A != B, step(I),
    not holds(relation(touching,A,B),I), not holds(relation(far,A,B),I).

% What cannot be shown is false.
-holds(relation(under,A,B),I) :- object(A), object(B), step(I), not holds(relation(under,A,B),I).
-holds(relation(in,A,B),I) :- object(A), object(B), step(I), not holds(relation(in,A,B),I).
-holds(relation(above,A,B),I) :- object(A), object(B), step(I), not holds(relation(above,A,B),I).
-holds(relation(below,A,B),I) :- object(A), object(B), step(I), not holds(relation(below,A,B),I).
-holds(relation(left,A,B),I) :- object(A), object(B), step(I), not holds(relation(left,A,B),I).
-holds(relation(right,A,B),I) :- object(A), object(B), step(I), not holds(relation(right,A,B),I).
-holds(relation(front,A,B),I) :- object(A), object(B), step(I), not holds(relation(front,A,B),I).
-holds(relation(behind,A,B),I) :- object(A), object(B), step(I), not holds(relation(behind,A,B),I).
-holds(relation(directly_behind,A,B),I) :- object(A), object(B), step(I), not holds(relation(directly_behind,A,B),I).
-holds(relation(touching,A,B),I) :- object(A), object(B), step(I), not holds(relation(touching,A,B),I).
-holds(relation(not_touching,A,B),I) :- object(A), object(B), step(I), not holds(relation(not_touching,A,B),I).
-holds(relation(far,A,B),I) :- object(A), object(B), step(I), not holds(relation(far,A,B),I).
-holds(relation(near,A,B),I) :- object(A), object(B), step(I), not holds(relation(near,A,B),I).
-holds(relation(next_to,A,B),I) :- object(A), object(B), step(I), not holds(relation(next_to,A,B),I).
-holds(tower_height(A,N),I) :-
    object(A), step(I), N = 1..M, M = #count { B : object(B) }, not holds(tower_height(A,N),I).
-holds(small_base(A),I) :- object(A), step(I), not holds(small_base(A),I).
-holds(irregular_below(A),I) :- object(A), step(I), not holds(irregular_below(A),I).

% Without a reason for doubt, an object is stable and in view.
holds(stable(A),I) :- object(A), step(I), not -holds(stable(A),I).
-holds(occluded(A),I) :- object(A), step(I), not holds(occluded(A),I).
