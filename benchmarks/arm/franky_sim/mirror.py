"""A plug-in camera for franky-sim: it draws the cubes where that simulator says they are."""

import json
import math
from pathlib import Path

from whybot.hardware.rig import Rig
from whybot.sim.camera import SimCamera
from whybot.sim.scene_file import load_scene
from whybot.sim.table import TableWorld
from whybot.world.arm import HandPose

SCENE = Path(__file__).with_name("scene.toml")


def read_state(path):
    return json.loads(Path(path).read_text())


def cube_poses(path):
    """In the table's frame."""
    return {
        name: Rig().to_table(HandPose(x, y, z, 2 * math.atan2(qz, qw)))
        for name, (x, y, z, qw, _, _, qz) in read_state(path)["cubes"].items()
    }


class MirrorCamera:
    views = 1

    def __init__(self, state_file):
        self._state_file = state_file
        self._world = TableWorld(load_scene(SCENE))
        self._camera = SimCamera(self._world)

    def capture(self, view=0):
        for name, pose in cube_poses(self._state_file).items():
            self._world.put(name, pose.point, pose.yaw)
        return self._camera.capture(view)

    def close(self):
        self._world.close()
