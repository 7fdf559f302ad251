"""What `whybot doctor` finds out about the arm and the camera. Nothing moves."""

from contextlib import closing
from typing import TYPE_CHECKING

from ...world.errors import DeviceError
from ...world.scene import Scene
from ..checks import Check
from ..settings import Settings

if TYPE_CHECKING:
    from ...world.devices import Arm, Camera

LEAST_DEPTH = 0.3  # the share of pixels that must have one


def check_arm(settings: Settings) -> Check:
    if settings.is_imagined:
        return Check("arm", True, "none is used")
    try:
        with closing(_arm(settings)) as arm:
            x, y, z = arm.pose().point
            fingers = f"{arm.gap() * 1000:.0f} mm apart"
    except DeviceError as error:
        mend = "reinstall pybullet" if settings.is_simulated else "see docs/hardware.md"
        return Check("arm", False, str(error), f"{mend}; --arm none works without an arm")
    return Check("arm", True, f"{settings.arm}: at ({x:.2f}, {y:.2f}, {z:.2f}), fingers {fingers}")


def check_camera(settings: Settings) -> Check:
    import numpy as np

    if settings.is_imagined and not settings.camera:
        return Check("camera", True, "none is used")
    try:
        with closing(_camera(settings)) as camera:
            depth = camera.capture().depth
    except DeviceError as error:
        mend = "reinstall pybullet" if _simulated_camera(settings) else "see docs/hardware.md"
        return Check("camera", False, str(error), mend)
    share = float(np.isfinite(depth).mean())
    detail = f"{depth.shape[1]} x {depth.shape[0]}, depth at {share:.0%} of the pixels"
    if share < LEAST_DEPTH:
        return Check("camera", False, detail, "uncover it, and keep it 0.4 to 1.2 m from the table")
    return Check("camera", True, detail)


def _simulated_camera(settings: Settings) -> bool:
    return settings.is_simulated and not settings.camera


def _arm(settings: Settings) -> "Arm":
    if settings.is_simulated:
        from ...sim.remote import Simulator

        return Simulator(Scene({}, {}))
    from .real.setup import Setup

    return Setup(settings).open_arm()


def _camera(settings: Settings) -> "Camera":
    if _simulated_camera(settings):
        from ...sim.remote import Simulator

        return Simulator(Scene({}, {}))
    from .real.setup import Setup

    setup = Setup(settings)
    on_hardware = not (settings.is_simulated or settings.is_imagined)
    return setup.open_calibrated_camera() if on_hardware else setup.open_camera()
