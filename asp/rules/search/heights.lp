% The same heights as relations.lp gives, at less cost: one changes only when its object moves.
holds(tower_height(A,1),0) :- holds(relation(on,A,table),0).
holds(tower_height(A,N+1),0) :- holds(relation(on,A,B),0), holds(tower_height(B,N),0).

_lands(1,I) :- _onto(table,I).
_lands(N+1,I) :- _onto(B,I), holds(tower_height(B,N),I).
holds(tower_height(A,N),I+1) :- _lands(N,I), holds(in_hand(robot,A),I).
holds(tower_height(A,N),I+1) :-
    holds(tower_height(A,N),I), step(I+1), not occurs(pickup(robot,A),I).
