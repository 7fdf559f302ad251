"""Two point clouds, and the measurements that both groundings start from.

Clouds are in the viewer's frame: x to the right, y away and z up.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...world import geometry
from ..perception.points import Floats, spread, squared_distances

POSITIONS = ("left", "right", "front", "behind", "below", "above", "in")
BORNE = ("in", "above")  # the choice for a thing that a vessel bears
DISTANCES = ("touching", "not_touching", "far")
CONVERSE = {**geometry.CONVERSE, "below": "above", "above": "below"}
CLOSEST_SHARE = 0.1
_CLOSE_UP = 0.03  # nearer than this, every point counts


def opposite(position: str) -> str:
    """The same position with the roles swapped. A vessel is below what is in it."""
    return CONVERSE.get(position, "below")


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Floats

    @cached_property
    def low(self) -> Floats:
        return np.asarray(self.points.min(0))

    @cached_property
    def high(self) -> Floats:
        return np.asarray(self.points.max(0))

    @cached_property
    def footprint(self) -> float:
        return float((self.high - self.low)[:2].prod())

    @cached_property
    def sample(self) -> Floats:
        return self.points[spread(len(self.points), 160)]

    def beyond(self, points: Floats) -> Floats:
        """From the nearest spot of the bounding box to each point; zero inside the box."""
        return points - np.minimum(np.maximum(points, self.low), self.high)


@dataclass(frozen=True, eq=False)
class Pair:
    thing: Cloud
    reference: Cloud

    @property
    def converse(self) -> "Pair":
        return Pair(self.reference, self.thing)

    @property
    def by_breadth(self) -> "Pair":
        """With the broader object as the reference."""
        return self.converse if self.thing.footprint > self.reference.footprint else self

    @cached_property
    def box_gap(self) -> float:
        a, b = self.thing, self.reference
        return math.hypot(*np.maximum(0, np.maximum(a.low - b.high, b.low - a.high)).tolist())

    @cached_property
    def closest(self) -> Floats:
        """The smallest tenth of the distances from the thing's points to the reference, sorted."""
        ours, theirs = self.thing.sample[::3], self.reference.sample[::3]
        if self.box_gap < _CLOSE_UP:
            ours, theirs = _facing(self.thing, self.reference), _facing(self.reference, self.thing)
        nearest = np.sort(squared_distances(ours, theirs).min(1))
        return np.asarray(np.sqrt(nearest[: math.ceil(CLOSEST_SHARE * len(nearest))]))


def _facing(cloud: Cloud, other: Cloud) -> Floats:
    away = np.abs(other.beyond(cloud.points)) @ np.ones(3)
    near: Floats = cloud.points[away <= away.min() + 0.02]
    return near[spread(len(near), 200)]
