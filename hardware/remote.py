"""A real arm, driven from a process of its own so that it brakes if this one dies."""

import threading
from functools import cached_property
from typing import Any

from ..world.arm import ArmSpec, HandPose
from ..world.child import Child, ChildLost
from ..world.errors import DeviceError
from .plugins import ARMS, find
from .rig import Rig

ANSWER_SECONDS = 20.0
LONGEST_PATH = 3.0  # metres; with the rig's speed it bounds the time of a motion


class ArmProcess:
    """Connects in the background, to the address that `option` names and to no other."""

    def __init__(self, option: str, rig: Rig) -> None:
        factory, address = find(ARMS, option)
        self._child = Child(
            f"the arm {option}", f"{__package__}.guard:open_guarded", factory, address, rig
        )
        self._motion_seconds = ANSWER_SECONDS + LONGEST_PATH / rig.speed
        self._halted = False
        self._switching = threading.Lock()

    @cached_property
    def spec(self) -> ArmSpec:
        try:
            spec: ArmSpec = self._child.call("describe", timeout=ANSWER_SECONDS)
        except ChildLost as error:
            raise DeviceError(f"{error}: check its address, its cable and that it is on") from error
        self._pass_on_halt()  # a child that was still connecting has heard none
        return spec

    def pose(self) -> HandPose:
        pose: HandPose = self._call("pose")
        return pose

    def move(self, goal: HandPose) -> bool:
        return bool(self._call("move", goal, seconds=self._motion_seconds))

    def open(self, gap: float) -> None:
        self._call("open", gap)

    def grip(self) -> None:
        self._call("grip")

    def gap(self) -> float:
        return float(self._call("gap"))

    def holding(self) -> bool:
        return bool(self._call("holding"))

    def halt(self) -> None:
        self._halted = True
        self._pass_on_halt()

    def release_halt(self) -> None:
        self._halted = False
        self._pass_on_halt()

    def close(self) -> None:
        self._child.close()

    def _pass_on_halt(self) -> None:
        with self._switching:
            self._child.signal("halt" if self._halted else "release_halt")

    def _call(self, method: str, *arguments: Any, seconds: float = ANSWER_SECONDS) -> Any:
        _ = self.spec
        return self._child.call(method, *arguments, timeout=seconds)
