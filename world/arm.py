"""Where a hand is, how big it is and where it may go. Metres and radians, in the table's frame."""

import math
from dataclasses import dataclass

from .scene import Point

THIN_AIR = 0.004  # fingers that squeeze to less than this hold nothing


@dataclass(frozen=True, slots=True)
class HandPose:
    """The point midway between the very tips of the fingers, which close along `yaw`."""

    x: float
    y: float
    z: float
    yaw: float = 0.0

    @property
    def point(self) -> Point:
        return self.x, self.y, self.z


@dataclass(frozen=True, slots=True)
class HandShape:
    """What must stay clear of the neighbours. The defaults describe the Franka Hand."""

    opening: float = 0.08
    finger_width: float = 0.021
    finger_thickness: float = 0.02  # along the line on which the fingers close
    finger_length: float = 0.046  # from the tips to the palm
    palm_length: float = 0.208  # along that line too
    palm_width: float = 0.064
    # Above the palm, as (height over the palm's underside, radius) of upright cylinders.
    wrist: tuple[tuple[float, float], ...] = ((0.062, 0.05), (0.085, 0.09), (0.13, 0.16))


@dataclass(frozen=True, slots=True)
class ArmSpec:
    base: Point  # the centre of the arm's foot; it faces +y
    reach: tuple[float, float, float, float]  # x_min, y_min, x_max, y_max
    ceiling: float  # the fingertips can be this high anywhere within reach
    park: HandPose  # out of the camera's sight, and no lower than the ceiling
    hand: HandShape = HandShape()
    least_yaw: float = -math.pi / 4  # the wrist turns half a circle from here

    def reaches(self, x: float, y: float, z: float = 0.0) -> bool:
        left, front, right, back = self.reach
        return left <= x <= right and front <= y <= back and z <= self.ceiling

    def wrist_yaw(self, yaw: float) -> float:
        """The same line of closing, within the wrist's range."""
        return self.least_yaw + (yaw - self.least_yaw) % math.pi
