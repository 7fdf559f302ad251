"""The limits that hold for every real arm, whatever its driver or the caller may do."""

import math
import threading

from ..world.arm import ArmSpec, HandPose
from ..world.devices import Arm
from ..world.errors import DeviceError
from .plugins import load
from .rig import Rig

LOWEST = 0.002  # the fingertips stay this far above the table
START_MARGIN = 0.15  # how far outside the workspace an arm may be found, and still brought in
ARRIVED = 0.01


class GuardedArm:
    def __init__(self, arm: Arm) -> None:
        self._arm = arm
        self._moving = threading.Lock()
        self.pose, self.grip, self.gap, self.holding = arm.pose, arm.grip, arm.gap, arm.holding
        self.halt, self.release_halt, self.close = arm.halt, arm.release_halt, arm.close

    @property
    def spec(self) -> ArmSpec:
        return self._arm.spec

    def move(self, goal: HandPose) -> bool:
        with self._moving:
            self._check(self._arm.pose(), goal)
            if not self._arm.move(goal):
                return False
            if (short := math.dist(self._arm.pose().point, goal.point)) > ARRIVED:
                raise DeviceError(f"the arm stopped {short * 1000:.0f} mm short: is it blocked?")
            return True

    def open(self, gap: float) -> None:
        if not 0 < gap <= self.spec.hand.opening:
            raise DeviceError(f"the fingers cannot open to {gap * 1000:.0f} mm")
        self._arm.open(gap)

    def describe(self) -> ArmSpec:
        return self.spec

    def parent_gone(self) -> None:
        """The program has ended or died: brake, and only then let the connection go."""
        self._arm.halt()
        if self._moving.acquire(timeout=2):
            self._arm.close()

    def _check(self, now: HandPose, goal: HandPose) -> None:
        spec = self.spec
        top = max(spec.ceiling, spec.park.z)
        if not (self._beside(now, START_MARGIN) and -0.02 <= now.z <= top + 2 * START_MARGIN):
            raise DeviceError(
                f"the hand is at {_words(now)}, outside the workspace: guide it over the table"
            )
        rising = math.dist(now.point[:2], goal.point[:2]) < 0.002 and goal.z > now.z
        turned = spec.least_yaw - 0.2 <= goal.yaw <= spec.least_yaw + math.pi + 0.2
        if not ((rising or self._beside(goal, 0.0)) and LOWEST <= goal.z <= top and turned):
            raise DeviceError(f"refused to move to {_words(goal)}, outside the workspace")

    def _beside(self, pose: HandPose, margin: float) -> bool:
        """Over the rectangle that holds the reach and the parking place."""
        (left, front, right, back), park = self.spec.reach, self.spec.park
        return (
            min(left, park.x) - margin <= pose.x <= max(right, park.x) + margin
            and min(front, park.y) - margin <= pose.y <= max(back, park.y) + margin
        )


def open_guarded(factory: str, address: str, rig: Rig) -> GuardedArm:
    return GuardedArm(load(factory)(address, rig))


def _words(pose: HandPose) -> str:
    return f"({pose.x:.3f}, {pose.y:.3f}, {pose.z:.3f})"
