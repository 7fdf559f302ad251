% Picking up
-occurs(pickup(robot,A),I) :- holds(relation(below,A,B),I).
-occurs(pickup(robot,A),I) :- holds(in_hand(robot,B),I), object(A).
-occurs(pickup(robot,A),I) :- too_wide(A), step(I).
-occurs(pickup(robot,A),I) :- out_of_reach(A), step(I).

% Putting down
-occurs(putdown(robot,A,B),I) :- holds(relation(below,B,C),I), object(A).
-occurs(putdown(robot,A,A),I) :- object(A), step(I).
-occurs(putdown(robot,A,B),I) :- out_of_reach(B), object(A), step(I).
-occurs(putdown(robot,A,B),I) :- object(A), object(B), step(I), not holds(in_hand(robot,A),I).
-occurs(putdown(robot,A,table),I) :- object(A), step(I), not holds(in_hand(robot,A),I).
