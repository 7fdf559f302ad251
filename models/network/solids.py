"""Believed objects as convex solids, and where rays pass through them."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...world.scene import Scene

Array = NDArray[np.float64]

# Outlines in a unit box: the number of sides, and (half width, height) from bottom to top.
_UPRIGHT = ((0.5, 0.0), (0.5, 1.0))
_ROUNDED = (8, ((0.25, 0.0), (0.47, 0.25), (0.47, 0.55), (0.3, 0.85), (0.0, 1.0)))
_OUTLINES = {
    "cube": (4, _UPRIGHT),
    "box": (4, _UPRIGHT),
    "mesh": (4, _UPRIGHT),
    "cylinder": (12, _UPRIGHT),
    "mug": (8, ((0.44, 0.0), (0.44, 1.0))),
    "pyramid": (4, ((0.5, 0.0), (0.0, 1.0))),
    "ball": (8, ((0.0, 0.0), (0.33, 0.13), (0.49, 0.4), (0.49, 0.6), (0.33, 0.87), (0.0, 1.0))),
}


def crossing(scene: Scene, thing: str, starts: Array, directions: Array) -> tuple[Array, Array]:
    """How far along each ray it enters and leaves the object. A miss leaves before it enters."""
    place, entry = scene.places[thing], scene.things[thing]
    cos, sin = math.cos(place.yaw), math.sin(place.yaw)
    to_unit_box = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) / entry.extent
    normals, offsets = _faces(entry.shape)
    faces = (to_unit_box @ normals.T).T
    room = offsets[:, None] - faces @ (starts - place.position).T
    approach = faces @ directions.T
    approach = np.where(np.abs(approach) < 1e-9, 1e-9, approach)
    reach = room / approach
    enters = np.where(approach < 0, reach, -np.inf).max(axis=0)
    return enters, np.where(approach > 0, reach, np.inf).min(axis=0)


@cache
def _faces(shape: str) -> tuple[Array, Array]:
    """The solid is where `normals @ point <= offsets`, about the centre of its box."""
    sides, outline = _OUTLINES.get(shape, _ROUNDED)
    faces = [(0.0, 0.0, 1.0, 0.5), (0.0, 0.0, -1.0, 0.5)]
    for (radius, low), (next_radius, high) in pairwise(outline):
        lean = (radius - next_radius) / (high - low)
        angles = (math.tau * side / sides for side in range(sides))
        faces += [(math.cos(a), math.sin(a), lean, radius + lean * (low - 0.5)) for a in angles]
    table = np.array(faces)
    return table[:, :3], table[:, 3]
