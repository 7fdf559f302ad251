% What the rules about stability and occlusion are made of.

holds(small_base(A),I) :- holds(relation(below,B,A),I), has_size(B,small), not has_size(A,small).
holds(irregular_below(A),I) :- holds(relation(below,B,A),I), has_surface(B,irregular).

% An object is usually hidden by one that stands just in front of it at the same level.
holds(occluded(A),I) :-
    holds(relation(directly_behind,A,B),I),
    holds(tower_height(A,N),I), holds(tower_height(B,N),I),
    not -holds(occluded(A),I).
