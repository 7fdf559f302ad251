"""How many exceptions every plan needs, however long: the search alone can never tell."""

import math
from dataclasses import replace

from ..compiling.remembering import with_memory
from ..problem import Draft, Problem
from ..space.sites import Sites
from .closure import least_exceptions
from .sweep import Sweep

_MOST_OBJECTS = 80  # a step from any state grounds in the cube of this
_MOST_SWEPT_OBJECTS = 12


class Prover:
    """Proves as much as the work that it is given pays for, quick proofs first.

    Work is in the search's units, not in seconds, so that plans do not depend on the machine.
    """

    def __init__(self, problem: Problem, sites: Sites | None) -> None:
        self.exceptions: float = 0  # only rises; infinite if there is no plan
        self._problem = replace(problem, axioms=with_memory(problem.axioms))
        self._sites = sites
        self._size = len(problem.scene.things)
        self._price = 10 + self._size**2 / 2  # of the closure, and of preparing the sweep
        self._credit = 0.0
        self._closed = False
        self._sweep: Sweep | None = None

    @property
    def work_done(self) -> float:
        """Enough for the same proof again."""
        swept = self._price + self._sweep.states * self._state_price if self._sweep else 0
        return self._price + swept

    def take_plan(self) -> Draft | None:
        """A best plan under some of the rules, once, if the sweep has come upon one."""
        if not self._sweep:
            return None
        found, self._sweep.found = self._sweep.found, None
        return found

    def advance(self, work: float, enough: float = math.inf) -> None:
        """Stop short of the sweep if `enough` exceptions are proved without it."""
        self._credit += work
        if self._size > _MOST_OBJECTS or not self._problem.rules.has_transitions:
            return
        if not self._closed and self._pay(self._price):
            self.exceptions, self._closed = least_exceptions(self._problem), True
        if self.exceptions >= enough or not self._closed or self._size > _MOST_SWEPT_OBJECTS:
            return
        if not self._sweep and self._pay(self._price):
            self._sweep = Sweep(self._problem, self._sites)
        if self._sweep:
            states, self._credit = divmod(self._credit, self._state_price)
            self._sweep.advance(int(states))
            self.exceptions = max(self.exceptions, self._sweep.exceptions)

    @property
    def _state_price(self) -> float:
        return 0.1 * self._size

    def _pay(self, price: float) -> bool:
        if affordable := self._credit >= price:
            self._credit -= price
        return affordable
