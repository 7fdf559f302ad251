"""Fitting one kind of thing to the points around a seed, and scoring how well it does."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..points import Floats, Indices, Mask, spread
from .evidence import Evidence
from .proposals import anchored, connected, outline, reaches, refined
from .solids import Kind, Solid, shell, to_local, to_table

SAMPLES = 260
# What a fit's score is multiplied by. A bounding box explains anything, so it counts for less.
FREE_FORM, LYING, TUMBLED, AWKWARD, AS_EXPECTED = 0.75, 0.85, 0.4, 0.5, 1.3
LEAST_QUALITY = 0.35
SAME_PLACE = 0.008
_LAYER = np.array([(x, y, 0) for x in np.linspace(-1, 1, 7) for y in np.linspace(-1, 1, 7)])


@dataclass(frozen=True, eq=False)
class Fit:
    kind: Kind
    solid: Solid
    pose: Floats
    score: float = 0.0
    visible: float = 0.0  # the area of its points, in faces

    @property
    def bottom(self) -> float:
        return float(self.pose[2]) - self.solid.extent[2] / 2

    @property
    def top(self) -> float:
        return float(self.pose[2]) + self.solid.extent[2] / 2

    def holds(self, points: Floats, margin: float) -> Mask:
        return self.solid.distance(to_local(points, self.pose)) < margin


@dataclass(frozen=True, eq=False)
class Site:
    """The neighbourhood of the highest point that is not yet explained."""

    evidence: Evidence
    seed: Floats
    nearby: Indices
    open: Mask  # which of the nearby points are unexplained
    found: Sequence[Fit]  # nearby
    lowest: float  # the height of the lowest thing that could be beneath

    @cached_property
    def loads(self) -> list[Fit]:
        """The things found so far that are over the seed, or nearly."""
        x, y = self.seed[:2]
        return [f for f in self.found if math.dist(f.pose[:2], (x, y)) < 0.9 * f.solid.extent[0]]

    def own(self, kind: Kind) -> Mask:
        return self.open & self.evidence.colored[kind.rgb][self.nearby]


def best_fit(site: Site, kind: Kind, expected: Sequence[Fit]) -> Fit | None:
    """`expected` holds where things of this kind should be."""
    points, own = site.evidence.points[site.nearby], site.own(kind)
    slack = 3 * site.evidence.tolerance
    usual = [fit for fit in expected if fit.holds(site.seed[None], SAME_PLACE)[0]]
    fits = []
    for solid in kind.stances:
        poses = [*_flush_with_neighbours(site, solid), *_poses(site, solid, points[own], usual)]
        if poses := [pose for pose in poses if pose[2] > solid.extent[2] / 2 - slack]:
            fits.append(_polished(site, kind, solid, np.array(poses), points, own, usual))
    found = [fit for fit in fits if fit]
    return max(found, key=lambda fit: fit.score) if found else _tumbled(site, kind, points[own])


def confirmed(site: Site, expected: Fit) -> Fit | None:
    """The expected thing, measured afresh, if it is still there."""
    kind, solid = expected.kind, expected.solid
    if solid.form == "free":
        fit = best_fit(site, kind, [expected])
    else:
        points, own = site.evidence.points[site.nearby], site.own(kind)
        fit = _polished(site, kind, solid, expected.pose[None], points, own, [expected])
    if not fit or not _is_awaited(fit, [expected]):
        return None
    probes = to_table(shell(solid, round(1.5 * site.evidence.tolerance, 4)), fit.pose)
    return fit if solid.form == "free" or site.evidence.seen_through(probes).mean() < 0.02 else None


def _flush_with_neighbours(site: Site, solid: Solid) -> Iterator[Floats]:
    """Beside or beneath a like solid, where no edge shows how far either of them reaches."""
    steps = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, -1)]) * solid.extent
    for other in site.found:
        if other.solid == solid and solid.form in ("block", "cylinder"):
            poses = np.column_stack([to_table(steps, other.pose), np.full(5, other.pose[3])])
            yield from poses[
                solid.distance(to_local(site.seed[None], poses))[:, 0] < site.evidence.tolerance
            ]


def _tops(site: Site, height: float) -> list[float]:
    """The seed is at its top, unless that is hidden: then it reaches a load, or is on the table."""
    z, slack = float(site.seed[2]), 3 * site.evidence.tolerance
    loads = [fit.bottom for fit in site.loads if z - slack < fit.bottom < z + height - slack]
    tops: list[float] = []
    for top in [*([height] if z < height + slack else []), *loads, z - slack / 9]:
        if all(abs(top - other) > slack for other in tops):
            tops.append(top)
    return tops


def _poses(site: Site, solid: Solid, points: Floats, usual: Sequence[Fit]) -> Iterator[Floats]:
    tolerance, seed, height = site.evidence.tolerance, site.seed[:2], solid.extent[2]
    across = math.hypot(*solid.extent[:2]) + tolerance
    points = points[np.linalg.norm(points[:, :2] - seed, axis=1) < across]
    for top in _tops(site, height):
        flat = points[points[:, 2] > top - height + 2.5 * tolerance, :2]
        if len(flat) < 4 or top < height - 3 * tolerance:
            continue
        if np.ptp(flat, axis=0).max() > solid.extent[0] + 2 * tolerance:
            flat = flat[connected(flat, seed, 2.2 * site.evidence.spacing)]
        if len(flat) < 4:
            continue
        yaw, low, high = outline(reaches(flat), solid, usual[0].pose[3] if usual else None)
        for x, y in anchored(solid, yaw, low, high, seed, 2.5 * tolerance):
            yield np.array([x, y, top - height / 2, yaw])
    yield from (fit.pose for fit in usual if fit.solid == solid)


def _polished(
    site: Site,
    kind: Kind,
    solid: Solid,
    poses: Floats,
    points: Floats,
    own: Mask,
    usual: Sequence[Fit],
) -> Fit | None:
    reach = (
        np.abs(points - poses[:, :3].mean(0))
        < 0.75 * max(solid.extent) + 0.008 + np.ptp(poses[:, :3], axis=0) / 2
    )
    near = np.flatnonzero(reach.all(1))
    some = near[spread(len(near), SAMPLES)]
    weight = len(near) / max(1, len(some))
    points, own = points[some], own[some]
    counts, quality = _judged(site, solid, poses, points, own)
    # Ties go to the earliest pose, which has the most to go by.
    odds = [_odds(site, Fit(kind, solid, pose), usual) for pose in poses]
    best = int(np.argmax(np.sqrt(counts) * quality * odds * np.linspace(1.01, 1, len(poses))))
    pose, count, merit = poses[best], counts[best], quality[best]
    if solid.form != "free" and count > 5:
        better = refined(solid, pose, points[own], site.evidence.tolerance)
        (new_count,), (new_merit,) = _judged(site, solid, better[None], points, own)
        if new_count**0.5 * new_merit > 0.97 * count**0.5 * merit:
            pose, count, merit = better, new_count, new_merit
    visible = count * weight / site.evidence.count_for(solid.extent[0] * solid.extent[2])
    fit = Fit(kind, solid, pose)
    least = 0.03 if _is_awaited(fit, usual) else 0.25 if solid.form == "free" else 0.08
    if merit < LEAST_QUALITY or visible < least or not _possible(site, fit):
        return None
    if solid.form == "free":
        merit *= FREE_FORM * _resemblance(fit, points[own], site.evidence.tolerance)
    merit *= _odds(site, fit, usual) * (1 if solid is kind.upright else LYING)
    return Fit(kind, solid, pose, float(math.sqrt(count * weight) * merit), float(visible))


def _is_awaited(fit: Fit, usual: Sequence[Fit]) -> bool:
    return any(math.dist(other.pose[:3], fit.pose[:3]) < SAME_PLACE for other in usual)


def _odds(site: Site, fit: Fit, usual: Sequence[Fit]) -> float:
    """Higher where it is expected, lower where it leaves a gap that no known thing could fill."""
    above = [load.bottom - fit.top for load in site.loads if load.bottom > fit.pose[2]]
    gaps = (fit.bottom - 0.002, min(above, default=0.0))
    awkward = any(0.005 < gap < site.lowest - 0.004 for gap in gaps)
    return (AS_EXPECTED if _is_awaited(fit, usual) else 1) * (AWKWARD if awkward else 1)


def _judged(site: Site, solid: Solid, poses: Floats, points: Floats, own: Mask) -> list[Floats]:
    """For each pose: how many points it explains, and from 0 to 1 how little speaks against it."""
    tolerance = site.evidence.tolerance
    local = to_local(points, poses)
    distance = solid.distance(local)
    between = np.abs(local[..., 2]) < solid.extent[2] / 2 - 2 * tolerance
    free = solid.form == "free"
    on = distance < tolerance if free else np.abs(distance) < tolerance
    counts = (on & own & (local[..., 2] > tolerance - solid.extent[2] / 2)).sum(1)
    foreign = (on & between & ~own).sum(1)
    spilt = ((distance < 0.006 + tolerance) & between & own & ~on).sum(1)
    quality = counts / np.maximum(1, counts + (0.5 if free else 2) * foreign + spilt)
    if not free:
        probes = to_table(shell(solid, round(1.5 * tolerance, 4)), poses)
        quality *= np.maximum(0, 1 - 5 * site.evidence.seen_through(probes).mean(1))
    return [counts, quality]


def _resemblance(fit: Fit, points: Floats, tolerance: float) -> float:
    """How well points fill a free form's box, and whether its top is as broad as it should be."""
    local = to_local(points[fit.holds(points, tolerance)], fit.pose) / fit.solid.extent
    local = local[local[:, 2] > -0.42]
    if len(local) < 4:
        return 0.5
    filled = float(np.minimum(1, np.ptp(local[:, :2], axis=0) / 0.88).prod())
    if fit.kind.mesh or not len(crown := local[local[:, 2] > 0.38]):
        return 0.9 * filled
    broad = float(np.ptp(crown[:, :2], axis=0).max()) > 0.82
    wanted = fit.kind.surface == "flat" or fit.kind.shape == "mug"
    upper = local[(local[:, 2] > -0.1) & (local[:, 2] < 0.25)]
    radii = np.linalg.norm(upper, axis=1)
    globe = len(radii) > 3 and radii.std() < 0.04
    return (
        filled
        * (1 if broad == wanted else 0.7)
        * (1 if globe == (fit.kind.shape == "fruit") else 0.85)
    )


def _possible(site: Site, fit: Fit) -> bool:
    """It holds the seed, is not inside another solid and does not hang in the air."""
    if not fit.holds(site.seed[None], 4 * site.evidence.tolerance)[0]:
        return False
    if any(collide(fit, other) for other in site.found):
        return False
    levels = [fit.bottom - 0.008] if fit.bottom > 0.012 else []
    # A top above the seed is only possible if something hides it.
    if fit.solid.form == "free" and fit.top - site.seed[2] > 0.006:
        levels.append((fit.top + site.seed[2]) / 2)
    layers = (_LAYER * fit.solid.half + (0, 0, z - fit.pose[2]) for z in levels)
    return not any(site.evidence.seen_through(to_table(layer, fit.pose)).all() for layer in layers)


def collide(a: Fit, b: Fit) -> bool:
    """Whether two fits take up the same space. A mug may hold something smaller."""
    outer, inner = sorted((a, b), key=lambda fit: -fit.solid.extent[0])
    if outer.kind.shape == "mug" and inner.solid.extent[0] < 0.7 * outer.solid.extent[0]:
        return False
    shared = outer.holds(to_table(shell(inner.solid, 0.008), inner.pose), -0.002).mean()
    # The boxes of two figures may well overlap, and then their colours tell them apart.
    loose = a.kind.rgb != b.kind.rgb and "free" in (a.solid.form, b.solid.form)
    return bool(shared > (0.6 if loose else 0.2))


def _tumbled(site: Site, kind: Kind, points: Floats) -> Fit | None:
    """A thing that has fallen over or leans is described by the box that it now fills."""
    diagonal = math.hypot(*kind.extent)
    points = points[np.linalg.norm(points - site.seed, axis=1) < 1.5 * diagonal]
    if len(points) < 4:
        return None
    points = points[connected(points[:, :2], site.seed[:2], 2.2 * site.evidence.spacing)]
    visible = len(points) / site.evidence.count_for(kind.extent[0] * kind.extent[2])
    if visible < 0.3:
        return None
    yaw, low, high = outline(reaches(points[:, :2]), None, None)
    top, bottom = float(points[:, 2].max()), float(points[:, 2].min())
    bottom = 0.0 if bottom < 0.3 * top else bottom
    extent = (*(round(float(side), 4) for side in high - low), round(top - bottom, 4))
    longest = max(extent) / max(kind.extent)
    if not 0.75 < longest < diagonal / max(kind.extent) or min(extent) < 0.5 * min(kind.extent):
        return None
    centre = to_table((np.array([[*(low + high), top + bottom]]) / 2), np.array([0, 0, 0, yaw]))[0]
    score = TUMBLED * math.sqrt(len(points)) / max(longest, 1 / longest)
    solid = Solid("free", (extent[0], extent[1], extent[2]))
    fit = Fit(kind, solid, np.append(centre, yaw), score, visible)
    return fit if _possible(site, fit) else None
