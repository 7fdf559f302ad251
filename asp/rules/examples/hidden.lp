% Do not pick up what is hidden behind another object.
% The planner clears the way: it first moves whatever hides the object to where it hides nothing.
-occurs(pickup(robot,A),I) :- holds(occluded(A),I).
