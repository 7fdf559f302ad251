"""Cutting what stands on the table into convex pieces."""

import cv2
import numpy as np

from ....world.frame import Frame
from ..points import Floats, Labels, Mask

REACH = 3  # pixels to either side over which a fold is measured
FOLD = 0.45  # radians
JUMP = 0.012  # metres between neighbouring pixels, at one metre
NECK = 5  # pixels
LEAST_CORE = 10  # pixels
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def convex_pieces(frame: Frame, raised: Mask) -> Labels:
    """Label the raised pixels so that no piece spans a jump in depth or a concave fold."""
    depth = smoothed(frame.depth, 0.008)
    core = raised & ~_cuts(depth, frame)
    labels = grow(_cut_at_necks(_components(core), depth), depth, raised, 2 * REACH)
    # A small or thin-walled thing may be all edges and folds.
    rest = _components(raised & (labels == 0), 5 * LEAST_CORE)
    return np.where(rest > 0, rest + labels.max(), labels)


def _cut_at_necks(labels: Labels, depth: Floats) -> Labels:
    """Two objects that are flush at one corner leave only a narrow neck between them."""
    neck = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (NECK, NECK))
    bodies = _components(cv2.erode((labels > 0).view(np.uint8), neck) > 0)
    owners = np.zeros(bodies.max() + 1, np.int32)
    owners[bodies] = labels
    shared = (np.bincount(owners[1:], minlength=labels.max() + 1) > 1)[labels]
    if not shared.any():
        return labels
    bodies = grow(bodies * shared, depth, shared, 2 * NECK)
    return np.where(bodies > 0, bodies + labels.max(), labels)


def _components(mask: Mask, least: int = LEAST_CORE) -> Labels:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    large = stats[:, cv2.CC_STAT_AREA] >= least
    large[0] = False
    numbered: Labels = (np.cumsum(large, dtype=np.int32) * large)[labels]
    return numbered


def smoothed(depth: Floats, step: float) -> Floats:
    """Averaged over neighbours, but not across holes or edges much deeper than `step`."""
    holes = np.isnan(depth)
    smooth: Floats = cv2.bilateralFilter(np.where(holes, np.float32(0), depth), 5, step, 2)
    smooth[holes] = np.nan
    return smooth


def _cuts(depth: Floats, frame: Frame) -> Mask:
    height, width = depth.shape
    padded: Floats = np.pad(depth, REACH, constant_values=np.nan)

    def shifted(down: int, across: int) -> Floats:
        top, left = REACH + down, REACH + across
        return padded[top : top + height, left : left + width]

    pixel = depth / np.float32(frame.intrinsics.fx)
    cuts = np.zeros(depth.shape, bool)
    for down, across in DIRECTIONS:
        reach = REACH if 0 in (down, across) else REACH - 1
        run = pixel * np.float32(reach * np.hypot(down, across))
        before = (depth - shifted(-reach * down, -reach * across)) / run
        after = (shifted(reach * down, reach * across) - depth) / run
        # The tangent of the turn between the two slopes; turning towards the camera is concave.
        cuts |= before - after > np.float32(np.tan(FOLD)) * (1 + before * after)
    for down, across in DIRECTIONS[:2]:
        nearest = np.fmin(shifted(down, across), shifted(-down, -across))
        cuts |= depth - nearest > JUMP * depth
    return cuts


def grow(labels: Labels, depth: Floats, allowed: Mask, rounds: int) -> Labels:
    """Give each unlabelled pixel the label of its neighbour nearest in depth."""
    width = labels.shape[1] + 2
    flat, depths = np.pad(labels, 1).ravel(), np.pad(depth, 1).ravel()
    waiting = np.flatnonzero(np.pad(allowed & (labels == 0), 1))
    if not len(waiting):
        return labels
    around = waiting + np.array([[-width], [width], [-1], [1]])
    steps = np.abs(depths[around] - depths[waiting])
    # Gentle steps are taken first, so that a label does not cross an edge ahead of the right one.
    for limit in np.linspace(0.5, 2, rounds) * JUMP * np.nanmedian(depths[waiting]):
        offered = flat[around]
        cost = np.where((offered > 0) & (steps < limit), steps, np.inf)
        best, columns = cost.argmin(0), np.arange(len(waiting))
        taken = np.isfinite(cost[best, columns])
        flat[waiting[taken]] = offered[best, columns][taken]
        waiting, around, steps = waiting[~taken], around[:, ~taken], steps[:, ~taken]
    return flat.reshape(-1, width)[1:-1, 1:-1]
