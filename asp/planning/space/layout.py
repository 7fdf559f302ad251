"""Spots for the putdowns on the table, chosen one by one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

import numpy as np

from ....world import geometry
from ....world.geometry import FINGER_ROOM, SLACK, Floats, Mask, Spot, level_relation
from ....world.goals import AtSpot, Beside, InRegion
from ....world.scene import FLOOR, HAND, TABLE, Scene
from ..problem import Draft, Problem

Wish = Beside | InRegion | AtSpot

_PITCH = 0.02
_WINDOWS = (0.16, 0.5)  # half the side of the squares searched around the ideal spot, in turn
_WIDEST_WINDOW = 1.2
_ELBOW_ROOM = 0.05  # between neighbours, where there is that much
_LEAST_GAP = 0.002
_TOWARD = {"left": (-1, 0), "right": (1, 0), "front": (0, -1), "behind": (0, 1)}
# What a spot's faults weigh, in metres of carrying.
_TROUBLE, _RESERVED, _HIDING, _CRAMPED = 10.0, 1.0, 0.3, 4.0


class _Style(Enum):
    ROOMY = auto()
    PACKED = auto()
    # Keep objects that are still to be handled out of the relations that the rules read.
    SPARING_SUBJECTS = auto()
    SPARING_REFERENCES = auto()


def layouts(problem: Problem, draft: Draft) -> Iterator[Draft]:
    """Ways to give a spot to every table putdown that lacks one, the nicest first."""
    first = _lay_out(problem, draft, _Style.ROOMY) or _lay_out(problem, draft, _Style.PACKED)
    if first:
        yield first
    if first and first != draft and problem.rules.relations & geometry.LEVEL_RELATIONS:
        styles = (_Style.SPARING_SUBJECTS, _Style.SPARING_REFERENCES)
        yield from filter(None, (_lay_out(problem, draft, style) for style in styles))


def _lay_out(problem: Problem, draft: Draft, style: _Style) -> Draft | None:
    moves = list(draft.moves())
    last_move = {move.thing: index for index, (_, move) in enumerate(moves)}
    wishes = [c for c in problem.goal.conditions if isinstance(c, Beside | InRegion | AtSpot)]
    scene, done = problem.scene, []
    for index, (step, move) in enumerate(moves):
        if move.support == TABLE and move.spot is None:
            problem.check_time()
            moving = {thing for thing, last in last_move.items() if last > index}
            own = [] if move.thing in moving else list(_own_wishes(wishes, move.thing, moving))
            others = [w for w in wishes if w.thing in moving and w.thing != move.thing]
            handled = {thing for _, m in moves[index + 1 :] for thing in m.arguments}
            trouble = partial(_trouble, scene, move.thing, handled, problem.rules.relations, style)
            if (spot := _best_spot(scene, move.thing, own, others, style, trouble)) is None:
                return None
            move = replace(move, spot=spot)
        scene = scene.after(move)
        done.append((step, move))
    actions = dict(reversed(done))  # a step's own action comes before its side effects
    effects = tuple(each for each in done if each[1] is not actions[each[0]])
    return Draft(tuple(actions[step] for step in range(len(actions))), effects)


def _own_wishes(wishes: Sequence[Wish], thing: str, moving: set[str]) -> Iterator[Wish]:
    """What this last putdown of `thing` must fulfil. The later of two neighbours sees to both."""
    for wish in wishes:
        if not isinstance(wish, Beside):
            if wish.thing == thing:
                yield wish
        elif wish.thing == thing and wish.reference not in moving:
            yield wish
        elif wish.reference == thing and wish.thing not in moving:
            name = geometry.CONVERSE.get(wish.relation, wish.relation)
            yield Beside(thing, name, wish.thing)  # type: ignore[arg-type]


def standing(scene: Scene, among: set[str] | None = None) -> Floats:
    """A row (x, y, width) for each distinct place where something stands."""
    widest: dict[Spot, float] = {}
    for thing, place in scene.places.items():
        if place.support not in (HAND, FLOOR) and (among is None or thing in among):
            spot = place.position[:2]
            widest[spot] = max(widest.get(spot, 0.0), geometry.width(scene, thing))
    return np.array([(*spot, across) for spot, across in widest.items()]).reshape(-1, 3)


def gaps(x: Floats, y: Floats, across: float, others: Floats) -> Floats:
    """For each spot, the room between an object there and its nearest neighbour."""
    apart = np.maximum(np.abs(x[:, None] - others[:, 0]), np.abs(y[:, None] - others[:, 1]))
    return np.asarray((apart - (across + others[:, 2]) / 2).min(axis=1, initial=1.0))


def snug_spots(scene: Scene, across: float, others: Floats) -> tuple[Floats, Floats]:
    """The free spots that abut the edges and the neighbours, from the front left.

    If there is room anywhere, it can be slid forwards and to the left into one of these.
    """
    left, front, right, back = geometry.usable_area(scene, across)
    room = (across + others[:, 2]) / 2 + FINGER_ROOM
    xs, ys = (
        _distinct(np.round(np.append(others[:, axis] + room, low), 6))
        for axis, low in enumerate((left, front))
    )
    xs = xs[(xs >= left - SLACK) & (xs <= right + SLACK)]
    rows = []
    for y in ys[(ys >= front - SLACK) & (ys <= back + SLACK)]:
        near = others[np.abs(others[:, 1] - y) < room]
        free = xs[gaps(xs, np.full_like(xs, y), across, near) >= FINGER_ROOM - SLACK]
        rows.append(np.column_stack([free, np.full_like(free, y)]))
    x, y = np.concatenate([*rows, np.empty((0, 2))]).T
    return x, y


def ideal_spots(scene: Scene, wish: Wish) -> list[Spot]:
    across = geometry.width(scene, wish.thing)
    if isinstance(wish, AtSpot):
        return [wish.spot]
    if isinstance(wish, Beside):
        x, y, _ = scene.places[wish.reference].position
        apart = (across + geometry.width(scene, wish.reference)) / 2 + _ELBOW_ROOM
        ways = [_TOWARD[wish.relation]] if wish.relation in _TOWARD else _TOWARD.values()
        return [(x + dx * apart, y + dy * apart) for dx, dy in ways]
    left, front, right, back = geometry.usable_area(scene, across)
    own = np.clip(scene.places[wish.thing].position[:2], (left, front), (right, back)).tolist()
    spots = [(x, y) for x in (left, own[0], right) for y in (front, own[1], back)]
    spots.append((scene.table[0] / 2, scene.table[1] / 2))
    away = geometry.distance_from_region(scene, wish.region, across, *np.array(spots).T)
    return [spot for spot, distance in zip(spots, away, strict=True) if distance <= SLACK]


def fulfilling(scene: Scene, wish: Wish, x: Floats, y: Floats) -> Mask:
    if not isinstance(wish, Beside):
        return geometry.fitting_spots(scene, wish, x, y)
    rx, ry, _ = scene.places[wish.reference].position
    span = (geometry.width(scene, wish.thing) + geometry.width(scene, wish.reference)) / 2
    return level_relation(wish.relation, x - rx, y - ry, span)


def _best_spot(
    scene: Scene,
    thing: str,
    own: Sequence[Wish],
    pending: Sequence[Wish],
    style: _Style,
    trouble: Callable[[Floats, Floats], Floats],
) -> Spot | None:
    across, others = geometry.width(scene, thing), standing(scene)
    ideals = [spot for wish in own for spot in ideal_spots(scene, wish)]
    origin = scene.places[thing].position[:2]
    # A spot that is asked for exactly may be as cramped as it was when something stood there.
    least = _LEAST_GAP if any(isinstance(wish, AtSpot) for wish in own) else FINGER_ROOM
    packed = style is _Style.PACKED
    windows = _WINDOWS if own or style is _Style.ROOMY else () if packed else (_WIDEST_WINDOW,)
    for window in (*windows, None):
        if window is None:
            x, y = snug_spots(scene, across, others)
        else:
            x, y = _around(scene, across, ideals or [origin], window)
        for wish in own:
            fits = fulfilling(scene, wish, x, y)
            x, y = x[fits], y[fits]
        if not len(x):
            continue
        reach = geometry.NEAR + across + others[:, 2].max(initial=0)
        low, high = (x.min() - reach, y.min() - reach), (x.max() + reach, y.max() + reach)
        near = others[((others[:, :2] >= low) & (others[:, :2] <= high)).all(axis=1)]
        room = gaps(x, y, across, near)
        if not (free := room >= least - SLACK).any():
            continue
        x, y, room = x[free], y[free], room[free]
        cost = _RESERVED * _reserved(scene, across, pending, x, y) + _TROUBLE * trouble(x, y)
        carried = np.hypot(x - origin[0], y - origin[1])
        if own:
            cost += np.min([np.hypot(x - ix, y - iy) for ix, iy in ideals], axis=0) + carried / 100
        if not packed and least == FINGER_ROOM:
            cramped = _CRAMPED * np.maximum(_ELBOW_ROOM - room, 0)
            faults = _HIDING * _hiding(x, y, across, near) + cramped
            cost += faults / 10 if own else faults + carried
        best = int(np.argmin(np.round(cost, 6)))
        return round(float(x[best]), 6), round(float(y[best]), 6)
    return None


def _around(
    scene: Scene, across: float, centres: Sequence[Spot], window: float
) -> tuple[Floats, Floats]:
    """Grid points near the centres, those past the usable area being moved to its edge."""
    left, front, right, back = geometry.usable_area(scene, across)
    steps = np.arange(-round(window / _PITCH), round(window / _PITCH) + 1) * _PITCH
    grids = [np.empty((2, 0))]
    for x, y in centres if left <= right + SLACK and front <= back + SLACK else ():
        xs, ys = (
            _distinct(np.clip(centre + steps, low, high))
            for centre, low, high in ((x, left, right), (y, front, back))
        )
        grids.append(np.array([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]))
    xs, ys = np.concatenate(grids, axis=1)
    return xs, ys


def _distinct(values: Floats) -> Floats:
    """As `np.unique`, whose first use takes longer than a whole plan."""
    return np.array(sorted(set(values.tolist())))


def _hiding(x: Floats, y: Floats, across: float, others: Floats) -> Floats:
    """How many objects each spot hides or is hidden by, seen from the robot's side."""
    dx, dy = x[:, None] - others[:, 0], np.abs(y[:, None] - others[:, 1])
    span = (across + others[:, 2]) / 2
    in_line = (np.abs(dx) < span) & (dy - span <= geometry.NEAR + SLACK)
    return np.asarray(in_line.sum(axis=1), dtype=float)


def _trouble(
    scene: Scene,
    thing: str,
    handled: set[str],
    names: frozenset[str],
    style: _Style,
    x: Floats,
    y: Floats,
) -> Floats:
    """How far each spot puts an object that is still to be handled into these relations."""
    cost = np.zeros_like(x)
    if style in (_Style.ROOMY, _Style.PACKED):
        return cost
    sign = 1 if style is _Style.SPARING_SUBJECTS else -1
    views = [(standing(scene, handled), -sign), *[(standing(scene), sign)] * (thing in handled)]
    for others, way in views:
        dx, dy = way * (x[:, None] - others[:, 0]), way * (y[:, None] - others[:, 1])
        span = (geometry.width(scene, thing) + others[:, 2]) / 2
        masks = [level_relation(n, dx, dy, span) for n in sorted(names & geometry.LEVEL_RELATIONS)]
        cost += np.all(masks, axis=0).any(axis=1) + np.any(masks, axis=2).sum(axis=0) / 10
    return cost


def _reserved(scene: Scene, across: float, wishes: Sequence[Wish], x: Floats, y: Floats) -> Floats:
    """How much each spot is in the way of later putdowns."""
    cost = np.zeros_like(x)
    for wish in wishes:
        wide = geometry.width(scene, wish.thing)
        if ideals := [(*spot, wide) for spot in ideal_spots(scene, wish)]:
            cost += gaps(x, y, across, np.array(ideals)) < FINGER_ROOM
    return cost
