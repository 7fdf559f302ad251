"""Parting plain-coloured blocks that stand flush, where depth shows no edge at all."""

import cv2
import numpy as np

from ....world.frame import Frame
from ..points import Floats, Labels, Mask, coordinate, pixels_by_label, spread
from .surfaces import grow

SAME_TINT = 0.035  # between colours with their brightness divided out
MOTTLE = 12  # between neighbouring pixels, of 255
LOWEST = 0.012
MOST_PAINTS = 8
COVERED = 0.88  # the share of an object that plain regions must make up
BLOCK_AREA = (3e-4, 90e-4)  # square metres that a block shows
DARKEST_SHADE = 0.57  # a darker patch of the same tint is another paint


def part_by_paint(view: Frame, labels: Labels, pose: Floats) -> Labels:
    """Printed and mottled objects are left whole: only a few flat colours count as blocks."""
    labels, heights = labels.copy(), coordinate(view, pose[2])
    changes = cv2.absdiff(view.color[:, 1:], view.color[:, :-1]) > MOTTLE
    mottled = np.zeros(labels.shape, bool)
    mottled[:, 1:] = (changes[..., 0] | changes[..., 1] | changes[..., 2]) & (
        labels[:, 1:] == labels[:, :-1]
    )
    for label, (rows, columns) in pixels_by_label(labels).items():
        if np.count_nonzero(mottled[rows, columns]) > 0.15 * len(rows):
            continue
        some = spread(len(rows), 200)
        paints = _paints(view.color[rows[some], columns[some]].astype(np.float32))
        if len(paints) < 2:
            continue
        window = slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)
        own, depth = labels[window] == label, view.depth[window]
        pixel_area = float(np.median(depth[own]) / view.intrinsics.fx) ** 2
        parts = _regions(view.color[window].astype(np.float32), own, paints, pixel_area)
        # A print or a shadow on a level face has no height.
        solid = all(np.ptp(heights[window][parts == n + 1]) > LOWEST for n in range(parts.max()))
        if parts.max() > 1 and solid and (parts > 0).sum() > COVERED * own.sum():
            parts = grow(parts, depth, own, 3)
            labels[window][parts > 1] = labels.max() - 1 + parts[parts > 1]
    return labels


def _wears(colors: Floats, paint: Floats) -> Mask:
    """Whether each colour is this paint, lit as well as it or in ordinary shade."""
    light, full = colors.sum(-1) + 1, paint.sum() + 1
    tint = np.abs(colors / light[..., None] - paint / full).max(-1)
    return np.asarray((tint < SAME_TINT) & (light > DARKEST_SHADE * full) & (light < 1.15 * full))


def _paints(colors: Floats) -> list[Floats]:
    """The flat colours that make up nearly all of these pixels, or none if there are not so few."""
    colors = colors[np.argsort(-colors.sum(1))]
    paints: list[Floats] = []
    total, covered = len(colors), 0
    for _ in range(MOST_PAINTS):
        if len(colors) < (1 - COVERED) / 3 * total:
            break
        # Not the very brightest, which may be a highlight.
        worn = _wears(colors, paint := colors[min(3, len(colors) - 1)])
        if worn.sum() > 0.04 * total:
            paints.append(paint)
            covered += int(worn.sum())
        elif total - covered - len(colors) > 0.03 * total:
            return []
        worn[:4] = True
        colors = colors[~worn]
    return paints if covered > COVERED * total else []


def _regions(color: Floats, own: Mask, paints: list[Floats], pixel_area: float) -> Labels:
    """One label for each compact, block-sized patch of one paint."""
    parts = np.zeros(own.shape, np.int32)
    lit: list[Floats] = []  # each part's paint
    for paint in paints:
        worn = own & (parts == 0) & _wears(color, paint)
        count, patches, stats, _ = cv2.connectedComponentsWithStats(worn.view(np.uint8))
        for index in range(1, count):
            if not BLOCK_AREA[0] < stats[index, cv2.CC_STAT_AREA] * pixel_area < BLOCK_AREA[1]:
                continue
            patch = patches == index
            shaded = [n for n, other in enumerate(lit, 1) if _in_shade(other, paint, color[patch])]
            if not shaded:
                lit.append(paint)
            parts[patch] = shaded[0] if shaded else len(lit)
    return parts


def _in_shade(brighter: Floats, paint: Floats, pixels: Floats) -> bool:
    """Whether a patch may be only the dark side of another: alike in tint, and unevenly lit."""
    alike = (
        np.abs(brighter / (brighter.sum() + 1) - paint / (paint.sum() + 1)).max() < 3 * SAME_TINT
    )
    return bool(alike and np.median(np.abs(np.diff(pixels.sum(1)))) > 0)
