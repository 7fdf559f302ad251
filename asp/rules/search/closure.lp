% Steps that make progress from states built of the literals that are _known to be reachable.
#external _known(X) : _state(X).
#external _permitted(K,A) : _costs(K,A).
#external _strict.
:- _state(X), not _known(X).
:- _strict, _costs(K,A), not _permitted(K,A).

_advances :- _next(X), not _known(X).
_advances :- not _unmet(1).
:- not _advances.

#show _known(X) : _next(X), not _known(X).
#show _permitted(K,A) : _costs(K,A), not _permitted(K,A).
#show _reached : not _unmet(1).
