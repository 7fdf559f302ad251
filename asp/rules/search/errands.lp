% Where added effects move things: each object that only the arm can move, and that _must move,
% takes two steps. A plan of this length has only _slack(S) steps besides.
_lifted(A,I+1) :- _must(A), occurs(pickup(robot,A),I).
_lifted(A,0) :- _must(A), holds(in_hand(robot,A),0).
_lifted(A,I+1) :- _lifted(A,I), step(I+1).
_delivers(A,I) :- _must(A), occurs(putdown(robot,A,B),I), _names(putdown(robot,A,B)).
_delivers(A,I) :- _must(A), occurs(putdown(robot,A,B),I), not _aimed(A).
_delivered(A,I+1) :- _delivers(A,I).
_delivered(A,I+1) :- _delivered(A,I), step(I+1).
:- _must(A), _last(H), not _lifted(A,H).

_useful(I) :- _must(A), occurs(pickup(robot,A),I), not _lifted(A,I).
_useful(I) :- _delivers(A,I), not _delivered(A,I).
:- _slack(S), #count { I : _either(I), not _useful(I) } > S.
