"""A complete proof for small or tightly ruled scenes: every reachable state, cheapest first."""

import heapq
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import clingo

from ....world.actions import Action
from ....world.logic import Term
from ....world.scene import TABLE
from ...solving import ground, name, number, term_of
from ..problem import Draft, Problem
from ..space.sites import Sites
from .transitions import transition_program

_State = frozenset[int]  # the solver's literals for the `_state` atoms that are true

_MOST_STATES = 400_000
_SHOWN = """
#show _changes(X) : _next(X), not _state(X).
#show _changes(X) : _state(X), not _next(X).
#show X : occurs(X,0).
#show _perches : _onto(B,0), object(B).
#show _costs/2. #show _unmet/1.
"""


@dataclass(frozen=True, slots=True)
class _Step:
    before: _State
    after: _State
    shown: tuple[Term, ...]

    def count(self, kind: str) -> int:
        return sum(term.name == kind for term in self.shown)


class Sweep:
    """`exceptions` is a lower bound that only rises, and is infinite if there is no plan.

    If the goal is reached, `found` is a best plan under the rules that transitions heed.
    """

    def __init__(self, problem: Problem, sites: Sites | None) -> None:
        self.exceptions: float = 0
        self.found: Draft | None = None
        self.states = 0
        self._problem, self._sites = problem, sites
        self._control = ground(*transition_program(problem, sites), _SHOWN, options=["--models=0"])
        atoms = self._control.symbolic_atoms
        states = {
            atom.symbol.arguments[0]: atom.literal for atom in atoms.by_signature("_state", 1)
        }
        self._literals = tuple(states.values())
        self._meanings: dict[clingo.Symbol, int | Term] = {
            clingo.Function("_changes", [symbol]): literal for symbol, literal in states.items()
        }
        start = (states[atom.symbol.arguments[0]] for atom in atoms.by_signature("_start", 1))
        self._sweeping = self._sweep(frozenset(start))

    def advance(self, states: int) -> None:
        self.states += sum(1 for _ in itertools.islice(self._sweeping, states))

    def _sweep(self, start: _State) -> Iterator[None]:
        order = itertools.count()
        # A cost is exceptions, then steps, then putdowns off the table.
        costs = {start: (0, 0, 0)}
        queue = [(costs[start], next(order), start, False)]
        came: dict[_State, _Step] = {}
        while queue:
            cost, _, state, reached = heapq.heappop(queue)
            if cost > costs[state]:
                continue
            self.exceptions = cost[0]
            if reached:
                self.found = Draft(tuple(reversed(list(self._way_back(came, state)))))
            if reached or len(costs) > _MOST_STATES:
                return
            self._problem.check_time()
            for step in self._steps_from(state):
                more = (
                    cost[0] + step.count("_costs"),
                    cost[1] + 1,
                    cost[2] + step.count("_perches"),
                )
                if step.after not in costs or more < costs[step.after]:
                    costs[step.after], came[step.after] = more, step
                    heapq.heappush(queue, (more, next(order), step.after, not step.count("_unmet")))
            yield
        self.exceptions = math.inf

    def _steps_from(self, state: _State) -> list[_Step]:
        found: list[_Step] = []

        def keep(model: clingo.Model) -> None:
            meanings = [self._meaning(symbol) for symbol in model.symbols(shown=True)]
            after = state.symmetric_difference(m for m in meanings if isinstance(m, int))
            found.append(_Step(state, after, tuple(m for m in meanings if isinstance(m, Term))))

        assumed = [literal if literal in state else -literal for literal in self._literals]
        self._control.solve(assumed, on_model=keep)
        return found

    def _meaning(self, symbol: clingo.Symbol) -> int | Term:
        """A change of state as its literal, and anything else as a term."""
        if (meaning := self._meanings.get(symbol)) is None:
            meaning = self._meanings[symbol] = term_of(symbol)
        return meaning

    def _way_back(self, came: dict[_State, _Step], state: _State) -> Iterator[Action]:
        while step := came.get(state):
            state, shown = step.before, {term.name: term for term in step.shown}
            if "pickup" in shown:
                yield Action(name(shown["pickup"], 1))
                continue
            thing, support = name(shown["putdown"], 1), name(shown["putdown"], 2)
            sites = self._sites if support == TABLE else None
            yield Action(thing, support, sites.spots[number(shown["_site"], 0)] if sites else None)
