"""What rests on what, from the visible points of unknown objects."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..points import Floats, spread, squared_distances
from ..recognition.proposals import shared_area

ON_THE_TABLE = 0.014
CONTACT = 0.02


@dataclass(frozen=True, eq=False)
class Body:
    points: Floats
    hollow: bool

    @cached_property
    def heights(self) -> tuple[float, float]:
        """Of its bottom and its top, but for stray points."""
        z = np.sort(self.points[:, 2])
        return float(z[len(z) // 100]), float(z[-1 - len(z) // 100])

    @cached_property
    def footprint(self) -> Floats:
        return np.asarray(cv2.convexHull(self.points[:, :2].astype(np.float32))[:, 0])

    @cached_property
    def bounds(self) -> list[float]:
        """Left, front, right and back."""
        return [*self.footprint.min(0).tolist(), *self.footprint.max(0).tolist()]


def find_supports(bodies: Mapping[int, Body]) -> dict[int, int | None]:
    """None stands for the table, which also bears what leans on something else."""
    supports: dict[int, int | None] = {}
    for label in sorted(bodies, key=lambda label: bodies[label].heights[0]):
        bearing = {other: _bears(bodies[other], bodies[label]) for other in supports}
        best = max(bearing, key=bearing.__getitem__, default=None)
        supports[label] = best if best is not None and bearing[best] > 0 else None
    return supports


def _bears(base: Body, load: Body) -> float:
    """0 if it cannot; otherwise more for a base that reaches higher under more of the load."""
    bottom, top = load.heights
    if bottom < ON_THE_TABLE and not base.hollow:
        return 0.0
    (left, front, right, back), other = load.bounds, base.bounds
    if max(left - other[2], front - other[3], other[0] - right, other[1] - back) > CONTACT:
        return 0.0
    share = shared_area(base.footprint, load.footprint)
    if base.hollow and share > 0.7 and bottom < base.heights[1]:
        return base.heights[1] + 0.01
    x, y, _ = base.points.T
    near = base.points[
        (x > left - CONTACT) & (x < right + CONTACT) & (y > front - CONTACT) & (y < back + CONTACT)
    ]
    if len(near) < 3 or bottom < ON_THE_TABLE:
        return 0.0
    reach = float(np.sort(near[:, 2])[len(near) * 9 // 10])
    if reach > max(bottom + CONTACT, (bottom + top) / 2) and share < 0.5:
        return 0.0
    if share < 0.15:
        # The load hides nearly all that is under it, so its foot must be seen to touch.
        foot = load.points[load.points[:, 2] < bottom + CONTACT]
        apart = squared_distances(near, foot[spread(len(foot), 60)]).min() ** 0.5
        if apart > CONTACT or reach > bottom + CONTACT:
            return 0.0
    return min(reach, bottom) + 0.02 * share
