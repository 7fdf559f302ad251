% The same heights as relations.lp gives, at less cost: one changes only when its object moves.
% No rule tells apart the heights from _ceiling(M) up.
_higher(N,N+1) :- _ceiling(M), N = 1..M-1.
_higher(M,M) :- _ceiling(M).

holds(tower_height(A,1),0) :- holds(relation(on,A,table),0).
holds(tower_height(A,M),0) :- holds(relation(on,A,B),0), holds(tower_height(B,N),0), _higher(N,M).

_lands(1,I) :- _onto(table,I).
_lands(M,I) :- _onto(B,I), holds(tower_height(B,N),I), _higher(N,M).
holds(tower_height(A,N),I+1) :- _lands(N,I), holds(in_hand(robot,A),I).
holds(tower_height(A,N),I+1) :-
    holds(tower_height(A,N),I), step(I+1), not occurs(pickup(robot,A),I).
