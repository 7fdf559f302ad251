"""Keeps a halted arm from being taken for things on the table."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ....models.perception.points import Floats, coordinate
from ....world.devices import Arm, Camera
from ....world.frame import Frame
from .clearance import Footprint, Solid, hand_solids

PARKED = 0.02
SNUG, LOOSE = 0.003, 0.015  # around the fingers, which come close to things, and around the rest
LOAD_RADIUS, LOAD_HANG = 0.037, 0.05


class SelfFilter:
    """A camera whose depth has holes wherever it shows the arm or its load."""

    def __init__(self, camera: Camera, arm: Arm, parks_unseen: bool = False) -> None:
        self._camera, self._arm, self._parks_unseen = camera, arm, parks_unseen

    @property
    def views(self) -> int:
        return self._camera.views

    def capture(self, view: int = 0) -> Frame:
        frame, hand, spec = self._camera.capture(view), self._arm.pose(), self._arm.spec
        parked = math.dist(hand.point, spec.park.point) < PARKED
        if frame.pose is None or (parked and self._parks_unseen):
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
        palm = hand.z + spec.hand.finger_length
        masked = pixels_within(frame, frame.pose, [s for s in solids if s.bottom < palm], SNUG)
        masked |= pixels_within(frame, frame.pose, [s for s in solids if s.bottom >= palm], LOOSE)
        return replace(frame, depth=np.where(masked, np.float32(np.nan), frame.depth))

    def close(self) -> None:
        self._camera.close()


def pixels_within(
    frame: Frame, pose: Floats, solids: Iterable[Solid], padding: float
) -> NDArray[np.bool_]:
    x, y, z = (coordinate(frame, row) for row in pose[:3])
    within = np.zeros(z.shape, bool)
    for solid in solids:
        level = (z > solid.bottom - padding) & (z < solid.top + padding)
        outline = solid.footprint
        dx, dy = x[level] - outline.x, y[level] - outline.y
        cos, sin = math.cos(outline.yaw), math.sin(outline.yaw)
        along = np.maximum(np.abs(dx * cos + dy * sin) - outline.half_length, 0)
        across = np.maximum(np.abs(dy * cos - dx * sin) - outline.half_width, 0)
        within[level] |= np.hypot(along, across) < outline.radius + padding
    return within
