"""Joining pieces into objects: across what hides them, around a rim, and handles to bodies."""

import numpy as np

from ....world.frame import Frame
from ..points import Floats, Labels
from .pieces import Piece, continuation, likeness, measure_pieces, seen_between, shared_rim

WIDEST_GAP = 0.22  # that something in front may hide
ADJACENT = 0.015
JOINS = 0.4  # the least affinity
CRUMB = 5e-4  # square metres: never an object
FRAGMENT = 30e-4  # too small to be an object beside much larger ones, unless it stands clear


def join_pieces(view: Frame, labels: Labels, pose: Floats) -> Labels:
    """Relabel so that each object has one label, from 1 up, and crumbs have none."""
    pieces = sorted(measure_pieces(view, labels, pose), key=lambda piece: -piece.area)
    groups: list[list[Piece]] = []
    for piece in pieces:
        scores = [_affinity(group, piece, view, pose) for group in groups]
        joined = [group for group, score in zip(groups, scores, strict=True) if score > JOINS]
        if not joined:
            groups.append([piece])
            continue
        best = groups[int(np.argmax(scores))]
        best.append(piece)
        for other in joined:
            if other is not best and _bridged(best, other, piece, view, pose):
                best += other
                groups.remove(other)
    numbers = np.zeros(labels.max() + 1, np.int32)
    for number, group in enumerate(_without_fragments(groups, view, labels), 1):
        numbers[[piece.label for piece in group]] = number
    return numbers[labels]


def _area(group: list[Piece]) -> float:
    return sum(piece.area for piece in group)


def _gap(a: Piece, b: Piece) -> float:
    if (
        apart := float(np.linalg.norm(np.maximum(0, np.maximum(a.low - b.high, b.low - a.high))))
    ) > 0.04:
        return apart
    p, q = a.points[:: 1 + len(a.points) // 300], b.points[:: 1 + len(b.points) // 100]
    squares = (p * p).sum(1)[:, None] + (q * q).sum(1) - 2 * p @ q.T
    return float(np.sqrt(max(0.0, squares.min())))


def _affinity(group: list[Piece], piece: Piece, view: Frame, pose: Floats) -> float:
    if piece.area < CRUMB:
        return 0.0
    best, refuted = 0.0, False
    for member in group[:3]:
        gap, alike = _gap(member, piece), likeness(member, piece)
        if gap > WIDEST_GAP:
            continue
        if alike > 0.4 and (rim := shared_rim(member, piece)):
            return 2 + rim
        if (empty := seen_between(member, piece, view, pose)) > 0.35:
            if member is group[0] and gap > 0.15:
                break
            refuted |= member is group[0]
            continue
        flush, facing = continuation(member, piece)
        near = 0.25 if gap < ADJACENT else -2 * gap
        best = max(best, alike + flush + near - 2 * empty - facing)
    return 0.0 if refuted else best


def _bridged(a: list[Piece], b: list[Piece], bridge: Piece, view: Frame, pose: Floats) -> bool:
    """Whether two groups that one piece could belong to are themselves one."""
    return bridge.area > 2 * CRUMB and seen_between(a[0], b[0], view, pose) < 0.15


def _without_fragments(groups: list[list[Piece]], view: Frame, labels: Labels) -> list[list[Piece]]:
    """Give handles, lids and crumbs to the body that they touch, and drop stray slivers."""
    kept: list[list[Piece]] = []
    for group in sorted(groups, key=_area, reverse=True):
        area, first = _area(group), group[0]
        if area > FRAGMENT:
            kept.append(group)
            continue
        hosts = [
            (likeness(host[0], first), index)
            for index, host in enumerate(kept)
            if _area(host) > 3 * area and any(_gap(part, first) < 0.025 for part in host[:3])
        ]
        alike, host = max(hosts, default=(0.0, None))
        dwarfed = bool(kept) and area < np.median([_area(other) for other in kept]) / 4
        if host is not None and (alike > 0.7 or area < CRUMB):
            kept[host] += group
        elif area >= CRUMB and not (dwarfed and _hidden_edge(first, view, labels) > 0.25):
            kept.append(group)
    return kept


def _hidden_edge(piece: Piece, view: Frame, labels: Labels) -> float:
    """The share of a piece's outline where something nearer, or a hole, cuts it off."""
    own, depth = np.pad(labels == piece.label, 3), np.pad(view.depth, 3, constant_values=np.nan)
    rows, columns = np.nonzero(own)
    down, across = np.array([[-3, 3, 0, 0], [0, 0, -3, 3]])[:, :, None]
    outside = ~own[rows + down, columns + across]
    farther = depth[rows + down, columns + across] > depth[rows, columns] - 0.015
    return float((outside & ~farther).sum() / outside.sum())
