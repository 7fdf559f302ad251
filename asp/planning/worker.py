"""The planner's side of its child process."""

import contextlib
import resource
import time
from collections.abc import Iterator, Sequence

import psutil

from ...world.errors import BadInput
from ...world.goals import Demand, Goal, PlanResult, Rests, Unfinished
from ...world.logic import Axiom, Origin, Term, Variable, occurs, parts
from ...world.scene import HAND, TABLE, Placement, Scene, make_thing
from ..program import built_in, bundled_learned
from .compiling.rulebook import compile_rules
from .problem import STEP, Problem, actions_like
from .strategy import solve
from .trial import try_grounding

_MEMORY = 2**30  # that one problem may take
_LEFTOVERS = 48 * 2**20  # clingo never frees a symbol, so past this the process is replaced
_BYTES_AN_AXIOM = 2**14


def plan(
    scene: Scene,
    goal: Goal,
    axioms: Sequence[Axiom],
    seconds: float,
    demands: Sequence[Demand] = (),
) -> PlanResult:
    """Plan in this process. Grounding cannot be interrupted, so `seconds` may be overrun."""
    known = {*scene.things, TABLE, HAND}
    named = (
        getattr(c, field, TABLE) for c in goal.conditions for field in ("support", "reference")
    )
    for thing in (*(condition.thing for condition in goal.conditions), *named):
        if thing not in known:
            raise BadInput(f"the goal names '{thing}', which is not in the scene")
    bans = (ban for demand in demands if not demand.wanted for ban in _bans(demand))
    wanted = tuple(demand for demand in demands if demand.wanted)
    goal = Goal(tuple(dict.fromkeys(goal.conditions)), goal.untouched)
    return solve(Problem(scene, goal, (*axioms, *bans), wanted, time.monotonic() + seconds))


def _bans(demand: Demand) -> Iterator[Axiom]:
    step = STEP if demand.step is None else demand.step
    for action in actions_like(demand.action):
        open_ended = [part for part in parts(action) if isinstance(part, Variable)]
        sorts = (Term("step", (step,)), *(Term("object", (each,)) for each in open_ended))
        yield Axiom(occurs(action, step, true=False), sorts, Origin.TAUGHT, "supposed")
        if action.args[-1] == Variable("B"):
            on_table = Term(action.name, (*action.args[:-1], TABLE))
            yield Axiom(occurs(on_table, step, true=False), sorts[:-1], Origin.TAUGHT, "supposed")


class Worker:
    def __init__(self) -> None:
        self._axioms: tuple[Axiom, ...] = ()
        self._allowance = _LEFTOVERS
        self._process = psutil.Process()
        _rehearse()
        memory = self._process.memory_info()
        self._fresh_size = memory.rss
        with contextlib.suppress(ValueError, OSError):  # not every system has this limit
            hard = resource.getrlimit(resource.RLIMIT_AS)[1]
            resource.setrlimit(resource.RLIMIT_AS, (memory.vms + _MEMORY, hard))

    def use(self, axioms: tuple[Axiom, ...]) -> None:
        """Compiling comes before the clock starts, and the rules' own size is no leftover."""
        self._axioms = axioms
        compile_rules(axioms, frozenset())
        self._allowance = max(self._allowance, _LEFTOVERS + _BYTES_AN_AXIOM * len(axioms))

    def can_ground(self, scene: Scene, seconds: float) -> bool:
        try:
            try_grounding(scene, self._axioms, seconds)
        except MemoryError:
            return False
        return True

    def plan(
        self, scene: Scene, goal: Goal, seconds: float, demands: tuple[Demand, ...]
    ) -> tuple[PlanResult, bool]:
        """The result, and whether this process has grown enough to be replaced."""
        try:
            result = plan(scene, goal, self._axioms, seconds, demands)
        except MemoryError:
            return Unfinished("memory"), True
        return result, self._process.memory_info().rss > self._fresh_size + self._allowance


def _rehearse() -> None:
    """Pay for first uses before anyone is waiting."""
    places = {"a": Placement(TABLE, (0.1, 0.1, 0.02)), "b": Placement("a", (0.1, 0.1, 0.06))}
    scene = Scene({thing: make_thing(thing, "cube") for thing in places}, places)
    plan(scene, Goal((Rests("a", "b"),)), (*built_in(), *bundled_learned()), 60)
