"""The robot of `--arm franka:HOST` and of plugged-in arms."""

import contextlib
import threading
from dataclasses import replace

from ....world.actions import Action
from ....world.devices import Camera
from ....world.errors import BadInput, DeviceError
from ....world.frame import Frame, Picture
from ....world.scene import Scene
from ...memory import Memory
from ...settings import Settings
from ..motion.self_filter import SelfFilter
from ..robot import Robot
from ..sight import CameraEyes
from .setup import Setup
from .watch import boxes_of, intruder


class RealRobot(Robot):
    def __init__(self, settings: Settings, scene: Scene, memory: Memory) -> None:
        if settings.gui or settings.record:
            raise BadInput("--gui and --record show the simulator: they need --arm sim")
        setup = Setup(settings)
        with contextlib.ExitStack() as resources:
            arm = resources.enter_context(contextlib.closing(setup.open_arm()))
            self._camera = _Shared(setup.open_calibrated_camera())
            resources.callback(self._camera.close)
            self._resources = resources.pop_all()
        self._listed = frozenset(scene.things)
        self._filtered = SelfFilter(self._camera, arm)
        super().__init__(
            arm, lambda: CameraEyes(self._filtered, scene.things, scene.table, memory), scene
        )

    def act(self, action: Action, scene: Scene) -> bool:
        """Anything in the workspace that the scene file does not list may be somebody's hand."""
        listed = {name: place for name, place in scene.places.items() if name in self._listed}
        known = replace(scene, places=listed)
        for view in range(self._filtered.views):
            if spot := intruder(self._filtered.capture(view), known, self.arm.spec):
                raise DeviceError(
                    f"something that I do not know is over the table at ({spot[0]:.2f}, "
                    f"{spot[1]:.2f}): take it away, or list it in the scene file"
                )
        return super().act(action, scene)

    def picture(self) -> Picture:
        frame = self._camera.capture()
        return Picture(frame.color, boxes_of(frame, self.believed))

    def close(self) -> None:
        self._resources.close()


class _Shared:
    """A camera for the dialogue's thread and the screen's, so that drivers need no locks."""

    def __init__(self, camera: Camera) -> None:
        self._camera, self._lock, self.views = camera, threading.Lock(), camera.views

    def capture(self, view: int = 0) -> Frame:
        with self._lock:
            return self._camera.capture(view)

    def close(self) -> None:
        with self._lock:
            self._camera.close()
