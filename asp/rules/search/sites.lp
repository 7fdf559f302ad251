% Where on the table things go. C and D are sites; K and L are classes of width.
%   _at(A,C,I)          A stands at C, on the table or on a tower
%   _lies(R,C,D)        objects at C and D are in relation R, whatever their widths
%   _lies(R,C,K,D,L)    they are, for these widths
1 { _site(C,I) : _allowed(C,_) } 1 :- _onto(table,I).
_site(C,I) :- _onto(B,I), _at(B,C,I).
_carries(K,I) :- _puts(I), holds(in_hand(robot,A),I), _width(A,K).
:- _onto(table,I), _site(C,I), _carries(K,I), not _allowed(C,K).

_at(A,C,I+1) :- _site(C,I), holds(in_hand(robot,A),I).
_at(A,C,I+1) :- _at(A,C,I), step(I+1), not occurs(pickup(robot,A),I).

% How the object that is put down stands to each other one.
_faces(R,D,I) :- _site(C,I), _lies(R,C,D).
_faces(R,D,L,I) :- _site(C,I), _carries(K,I), _lies(R,C,K,D,L).
_toward(R,B,I) :- _faces(R,D,I), _at(B,D,I).
_toward(R,B,I) :- _faces(R,D,L,I), _at(B,D,I), _width(B,L).
:- _onto(table,I), _toward(crowding,B,I).

% A relation is made by a putdown and lasts until one of its objects is picked up.
_across(R,A,B,I+1) :- _toward(to(R),B,I), holds(in_hand(robot,A),I), A != B.
_across(R,B,A,I+1) :- _toward(from(R),B,I), holds(in_hand(robot,A),I), A != B.
_across(R,A,B,I+1) :-
    _across(R,A,B,I), step(I+1), not occurs(pickup(robot,A),I), not occurs(pickup(robot,B),I).
holds(relation(R,A,B),I) :- _across(R,A,B,I).

% A goal's region or spot.
_placed(G,I) :- _judged(I), _wants(G,A), _at(A,C,I), _suits(G,C).
_unmet(I) :- _judged(I), _wants(G,A), not _placed(G,I).

#show _site/2.
