"""PyBullet's Franka Panda, fitted with long slim fingers that reach down between towers."""

import math
from xml.etree import ElementTree

from ...world.arm import ArmSpec, HandPose, HandShape
from ...world.scene import DEFAULT_TABLE, Point
from ..bullet import Bullet, data_folder
from .kinematics import FINGER, FINGER_JOINT

JOINTS, FINGERS, TIPS = list(range(7)), (9, 10), 11  # link numbers
HAND = HandShape(finger_width=0.018, finger_thickness=0.007, finger_length=FINGER - 0.008)


def panda_spec(table: tuple[float, float]) -> ArmSpec:
    """It stands on a pedestal at the middle of the near edge, and reaches a default table."""
    middle, (width, depth) = table[0] / 2, DEFAULT_TABLE
    return ArmSpec(
        base=(middle, -0.3, 0.14),
        reach=(
            max(middle - width / 2, 0.0),
            0.0,
            min(middle + width / 2, table[0]),
            min(depth, table[1]),
        ),
        ceiling=0.44,
        park=HandPose(middle, 0.03, 0.55),
        hand=HAND,
    )


def load_panda(bullet: Bullet, base: Point) -> int:
    with bullet.text_file(".urdf", _description()) as path:
        facing = bullet.getQuaternionFromEuler((0, 0, math.pi / 2))
        body = int(bullet.loadURDF(path, base, facing, useFixedBase=True))
    for link in range(-1, FINGERS[-1] + 1):
        grey = 0.2 if link in FINGERS else 1.0
        bullet.changeVisualShape(body, link, rgbaColor=(grey, grey, grey, 1))
    return body


def _description() -> str:
    folder = data_folder() / "franka_panda"
    robot = ElementTree.parse(folder / "panda.urdf").getroot()
    for mesh in robot.iter("mesh"):
        # The collision meshes are drawn too: they have a fiftieth of the triangles.
        name = mesh.attrib["filename"].rpartition("/")[2]
        mesh.set("filename", str(folder / "meshes" / "collision" / name))
    for side, sign in (("left", 1), ("right", -1)):
        for part in robot.findall(f"link[@name='panda_{side}finger']/*[geometry]"):
            part.clear()
            thickness = HAND.finger_thickness
            ElementTree.SubElement(part, "origin", xyz=f"0 {sign * thickness / 2} {FINGER / 2}")
            geometry = ElementTree.SubElement(part, "geometry")
            ElementTree.SubElement(
                geometry, "box", size=f"{HAND.finger_width} {thickness} {FINGER}"
            )
    for tips in robot.findall("joint[@name='panda_grasptarget_hand']/origin"):
        tips.set("xyz", f"0 0 {FINGER_JOINT + FINGER}")
    return ElementTree.tostring(robot, encoding="unicode")
