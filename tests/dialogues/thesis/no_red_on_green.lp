% No code and no template knows of this rule.
-occurs(putdown(robot,A,B),I) :- has_color(A,red), has_color(B,green), step(I).
