"""From a frame to one label for each object on the table."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ....world.frame import Frame
from ..points import Floats, Labels, Mask, coarser, coordinate, cropped
from .joining import join_pieces
from .painted import part_by_paint
from .surfaces import convex_pieces
from .table import TALLEST, Table, band, find_table, within

FOCAL_LENGTH = 260  # pixels: frames are thinned to about this, 4 mm a pixel at one metre
MOST_COLUMNS = 640
MARGIN = 8  # pixels kept around the objects


@dataclass(frozen=True, eq=False)
class Segmentation:
    table: Table
    labels: Labels  # at the frame's size: 0 for table and background, 1 and up for objects
    view: Frame  # the thinned part of the frame that holds the objects
    view_labels: Labels


def segment(frame: Frame) -> Segmentation:
    table = find_table(frame)
    step = _thinning(frame, table)
    small = replace(coarser(frame, step), pose=table.pose.astype(np.float64))
    z = coordinate(small, table.pose[2])
    least = np.minimum(0.004 + 0.004 * small.depth**2, 0.003 + 8 * table.roughness)
    raised = z > least
    for wall in table.walls:
        raised &= coordinate(small, wall) > 2 * band(small.depth)
    raised[raised] = _over_table(small, raised, table, z)
    left, top, width, height = cv2.boundingRect(raised.view(np.uint8))
    window = (
        slice(max(0, top - MARGIN), top + height + MARGIN),
        slice(max(0, left - MARGIN), left + width + MARGIN),
    )
    view = cropped(small, *window)
    pieces = _standing(view, convex_pieces(view, raised[window]), table)
    found = part_by_paint(view, join_pieces(view, pieces, table.pose), table.pose)
    labels = np.zeros(frame.depth.shape, np.int32)
    # Each thinned pixel stands for the block of pixels around it.
    part = labels[window[0].start * step :, window[1].start * step :]
    grown = found.repeat(step, 0).repeat(step, 1)[(step - 1) // 2 :, (step - 1) // 2 :]
    part[: grown.shape[0], : grown.shape[1]] = grown[: part.shape[0], : part.shape[1]]
    labels[np.isnan(frame.depth)] = 0
    return Segmentation(table, labels, view, found)


def _thinning(frame: Frame, table: Table) -> int:
    """A noisy camera gains nothing from every pixel; an exact one shows small things."""
    finest = FOCAL_LENGTH * (1 if table.roughness > 5e-4 else 2)
    return max(
        1, round(frame.intrinsics.fx / finest), frame.depth.shape[1] // (MOST_COLUMNS + 1) + 1
    )


def _over_table(view: Frame, raised: Mask, table: Table, z: Floats) -> Mask:
    x, y = (coordinate(view, row)[raised] for row in table.pose[:2])
    return within(table.outline, x, y, 0.2) & (z[raised] < TALLEST + 0.05)


def _standing(view: Frame, pieces: Labels, table: Table) -> Labels:
    """Without people and furniture, which are too tall, or beside the table and reach below it."""
    survey, labels = coarser(view, 2), pieces[::2, ::2]
    x, y, z = (coordinate(survey, row) for row in table.pose[:3])
    just_below = (z < -band(survey.depth)) & (z > -0.05)
    hanging = cv2.dilate(just_below.view(np.uint8), np.ones((7, 7), np.uint8)) > 0
    own, count = labels > 0, pieces.max() + 1

    sizes = np.bincount(labels[own], None, count).clip(1)

    def share(marked: Mask) -> Floats:
        return np.asarray(np.bincount(labels[own], marked, count) / sizes)

    # Objects hide the table's edge, so some stand outside its visible outline.
    over, beside = (share(within(table.outline, x[own], y[own], reach)) for reach in (0.0, 0.12))
    fits = (over > 0.2) | ((beside > 0.6) & (share(hanging[own]) == 0) & (share(z[own] < 0.08) > 0))
    standing: Labels = pieces * (fits & (share(z[own] > TALLEST) == 0))[pieces]
    return standing
