"""A finite choice of spots, for when the rules or the lack of room make positions matter.

ASP picks a site for each putdown and reasons with the relations between sites.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ....world import geometry
from ....world.geometry import FINGER_ROOM, SLACK, Floats, Mask, Spot, level_relation
from ....world.goals import AtSpot, Beside, InRegion
from ....world.logic import Term
from ....world.scene import FLOOR, HAND, TABLE
from ...solving import encoding, facts, ground
from ...state import pairs, tower_numbers
from ..problem import Problem
from .layout import gaps, ideal_spots, snug_spots, standing

_FREE_SITES = 24
_SMALL_TABLE = 16  # sites; on a table with so few, any of them may be needed
_LONGEST_ROW = 40


class Sites:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        scene = self._scene = problem.scene
        self._widths = sorted({geometry.width(scene, thing) for thing in scene.things})
        self._wishes = [
            c for c in problem.goal.conditions if isinstance(c, Beside | InRegion | AtSpot)
        ]
        # For the sites where something stands or stood: how wide it is.
        self._proven = {(x, y): across for x, y, across in standing(scene).tolist()}
        for wish in problem.spots.values():
            across = geometry.width(scene, wish.thing)
            self._proven[wish.spot] = max(across, self._proven.get(wish.spot, 0.0))
        self.spots: list[Spot] = list(self._proven)
        for x, y in itertools.chain(self._wished(), self._free()):
            if all(math.dist((x, y), spot) > 0.001 for spot in self.spots):
                self.spots.append((round(x, 6), round(y, 6)))
        self._x, self._y = np.array(self.spots).reshape(-1, 2).T

    def start(self) -> Iterator[Term]:
        for thing, place in self._scene.places.items():
            if place.support not in (HAND, FLOOR):
                yield Term("_at", (thing, self.spots.index(place.position[:2]), 0))

    @cached_property
    def room_text(self) -> str:
        """Which object fits where, and where the goal wants it."""
        scene = self._scene
        lines = [
            facts(
                Term("_width", (thing, self._widths.index(geometry.width(scene, thing))))
                for thing in scene.things
            )
        ]
        for size, across in enumerate(self._widths):
            lines += (f"_allowed({site},{size})." for site in np.flatnonzero(self._allowed(across)))
        for number, wish in enumerate(self._wishes):
            if not isinstance(wish, Beside):
                suits = np.flatnonzero(geometry.fitting_spots(scene, wish, self._x, self._y))
                lines.append(f"{Term('_wants', (number, wish.thing))}.")
                lines += (f"_suits({number},{site})." for site in suits)
        return "\n".join((*lines, *self._lies("crowding", "crowding", 1)))

    @cached_property
    def relations_text(self) -> str:
        """The relations that the rules or the goal read, between sites and at the start."""
        wished = {wish.relation for wish in self._wishes if isinstance(wish, Beside)}
        names = sorted(self._problem.rules.relations | wished)
        lines = [facts(Term("_across", (*pair, 0)) for pair in pairs(self._scene, names))]
        for name in names:
            if name in geometry.LEVEL_RELATIONS:
                lines += self._lies(name, f"to({name})", 1)
                lines += self._lies(name, f"from({name})", -1)
        return "\n".join(lines)

    def _allowed(self, across: float) -> Mask:
        left, front, right, back = geometry.usable_area(self._scene, across)
        x, y = self._x, self._y
        inside = (x >= left - SLACK) & (x <= right + SLACK) & (y >= front - SLACK)
        return np.asarray(inside & (y <= back + SLACK))

    def _lies(self, name: str, label: str, sign: int) -> Iterator[str]:
        dx, dy = (sign * (axis[:, None] - axis) for axis in (self._x, self._y))
        apart = np.not_equal(self._towers[:, None], self._towers)
        masks = {}
        for (k, ours), (m, theirs) in itertools.product(enumerate(self._widths), repeat=2):
            span = (ours + theirs) / 2
            mask = level_relation(name, dx, dy, span)
            if name == "crowding":  # objects may stand again as close as they were found
                known = np.array([self._proven.get(spot, 0.0) for spot in self.spots])
                clear = np.maximum(np.abs(dx), np.abs(dy)) > span
                mask &= ~(clear & (known[:, None] >= ours) & (known >= theirs))
            elif name != "near":
                mask &= apart
            masks[k, m] = mask
        always = np.logical_and.reduce(list(masks.values()))
        yield from (f"_lies({label},{c},{d})." for c, d in np.argwhere(always).tolist())
        for (k, m), mask in masks.items():
            for c, d in np.argwhere(mask & ~always).tolist():
                yield f"_lies({label},{c},{k},{d},{m})."

    @cached_property
    def _towers(self) -> Floats:
        """A camera sees the objects of one tower at slightly different spots."""
        places, numbers = self._scene.places, tower_numbers(self._scene)
        known = {places[thing].position[:2]: number for thing, number in numbers.items()}
        return np.array([known.get(spot, -1.0 - site) for site, spot in enumerate(self.spots)])

    def _wished(self) -> Iterator[Spot]:
        scene = self._scene
        for wish in self._wishes:
            across = geometry.width(scene, wish.thing)
            left, front, right, back = geometry.usable_area(scene, across)
            ideals = ideal_spots(scene, wish)
            if isinstance(wish, Beside):  # and as close as can be, for a reference near an edge
                x, y, _ = scene.places[wish.reference].position
                apart = (across + geometry.width(scene, wish.reference)) / 2 + FINGER_ROOM
                scale = apart / math.dist(ideals[0], (x, y))
                ideals += [(x + (ix - x) * scale, y + (iy - y) * scale) for ix, iy in ideals]
            for x, y in ideals:
                yield min(max(x, left), right), min(max(y, front), back)

    def _free(self) -> Iterator[Spot]:
        """A spread of free spots, or on a small table every way of packing it."""
        others = standing(self._scene)
        widest = self._widths[-1]
        lattice = self._lattice(widest)
        if len(lattice) <= _SMALL_TABLE:
            for across in self._widths:
                yield from self._lattice(across)
        free = lattice
        if lattice:
            x, y = np.array(lattice).T
            free = list(
                itertools.compress(lattice, gaps(x, y, widest, others) >= FINGER_ROOM - SLACK)
            )
        yield from _spread(free, max(_FREE_SITES, len(self._scene.things) * 2 // 3))
        for across in reversed(self._widths) if len(free) < len(self._scene.things) else ():
            yield from itertools.islice(self._packing(across, others), len(self._scene.things))

    def _lattice(self, across: float) -> list[Spot]:
        """As many spots as fit on an empty table, stretched from edge to edge."""
        left, front, right, back = geometry.usable_area(self._scene, across)
        xs, ys = (
            np.linspace(low, high, min(_fitting(low, high, across), _LONGEST_ROW)).tolist()
            for low, high in ((left, right), (front, back))
        )
        return [(x, y) for y in ys for x in xs]

    def _packing(self, across: float, others: Floats) -> Iterator[Spot]:
        while len((spots := snug_spots(self._scene, across, others))[0]):
            spot = float(spots[0][0]), float(spots[1][0])
            others = np.vstack([others, (*spot, across)])
            yield spot


def is_overfull(problem: Problem) -> bool:
    """Whether the goal wants more objects on the table than could ever fit."""
    scene = problem.scene
    bases = [thing for thing, support in problem.targets.items() if support == TABLE]
    if all(scene.supports[thing] == TABLE for thing in bases):
        return False
    across = min(geometry.width(scene, thing) for thing in bases)
    left, front, right, back = geometry.usable_area(scene, across)
    spots = [scene.places[t].position[:2] for t in bases if scene.supports[t] == TABLE]
    # What already stands closer or further out than the arm would put it may stay, as extra.
    extra = sum(
        not (left - SLACK <= x <= right + SLACK and front - SLACK <= y <= back + SLACK)
        or any(max(abs(x - a), abs(y - b)) < across + FINGER_ROOM - SLACK for a, b in spots[:index])
        for index, (x, y) in enumerate(spots)
    )
    return len(bases) > _fitting(left, right, across) * _fitting(front, back, across) + extra


def cannot_be_arranged(problem: Problem) -> bool:
    """Whether no choice of sites meets the goal's positions, even with all else out of the way."""
    scene, goal = problem.scene, problem.goal
    beside = [c for c in goal.conditions if isinstance(c, Beside)]
    placed = [c.thing for c in goal.conditions if isinstance(c, Beside | InRegion | AtSpot)]
    if not placed:
        return False
    fixed = [t for t in scene.things if t in goal.untouched or t in scene.ungraspable]
    fixed = [thing for thing in fixed if scene.supports[thing] not in (HAND, FLOOR)]
    groups = {
        "_fixed": fixed,
        "_base": [*placed, *(thing for thing in fixed if scene.supports[thing] == TABLE)],
        "_concerned": [*placed, *fixed, *(wish.reference for wish in beside)],
    }
    atoms = [Term(group, (thing,)) for group, things in groups.items() for thing in things]
    atoms += [Term("_beside", (wish.relation, wish.thing, wish.reference)) for wish in beside]
    sites = Sites(problem)
    texts = (facts((*atoms, *sites.start())), sites.room_text, sites.relations_text)
    control = ground(*texts, encoding("arrangement"), options=["--solve-limit=20000"])
    return bool(control.solve().unsatisfiable)


def _fitting(low: float, high: float, across: float) -> int:
    return max(0, math.floor((high - low + SLACK) / (across + FINGER_ROOM)) + 1)


def _spread(spots: list[Spot], most: int) -> Iterable[Spot]:
    """Each next spot is the furthest from those before, so the corners come first."""
    if len(spots) <= most:
        return spots
    points, chosen = np.array(spots), [0]
    nearest = np.full(len(spots), np.inf)
    while len(chosen) < most:
        nearest = np.minimum(nearest, np.hypot(*(points - points[chosen[-1]]).T))
        chosen.append(int(np.argmax(nearest)))
    return [spots[index] for index in chosen]
