"""A lab's own arm and camera, as entry points would name them."""

import threading
from dataclasses import replace
from pathlib import Path

from whybot.sim.camera import SimCamera
from whybot.sim.scene_file import load_scene
from whybot.sim.table import TableWorld


class PaperArm:
    """Arrives at once, and writes down what it is asked to do. `address` is that file."""

    def __init__(self, address, rig):
        self.spec, self._log = rig.spec, Path(address)
        self._pose, self._gap, self._halted = rig.spec.park, 0.08, threading.Event()

    def _note(self, line):
        with self._log.open("a") as log:
            print(line, file=log)

    def pose(self):
        return self._pose

    def move(self, goal):
        if not self._halted.is_set():
            self._note(f"move {goal.point}")
            self._pose = goal
        return not self._halted.is_set()

    def open(self, gap):
        self._gap = gap

    def grip(self):
        self._gap = 0.0

    def gap(self):
        return self._gap

    def holding(self):
        return False

    def halt(self):
        self._note("halt")
        self._halted.set()

    def release_halt(self):
        self._halted.clear()

    def close(self):
        self._note("close")


class DrawnCamera:
    """Shows the scene that `address` names; after a "?", without saying where it stands."""

    views = 1

    def __init__(self, address):
        self._calibrated = not address.startswith("?")
        self._world = TableWorld(load_scene(address.removeprefix("?")))
        self._camera = SimCamera(self._world)

    def capture(self, view=0):
        frame = self._camera.capture(view)
        return frame if self._calibrated else replace(frame, pose=None)

    def close(self):
        self._world.close()
