"""Finding the table in a frame that may also show walls and the floor."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ....world.errors import BadInput
from ....world.frame import Frame
from ..points import Floats, Mask, coarser, coordinate, points_at, spread

SURVEY_COLUMNS = 80
TRIALS = 160
MOST_PLANES = 4
LEAST_SHARE = 0.04  # of the measured pixels, for a plane to count
NARROWEST_WALL = 0.5
TALLEST = 0.6  # what rises higher does not stand on the table


class NoTable(BadInput):
    def __init__(self) -> None:
        super().__init__("shows no table: no flat surface is seen from above")


@dataclass(frozen=True, eq=False)
class Table:
    pose: Floats  # camera to table: z is up from its top, y away from the camera, x to the right
    outline: Floats  # the convex polygon of its visible top, (x, y)
    roughness: float  # the standard deviation of its points' heights
    walls: tuple[Floats, ...] = ()  # planes in the camera's frame


def find_table(frame: Frame) -> Table:
    """Of the large planes, the level one that things stand on and the camera points at."""
    survey = coarser(frame, max(1, frame.depth.shape[1] // SURVEY_COLUMNS))
    rows, columns = np.nonzero(np.isfinite(survey.depth))
    points = points_at(survey, rows, columns)
    planes = large_planes(points)
    candidates = planes if frame.pose is None else [frame.pose[2]]
    found = [scored for plane in candidates if (scored := _judge(survey, plane))]
    if not found:
        raise NoTable
    table = max(found, key=lambda scored: scored[0])[1]
    return replace(table, walls=tuple(p for p in planes if _is_wall(p, table, points)))


def _is_wall(plane: Floats, table: Table, points: Floats) -> bool:
    """Upright, wider than any object, and with all of the table before it."""
    turned = plane @ np.linalg.inv(table.pose)
    if abs(turned[2]) > 0.2 or (table.outline @ turned[:2] + turned[3]).min() < -0.05:
        return False
    on_it = points[np.abs(points @ plane[:3] + plane[3]) < band(points[:, 2])]
    along = on_it @ np.cross(plane[:3], table.pose[2, :3])
    return len(along) > 0 and float(np.ptp(np.quantile(along, (0.05, 0.95)))) > NARROWEST_WALL


def band(depth: Floats) -> Floats:
    """How far from a plane its own points may lie; a depth camera's error grows with distance."""
    return 0.003 + 0.003 * depth * depth


def large_planes(points: Floats) -> list[Floats]:
    """RANSAC, largest first. Each plane is (normal, offset), with the camera on its plus side."""
    random = np.random.default_rng(0)
    points = points[spread(len(points), 1200)]
    least = max(12, LEAST_SHARE * len(points))
    planes: list[Floats] = []
    while len(planes) < MOST_PLANES and len(points) >= least:
        # Points are in image order, so near indices are likelier to share a surface.
        reach = random.integers(len(points) // 3 + 2, size=(3, TRIALS))
        a, b, c = points[(random.integers(len(points), size=TRIALS) + reach) % len(points)]
        normals = np.cross(b - a, c - a)
        lengths = np.linalg.norm(normals, axis=1, keepdims=True)
        trials = (np.column_stack([normals, -(normals * a).sum(1)]) / (lengths + 1e-12))[
            lengths[:, 0] > 1e-9
        ]
        slack = band(points[:, 2])
        finalists = trials[
            np.argsort(-_merit(trials, points[::2], slack[::2]))[: 1 if planes else 4]
        ]
        fitted = np.array([_refit(trial, points, slack) for trial in finalists])
        if not len(fitted):
            break
        plane = fitted[np.argmax(_merit(fitted, points, slack))]
        away = np.abs(points @ plane[:3] + plane[3])
        if np.count_nonzero(away < slack) < least:
            break
        planes.append(plane if plane[3] > 0 else -plane)
        points = points[away > 2 * slack]
    return planes


def _merit(planes: Floats, points: Floats, slack: Floats) -> Floats:
    """Points close to a plane speak for it, and points just behind it against.

    On a crowded table a plane through the tops of thin books would otherwise win.
    """
    planes = (planes * np.copysign(1, planes[:, 3:])).astype(np.float32)
    heights = (planes[:, :3] @ points.T.astype(np.float32) + planes[:, 3:]) / slack.astype(
        np.float32
    )
    behind = np.count_nonzero((heights < -1.2) & (heights > -6), axis=1)
    return np.asarray(np.maximum(0, 1 - heights * heights).sum(1) - behind)


def _refit(plane: Floats, points: Floats, slack: Floats) -> Floats:
    for share in (1.2, 0.8, 0.6):
        near = points[np.abs(points @ plane[:3] + plane[3]) < share * slack]
        plane = _fit_plane(near) if len(near) >= 3 else plane
    return plane


def _fit_plane(points: Floats) -> Floats:
    centre = points.mean(0)
    normal = np.linalg.eigh((points - centre).T @ (points - centre))[1][:, 0]
    return np.append(normal, -normal @ centre)


def _pose_over(plane: Floats) -> Floats:
    up = plane[:3]
    right = np.array([1.0, 0, 0]) - up[0] * up
    right /= max(float(np.linalg.norm(right)), 1e-9)
    pose = np.eye(4)
    pose[0, :3], pose[1, :3], pose[2] = right, np.cross(up, right), plane
    return pose


def _judge(survey: Frame, plane: Floats) -> tuple[float, Table] | None:
    z = coordinate(survey, plane)
    top = _top(np.abs(z) < band(survey.depth), z < -3 * band(survey.depth))
    if top.sum() < 12:
        return None
    # Without the feet of objects and walls, the top gives a truer plane.
    rows, columns = np.nonzero(top)
    own = points_at(survey, rows, columns)
    plane = _refit(plane, own, band(own[:, 2]))
    plane = plane * np.copysign(1, plane[3])
    pose = _pose_over(plane) if survey.pose is None else survey.pose
    x, y, z = (coordinate(survey, row) for row in pose[:3])
    outline = cv2.convexHull(np.stack([x[top], y[top]], -1))[:, 0]
    over = within(outline, x, y, 0.0)
    standing = over & (z > 3 * band(survey.depth)) & (z < TALLEST)
    # Seeing far below a plane inside its outline means that it is the top of separate things.
    sunk = over & (z < -3 * band(survey.depth))
    height, width = z.shape
    central = np.outer(np.hanning(height) + 0.1, np.hanning(width) + 0.1)
    # An image's top is up: a floor or table faces that way, and a wall ahead does not.
    level = float(np.clip(1.1 - 3 * max(0.0, plane[1]) - plane[0] ** 2, 0.05, 1))
    # What is large and below the plane is a floor; what is large and above it is furniture.
    weight = central[top].sum() + central[standing].sum() - central[sunk].sum()
    score = level * weight * (1 if standing.sum() > 3 else 0.3) / np.median(survey.depth[top])
    return float(score), Table(pose, outline, float(z[top].std()))


def _top(on_plane: Mask, below: Mask) -> Mask:
    """The plane's pixels, without strips where it cuts a wall and without other furniture."""
    solid = cv2.morphologyEx(on_plane.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    if not solid.any():
        return np.zeros_like(on_plane)
    # Objects may cut the top into pieces; only a drop parts one table from the next.
    _, parts = cv2.connectedComponents((~below).view(np.uint8), connectivity=4)
    top: Mask = (solid > 0) & (parts == np.bincount(parts[solid > 0]).argmax())
    return top


def within(outline: Floats, x: Floats, y: Floats, margin: float) -> Mask:
    """Whether each (x, y) is inside a convex polygon grown by `margin`."""
    cell = max(0.005, float(np.ptp(outline, axis=0).max()) / 200)
    low = outline.min(0) - abs(margin) - 2 * cell
    size = ((outline.max(0) + abs(margin) - low) / cell).astype(int) + 3
    plan = np.zeros(size[::-1], np.uint8)
    corners = ((outline - low) / cell).astype(np.int32)
    cv2.fillConvexPoly(plan, corners, 1)
    if margin:
        cv2.polylines(plan, [corners], True, int(margin > 0), max(1, int(2 * abs(margin) / cell)))
    # Holes and points off the plan land on its empty border.
    columns = np.fmin(np.fmax((x - low[0]) / cell, 0), size[0] - 1).astype(np.intp)
    rows = np.fmin(np.fmax((y - low[1]) / cell, 0), size[1] - 1).astype(np.intp)
    inside: Mask = plan[rows, columns] > 0
    return inside
