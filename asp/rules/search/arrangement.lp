% The end of a plan alone: a site for each object whose position the goal speaks of.
1 { _ends(A,C) : _allowed(C,K), _width(A,K), not _fixed(A); _ends(A,C) : _at(A,C,0) } 1 :-
    _concerned(A).

_toward(R,A,D) :- _ends(A,C), _lies(R,C,D).
_toward(R,A,D,L) :- _ends(A,C), _width(A,K), _lies(R,C,K,D,L).
_stands(R,A,B) :- _toward(R,A,D), _ends(B,D), A != B.
_stands(R,A,B) :- _toward(R,A,D,L), _ends(B,D), _width(B,L), A != B.

:- _stands(crowding,A,B), _base(A), _base(B).
:- _beside(R,A,B), not _stands(to(R),A,B).
:- _wants(G,A), _ends(A,C), not _suits(G,C).
