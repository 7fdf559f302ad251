"""Joining pieces into objects: across what hides them, around a rim, and handles to bodies."""

import math
from statistics import median

import numpy as np

from ....world.frame import Frame
from ..points import Floats, Labels, squared_distances
from .pieces import Piece, continuation, crosses_space, measure_pieces, seen_between, shared_rim

WIDEST_GAP = 0.22  # that something in front may hide
ADJACENT = 0.015
JOINS = 0.4  # the least affinity
CRUMB_AREA, CRUMB_PIXELS = 1.5e-4, 35  # less than either is never an object
FRAGMENT = 30e-4  # square metres: beside much larger things, an object only if it stands clear
LEADERS = 3  # a group is judged by its largest pieces

Group = list[Piece]


def join_pieces(view: Frame, labels: Labels, pose: Floats) -> Labels:
    """Relabel so that each object has one label, from 1 up, and crumbs have none."""
    numbers = np.zeros(labels.max() + 1, np.int32)
    if pieces := measure_pieces(view, labels, pose):
        joiner = _Joiner(pieces, view, labels, pose)
        for number, group in enumerate(joiner.without_fragments(joiner.groups()), 1):
            numbers[[piece.region.label for piece in group]] = number
    return numbers[labels]


def _area(group: Group) -> float:
    return sum(piece.region.area for piece in group)


def _is_crumb(group: Group) -> bool:
    return _area(group) < CRUMB_AREA or sum(len(p.region.rows) for p in group) < CRUMB_PIXELS


class _Joiner:
    """Cheap measures of all pairs come first, so that few pairs need the costly ones."""

    def __init__(self, pieces: list[Piece], view: Frame, labels: Labels, pose: Floats) -> None:
        self._pieces, self._view, self._labels, self._pose = pieces, view, labels, pose
        starts = np.cumsum([0, *(len(piece.region.points) for piece in pieces[:-1])])
        points = np.vstack([piece.region.points for piece in pieces])
        low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
        box_gaps = np.linalg.norm(
            np.maximum(low[:, None] - high, low - high[:, None]).clip(0), axis=2
        )
        roots = np.sqrt([piece.colors for piece in pieces])
        likeness = roots @ roots.T
        worthy = np.array([not _is_crumb([piece]) for piece in pieces])
        hopeful = (box_gaps < np.where(likeness < 0.3, ADJACENT, WIDEST_GAP)) & worthy
        first, second = np.nonzero(np.triu(hopeful, 1))
        ends = np.array([piece.ends[4::8] for piece in pieces])
        empty = np.ones_like(box_gaps)
        empty[first, second] = crosses_space(ends[first], ends[second][:, ::-1], 5, view, pose)
        self._box_gaps, self._likeness = box_gaps.tolist(), likeness.tolist()
        self._hopeful, self._roughly_empty = hopeful.tolist(), empty.tolist()

    def groups(self) -> list[Group]:
        groups: list[Group] = []
        for piece in self._pieces:
            scores = [(self._affinity(group, piece), index) for index, group in enumerate(groups)]
            joined = [groups[index] for score, index in sorted(scores) if score > JOINS]
            if not joined:
                groups.append([piece])
                continue
            best = joined.pop()
            best.append(piece)
            # A piece that suits two groups makes them one, unless there is space between them.
            for other in joined if len(piece.region.rows) > 2 * CRUMB_PIXELS else ():
                if seen_between(best[0], other[0], self._view, self._pose) < 0.15:
                    best += other
                    groups.remove(other)
        return groups

    def _gap(self, a: Piece, b: Piece) -> float:
        if (apart := float(self._box_gaps[a.index][b.index])) > 0.04:
            return apart
        points = b.region.points
        return math.sqrt(
            squared_distances(a.region.points, points[:: 1 + len(points) // 100]).min()
        )

    def _affinity(self, group: Group, piece: Piece) -> float:
        best, refuted = 0.0, False
        for member in group[:LEADERS]:
            if not self._hopeful[member.index][piece.index]:
                continue
            alike = self._likeness[member.index][piece.index]
            close = self._box_gaps[member.index][piece.index] < 0.12
            if alike > 0.4 and close and (rim := shared_rim(member, piece)):
                return 2 + rim
            if refuted:
                continue
            empty = self._roughly_empty[member.index][piece.index]
            if empty < 0.6:
                empty = seen_between(member, piece, self._view, self._pose)
            if empty > 0.35:
                refuted = member is group[0]
                continue
            gap = self._gap(member, piece)
            flush, facing = continuation(member.region, piece.region)
            near = 0.25 if gap < ADJACENT else -2 * gap
            best = max(best, alike + flush + near - 2 * empty - facing)
        return 0.0 if refuted else best

    def without_fragments(self, groups: list[Group]) -> list[Group]:
        """Give handles, lids and crumbs to the body that they touch, and drop stray slivers."""
        kept: list[Group] = []
        for group in sorted(groups, key=_area, reverse=True):
            if _area(group) <= FRAGMENT and (host := self._host(group, kept)):
                host += group
            elif not _is_crumb(group) and not self._is_sliver(group, kept):
                kept.append(group)
        return kept

    def _host(self, group: Group, kept: list[Group]) -> Group | None:
        area, first = _area(group), group[0]
        for host in sorted(kept, key=lambda other: -self._likeness[other[0].index][first.index]):
            alike, times = self._likeness[host[0].index][first.index], _area(host) / area
            suits = _is_crumb(group) or alike > (0.4 if times > 10 else 0.7)
            if (
                times > 3
                and suits
                and any(self._gap(part, first) < 0.025 for part in host[:LEADERS])
            ):
                return host
        return None

    def _is_sliver(self, group: Group, kept: list[Group]) -> bool:
        """Small beside the rest, and much of its outline is cut off by something nearer."""
        if not kept or _area(group) > min(FRAGMENT, median(map(_area, kept)) / 4):
            return False
        region, depth = group[0].region, self._view.depth
        down, across = np.array([[-3, 3, 0, 0], [0, 0, -3, 3]])[:, :, None]
        rows = (region.rows + down).clip(0, depth.shape[0] - 1)
        columns = (region.columns + across).clip(0, depth.shape[1] - 1)
        outside = self._labels[rows, columns] != region.label
        farther = depth[rows, columns] > depth[region.rows, region.columns] - 0.015
        return bool((outside & ~farther).sum() > 0.25 * outside.sum())
