"""Points and normals sampled from each labelled region of a frame."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ...world.frame import Frame
from .points import Floats, Indices, Labels, Mask, pixels_by_label, points_at, spread

_ARM = 2  # pixels to either side from which a normal is taken


@dataclass(frozen=True, eq=False)
class Region:
    label: int
    rows: Indices
    columns: Indices
    area: float  # square metres, as faced by the camera
    points: Floats
    samples: Floats  # points away from its edge; a thin region has none
    normals: Floats  # of the samples: outward, of unit length


def regions_of(
    view: Frame, labels: Labels, pose: Floats, most_points: int, most_samples: int
) -> list[Region]:
    pixels, inner = pixels_by_label(labels), pixels_by_label(labels * _well_inside(labels))
    if not pixels:
        return []
    nowhere = (np.zeros(0, np.intp),) * 2
    # All regions go through NumPy together, as its cost here is by the call.
    rows, columns, spans = _thinned(list(pixels.values()), most_points)
    points, depths = points_at(view, rows, columns, pose), view.depth[rows, columns]
    rows, columns, inner_spans = _thinned([inner.get(n, nowhere) for n in pixels], most_samples)
    down, across = np.array([[0, 0, 0, -1, 1], [0, -1, 1, 0, 0]])[:, :, None] * _ARM
    samples, left, right, upper, lower = points_at(view, rows + down, columns + across, pose)
    normals = np.cross(lower - upper, right - left)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    regions = []
    for (label, (rows, columns)), span, some in zip(
        pixels.items(), spans, inner_spans, strict=True
    ):
        depth = float(depths[span].sum()) / (span.stop - span.start)
        area = len(rows) * depth**2 / (view.intrinsics.fx * view.intrinsics.fy)
        regions.append(
            Region(label, rows, columns, area, points[span], samples[some], normals[some])
        )
    return regions


def _thinned(pixels: list[tuple[Indices, ...]], most: int) -> tuple[Indices, Indices, list[slice]]:
    kept = [(rows[(some := spread(len(rows), most))], columns[some]) for rows, columns in pixels]
    ends = accumulate((len(rows) for rows, _ in kept), initial=0)
    rows, columns = (np.concatenate(part) for part in zip(*kept, strict=True))
    return rows, columns, [slice(*span) for span in pairwise(ends)]


def _well_inside(labels: Labels) -> Mask:
    """The pixels whose normal can be taken without leaving their own region."""
    padded, (height, width) = np.pad(labels, _ARM), labels.shape
    inside = labels > 0
    for down, across in ((0, _ARM), (2 * _ARM, _ARM), (_ARM, 0), (_ARM, 2 * _ARM)):
        inside &= padded[down : down + height, across : across + width] == labels
    return inside
