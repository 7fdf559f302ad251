"""The Panda's joint angles for a hand that points straight down.

With joints 3 and 5 at zero the arm lies in one upright plane, so the answer is a triangle's.
"""

import math

from ...world.arm import HandPose
from ...world.errors import DeviceError
from ...world.scene import Point

FINGER_JOINT = 0.0584  # below the flange
FINGER = 0.135  # the simulated fingers' length from their joint
_SHOULDER_HEIGHT = 0.333
_WRIST_TO_TIPS = (0.088, 0.107 + FINGER_JOINT + FINGER)  # outward and downward
_UPPER_ARM, _UPPER_BEND = math.hypot(0.0825, 0.316), math.atan2(0.0825, 0.316)
_FOREARM, _FORE_BEND = math.hypot(0.0825, 0.384), math.atan2(0.0825, 0.384)


def joint_angles(pose: HandPose, base: Point) -> list[float]:
    right, ahead = pose.x - base[0], pose.y - base[1]
    out = math.hypot(right, ahead) - _WRIST_TO_TIPS[0]
    up = pose.z + _WRIST_TO_TIPS[1] - base[2] - _SHOULDER_HEIGHT
    span = math.hypot(out, up)
    if not 0.2 < span < _UPPER_ARM + _FOREARM:
        raise DeviceError(f"the arm cannot reach ({pose.x:.3f}, {pose.y:.3f}, {pose.z:.3f})")
    lean = math.atan2(out, up)  # of the line from shoulder to wrist, from upright
    upper = lean - _angle(_UPPER_ARM, span, _FOREARM) - _UPPER_BEND
    fore = lean + _angle(_FOREARM, span, _UPPER_ARM) + _FORE_BEND
    swing = math.atan2(-right, ahead)
    return [swing, upper, 0.0, upper - fore, 0.0, fore, swing + math.pi / 4 - pose.yaw]


def _angle(a: float, b: float, opposite: float) -> float:
    return math.acos((a * a + b * b - opposite * opposite) / (2 * a * b))
