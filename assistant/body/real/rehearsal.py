"""A calibration in the simulator, of a camera that stands somewhere at random."""

import contextlib
import math
import random
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ....hardware.calibration.fit import Fit
from ....sim.camera import Viewpoint, noisy
from ....sim.remote import Simulator
from ....world.frame import Frame
from ....world.scene import DEFAULT_TABLE, TABLE, Placement, Scene, make_thing
from .calibrating import CUBE, calibrate

DEPTH_NOISE = 0.002  # the standard deviation at one metre


class _Uncalibrated:
    views = 1

    def __init__(self, simulator: Simulator, seed: int) -> None:
        self._simulator, self._random = simulator, np.random.default_rng(seed)

    def capture(self, view: int = 0) -> Frame:
        frame = self._simulator.capture()
        return replace(frame, depth=noisy(frame.depth, DEPTH_NOISE, self._random), pose=None)

    def close(self) -> None:
        pass


def rehearse(seed: int, tolerance: float, report: Callable[[str], None]) -> tuple[Fit, float]:
    """The fit, and its true error: the worst over the table and 20 cm above it."""
    draw = random.Random(seed).uniform
    x, y = (side / 2 for side in DEFAULT_TABLE)
    bearing, elevation, distance = draw(-0.5, math.pi + 0.5), draw(0.6, 1.25), draw(0.75, 1.0)
    out = distance * math.cos(elevation)
    eye = x + out * math.cos(bearing), y + out * math.sin(bearing), distance * math.sin(elevation)
    viewpoint = Viewpoint(eye, (x + draw(-0.03, 0.03), y + draw(-0.03, 0.03), 0.0))
    # Put down as carelessly as a person would.
    place = Placement(TABLE, (x + draw(-0.008, 0.008), y + draw(-0.008, 0.008), 0.02), draw(0, 0.2))
    scene = Scene({CUBE: make_thing(CUBE, "cube", "red")}, {CUBE: place})
    with contextlib.closing(Simulator(scene, viewpoints=(viewpoint,))) as simulator:
        camera = _Uncalibrated(simulator, seed)
        (fit,) = calibrate(simulator, camera, tolerance, lambda: None, report)
    corners = np.array([(a, b, c, 1) for a in (0, 2 * x) for b in (0, 2 * y) for c in (0, 0.2)])
    moved = corners @ (fit.pose @ np.linalg.inv(viewpoint.pose)).T
    return fit, float(np.linalg.norm(moved - corners, axis=1).max())
