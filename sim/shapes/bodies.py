"""Turns a catalogue entry into a PyBullet body."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...world.scene import Thing
from ..bullet import Bullet
from .catalogue import parts_of
from .parts import Part, shaded

DENSITY = 1400.0  # of solid plastic, in kg per cubic metre
FRICTION = 0.8
MARGIN = 0.001  # Bullet pads every hull by this much


@dataclass(frozen=True, eq=False)
class Model:
    """A body's shapes, about its centre of mass."""

    collision: int
    visual: int
    mass: float
    box_centre: NDArray[np.float64]
    rolls: bool


def make_model(bullet: Bullet, thing: Thing) -> Model:
    parts = parts_of(thing)
    volume, centre = _mass_properties(parts, thing)
    parts = [part.shifted(-centre) for part in parts]
    rolls = thing.mesh is None and thing.shape == "ball" and thing.surface != "flat"
    if rolls:
        collision = bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=thing.extent[2] / 2)
    elif thing.mesh is None and thing.shape in ("cube", "box") and thing.surface == "flat":
        half = [side / 2 for side in thing.extent]
        collision = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=half)
    else:
        collision = _hulls(bullet, [part for part in parts if not part.detail])
    corners, normals = shaded(parts)
    visual = bullet.createVisualShape(
        bullet.GEOM_MESH,
        vertices=corners.tolist(),
        indices=list(range(len(corners))),
        normals=normals.tolist(),
    )
    return Model(collision, visual, DENSITY * volume, -centre, rolls)


def make_body(bullet: Bullet, model: Model, rgb: tuple[int, int, int]) -> int:
    body: int = bullet.createMultiBody(
        model.mass, model.collision, model.visual, useMaximalCoordinates=True
    )
    bullet.changeVisualShape(body, -1, rgbaColor=[*(value / 255 for value in rgb), 1])
    bullet.changeDynamics(body, -1, lateralFriction=FRICTION)
    if model.rolls:  # like felt or rubber; an ideal sphere would never come to rest
        bullet.changeDynamics(body, -1, rollingFriction=3e-4, spinningFriction=3e-4)
    return body


def _mass_properties(parts: Sequence[Part], thing: Thing) -> tuple[float, NDArray[np.float64]]:
    """Volume and centroid, summed over the tetrahedra between each face and the origin."""
    corners = np.vstack([part.corners for part in parts])
    volumes = np.linalg.det(corners) / 6
    volume, box = float(volumes.sum()), float(np.prod(thing.extent))
    if not 0.05 * box < volume < 1.5 * box:  # an open or tangled mesh has no inside
        return box / 2, np.zeros(3)
    return volume, volumes @ corners.sum(axis=1) / (4 * volume)


def _hulls(bullet: Bullet, parts: Sequence[Part]) -> int:
    """PyBullet builds a compound of hulls only from a file, with one group for each."""
    lines, first = [], 1
    for index, part in enumerate(parts):
        points = np.unique(part.vertices.round(6), axis=0)
        if len(points) > 200:
            points = _outermost(points)
        low, high = points.min(axis=0), points.max(axis=0)
        shrink = np.maximum(1 - 2 * MARGIN / (high - low), 0.1)
        points = (points - (low + high) / 2) * shrink + (low + high) / 2
        lines += [f"o part{index}", *(f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in points)]
        last = first + len(points) - 1
        lines += [f"f {i} {min(i + 1, last)} {min(i + 2, last)}" for i in range(first, last + 1, 3)]
        first = last + 1
    with bullet.text_file(".obj", "\n".join(lines) + "\n") as path:
        return int(bullet.createCollisionShape(bullet.GEOM_MESH, fileName=path))


def _outermost(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The points that reach furthest in an even spread of directions."""
    directions = np.array(list(itertools.product((-2, -1, 0, 1, 2), repeat=3)))
    return points[sorted({int(np.argmax(points @ direction)) for direction in directions})]
