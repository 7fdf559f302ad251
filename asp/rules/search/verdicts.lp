% What the rules make of a history. K is the number of a rule, and A the object that it concerns.
%   _forbids(K,A,I)      a constraint or an executability condition is broken
%   _discourages(K,A,I)  an action is taken against a default
%   _shaky(K,A,I)        A is unstable, by a rule that is _hard(K) or else a default

% Only making an object unstable counts, since a scene may begin that way.
_unsteady(A,I) :- _shaky(K,A,I).
_falling(A,I) :- _shaky(K,A,I), _hard(K).

_broken(K,A,I) :- _forbids(K,A,I).
_broken(K,A,I+1) :- _shaky(K,A,I+1), _hard(K), step(I), not _falling(A,I).

% The third argument is the rule's step, and the fourth the action's.
_exception(K,A,I,I) :- _discourages(K,A,I).
_exception(K,A,I+1,I) :- _shaky(K,A,I+1), not _hard(K), step(I), not _unsteady(A,I).

% An action that was asked for by name costs nothing.
_named(I) :- occurs(X,I), _names(X).
_costly(K,A,I) :- _exception(K,A,_,I), not _named(I).

#show.
