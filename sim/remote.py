"""The simulator as the main process sees it: an arm and a camera like any others."""

import os
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..world.arm import HandPose
from ..world.child import Child
from ..world.errors import DeviceError
from ..world.scene import Scene
from .panda.model import panda_spec

if TYPE_CHECKING:
    from ..world.frame import Frame, Picture
    from .camera import Viewpoint

WATCHED_TICKS_A_SECOND = 180  # three quarters of real time
PATIENCE = 120.0  # seconds; a simulator that is silent for longer has hung


class Simulator:
    """Starts the child process without waiting for it. It is the Arm and the Camera too."""

    def __init__(
        self,
        scene: Scene,
        watchable: bool = False,
        gui: bool = False,
        record: Path | None = None,
        viewpoints: "tuple[Viewpoint, ...] | None" = None,
    ) -> None:
        if gui and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise DeviceError("--gui needs a screen, and DISPLAY is not set; try --record FILE.gif")
        self.spec = panda_spec(scene.table)
        self.views = len(viewpoints) if viewpoints else 2
        self._paced = watchable or gui
        self._halted = threading.Event()
        self._recording = None
        if record:
            from .recording import Recording

            self._recording = Recording(record)
        label = "the simulator's window" if gui else "the simulator"
        self._child = Child(label, f"{__package__}.simulation:Simulation", scene, gui, viewpoints)

    def pose(self) -> HandPose:
        pose: HandPose = self._call("pose")
        return pose

    def move(self, goal: HandPose) -> bool:
        if self._halted.is_set():
            return False
        self._call("begin_move", goal)
        if self._play(haltable=True):
            return True
        self._call("begin_braking")
        self._play()
        return False

    def open(self, gap: float) -> None:
        if not self._halted.is_set():
            self._call("begin_fingers", gap)
            self._play()

    def grip(self) -> None:
        self.open(0.0)

    def gap(self) -> float:
        return float(self._call("gap"))

    def holding(self) -> bool:
        return bool(self._call("holding"))

    def halt(self) -> None:
        self._halted.set()

    def release_halt(self) -> None:
        self._halted.clear()

    def capture(self, view: int = 0) -> "Frame":
        frame: Frame = self._call("capture", view)
        return frame

    def picture(self) -> "Picture":
        picture: Picture = self._call("picture")
        return picture

    def true_scene(self) -> Scene:
        scene: Scene = self._call("true_scene")
        return scene

    def move_by_hand(self, thing: str, support: str) -> None:
        self._call("move_by_hand", thing, support)

    def close(self) -> None:
        recording, self._recording = self._recording, None
        try:
            if recording and self._child.alive:
                recording.add(self._call("spectator_picture"))
        finally:
            self._child.close()
            if recording:
                recording.save()

    def _play(self, haltable: bool = False) -> bool:
        """Run the motion that was begun, a few ticks at a time. False if it was halted."""
        ticks = 6 if self._paced or self._recording else 40
        due = time.monotonic()
        while not (haltable and self._halted.is_set()):
            used = self._call("advance", ticks)
            if self._recording and self._recording.is_due(used):
                self._recording.add(self._call("spectator_picture"))
            if self._paced:
                due += used / WATCHED_TICKS_A_SECOND
                time.sleep(max(due - time.monotonic(), 0.001))  # lets a picture be taken
            if used < ticks:
                return True
        return False

    def _call(self, method: str, *arguments: Any) -> Any:
        return self._child.call(method, *arguments, timeout=PATIENCE)


class TruthEyes:
    """Reads true poses instead of looking, for experiments."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator

    def look(self, expected: Scene | None) -> Scene:
        seen = self._simulator.true_scene()
        known = expected.things if expected else {}  # with what people have taught about them
        things = {
            name: replace(known.get(name, thing), extent=thing.extent)
            for name, thing in seen.things.items()
        }
        return replace(seen, things=things)
