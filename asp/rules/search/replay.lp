% Judge a given history. Where the rules allow several answer sets, the kindest counts.
:- occurs(X,I), not _planned(X,I).
occurs(X,I) :- _planned(X,I).

#minimize { 1@3,K,A,I : _broken(K,A,I); 1@2,I : _unmet(I); 1@1,K,A,I : _costly(K,A,I) }.

#show _broken/3. #show _exception/4. #show _costly/3. #show _unmet/1.
