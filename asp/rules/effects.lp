% Causal laws
holds(in_hand(robot,A),I+1) :- occurs(pickup(robot,A),I).
-holds(relation(on,A,B),I+1) :- occurs(pickup(robot,A),I), holds(relation(on,A,B),I).
holds(relation(on,A,B),I+1) :- occurs(putdown(robot,A,B),I).
-holds(in_hand(robot,A),I+1) :- occurs(putdown(robot,A,B),I).

% Inertia
holds(relation(on,A,B),I+1) :-
    holds(relation(on,A,B),I), step(I+1), not -holds(relation(on,A,B),I+1).
holds(in_hand(robot,A),I+1) :-
    holds(in_hand(robot,A),I), step(I+1), not -holds(in_hand(robot,A),I+1).
