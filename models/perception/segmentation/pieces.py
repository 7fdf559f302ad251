"""What is measured of each piece of surface, and of a pair, to tell whether they are one object."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ....world.frame import Frame
from ..points import (
    Floats,
    Indices,
    Labels,
    normals_at,
    pixels_by_label,
    pixels_of,
    points_at,
    spread,
    well_inside,
)

SAMPLES = 48
RIM_HEIGHT = 0.012
_ALONG_CHORD = np.linspace(0.08, 0.92, 12)[:, None, None]


@dataclass(frozen=True, eq=False)
class Piece:
    label: int
    pixels: int
    area: float  # square metres, as faced by the camera
    points: Floats  # table frame
    samples: Floats  # points away from its edge
    normals: Floats  # of the samples; NaN where unknown
    colors: Floats  # a normalised histogram
    top: float
    rim: Floats  # its highest points

    @cached_property
    def low(self) -> Floats:
        return np.asarray(self.points.min(0))

    @cached_property
    def high(self) -> Floats:
        return np.asarray(self.points.max(0))


def measure_pieces(view: Frame, labels: Labels, pose: Floats) -> list[Piece]:
    bins = _color_bins(view)
    inner = well_inside(labels)
    pieces = []
    for label, (rows, columns) in pixels_by_label(labels).items():
        some = spread(len(rows), 600)
        points = points_at(view, rows[some], columns[some], pose)
        area = len(rows) * float(view.depth[rows[some], columns[some]].mean()) ** 2
        area /= view.intrinsics.fx * view.intrinsics.fy
        samples, normals = points[spread(len(points), SAMPLES)], np.full((1, 3), np.nan)
        if len(kept := np.flatnonzero(inner[rows, columns])) >= 4:
            kept = kept[spread(len(kept), SAMPLES)]
            samples, normals = normals_at(view, rows[kept], columns[kept], pose)
        colors = _histogram(bins[rows, columns])
        top = np.sort(points[:, 2])[-1 - len(points) // 50]
        rim = points[points[:, 2] > top - RIM_HEIGHT]
        normals = np.broadcast_to(normals, samples.shape)
        pieces.append(
            Piece(label, len(rows), area, points, samples, normals, colors, float(top), rim)
        )
    return pieces


def _color_bins(view: Frame) -> Indices:
    """Two opponent colour axes with the shading divided out, eight steps each."""
    red, green, blue = cv2.split(view.color.astype(np.float32))
    total = red + green + blue + 30
    first = np.clip((red - green) / total * 16 + 3.5, 0, 7).astype(np.intp)
    second = np.clip((red + green - 2 * blue) / total * 7 + 3.5, 0, 7).astype(np.intp)
    return first * 8 + second


def _histogram(bins: Indices) -> Floats:
    counts = np.bincount(bins, minlength=64).reshape(8, 8) / len(bins)
    blurred: Floats = cv2.GaussianBlur(counts, (3, 3), 0.45).ravel()
    return blurred / blurred.sum()


def likeness(a: Piece, b: Piece) -> float:
    """From 0 to 1: how alike the colours are."""
    return float(np.sqrt(a.colors * b.colors).sum())


def seen_between(a: Piece, b: Piece, view: Frame, pose: Floats) -> float:
    """The share of lines from `a` to `b` that cross empty space, as none does in a convex body."""
    turn = np.arange(SAMPLES)
    start, end = a.samples[turn % len(a.samples)], b.samples[turn * 29 % len(b.samples)]
    rows, columns, depth = pixels_of(view, start + _ALONG_CHORD * (end - start), pose)
    return float((view.depth[rows, columns] > depth * 1.008).any(0).mean())


def continuation(a: Piece, b: Piece) -> tuple[float, float]:
    """The share of `b` that carries on a surface of `a`, and of the two that face each other."""
    offsets = b.samples - a.samples[:, None]
    apart = np.linalg.norm(offsets, axis=2)
    over_a = np.einsum("ijk,ik->ij", offsets, a.normals)
    over_b = -np.einsum("ijk,jk->ij", offsets, b.normals)
    slack = 0.003 + 0.06 * apart
    flush = (a.normals @ b.normals.T > 0.95) & (np.maximum(np.abs(over_a), np.abs(over_b)) < slack)
    facing = np.maximum(over_a, over_b) > 0.005 + 0.25 * apart
    return float((flush.sum(0) >= 2).mean()), float(facing.mean())


def shared_rim(a: Piece, b: Piece) -> float:
    """From 0 to 1: how well these fit as the inside and the outside of one round vessel."""
    if min(len(a.rim), len(b.rim)) < 5 or abs(a.top - b.top) > 0.02:
        return 0.0
    both = np.vstack([piece.rim[spread(len(piece.rim), 40), :2] for piece in (a, b)])
    middle = both.mean(0)
    terms = np.column_stack([2 * (both - middle), np.ones(len(both))])
    centre = middle + np.linalg.lstsq(terms, ((both - middle) ** 2).sum(1))[0][:2]
    radii = np.linalg.norm(both - centre, axis=1)
    radius = float(radii.mean())
    roughness = float(radii.std()) / (0.003 + 0.05 * radius)
    if not 0.012 < radius < 0.16 or roughness > 1:
        return 0.0
    covered = len(np.unique((np.arctan2(*(both - centre).T) * 6 / np.pi + 6).astype(int))) / 12
    facing = [_facing_outward(piece, centre, radius) for piece in (a, b)]
    if covered < 0.4 or any(abs(side) < 0.55 for side in facing) or not min(facing) < 0:
        return 0.0
    return 1 - roughness


def _facing_outward(piece: Piece, centre: Floats, radius: float) -> float:
    """1 for a wall that faces away from the axis, -1 for one that faces it, 0 for anything else."""
    spokes = piece.samples[:, :2] - centre
    lengths = np.linalg.norm(spokes, axis=1)
    if (lengths < 1.15 * radius + 0.008).mean() < 0.7:
        return 0.0
    level = piece.normals[:, :2]
    tilt = np.linalg.norm(level, axis=1)
    if (wall := tilt > 0.35).sum() < 4:
        return 1.0 if piece.area < radius**2 else 0.0  # a sliver of the lip
    cosines = (level * spokes).sum(1)[wall] / (tilt * lengths)[wall]
    return float(np.abs(cosines).mean() * (-1 if (cosines < -0.5).mean() > 0.3 else 1))
