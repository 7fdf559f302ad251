"""What is measured of each piece of surface, and of a pair, to tell whether they are one object."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ....world.frame import Frame
from ..points import Floats, Indices, Labels, pixels_of, spread, squared_distances
from ..regions import Region, regions_of

SAMPLES = 48
RIM_HEIGHT = 0.012
_COLOR_STEPS = 8
_SHARING = np.eye(_COLOR_STEPS, k=-1) + 12 * np.eye(_COLOR_STEPS) + np.eye(_COLOR_STEPS, k=1)
_TURNS = np.arange(SAMPLES)


@dataclass(frozen=True, eq=False)
class Piece:
    index: int  # from the largest to the smallest
    region: Region
    colors: Floats  # a normalised histogram

    @cached_property
    def ends(self) -> Floats:
        """Exactly `SAMPLES` points, away from its edge where it is wide enough."""
        points = self.region.samples if len(self.region.samples) >= 4 else self.region.points
        return points[_TURNS * len(points) // SAMPLES]

    @cached_property
    def top(self) -> float:
        z = self.region.points[:, 2]
        return float(np.sort(z)[-1 - len(z) // 50])

    @cached_property
    def rim(self) -> Floats:
        """Its highest points, seen from above."""
        points = self.region.points
        highest = points[points[:, 2] > self.top - RIM_HEIGHT, :2]
        return highest[spread(len(highest), 40)]

    @cached_property
    def is_dished(self) -> bool:
        """Whether its normals lean towards one another, seen from above, as inside a cup."""
        spots, leans = self.region.samples[:, :2], self.region.normals[:, :2]
        if len(spots) < 4:
            return False
        return bool(np.vdot(spots - spots.sum(0) / len(spots), leans) < -5e-4 * len(spots))


def measure_pieces(view: Frame, labels: Labels, pose: Floats) -> list[Piece]:
    regions = sorted(regions_of(view, labels, pose, 300, SAMPLES), key=lambda found: -found.area)
    bins = _COLOR_STEPS**2
    counts = np.bincount(
        (labels * bins + _color_bins(view)).ravel(), minlength=(labels.max() + 1) * bins
    )
    shared = _SHARING @ counts.reshape(-1, _COLOR_STEPS, _COLOR_STEPS) @ _SHARING
    colors = (shared / (shared.sum((1, 2), keepdims=True) + 1e-9)).reshape(-1, bins)
    return [Piece(index, region, colors[region.label]) for index, region in enumerate(regions)]


def _color_bins(view: Frame) -> Indices:
    """Two opponent colour axes, with the shading divided out."""
    red, green, blue = (part.astype(np.float32) for part in cv2.split(view.color))
    total = red + green + blue + 30
    first = np.clip((red - green) / total * 16 + 3.5, 0, 7).astype(np.uint8)
    second = np.clip((red + green - 2 * blue) / total * 7 + 3.5, 0, 7).astype(np.uint8)
    return np.asarray(first * _COLOR_STEPS + second)


def crosses_space(start: Floats, end: Floats, steps: int, view: Frame, pose: Floats) -> Floats:
    """The share of lines that pass through space seen to be empty, as none does in a convex body.

    The last two axes of `start` and `end` are lines and xyz.
    """
    along = ((np.arange(steps) + 1) / (steps + 1)).reshape(-1, *[1] * start.ndim)
    rows, columns, depth = pixels_of(view, start + along * (end - start), pose)
    return np.asarray((view.depth[rows, columns] > depth * 1.008).any(0).sum(-1) / start.shape[-2])


def seen_between(a: Piece, b: Piece, view: Frame, pose: Floats) -> float:
    return float(crosses_space(a.ends, b.ends[_TURNS * 29 % SAMPLES], 12, view, pose))


def continuation(a: Region, b: Region) -> tuple[float, float]:
    """The share of `b` that carries on a surface of `a`, and of the two that face each other."""
    if min(len(a.samples), len(b.samples)) < 4:
        return 0.0, 0.0
    apart = np.sqrt(squared_distances(a.samples, b.samples))
    over_a = a.normals @ b.samples.T - (a.normals * a.samples).sum(1)[:, None]
    over_b = a.samples @ b.normals.T - (b.normals * b.samples).sum(1)
    slack = 0.003 + 0.06 * apart
    flush = (a.normals @ b.normals.T > 0.95) & (np.maximum(np.abs(over_a), np.abs(over_b)) < slack)
    facing = np.maximum(over_a, over_b) > 0.005 + 0.25 * apart
    return np.count_nonzero(flush.sum(0) >= 2) / len(b.samples), np.count_nonzero(
        facing
    ) / facing.size


def shared_rim(a: Piece, b: Piece) -> float:
    """From 0 to 1: how well these fit as the inside and the outside of one round vessel."""
    if not (a.is_dished or b.is_dished) or abs(a.top - b.top) > 0.045:
        return 0.0
    if min(len(a.rim), len(b.rim)) < 5:
        return 0.0
    both = np.vstack([a.rim, b.rim])
    middle = both.mean(0)
    terms = np.column_stack([2 * (both - middle), np.ones(len(both))])
    centre = middle + np.linalg.lstsq(terms, ((both - middle) ** 2).sum(1))[0][:2]
    radii = np.hypot(*(both - centre).T)
    radius = float(radii.mean())
    roughness = float(radii.std()) / (0.003 + 0.065 * radius)
    if not 0.012 < radius < 0.16 or roughness > 1:
        return 0.0
    covered = len(set((np.arctan2(*(both - centre).T) * 6 / np.pi + 6).astype(int).tolist())) / 12
    facing = [_facing_outward(piece, centre, radius) for piece in (a, b)]
    if covered < 0.4 or any(abs(side) < 0.72 for side in facing) or not min(facing) < 0:
        return 0.0
    # Only an outer wall may stop well short of the top, where a lip hides it.
    allowed = 0.02 if facing[int(b.top < a.top)] < 0 else 0.5 * radius + 0.01
    return 0.0 if abs(a.top - b.top) > allowed else 1 - roughness


def _facing_outward(piece: Piece, centre: Floats, radius: float) -> float:
    """1 for a wall that faces away from the axis, -1 for one that faces it, 0 for anything else."""
    if (np.hypot(*(piece.ends[:, :2] - centre).T) < 1.15 * radius + 0.008).mean() < 0.7:
        return 0.0
    spokes, level = piece.region.samples[:, :2] - centre, piece.region.normals[:, :2]
    tilt = np.hypot(*level.T)
    if (wall := tilt > 0.35).sum() < 4:
        return 1.0 if piece.region.area < radius**2 else 0.0  # a sliver of the lip
    cosines = (level * spokes).sum(1)[wall] / (tilt * np.hypot(*spokes.T))[wall]
    return float(np.abs(cosines).mean() * (-1 if (cosines < -0.5).mean() > 0.3 else 1))
