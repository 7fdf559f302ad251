"""How many exceptions every plan needs, however long: the search alone can never tell."""

import heapq
import itertools
import math
from collections.abc import Iterator

from ....world.actions import Action
from ....world.scene import TABLE
from ...solving import name, number
from ..problem import Draft, Problem
from ..space.sites import Sites
from .shrinking import shrink
from .transitions import State, Transition, Transitions

_MOST_OBJECTS = 60  # a step from any state grounds in the cube of this
_MOST_SWEPT_OBJECTS = 12
_MOST_STATES = 400_000


class Prover:
    """`exceptions` only rises, and is infinite if there is no plan.

    After a quick test, `advance` sweeps the states in order of cost. If that reaches the goal,
    `found` is a best plan under the rules that `Transitions` heeds.
    """

    def __init__(self, problem: Problem, sites: Sites | None) -> None:
        rules, size = problem.rules.for_transitions, len(problem.scene.things)
        self.exceptions: float = 0
        self.found: Draft | None = None
        self._problem = problem
        self._oracle = self._sweep = None
        if rules is not None and size <= _MOST_OBJECTS:
            self._oracle = Transitions(problem, rules, None)
            if not self._oracle.may_reach_goal():
                self.exceptions = math.inf
            elif size <= _MOST_SWEPT_OBJECTS:
                swept = Transitions(problem, rules, sites) if sites else self._oracle
                self._sweep = self._sweeping(swept)

    def count_exceptions(self, enough: int) -> None:
        """Find sets of exceptions, none overlapping, of which every plan needs one each."""
        if (oracle := self._oracle) is None:
            return
        self._oracle, forbidden, count = None, list(oracle.costs), 0
        while count < enough and not oracle.may_reach_goal(forbidden):
            needed = shrink(forbidden, lambda some: not oracle.may_reach_goal(some))
            forbidden = [each for each in forbidden if each not in needed]
            count += 1
        self.exceptions = max(self.exceptions, count)

    @property
    def sweeping(self) -> bool:
        return self._sweep is not None

    def advance(self, states: int) -> None:
        if self._sweep and sum(1 for _ in itertools.islice(self._sweep, states)) < states:
            self._sweep = None

    def _sweeping(self, oracle: Transitions) -> Iterator[None]:
        order = itertools.count()
        # Exceptions, steps, putdowns off the table, the order of arrival, the state, goal reached.
        queue = [(0, 0, 0, next(order), oracle.start, False)]
        costs = {oracle.start: (0, 0, 0)}
        came: dict[State, tuple[State, Transition]] = {}
        while queue:
            exceptions, steps, perched, _, state, reached = heapq.heappop(queue)
            if (exceptions, steps, perched) > costs[state]:
                continue
            self.exceptions = max(self.exceptions, exceptions)
            if reached:
                self.found = _path(oracle, came, state)
            if reached or len(costs) > _MOST_STATES:
                return
            self._problem.check_time()
            for step in oracle.successors(state):
                cost = (exceptions + step.exceptions, steps + 1, perched + step.perches)
                if step.state not in costs or cost < costs[step.state]:
                    costs[step.state], came[step.state] = cost, (state, step)
                    heapq.heappush(queue, (*cost, next(order), step.state, step.reached))
            yield
        self.exceptions = math.inf


def _path(oracle: Transitions, came: dict[State, tuple[State, Transition]], end: State) -> Draft:
    actions = []
    while end in came:
        end, step = came[end]
        shown = {term.name: term for term in step.shown}
        if "pickup" in shown:
            actions.append(Action(name(shown["pickup"], 1)))
            continue
        thing, support = name(shown["putdown"], 1), name(shown["putdown"], 2)
        sites = oracle.sites if support == TABLE else None
        actions.append(Action(thing, support, sites and sites.spots[number(shown["_site"], 0)]))
    return Draft(tuple(reversed(actions)))
