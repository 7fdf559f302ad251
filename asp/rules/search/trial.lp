% Enough steps and actions for every kind of rule to be grounded at least once.
step(0..1).
{ occurs(pickup(robot,A),0); occurs(putdown(robot,A,table),0) } :- object(A).
{ occurs(putdown(robot,A,B),0) : object(B); holds(in_hand(robot,A),0) } :- _sample(A).
