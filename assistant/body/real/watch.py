"""Beliefs held against a calibrated frame: where they show in it, and what they leave out."""

import itertools

import numpy as np
from scipy import ndimage

from ....models.perception.points import coordinate, pixels_of
from ....world.arm import ArmSpec
from ....world.frame import Frame
from ....world.scene import Scene
from ..motion.clearance import obstacles
from ..motion.self_filter import pixels_within

LOWEST = 0.015  # depth noise on the table stays below this
SLACK = 0.02  # between a believed object and its points
LEAST_AREA = 4e-4  # square metres, as the camera sees them


def intruder(frame: Frame, scene: Scene, spec: ArmSpec) -> tuple[float, float] | None:
    """Where something stands within the arm's reach that no believed object accounts for."""
    if frame.pose is None:
        return None
    x, y, z = (coordinate(frame, row) for row in frame.pose[:3])
    left, front, right, back = spec.reach
    found = (left < x) & (x < right) & (front < y) & (y < back) & (z > LOWEST) & (z < spec.ceiling)
    found &= ~pixels_within(frame, frame.pose, obstacles(scene).values(), SLACK)
    found = ndimage.binary_opening(found, np.ones((3, 3)))  # drops the stray pixels along edges
    if np.sum(frame.depth[found] ** 2) / (frame.intrinsics.fx * frame.intrinsics.fy) < LEAST_AREA:
        return None
    return float(np.median(x[found])), float(np.median(y[found]))


def boxes_of(frame: Frame, scene: Scene) -> dict[str, tuple[int, int, int, int]]:
    boxes = {}
    for name, solid in obstacles(scene).items() if frame.pose is not None else ():
        outline = solid.footprint
        dx, dy = outline.half_span(0), outline.half_span(np.pi / 2)
        sides = (outline.x - dx, outline.x + dx), (outline.y - dy, outline.y + dy)
        corners = np.array(list(itertools.product(*sides, (solid.bottom, solid.top))))
        rows, columns, depths = pixels_of(frame, corners, np.asarray(frame.pose))
        if (shown := np.isfinite(depths)).any():
            rows, columns = rows[shown], columns[shown]
            boxes[name] = int(columns.min()), int(rows.min()), int(columns.max()), int(rows.max())
    return boxes
