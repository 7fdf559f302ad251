% One step from any state. A state is a set of literals, and _next is the state after the step.
step(0..1). _either(0).
#external _state(X) : _start(X). [free]
#external _state(X) : _next(X). [free]

holds(relation(on,A,B),0) :- _state(holds(relation(on,A,B),0)).
holds(in_hand(robot,A),0) :- _state(holds(in_hand(robot,A),0)).
_at(A,C,0) :- _state(_at(A,C,0)).
_next(holds(relation(on,A,B),0)) :- holds(relation(on,A,B),1).
_next(holds(in_hand(robot,A),0)) :- holds(in_hand(robot,A),1).
_next(_at(A,C,0)) :- _at(A,C,1).

% States that could be: each object is in one place, and towers stand on the table.
:- _present(A), not 1 { holds(relation(on,A,B),0); holds(in_hand(robot,A),0) } 1.
:- 2 { holds(in_hand(robot,A),0) }.
:- object(B), holds(in_hand(robot,B),0), holds(relation(on,A,B),0).
:- object(B), not _shared(B), 2 { holds(relation(on,A,B),0) }.
#edge (A,B) : holds(relation(on,A,B),0), object(B).
% This follows from the last, but the solver would have to try every order of the objects to see it.
:- _levelled, holds(relation(on,A,B),0), not holds(tower_height(A,_),0).

_judged(1).
_unmet(1) :- _ends_empty, _holding(1).
_costs(K,A) :- _costly(K,A,0).
