"""A blocks world searched state by state in plain Python, to check the planner against.

It shares nothing with the planner. Each `Law` says the same thing twice: as clingo text for the
planner, and as functions for this search.
"""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class State:
    on: tuple  # (object, support) pairs; the support may be "table" or "hand"
    marks: frozenset = frozenset()  # what laws with a memory remember

    @cached_property
    def _supports(self):
        return dict(self.on)

    @cached_property
    def _loads(self):
        loads = defaultdict(list)
        for thing, under in self.on:
            loads[under].append(thing)
        return loads

    def __getitem__(self, thing):
        return self._supports[thing]

    def loads(self, support):
        return self._loads.get(support, [])

    def beneath(self, thing):
        under = self[thing]
        return [] if under in ("table", "hand") else [under, *self.beneath(under)]

    def height(self, thing):
        return 0 if self[thing] == "hand" else len(self.beneath(thing)) + 1

    def moved(self, thing, support):
        return State(tuple((t, support if t == thing else s) for t, s in self.on), self.marks)

    def marked(self, *marks):
        return State(self.on, self.marks | set(marks))


@dataclass(frozen=True)
class Law:
    """In each function, an action is an object and where it goes: "hand" for a pickup."""

    text: str
    forbids: Callable = lambda state, thing, to: False
    allows_state: Callable = lambda state: True
    unstable: Callable = lambda state, thing: False
    effect: Callable = lambda before, thing, to, after: after
    default: bool = False


@dataclass
class Puzzle:
    start: State
    goal: dict  # object to support
    laws: list = field(default_factory=list)
    untouched: frozenset = frozenset()
    clear: frozenset = frozenset()
    may_end_holding: bool = False
    marks: frozenset = frozenset()  # that the last state must have

    def is_solved(self, state):
        in_place = all(state[thing] == support for thing, support in self.goal.items())
        tidy = self.may_end_holding or "hand" in self.goal.values() or not state.loads("hand")
        met = in_place and not any(state.loads(thing) for thing in self.clear)
        return met and self.marks <= state.marks and (tidy or state == self.start)

    def options(self, state):
        free = [thing for thing, _ in state.on if not state.loads(thing)]
        if held := state.loads("hand"):
            return [(held[0], to) for to in ("table", *free) if to != held[0]]
        return [(thing, "hand") for thing in free if thing not in self.untouched]

    def step(self, state, thing, to):
        """The next state and the exceptions that it costs, or None if the action is not allowed."""
        after = state.moved(thing, to)
        for law in self.laws:
            after = law.effect(state, thing, to, after)
        if not all(law.allows_state(after) for law in self.laws):
            return None
        broken = [law for law in self.laws if law.forbids(state, thing, to)]
        for other, _ in state.on:
            already = [law for law in self.laws if law.unstable(state, other)]
            for law in self.laws:
                excused = any(law.default or not old.default for old in already)
                if law.unstable(after, other) and not excused:
                    broken.append(law)
        if not all(law.default for law in broken):
            return None
        return after, 0 if self.goal.get(thing) == to else len(broken)

    def cost_of(self, actions):
        """(exceptions, steps) for a plan that is legal and reaches the goal, else None."""
        state, exceptions = self.start, 0
        for action in actions:
            if action not in self.options(state) or not (result := self.step(state, *action)):
                return None
            state, exceptions = result[0], exceptions + result[1]
        return (exceptions, len(actions)) if self.is_solved(state) else None

    def least_cost(self):
        """Breadth first within each number of exceptions. None if there is no plan."""
        order = itertools.count()
        queue, seen = [(0, 0, next(order), self.start)], set()
        while queue:
            exceptions, steps, _, state = heapq.heappop(queue)
            if state in seen:
                continue
            seen.add(state)
            if self.is_solved(state):
                return exceptions, steps
            for action in self.options(state):
                if (result := self.step(state, *action)) and result[0] not in seen:
                    heapq.heappush(
                        queue, (exceptions + result[1], steps + 1, next(order), result[0])
                    )
        return None
