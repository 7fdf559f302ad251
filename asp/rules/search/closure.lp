% Steps that make progress from states built of the literals that are _known to be reachable.
#external _known(X) : _state(X).
#external _permitted(K,A) : _costs(K,A).
#external _strict.
:- _state(X), not _known(X).
:- _strict, _costs(K,A), not _permitted(K,A).

% An object that is _owed goes on the goal's tower at last, as that will finally stand.
_loose(B) :- _aim(B,C), not holds(relation(on,B,C),0).
_loose(B) :- _aim(B,C), _loose(C).
_next(_made(A)) :- _owed(A), _aim(A,B), occurs(putdown(robot,A,B),0), not _loose(B).
_unmet(1) :- _owed(A), not _known(_made(A)), not _next(_made(A)).

_advances :- _next(X), not _known(X).
_advances :- not _unmet(1).
:- not _advances.

#show _known(X) : _next(X), not _known(X).
#show _permitted(K,A) : _costs(K,A), not _permitted(K,A).
#show _reached : not _unmet(1).
