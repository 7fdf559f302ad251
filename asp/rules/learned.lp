% Written by: whybot learn --from-scratch --scenes 600 --seed 0

% Something that is on the table is stable.
%! strength=1 decay=0.001953 agreeing=1717 cases=1730
holds(stable(A),I) :- holds(relation(on,A,table),I).

% Something that is above something with an irregular surface is unstable.
%! strength=1 decay=0.01105 agreeing=363 cases=382
-holds(stable(A),I) :- holds(relation(above,A,B),I), has_surface(B,irregular).

% Something that is not behind anything is in full view.
%! strength=1 decay=0.001953 agreeing=1758 cases=1765
-holds(occluded(A),I) :- object(A), step(I), not holds(relation(behind,A,_),I).
