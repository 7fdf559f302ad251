"""From the rule instances that fired to the shortest derivations that do not go in circles."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ...world.explanations import Derivation
from ...world.logic import Argument, Axiom, Term
from .slicing import Rulebook
from .solver import as_literal

_COST_OF_A_DEFAULT = 1000  # a certain reason is a better one than a usual one


@dataclass(eq=False)
class _Firing:
    axiom: Axiom
    head: Term
    present: list[Term]
    absent: tuple[Term, ...]
    counted: list[Term] = field(default_factory=list)


class Proofs:
    def __init__(
        self, records: Iterable[Term], book: Rulebook, is_given: Callable[[Term], bool]
    ) -> None:
        self._book, self._is_given = book, is_given
        self._firings: dict[Term, list[_Firing]] = defaultdict(list)
        self._best: dict[Term, Derivation] = {}
        self._costs: dict[Term, int] = {}
        self._read(records)
        self._settle(strictly=True)
        if not self._firings.keys() <= self._best.keys():
            self._settle(strictly=False)  # an aggregate counted what depends on its own result

    def all_for(self, literal: Term) -> tuple[Derivation, ...]:
        """Every instance that concludes a true literal, the best first."""
        if self._is_given(literal) or literal not in self._firings:
            return (Derivation(literal),)
        sound = [
            firing
            for firing in self._firings[literal]
            if literal not in firing.present and all(p in self._best for p in firing.present)
        ]
        return tuple(map(self._derivation, sorted(sound, key=self._cost))) or (Derivation(literal),)

    def _read(self, records: Iterable[Term]) -> None:
        alike: dict[tuple[Argument, ...], list[_Firing]] = defaultdict(list)
        counted = []
        for record in records:
            if record.name == "_counted":
                counted.append(record)
                continue
            number, head, present, absent, values = record.args
            assert isinstance(number, int)
            axiom, literal = self._book.rules[number].axiom, self._book.marked(as_literal(head))
            firing = _Firing(axiom, literal, self._literals(present), (*self._literals(absent),))
            self._firings[literal].append(firing)
            alike[number, head, values].append(firing)
        for record in _without_also_rans(counted):
            for firing in alike[record.args[:3]]:
                firing.counted += self._literals(record.args[3])

    def _literals(self, group: Argument) -> list[Term]:
        assert isinstance(group, Term)
        return [self._book.marked(as_literal(each)) for each in group.args]

    def _settle(self, strictly: bool) -> None:
        """Knuth's generalisation of Dijkstra's algorithm: settle the cheapest ready firing next."""
        waiting: dict[Term, list[_Firing]] = defaultdict(list)
        missing: dict[_Firing, int] = {}
        order: dict[_Firing, int] = {}
        ready: list[tuple[int, int, _Firing]] = []
        for firing in (each for group in self._firings.values() for each in group):
            needed = {*firing.present, *(firing.counted if strictly else ())}
            for literal in needed - self._best.keys():
                if literal not in self._firings or self._is_given(literal):
                    self._best[literal], self._costs[literal] = Derivation(literal), 1
            needed = needed - self._best.keys()
            missing[firing], order[firing] = len(needed), len(order)
            for literal in needed:
                waiting[literal].append(firing)
            if not needed:
                heapq.heappush(ready, (self._cost(firing), order[firing], firing))
        while ready:
            cost, _, firing = heapq.heappop(ready)
            if firing.head not in self._best:
                self._best[firing.head], self._costs[firing.head] = self._derivation(firing), cost
                for other in waiting[firing.head]:
                    missing[other] -= 1
                    if not missing[other]:
                        heapq.heappush(ready, (self._cost(other), order[other], other))

    def _cost(self, firing: _Firing) -> int:
        own = _COST_OF_A_DEFAULT if firing.axiom.is_default else 1
        return own + sum(self._costs[literal] for literal in firing.present)

    def _derivation(self, firing: _Firing) -> Derivation:
        premises = dict.fromkeys((*firing.present, *firing.counted))
        because = tuple(self._best[p] for p in premises if p in self._best and p != firing.head)
        return Derivation(firing.head, firing.axiom, because, firing.absent)


def _without_also_rans(counted: list[Term]) -> Iterator[Term]:
    """Of what a #min or a #max ranged over, only the least or the greatest."""
    ranked: dict[tuple[Argument, ...], list[tuple[int, Term]]] = defaultdict(list)
    for record in counted:
        match record.args[4]:
            case Term(function, (int(value),)):
                merit = value if function == "max" else -value
                ranked[*record.args[:3], function].append((merit, record))
            case _:
                yield record
    for rivals in ranked.values():
        best = max(merit for merit, _ in rivals)
        yield from (record for merit, record in rivals if merit == best)
