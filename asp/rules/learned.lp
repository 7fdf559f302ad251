% Written by: whybot learn --from-scratch --scenes 600 --seed 0 --network

% Anything that is on the table is stable.
%! strength=1 decay=0.001953 agreeing=1715 cases=1725
holds(stable(A),I) :- holds(relation(on,A,table),I).

% Anything that is above something with an irregular surface is unstable.
%! strength=1 decay=0.001953 agreeing=330 cases=358
-holds(stable(A),I) :- holds(relation(above,A,B),I), has_surface(B,irregular).

% Anything that is not behind anything is in full view.
%! strength=1 decay=0.001953 agreeing=1757 cases=1763
-holds(occluded(A),I) :- object(A), step(I), not holds(relation(behind,A,_),I).
