% What a plan must include, as part of the state from which one step is taken.
%   _fits(K)    this step's action is the one that demand K names
%   _due(K,N)   K is for step N; _sometime(K): for any step
_next(_clock(N+1)) :- _state(_clock(N)), _due(_,M), N < M.
:- _due(K,N), _state(_clock(N)), not _fits(K).
_named(0) :- _due(K,N), _state(_clock(N)).
_unmet(1) :- _next(_clock(N)).

_next(_done(K)) :- _sometime(K), _fits(K).
_next(_done(K)) :- _state(_done(K)).
_unmet(1) :- _sometime(K), not _next(_done(K)).
