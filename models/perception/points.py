"""Between pixels and points."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...world.frame import Frame, Intrinsics

Floats: TypeAlias = NDArray[np.floating[Any]]
Labels: TypeAlias = NDArray[np.int32]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]


def coarser(frame: Frame, step: int) -> Frame:
    """Every `step`th pixel each way."""
    lens = frame.intrinsics
    return replace(
        frame,
        color=frame.color[::step, ::step],
        depth=np.ascontiguousarray(frame.depth[::step, ::step]),
        intrinsics=Intrinsics(lens.fx / step, lens.fy / step, lens.cx / step, lens.cy / step),
    )


def cropped(frame: Frame, rows: slice, columns: slice) -> Frame:
    lens = frame.intrinsics
    return replace(
        frame,
        color=frame.color[rows, columns],
        depth=frame.depth[rows, columns],
        intrinsics=replace(lens, cx=lens.cx - columns.start, cy=lens.cy - rows.start),
    )


def coordinate(frame: Frame, row: Floats) -> Floats:
    """At each pixel, one row of a 4 x 4 transform applied to the point seen there."""
    lens = frame.intrinsics
    height, width = frame.depth.shape
    across = (row[0] * (np.arange(width) - lens.cx) / lens.fx + row[2]).astype(np.float32)
    down = (row[1] * (np.arange(height) - lens.cy) / lens.fy).astype(np.float32)
    values: Floats = (across + down[:, None]) * frame.depth + np.float32(row[3])
    return values


def points_at(frame: Frame, rows: Indices, columns: Indices, pose: Floats | None = None) -> Floats:
    """The points seen at these pixels, in the camera's frame unless a pose is given."""
    lens, z = frame.intrinsics, frame.depth[rows, columns]
    points = np.stack([(columns - lens.cx) * z / lens.fx, (rows - lens.cy) * z / lens.fy, z], -1)
    return points if pose is None else points @ pose[:3, :3].T + pose[:3, 3]


def pixels_of(frame: Frame, points: Floats, pose: Floats) -> tuple[Indices, Indices, Floats]:
    """Row, column and depth of each point. The depth is NaN for a point out of view."""
    lens = frame.intrinsics
    height, width = frame.depth.shape
    local = (points - pose[:3, 3]) @ pose[:3, :3]
    z = np.maximum(local[..., 2], 1e-3)
    columns = np.rint(local[..., 0] * lens.fx / z + lens.cx).astype(np.intp)
    rows = np.rint(local[..., 1] * lens.fy / z + lens.cy).astype(np.intp)
    inside = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
    return rows * inside, columns * inside, np.where(inside, z, np.nan)


def spread(count: int, most: int) -> Indices:
    """At most `most` of `count` indices, evenly spread but never in step with an image's rows."""
    if count <= most:
        return np.arange(count)
    steps = np.arange(most)
    return ((steps + steps * 0.6180339887 % 1) * (count / most)).astype(np.intp)


def pixels_by_label(labels: Labels) -> dict[int, tuple[Indices, Indices]]:
    """The rows and columns of each label but 0."""
    where = np.flatnonzero(labels)
    found = labels.ravel()[where]
    order = np.argsort(found.astype(np.uint16), kind="stable")
    rows, columns = np.divmod(where[order], labels.shape[1])
    ends = np.cumsum(np.bincount(found)).tolist()
    return {
        label: (rows[start:end], columns[start:end])
        for label, (start, end) in enumerate(pairwise(ends), 1)
        if end > start
    }


def squared_distances(a: Floats, b: Floats) -> Floats:
    """From each point of `a` to each of `b`."""
    squares = a @ (-2 * b.T)
    squares += np.einsum("ij,ij->i", b, b)
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    return np.asarray(np.maximum(squares, 0, out=squares))
