% How spatial relations compose. In relation(R,A,B), B is the reference.
% What rests on what is observed, and so are the relations across the table.

% Towers
holds(relation(under,B,A),I) :- holds(relation(on,A,B),I), object(B).
holds(relation(above,A,B),I) :- holds(relation(on,A,B),I), object(B).
holds(relation(above,A,C),I) :- holds(relation(on,A,B),I), holds(relation(above,B,C),I).
holds(relation(below,B,A),I) :- holds(relation(above,A,B),I).

holds(tower_height(A,1),I) :- holds(relation(on,A,table),I).
holds(tower_height(A,N+1),I) :- holds(relation(on,A,B),I), holds(tower_height(B,N),I).

% Contact
holds(relation(touching,A,B),I) :- holds(relation(on,A,B),I), object(B).
holds(relation(touching,B,A),I) :- holds(relation(on,A,B),I), object(B).

% Free tops
-holds(clear(B),I) :- holds(relation(on,A,B),I), object(B).
holds(clear(A),I) :- object(A), step(I), not -holds(clear(A),I).
