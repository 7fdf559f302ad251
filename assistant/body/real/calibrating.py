"""The arm's part in a calibration: it carries one cube around and the camera sees each stop."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace

from ....hardware.calibration.fit import Fit, fit_camera
from ....world.actions import Action
from ....world.arm import ArmSpec, HandPose
from ....world.devices import Arm, Camera
from ....world.errors import DeviceError
from ....world.frame import Frame
from ....world.scene import TABLE, Placement, Scene, make_thing
from ..motion.mover import Mover

CUBE = "cube"
GRIP_HEIGHT, CLEAR_HEIGHT = 0.006, 0.12
INSET = 0.05  # from the edge of the arm's reach
SIDES = (0.02, 0.07)


def start_spot(spec: ArmSpec) -> tuple[float, float]:
    left, front, right, back = spec.reach
    return (left + right) / 2, (front + back) / 2


def calibrate(
    arm: Arm,
    camera: Camera,
    tolerance: float,
    await_cube: Callable[[], None],
    report: Callable[[str], None],
) -> list[Fit]:
    """One fit for each view. `await_cube` returns once a cube stands under the waiting hand."""
    if arm.holding():
        raise DeviceError("the gripper is holding something: take it out first")
    camera.capture()  # a camera that does not work is found before the arm moves
    x, y = start_spot(arm.spec)
    now = arm.pose()
    if now.z < CLEAR_HEIGHT:
        _go(arm, replace(now, z=CLEAR_HEIGHT))
    _go(arm, HandPose(x, y, CLEAR_HEIGHT))
    arm.open(arm.spec.hand.opening)
    await_cube()
    side = _centre_cube(arm, x, y)
    cube = replace(make_thing(CUBE, "cube"), extent=(side, side, side))
    mover = Mover(arm, Scene({CUBE: cube}, {CUBE: Placement(TABLE, (x, y, side / 2))}))
    spots = _spots(arm.spec)
    frames: list[list[Frame]] = []
    for number, spot in enumerate(spots, 1):
        report(f"Spot {number} of {len(spots)}")
        for action in (Action(CUBE), Action(CUBE, TABLE, spot)):
            if not mover.act(action, mover.expected):
                raise DeviceError("the arm was stopped")
            if (mover.expected.held is None) == (action.support is None):
                raise DeviceError("the cube slipped from the fingers")
        frames.append([camera.capture(view) for view in range(camera.views)])
    return [fit_camera(view, spots, side, tolerance) for view in zip(*frames, strict=True)]


def _centre_cube(arm: Arm, x: float, y: float) -> float:
    """Squeezing it both ways puts it right under the hand. Gives its width, roughly."""
    for yaw in (0.0, math.pi / 2, 0.0, math.pi / 2):
        _go(arm, HandPose(x, y, CLEAR_HEIGHT, yaw))
        _go(arm, HandPose(x, y, GRIP_HEIGHT, yaw))
        arm.grip()
        width = arm.gap() if arm.holding() else 0.0
        arm.open(arm.spec.hand.opening)
        _go(arm, HandPose(x, y, CLEAR_HEIGHT, yaw))
        if not SIDES[0] <= width <= SIDES[1]:
            raise DeviceError(
                "the fingers found no cube of 20 to 70 mm: stand one right under them"
            )
    return width


def _spots(spec: ArmSpec) -> list[tuple[float, float]]:
    left, front, right, back = spec.reach
    x, y = start_spot(spec)
    dx, dy = (max(side / 2 - INSET, side / 4) for side in (right - left, back - front))
    return list(itertools.product((x - dx, x, x + dx), (y - dy, y, y + dy)))


def _go(arm: Arm, pose: HandPose) -> None:
    if not arm.move(pose):
        raise DeviceError("the arm was stopped")
