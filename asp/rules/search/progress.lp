% Every object that must move needs one putdown that settles it, and those known to move _twice
% need one before that. A plan of this length has only _slack(S) putdowns to spare.
_settled(A,0) :- object(A), not _must(A).
_settled(A,I+1) :- _settled(A,I), step(I+1), not occurs(pickup(robot,A),I).
_firm(I) :- _onto(table,I).
_firm(I) :- _onto(B,I), _settled(B,I).
_fitting(I) :- occurs(putdown(robot,A,B),I), _names(putdown(robot,A,B)).
_fitting(I) :- _onto(B,I), not _reserved(B), _aimless(I).
_fitting(I) :- _puts(I), holds(in_hand(robot,A),I), _leaves(A).  % it ends in the hand
_aimless(I) :- _puts(I), holds(in_hand(robot,A),I), not _aimed(A).

_parked(A,I+1) :- _twice(A), _puts(I), holds(in_hand(robot,A),I).
_parked(A,I+1) :- _parked(A,I), step(I+1).
_parking(I) :- _twice(A), _puts(I), holds(in_hand(robot,A),I), not _parked(A,I).

_settles(I) :- _firm(I), _fitting(I), not _parking(I).
_settled(A,I+1) :- _settles(I), holds(in_hand(robot,A),I).
:- _must(A), _last(H), not _settled(A,H), not _settled(A,H-1).

_wasted(I) :- _puts(I), not _settles(I), not _parking(I).
_wasted(I) :- occurs(pickup(robot,A),I), _settled(A,I), step(I+2).
:- _slack(S), #count { I : _wasted(I) } > S.
