"""Plans, from a child process that can be stopped at any moment and cannot outgrow its memory."""

import contextlib
import math
import threading
import time
from collections.abc import Sequence

from ...world.child import Child, ChildLost
from ...world.goals import Demand, Goal, PlanResult, Unfinished
from ...world.logic import Axiom, Origin
from ...world.scene import Scene
from ..program_vocabulary import fault_in, warn_of_near_misses

_WORKER = f"{__package__}.worker:Worker"
_STARTING_SECONDS = 60
_GRACE_SECONDS = 0.5  # for the worker to report by itself that time is up
_TRIAL_SECONDS = 1.5  # of CPU time, for grounding one step
_TRIAL_SECONDS_A_PAIR = 2e-5  # of objects: ordinary rules speak of two
_MOST_SUSPECTS = 64  # past this many rules, an explosion is traced to a run of them


class Planner:
    def __init__(self) -> None:
        self._lock = threading.Lock()  # over the fields
        self._turn = threading.Lock()  # one plan at a time
        self._child: Child | None = None
        self._axioms: tuple[Axiom, ...] | None = None  # those that the child has
        self._planning = self._stopped = False

    def warm_up(self) -> None:
        """Start the child without waiting for it."""
        self._started()

    def plan(
        self,
        scene: Scene,
        goal: Goal,
        axioms: Sequence[Axiom],
        seconds: float,
        demands: Sequence[Demand] = (),
    ) -> PlanResult:
        """The best plan under `axioms`, which are all the rules in force.

        Raises BadInput if they have no answer set for the scene.
        """
        with self._turn:
            with self._lock:
                self._planning, self._stopped = True, False
            try:
                return self._ask(scene, goal, tuple(axioms), seconds, tuple(demands))
            finally:
                with self._lock:
                    self._planning = False

    def check(self, scene: Scene, axioms: Sequence[Axiom]) -> None:
        """Raise BadFile for a rule from a file whose grounding explodes on this scene."""
        suspects = [axiom for axiom in axioms if axiom.origin is Origin.FILE]
        warn_of_near_misses(suspects, scene)
        seconds = _TRIAL_SECONDS + _TRIAL_SECONDS_A_PAIR * len(scene.things) ** 2
        if not suspects or self._can_ground(scene, axioms, seconds):
            return
        trusted = [axiom for axiom in axioms if axiom.origin is not Origin.FILE]
        run = math.ceil(len(suspects) / _MOST_SUSPECTS)
        for start in range(0, len(suspects), run):
            some = suspects[: start + run]
            if some == suspects or not self._can_ground(scene, (*trusted, *some), seconds / 2):
                which = "this rule" if run == 1 else f"one of the {run} rules from here on"
                cause = (
                    f"grounding explodes with {which}: there are too many instances for the "
                    f"{len(scene.things)} objects of the scene; use fewer variables, and bound "
                    "every range and recursion"
                )
                raise fault_in(suspects[start], cause)

    def stop(self) -> None:
        """End the planning that is under way, from any thread."""
        with self._lock:
            if self._planning:
                self._stopped = True
                if self._child:
                    self._child.kill()

    def close(self) -> None:
        with self._lock:
            child, self._child, self._stopped = self._child, None, True
        if child:
            child.kill()  # it has nothing to save
            child.close()

    def _can_ground(self, scene: Scene, axioms: Sequence[Axiom], seconds: float) -> bool:
        with self._turn:
            child = self._started()
            with contextlib.suppress(ChildLost):
                self._use(child, tuple(axioms))
                if child.call("can_ground", scene, seconds):
                    return True
            child.kill()
            return False

    def _ask(
        self,
        scene: Scene,
        goal: Goal,
        axioms: tuple[Axiom, ...],
        seconds: float,
        demands: tuple[Demand, ...],
    ) -> PlanResult:
        child, deadline = self._started(), None
        result: PlanResult = Unfinished("stopped")
        worn = False
        try:
            self._use(child, axioms)
            deadline = time.monotonic() + seconds
            if not self._stopped:
                limit = seconds + _GRACE_SECONDS
                result, worn = child.call("plan", scene, goal, seconds, demands, timeout=limit)
        except ChildLost:
            worn = True
            if not self._stopped:
                if deadline is None:
                    raise
                # Clingo aborts on some failures to allocate.
                result = Unfinished("time" if time.monotonic() >= deadline else "memory")
        if worn and self._child is child:
            child.kill()
            self._started()
        return result

    def _use(self, child: Child, axioms: tuple[Axiom, ...]) -> None:
        if axioms != self._axioms:
            child.call("use", axioms, timeout=_STARTING_SECONDS)
            self._axioms = axioms

    def _started(self) -> Child:
        with self._lock:
            if self._child and not self._child.alive:
                self._child.close()
                self._child = None
            if not self._child:
                self._child, self._axioms = Child("the planner", _WORKER), None
            return self._child
