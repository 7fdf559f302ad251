"""Parting plain-coloured blocks that stand flush, where depth shows no edge at all."""

from itertools import permutations

import cv2
import numpy as np

from ....world.frame import Frame
from ..points import Floats, Labels, Mask, pixels_by_label, points_at, spread
from .surfaces import grow

SAME_TINT = 0.05  # between colours with their brightness divided out
GLARE = 30  # added to a colour's sum, so that noise does not give black a tint
STEADY = 18  # the most that a plain surface differs from the next pixel, of 255
LEAST_STEADY = 0.45  # the share of an object's pixels
LOWEST, LONGEST = 0.012, 0.1  # of a block's sides
MOST_PAINTS = 8
COVERED = 0.88  # the share of an object's steady pixels that blocks must make up
BLOCK_AREA = (3e-4, 90e-4)  # square metres that a block shows
DARKEST_SHADE = 0.57  # a darker patch of the same tint is another paint
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def part_by_paint(view: Frame, labels: Labels, pose: Floats) -> Labels:
    """Printed and mottled objects are left whole: only a few flat colours count as blocks.

    A lens and JPEG blend the colours along every edge, so only steady pixels are judged.
    """
    labels, color = labels.copy(), np.ascontiguousarray(view.color)
    ranges = cv2.morphologyEx(color, cv2.MORPH_GRADIENT, _CROSS)
    steady = cv2.inRange(ranges, (0, 0, 0), (STEADY,) * 3) > 0
    for label, (rows, columns) in pixels_by_label(labels).items():
        plain = np.flatnonzero(steady[rows, columns])
        if len(plain) < LEAST_STEADY * len(rows):
            continue
        some = plain[spread(len(plain), 200)]
        pixel_area = float(view.depth[rows[some], columns[some]].mean() / view.intrinsics.fx) ** 2
        paints = _paints(
            color[rows[some], columns[some]].astype(np.float32), pixel_area * len(rows)
        )
        if len(paints) < 2:
            continue
        window = slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)
        own, depth = labels[window] == label, view.depth[window]
        parts = _regions(color[window].astype(np.float32), own, steady[window], paints, pixel_area)
        if parts.max() < 2 or (parts[own & steady[window]] > 0).mean() < COVERED:
            continue
        points, owners = points_at(view, rows, columns, pose), parts[own]
        if _are_blocks([points[owners == n + 1] for n in range(parts.max())]):
            parts = grow(parts, depth, own, 6)
            labels[window][parts > 1] = labels.max() - 1 + parts[parts > 1]
    return labels


def _are_blocks(parts: list[Floats]) -> bool:
    """Each has a block's size and space of its own, as a print, a shadow or a lining has not."""
    spans = [np.quantile(points, (0.04, 0.96), axis=0) for points in parts]
    if any(high[2] - low[2] < LOWEST or (high - low).max() > LONGEST for low, high in spans):
        return False
    return not any(
        min(spans[a][1, 2], spans[b][1, 2]) - max(spans[a][0, 2], spans[b][0, 2]) > LOWEST / 2
        and _share_over(parts[a], parts[b]) > 0.5
        for a, b in permutations(range(len(parts)), 2)
    )


def _share_over(points: Floats, other: Floats) -> float:
    """Seen from above: the share of the points that lie within the other's outline, or on it."""
    outline = cv2.convexHull(other[:, :2].astype(np.float32))
    spots = points[spread(len(points), 30), :2].tolist()
    return sum(cv2.pointPolygonTest(outline, spot, True) > -0.004 for spot in spots) / len(spots)


def _tint(colors: Floats) -> Floats:
    return np.asarray((colors + GLARE / 3) / (colors.sum(-1, keepdims=True) + GLARE))


def _wears(colors: Floats, paint: Floats) -> Mask:
    """Whether each colour is this paint, lit as well as it or in ordinary shade."""
    light, full = colors.sum(-1) + 1, paint.sum() + 1
    alike = np.abs(_tint(colors) - _tint(paint)).max(-1) < SAME_TINT
    return np.asarray(alike & (light > DARKEST_SHADE * full) & (light < 1.15 * full))


def _paints(colors: Floats, area: float) -> list[Floats]:
    """The flat colours that make up nearly all of these pixels, or none if there are not so few."""
    colors = colors[np.argsort(-colors.sum(1))]
    paints: list[Floats] = []
    total, covered = len(colors), 0
    for _ in range(MOST_PAINTS):
        if len(colors) < (1 - COVERED) / 3 * total:
            break
        # Not the very brightest, which may be a highlight.
        worn = _wears(colors, paint := colors[min(3, len(colors) - 1)])
        if area * worn.sum() / total > 1.5 * BLOCK_AREA[1]:
            return []
        if worn.sum() > 0.04 * total:
            paint = colors[worn].mean(0)
            paints.append(paint := paint * (colors[worn][0].sum() + 1) / (paint.sum() + 1))
            worn = _wears(colors, paint)
            covered += int(worn.sum())
        elif total - covered - len(colors) > 0.03 * total:
            return []
        worn[:4] = True
        colors = colors[~worn]
    return paints if covered > COVERED * total else []


def _regions(
    color: Floats, own: Mask, steady: Mask, paints: list[Floats], pixel_area: float
) -> Labels:
    """One label for each compact, block-sized patch of one paint."""
    parts = np.zeros(own.shape, np.int32)
    lit: list[Floats] = []  # each part's paint
    true_paints = 0
    for paint in paints:
        worn = own & (parts == 0) & _wears(color, paint)
        count, patches, stats, _ = cv2.connectedComponentsWithStats(worn.view(np.uint8))
        for index in range(1, count):
            if not BLOCK_AREA[0] < stats[index, cv2.CC_STAT_AREA] * pixel_area < BLOCK_AREA[1]:
                continue
            patch = patches == index
            if not (pixels := color[patch & steady]).size:  # a seam between two paints
                continue
            around = np.unique(parts[cv2.dilate(patch.view(np.uint8), _CROSS, iterations=2) > 0])
            shading = [n for n, other in enumerate(lit, 1) if _in_shade(other, paint, pixels)]
            shaded = [n for n in shading if n in around]
            true_paints += not shading
            if not shaded:
                lit.append(paint)
            parts[patch] = shaded[0] if shaded else len(lit)
    return parts if true_paints > 1 else np.zeros_like(parts)


def _in_shade(brighter: Floats, paint: Floats, pixels: Floats) -> bool:
    """Whether a patch may be only the dark side of another: alike in tint, and unevenly lit."""
    alike = np.abs(_tint(brighter) - _tint(paint)).max() < 2 * SAME_TINT
    return bool(alike and np.count_nonzero(np.diff(pixels.sum(1))) >= len(pixels) / 2)
