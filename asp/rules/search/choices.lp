% One action at each step. The steps are 0 to _last.
1 { occurs(pickup(robot,A),I) : _may_pick(A,I) } 1 :- _picks(I).
1 { _onto(B,I) : _may_receive(B,I) } 1 :- _puts(I).
occurs(putdown(robot,A,B),I) :- _onto(B,I), holds(in_hand(robot,A),I).

% Pickups and putdowns take turns, unless added effects can fill or empty the hand.
_holding(I) :- holds(in_hand(robot,A),I).
_picks(I) :- _either(I), not _holding(I).
_puts(I) :- _either(I), _holding(I).

:- occurs(pickup(robot,A),I), not _picks(I).
:- occurs(putdown(robot,A,B),I), not _onto(B,I).
:- _broken(K,A,I).
