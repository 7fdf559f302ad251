"""The whole simulated cell, as it runs in the child process: table, arm and cameras.

Time passes only when the parent asks, so the arm halts if the parent dies.
"""

import itertools
import math

from ..world.arm import HandPose
from ..world.frame import Frame, Picture
from ..world.scene import Scene
from .camera import SimCamera, Viewpoint
from .panda.motors import Motion, Panda
from .person import move_by_hand
from .sleep import keep_awake, settle_and_sleep
from .table import GRAVITY, TICK, TableWorld


class Simulation:
    def __init__(self, scene: Scene, gui: bool, viewpoints: tuple[Viewpoint, ...] | None) -> None:
        self._world = world = TableWorld(scene, gui)
        # Reusing most of the last tick's forces steadies a heavy block on a light one.
        world.bullet.setPhysicsEngineParameter(warmStartingFactor=0.85)
        self._panda = Panda(world)
        self._motion: Motion = iter(())
        if scene.held:
            park, extent = self._panda.spec.park, scene.things[scene.held].extent
            world.put(scene.held, (park.x, park.y, park.z + 0.3 * extent[2]), math.pi / 2)
            self._panda.start_with_gap(extent[1] + 0.002)
            # It is handed over, and so cannot fall meanwhile.
            for _ in self._panda.set_fingers(0.0):
                world.push(scene.held, (0, 0, GRAVITY * TICK))
        world.step(48)
        settle_and_sleep(world)
        self._camera = SimCamera(world, viewpoints=viewpoints)
        x, y = world.size[0] / 2, world.size[1] / 2
        scale = max(x / 0.3, y / 0.2)
        near = Viewpoint((x, y - 0.55 * scale, 0.45 * scale), (x, y, 0.05), 38)
        self._screen = SimCamera(world, (480, 300), [near])
        scale = max(scale, 1.0)
        aside = Viewpoint((x + 0.5 * scale, y + 0.6 * scale, 0.6 * scale), (x, y - 0.05, 0.1), 46)
        self._spectator = SimCamera(world, (480, 360), [aside])
        if gui:
            world.bullet.configureDebugVisualizer(world.bullet.COV_ENABLE_GUI, 0)
            world.bullet.configureDebugVisualizer(world.bullet.COV_ENABLE_SHADOWS, 0)
            world.bullet.resetDebugVisualizerCamera(0.7 * scale, 140, -28, (x, 0.1, 0.18))

    def begin_move(self, goal: HandPose) -> None:
        self._motion = self._panda.move(goal)

    def begin_fingers(self, gap: float) -> None:
        self._motion = self._panda.set_fingers(gap)

    def begin_braking(self) -> None:
        self._motion = self._panda.brake()

    def advance(self, ticks: int) -> int:
        """How many of these ticks the motion used."""
        keep_awake(self._world)
        return sum(1 for _ in itertools.islice(self._motion, ticks))

    def pose(self) -> HandPose:
        return self._panda.pose()

    def gap(self) -> float:
        return self._panda.gap()

    def holding(self) -> bool:
        return self._panda.holding()

    def capture(self, view: int) -> Frame:
        settle_and_sleep(self._world)
        return self._camera.capture(view)

    def picture(self) -> Picture:
        return self._screen.picture()

    def spectator_picture(self) -> Picture:
        return Picture(self._spectator.capture().color)

    def true_scene(self) -> Scene:
        settle_and_sleep(self._world)
        return self._world.true_scene()

    def move_by_hand(self, thing: str, support: str) -> None:
        keep_awake(self._world, everything=True)
        move_by_hand(self._world, thing, support)
