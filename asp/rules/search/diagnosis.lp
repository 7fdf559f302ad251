% The fewest outside events that turn what was expected into what was seen.
%   _expected(A,B), _seen(A,B)  the supports; _displaced(A): A is not where it was expected
%   _handled(A)                 the arm has just picked A up or put it down
%   _doubted(A)                 the rules call A unstable where it was expected
%   _dropped(A)                 A is now lower, and near enough to have fallen there
%   _struck(B,A)                B stood where A may have hit it on its way down
_surprising(A) :- _expected(A,B), not _seen(A,B).
_surprising(A) :- _displaced(A).

_possible(slipped,A) :- _handled(A), _expected(A,hand), not _seen(A,hand).
_possible(slipped,A) :- _handled(A), _seen(A,hand), not _expected(A,hand).
_possible(slipped,A) :- _handled(A), _expected(A,table), _surprising(A).
_possible(slipped,A) :- _expected(A,hand), _dropped(A).
_possible(fell,A) :- _dropped(A), _shaken(A), not _expected(A,hand).
_possible(fell,A) :- _handled(A), _expected(A,B), B != hand, _dropped(A).
_possible(moved,A) :- _surprising(A).

% Things fall for a reason: they were unstable, or the arm was at their tower.
_shaken(A) :- _doubted(A).
_shaken(A) :- _jostled(A).
_shaken(A) :- _seen(A,floor).

{ event(E,A) : _possible(E,A) } 1 :- _surprising(A).

% What stands on an object goes with it, or comes down with it.
_explained(A) :- event(E,A).
_explained(A) :- _expected(A,B), _seen(A,B), _explained(B).
_explained(A) :- _expected(A,B), _dropped(A), _collapsed(B).
_collapsed(A) :- event(fell,A).
_collapsed(A) :- _expected(A,B), _dropped(A), _collapsed(B).
% A fall may send things rolling, along the table or off it.
_explained(B) :- _struck(B,A), _collapsed(A), _seen(B,(table;floor)).
:- _surprising(A), not _explained(A).

% Among equally few, blame a person last, and the grasp only if nothing fell.
#minimize { 1@3,E,A : event(E,A); 1@2,A : event(moved,A); 1@1,A : event(slipped,A) }.
#show event/2.
