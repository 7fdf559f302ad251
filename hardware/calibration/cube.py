"""Finds a cube on a table in depth frames, from a camera whose pose is unknown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.optimize import least_squares

from ...world.frame import Frame

Vectors = NDArray[np.float64]

LEAST_PIXELS = 30


@dataclass(frozen=True, eq=False)
class Sighting:
    """In the camera's frame."""

    centre: Vectors
    up: Vectors
    height: float


def sight_cubes(frames: Sequence[Frame], side: float) -> list[Sighting | None]:
    """The frames differ only in where the cube stands, so their median is the empty table.

    `side` need only be rough.
    """
    empty = np.median([np.nan_to_num(frame.depth, nan=np.inf) for frame in frames], axis=0)
    empty[np.isinf(empty)] = np.nan
    return [_sight(frame, empty, side) for frame in frames]


def _sight(frame: Frame, empty: Vectors, side: float) -> Sighting | None:
    nearer = ndimage.binary_opening(empty - frame.depth > side / 4, np.ones((3, 3)))
    labels, count = ndimage.label(nearer)
    if not count:
        return None
    cube = labels == 1 + np.argmax(np.bincount(labels[nearer])[1:])
    if cube.sum() < LEAST_PIXELS:
        return None
    around = ndimage.maximum_filter(cube, 3 * int(np.sqrt(cube.sum()))) & np.isfinite(empty)
    points, table = _points(frame, frame.depth, cube), _points(frame, empty, around)
    table = table[np.linalg.norm(table - np.median(points, axis=0), axis=1) < 3 * side]
    if len(table) < LEAST_PIXELS:
        return None
    origin, axes = _plane(table)
    points = (points - origin) @ axes.T
    # A crooked cube is wider to the fingers than it really is, so its height is measured here.
    side = float(np.percentile(points[:, 2], 85))
    for share in (0.15, 0.08):
        top = points[np.abs(points[:, 2] - side) < side * share]
        if len(top) < LEAST_PIXELS / 3:
            return None
        side = float(np.median(top[:, 2]))
    fits = (
        least_squares(
            _off_cube,
            [*np.median(top[:, :2], axis=0), yaw],
            args=(points, side),
            loss="soft_l1",
            f_scale=0.001,
            x_scale=[side, side, 1],
        )
        for yaw in np.radians([0, 30, 60])
    )
    x, y, _ = min(fits, key=lambda fit: fit.cost).x
    return Sighting(origin + np.array([x, y, side / 2]) @ axes, axes[2], side)


def _points(frame: Frame, depth: NDArray[np.floating], where: NDArray[np.bool_]) -> Vectors:
    lens, (v, u) = frame.intrinsics, np.nonzero(where)
    rays = np.column_stack([(u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy, np.ones(len(u))])
    return np.asarray(rays * depth[where, None], np.float64)


def _plane(kept: Vectors) -> tuple[Vectors, Vectors]:
    """A point on the table, and axes of which the last is its normal, towards the camera."""
    for _ in range(5):  # sheds the table's edge and whatever else stands near
        origin = kept.mean(axis=0)
        axes = np.linalg.svd(kept - origin, full_matrices=False)[2]
        off = np.abs((kept - origin) @ axes[2])
        kept = kept[off <= 3 * np.median(off) + 1e-5]
    return origin, -axes if axes[2] @ origin > 0 else axes


def _off_cube(guess: Vectors, points: Vectors, side: float) -> Vectors:
    """Each point's signed distance from the surface of a cube at (x, y, yaw)."""
    x, y, yaw = guess
    cos, sin = np.cos(yaw), np.sin(yaw)
    local = (points - (x, y, side / 2)) @ [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]
    beyond = np.abs(local) - side / 2
    outside = np.linalg.norm(np.maximum(beyond, 0), axis=1)
    return np.asarray(outside + np.minimum(beyond.max(axis=1), 0))
