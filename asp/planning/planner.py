"""Plans, from a child process that can be stopped at any moment and cannot outgrow its memory."""

import threading
import time
from collections.abc import Sequence

from ...world.child import Child, ChildLost
from ...world.goals import Demand, Goal, PlanResult, Unfinished
from ...world.logic import Axiom
from ...world.scene import Scene

_WORKER = f"{__package__}.worker:Worker"
_STARTING_SECONDS = 60
_GRACE_SECONDS = 0.5  # for the worker to report by itself that time is up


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
            if axioms != self._axioms:
                child.call("use", axioms, timeout=_STARTING_SECONDS)
                self._axioms = axioms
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

    def _started(self) -> Child:
        with self._lock:
            if self._child and not self._child.alive:
                self._child.close()
                self._child = None
            if not self._child:
                self._child, self._axioms = Child("the planner", _WORKER), None
            return self._child
