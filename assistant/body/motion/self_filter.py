"""Keeps a halted arm from being taken for things on the table."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ....world.devices import Arm, Camera
from ....world.frame import Frame
from .clearance import Footprint, Solid, hand_solids

PARKED = 0.02
PADDING = 0.003
LOAD_RADIUS, LOAD_HANG = 0.037, 0.05


class SelfFilter:
    """A camera whose depth has holes wherever it shows the arm or its load."""

    def __init__(self, camera: Camera, arm: Arm) -> None:
        self._camera, self._arm = camera, arm

    @property
    def views(self) -> int:
        return self._camera.views

    def capture(self, view: int = 0) -> Frame:
        frame, hand, spec = self._camera.capture(view), self._arm.pose(), self._arm.spec
        if frame.pose is None or math.dist(hand.point, spec.park.point) < PARKED:
            return frame
        solids = hand_solids(spec.hand, hand, self._arm.gap())
        wrist, (x, y, _) = solids[-1], spec.base
        forearm = Footprint(
            (x + hand.x) / 2,
            (y + hand.y) / 2,
            math.atan2(hand.y - y, hand.x - x),
            math.hypot(hand.x - x, hand.y - y) / 2,
            wrist.footprint.radius,
        )
        solids.append(Solid(forearm, wrist.bottom))
        if self._arm.holding():
            load = Footprint(hand.x, hand.y, radius=LOAD_RADIUS)
            solids.append(Solid(load, hand.z - LOAD_HANG))
        points, depth = _points(frame, frame.pose), frame.depth.copy()
        for solid in solids:
            depth[_inside(points, solid)] = np.nan
        return replace(frame, depth=depth)

    def close(self) -> None:
        self._camera.close()


def _points(frame: Frame, pose: NDArray[np.float64]) -> NDArray[np.float64]:
    lens, z = frame.intrinsics, frame.depth
    v, u = np.indices(z.shape)
    seen = np.stack([(u - lens.cx) / lens.fx * z, (v - lens.cy) / lens.fy * z, z], axis=-1)
    return seen @ pose[:3, :3].T + pose[:3, 3]


def _inside(points: NDArray[np.float64], solid: Solid) -> NDArray[np.bool_]:
    inside = points[..., 2] > solid.bottom - PADDING
    outline = solid.footprint
    dx, dy = (points[inside][:, :2] - (outline.x, outline.y)).T
    cos, sin = math.cos(outline.yaw), math.sin(outline.yaw)
    along = np.maximum(np.abs(dx * cos + dy * sin) - outline.half_length, 0)
    across = np.maximum(np.abs(dy * cos - dx * sin) - outline.half_width, 0)
    inside[inside] = np.hypot(along, across) < outline.radius + PADDING
    return inside
