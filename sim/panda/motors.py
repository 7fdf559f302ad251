"""The Panda under physics. Only its motors move it, and only friction holds what it carries.

A motion is a generator that takes one tick at a time, so that it can be watched and cut short.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

from ...world.arm import THIN_AIR, HandPose
from ..table import TABLE_HEIGHT, TICK, TableWorld
from .kinematics import joint_angles
from .model import FINGERS, JOINTS, TIPS, load_panda, panda_spec

Motion = Iterator[None]

SPEED, ACCELERATION = 1.2, 7.0  # of the hand, in metres and seconds
TURN_RADIUS = 0.25  # a radian of yaw takes as long as this many metres
BRAKING_TICKS = 24
TOUCH = 5.0  # newtons from below that end a descent
LANDING = 0.012  # over this last stretch a touch is expected
FINGER_SPEED = 0.1
GRIP_FORCE = 4.0  # newtons; at 20 the solver squirts the lightest objects out of the fingers

_RUBBER_PADS = {
    "lateralFriction": 1.5,
    "spinningFriction": 0.003,
    "contactStiffness": 1e5,
    "contactDamping": 100,
}
_TORQUES = [87.0] * 4 + [12.0] * 3


class Panda:
    def __init__(self, world: TableWorld) -> None:
        self._world, self._bullet = world, world.bullet
        self.spec = panda_spec(world.size)
        x, y, z = self.spec.base
        world.add_fixture((0.2, 0.22, z + TABLE_HEIGHT), (x, y - 0.04, (z - TABLE_HEIGHT) / 2))
        self._body = world.arm = load_panda(self._bullet, self.spec.base)
        self._aim = self._last_aim = self.spec.park
        self._angles = joint_angles(self._aim, self.spec.base)
        self._squeezing = False
        for joint, angle in zip(JOINTS, self._angles, strict=True):
            self._bullet.resetJointState(self._body, joint, angle)
        for finger in FINGERS:
            self._bullet.changeDynamics(self._body, finger, **_RUBBER_PADS)
        left, right = ((self._body, finger) for finger in FINGERS)
        gear = self._bullet.createConstraint(
            *left, *right, self._bullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
        )
        self._bullet.changeConstraint(gear, gearRatio=-1, erp=0.5, maxForce=100)
        self.start_with_gap(self.spec.hand.opening)
        self._drive(self._aim)

    def start_with_gap(self, gap: float) -> None:
        for finger in FINGERS:
            self._bullet.resetJointState(self._body, finger, gap / 2)
        self._drive_fingers(gap)

    def pose(self) -> HandPose:
        state = self._bullet.getLinkState(self._body, TIPS, computeForwardKinematics=True)
        rotation = self._bullet.getMatrixFromQuaternion(state[5])
        yaw = math.atan2(rotation[4], rotation[1])
        x, y, z = state[4]
        return HandPose(x, y, z, self._aim.yaw + math.remainder(yaw - self._aim.yaw, math.pi))

    def gap(self) -> float:
        return float(sum(state[0] for state in self._bullet.getJointStates(self._body, FINGERS)))

    def holding(self) -> bool:
        return self._squeezing and self.gap() > THIN_AIR

    def move(self, goal: HandPose) -> Motion:
        """A descent ends where the hand or its load comes down on something."""
        joint_angles(goal, self.spec.base)  # refuses before anything moves
        start, end = astuple(self._aim), astuple(goal)
        length = max(math.dist(start[:3], end[:3]), abs(end[3] - start[3]) * TURN_RADIUS)
        # A cubic ease peaks at 1.5 L/T in speed and 6 L/T^2 in acceleration.
        ticks = math.ceil(max(1.5 * length / SPEED, math.sqrt(6 * length / ACCELERATION)) / TICK)
        feeling = self._hand_and_load()
        for tick in range(1, ticks + 1):
            if self._aim.z > goal.z + LANDING and self._push_on(feeling) > TOUCH:
                self._aim = replace(self._aim, z=self.pose().z)
                self._angles = joint_angles(self._aim, self.spec.base)
                break
            time = tick / ticks
            self._tick(_between(start, end, time * time * (3 - 2 * time)))
            yield
        yield from self._stand()

    def brake(self) -> Motion:
        """Come to rest along the line that the hand is on."""
        start, now = astuple(self._last_aim), astuple(self._aim)
        share = 1.0
        for tick in range(BRAKING_TICKS):
            share += (1 - (tick + 1) / BRAKING_TICKS) ** 2
            self._tick(_between(start, now, share))
            yield
        yield from self._stand()

    def set_fingers(self, gap: float) -> Motion:
        """A gap of zero squeezes. It ends when the fingers have stopped."""
        self._drive_fingers(gap)
        still, last = 0, self.gap()
        for _ in range(round(1 / TICK)):
            self._world.step()
            yield
            now = self.gap()
            still, last = still + 1 if abs(now - last) < 2e-5 else 0, now
            if still == 6:
                return

    def _hand_and_load(self) -> set[int]:
        contacts = self._bullet.getContactPoints(bodyA=self._body) if self.holding() else ()
        return {self._body, *(contact[2] for contact in contacts if contact[3] in FINGERS)}

    def _push_on(self, bodies: set[int]) -> float:
        """The upward force from everything else, as a sensor in the wrist would feel it."""
        contacts = (c for body in bodies for c in self._bullet.getContactPoints(bodyA=body))
        return float(sum(c[9] * c[7][2] for c in contacts if c[2] not in bodies))

    def _stand(self) -> Motion:
        for _ in range(3):
            self._tick(self._aim)
            yield

    def _tick(self, aim: HandPose) -> None:
        self._drive(aim)
        self._world.step()

    def _drive(self, aim: HandPose) -> None:
        before, self._angles = self._angles, joint_angles(aim, self.spec.base)
        self._last_aim, self._aim = self._aim, aim
        self._bullet.setJointMotorControlArray(
            self._body,
            JOINTS,
            self._bullet.POSITION_CONTROL,
            targetPositions=before,
            targetVelocities=[(b - a) / TICK for a, b in zip(before, self._angles, strict=True)],
            positionGains=[0.3] * 7,
            forces=_TORQUES,
        )

    def _drive_fingers(self, gap: float) -> None:
        self._squeezing = gap == 0
        for finger in FINGERS:
            self._bullet.setJointMotorControl2(
                self._body,
                finger,
                self._bullet.POSITION_CONTROL,
                targetPosition=gap / 2,
                positionGain=0.5,
                force=GRIP_FORCE,
                maxVelocity=FINGER_SPEED,
            )


def _between(start: Sequence[float], end: Sequence[float], share: float) -> HandPose:
    return HandPose(*(a + (b - a) * share for a, b in zip(start, end, strict=True)))
