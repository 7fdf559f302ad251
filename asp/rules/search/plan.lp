% A plan of exactly _last(H) steps.
:- _unmet(I).
:- _demanded(K), not _does(K,_).
:- _ends_empty, _last(H), _holding(H).
:- _most_exceptions(M), #count { K,A,I : _costly(K,A,I) } > M.

% Among equals, park on the table, and leave alone what the goal only describes.
_perched(I) :- occurs(putdown(robot,A,B),I), object(B), not _names(putdown(robot,A,B)).
#minimize {
    1@3,K,A,I : _costly(K,A,I);
    1@2,I : _perched(I);
    1@1,I : occurs(pickup(robot,A),I), _described(A)
}.
#heuristic _onto(table,I) : _puts(I). [1,sign]

% Going back on the last action is never needed when the rules have no memory.
:- _direct, occurs(putdown(robot,A,B),I), occurs(pickup(robot,A),I+1).
:- _direct, occurs(pickup(robot,A),I), holds(relation(on,A,B),I), object(B), _onto(B,I+1).

#show _pick(A,I) : occurs(pickup(robot,A),I).
#show _onto/2.
#show _ends(A,B,I) : _either(I), holds(relation(on,A,B),I+1), not holds(relation(on,A,B),I).
#show _ends(A,hand,I) : _either(I), holds(in_hand(robot,A),I+1), not holds(in_hand(robot,A),I).
#show _pick(A,I) : occurs(putdown(robot,A,B),I).
