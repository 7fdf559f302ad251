"""Turning an unorganised cloud into a frame, by photographing it with a virtual camera."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ....world.frame import Frame, Intrinsics
from ..points import Floats, spread
from ..segmentation.table import NoTable, large_planes, within

LARGEST_SIDE = 960
FINEST = 560.0  # focal length in pixels
WIDEST = 1.5  # the tangent of half the field of view


def frame_of_points(points: Floats, colors: NDArray[np.uint8]) -> Frame:
    sample = points[spread(len(points), 4000)]
    eye, axes = _viewpoint(sample)
    local = (points - eye) @ axes.T
    ahead = (np.abs(local[:, :2]) < WIDEST * local[:, 2:]).all(1)
    if not ahead.any():
        raise NoTable
    local, colors = local[ahead], colors[ahead]
    rays = local[:, :2] / local[:, 2:]
    low, span = rays.min(0), np.ptp(rays, axis=0) + 1e-6
    # About one point to a pixel, judged from the share of a coarse grid that the points cover.
    cells = ((rays - low) / span * 40).astype(int) @ (1, 40)
    covered = np.count_nonzero(np.bincount(cells)) / 40**2 * span.prod()
    focal = min(FINEST, 0.85 * float(np.sqrt(len(rays) / covered)), LARGEST_SIDE / span.max())
    columns, rows = np.rint((rays - low) * focal).astype(int).T
    depth = np.full((rows.max() + 1, columns.max() + 1), np.inf, np.float32)
    color = np.zeros((*depth.shape, 3), np.uint8)
    far_first = np.argsort(-local[:, 2])
    depth[rows[far_first], columns[far_first]] = local[far_first, 2]
    color[rows[far_first], columns[far_first]] = colors[far_first]
    lens = Intrinsics(focal, focal, *(-low * focal).tolist())
    return Frame(*_without_pinholes(color, depth), lens)


def _viewpoint(sample: Floats) -> tuple[Floats, Floats]:
    """The origin, if the cloud was taken from there; else a spot above the largest plane."""
    centre = np.median(sample, axis=0)
    forward = centre / max(float(np.linalg.norm(centre)), 1e-9)
    facing = float((sample @ forward > 0.4 * np.linalg.norm(sample, axis=1)).mean()) > 0.98
    planes = large_planes(sample - centre)
    if not planes:
        raise NoTable
    up = planes[0][:3]
    origin = float(planes[0][3] - centre @ up)
    if facing and abs(origin) > 0.15 and abs(forward[2]) > 0.7:
        # Cameras look along z with y down, or along -z with y up.
        return np.zeros(3), np.diag([1.0, *[np.sign(forward[2])] * 2])
    up = _upward(sample - centre, planes)
    right = np.eye(3)[0 if abs(up[0]) < 0.8 else 1]
    right = right - (right @ up) * up
    right /= np.linalg.norm(right)
    forward = 0.6 * np.cross(up, right) - 0.8 * up
    reach = float(np.quantile(np.linalg.norm(sample - centre, axis=1), 0.9))
    eye = centre - forward * np.clip(2.2 * reach, 0.6, 1.3)
    return eye, np.array([right, np.cross(forward, right), forward])


def _upward(points: Floats, planes: list[Floats]) -> Floats:
    """The side of the table or floor on which things stand.

    That is the broadest level plane: the one with most points may only run through their tops.
    """
    level = [plane for plane in planes if abs(plane[:3] @ planes[0][:3]) > 0.95]
    plane = max(level, key=lambda p: points[np.abs(points @ p[:3] + p[3]) < 0.01].var(0).sum())
    heights = points @ plane[:3] + plane[3]
    flat = (points @ np.linalg.svd(plane[None, :3])[2][1:].T).astype(np.float32)
    outline = cv2.convexHull(flat[np.abs(heights) < 0.01])[:, 0]
    # A table's own edge hangs below it.
    over = within(outline, flat[:, 0], flat[:, 1], -0.02) & (np.abs(heights) > 0.01)
    return np.asarray(plane[:3] * np.copysign(1, np.sign(heights[over]).sum()))


def _without_pinholes(
    color: NDArray[np.uint8], depth: NDArray[np.float32]
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Fill the pixels that no point fell on, and those where a hidden surface shows through."""
    depth = np.minimum(depth, np.float32(1e3))
    square = np.ones((3, 3), np.uint8)
    opened = cv2.morphologyEx(depth, cv2.MORPH_OPEN, square)
    gaps = depth > opened + 0.015
    known = (~gaps & (np.abs(depth - opened) < 0.015)).astype(np.float32)
    weight = cv2.blur(known, (3, 3))[..., None] + 1e-6
    color[gaps] = (cv2.blur(color * known[..., None], (3, 3)) / weight)[gaps]
    depth[gaps] = opened[gaps]
    depth[depth > 999] = np.nan
    return color, depth
