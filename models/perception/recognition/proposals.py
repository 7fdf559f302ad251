"""Where a solid might stand, given the points in its layer and one point that it must hold."""

import cv2
import numpy as np

from ..points import Floats, Mask
from .solids import Solid, to_local

_STEPS = 180
_ANGLES = np.arange(_STEPS) * 2 * np.pi / _STEPS
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_QUARTER = _STEPS // 4
_AXES = np.arange(_STEPS // 2)
_ASIDE = np.arange(5, _STEPS // 2, 5)[:, None]


def connected(flat: Floats, seed: Floats, cell: float) -> Mask:
    """Which (x, y) points join up with the seed."""
    low = np.minimum(flat.min(0), seed)
    columns, rows = ((np.vstack([flat, seed]) - low) / cell).astype(np.intp).T
    plan = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    plan[rows, columns] = 1
    parts = cv2.connectedComponents(plan)[1][rows, columns]
    joined: Mask = parts[:-1] == parts[-1]
    return joined


def reaches(flat: Floats) -> Floats:
    """How far the points reach in each of many directions."""
    hull = cv2.convexHull(flat.astype(np.float32))[:, 0]
    return np.asarray((hull @ _DIRECTIONS).max(0))


def outline(
    reach: Floats, solid: Solid | None, usual: float | None
) -> tuple[float, Floats, Floats]:
    """The yaw that suits an outline best, and its low and high ends along the turned axes."""
    widths = reach + np.roll(reach, 2 * _QUARTER)
    along, across = widths[_AXES], widths[_AXES + _QUARTER]
    if solid is None:
        cost = along + 1.01 * across
    elif solid.is_round:
        cost = np.zeros_like(along)
    elif solid.form != "free":
        cost = along + across + np.maximum(along - solid.extent[0], across - solid.extent[1]) / 99
    else:
        # Most things are their own mirror image about their long axis.
        shift = (reach[_AXES + _QUARTER] - reach[_AXES - _QUARTER]) * np.sin(_ANGLES[_ASIDE])
        skew = reach[(_AXES + _ASIDE) % _STEPS] - reach[_AXES - _ASIDE] - shift
        cost = np.abs(along - solid.extent[0]) + np.abs(across - solid.extent[1])
        cost += 2 * np.abs(skew).mean(0)
        if usual is not None:
            cost += 0.001 * np.abs(np.sin(_ANGLES[_AXES] - usual))
    best = int(np.argmin(cost))
    ends = reach[(best + _QUARTER * np.arange(4)) % _STEPS]
    return float(_ANGLES[best]), -ends[2:], ends[:2]


def anchored(
    solid: Solid, yaw: float, low: Floats, high: Floats, seed: Floats, slack: float
) -> Floats:
    """Centres (x, y). Where too little or too much is seen, either end may be the true one."""
    turn = np.array([[np.cos(yaw), np.sin(yaw)], [-np.sin(yaw), np.cos(yaw)]])
    choices = []
    for start, end, at, half in zip(low, high, turn @ seed, solid.half, strict=False):
        centres = [(start + end) / 2]
        if abs(end - start - 2 * half) > slack:
            centres += [start + half, end - half]
        if end - start - 2 * half > slack:
            centres += [at - half, at, at + half]
        choices.append([centre for centre in centres if abs(centre - at) < half + slack] or [at])
    return np.asarray(np.array([(u, v) for u in choices[0] for v in choices[1]]) @ turn)


def refined(solid: Solid, pose: Floats, points: Floats, tolerance: float) -> Floats:
    """Gauss-Newton steps on the distances to the surface. What they do not pin down stays put."""
    nudges = np.vstack([np.zeros(4), np.diag([2e-4, 2e-4, 2e-4, 2e-4 / solid.half[0]])])
    for reach in (3 * tolerance, 1.5 * tolerance):
        local = to_local(points, pose + nudges)
        distances = solid.distance(local)
        near = distances[:, (np.abs(distances[0]) < reach) & solid.clear_of_edges(local[0], reach)]
        slopes = near[1:] - near[0]
        damping = np.eye(4) * 3 * 2e-4**2
        pose = pose - np.linalg.solve(slopes @ slopes.T + damping, slopes @ near[0]) @ nudges[1:]
    return pose


def shared_area(first: Floats, second: Floats) -> float:
    """The share of the smaller of two convex polygons that lies in the other."""
    # In millimetres and nudged, as the clipper mishandles tiny areas and coinciding edges.
    a, b = (1000 * first).astype(np.float32), (1000 * second + (0.013, 0.007)).astype(np.float32)
    smaller = min(cv2.contourArea(a), cv2.contourArea(b))
    return min(1.0, float(cv2.intersectConvexConvex(a, b)[0] / smaller)) if smaller > 1 else 0.0
