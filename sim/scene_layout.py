"""Positions for the objects of a scene file, and the checks that they can stand there."""

import itertools
import math
from collections.abc import Iterator, Mapping

from ..world.geometry import EDGE_MARGIN, FINGER_ROOM
from ..world.scene import CARRY_HEIGHT, HAND, TABLE, Placement, Thing

Spot = tuple[float, float]

_ROOMY_PITCHES = (0.13, 0.11, 0.095, 0.085)
_LEAST_OVERHANG = 0.005  # a centre nearer to the edge than this would tip off
_SLACK = 1e-6


class LayoutError(Exception):
    def __init__(self, thing: str, cause: str) -> None:
        super().__init__(thing, cause)
        self.thing, self.cause = thing, cause


def lay_out(
    things: Mapping[str, Thing],
    supports: Mapping[str, str],
    spots: Mapping[str, Spot],
    table: Spot,
) -> dict[str, Placement]:
    towers = _towers(supports)
    widths = {base: max(things[t].extent[0] for t in tower) for base, tower in towers.items()}
    fixed = {base: spots[base] for base in towers if base in spots}
    _check_fixed(things, fixed, table)
    loose = sorted((base for base in towers if base not in fixed), key=lambda b: -len(towers[b]))
    bases = fixed | _spread(loose, fixed, widths, table)

    held = Placement(HAND, (table[0] / 2, table[1] / 2, CARRY_HEIGHT))
    places = {thing: held for thing, support in supports.items() if support == HAND}
    for base, tower in towers.items():
        top = 0.0
        for thing in tower:
            if math.dist(spots.get(thing, bases[base]), bases[base]) > things[base].extent[0] / 2:
                raise LayoutError(thing, f"is on '{supports[thing]}', but 'at' is somewhere else")
            height = things[thing].extent[2]
            places[thing] = Placement(supports[thing], (*bases[base], top + height / 2))
            top += height
    return {thing: places[thing] for thing in things}


def _towers(supports: Mapping[str, str]) -> dict[str, list[str]]:
    load: dict[str, str] = {}
    for thing, support in supports.items():
        if support == HAND and support in load:
            raise LayoutError(thing, f"is held, but so is '{load[HAND]}', and there is one hand")
        if support != TABLE and support in load:
            raise LayoutError(thing, f"overlaps '{load[support]}': both are on '{support}'")
        if supports.get(support) == HAND:
            raise LayoutError(thing, f"is on '{support}', which is held")
        load[support] = thing
    towers = {thing: [thing] for thing, support in supports.items() if support == TABLE}
    for tower in towers.values():
        while tower[-1] in load:
            tower.append(load[tower[-1]])
    standing = {load.get(HAND), *itertools.chain(*towers.values())}
    for thing in supports:
        if thing not in standing:
            cycle = [thing]
            while supports[cycle[-1]] != thing:
                cycle.append(supports[cycle[-1]])
            raise LayoutError(thing, f"rests on itself, in a cycle: {' on '.join([*cycle, thing])}")
    return towers


def _check_fixed(things: Mapping[str, Thing], fixed: Mapping[str, Spot], table: Spot) -> None:
    for thing, spot in fixed.items():
        sides = zip(spot, table, strict=True)
        if not all(_LEAST_OVERHANG <= at <= side - _LEAST_OVERHANG for at, side in sides):
            size = f"{table[0]} by {table[1]} metres"
            raise LayoutError(thing, f"at {list(spot)} is off the table, which is {size}")
    for (a, (ax, ay)), (b, (bx, by)) in itertools.combinations(fixed.items(), 2):
        (a_wide, a_deep, _), (b_wide, b_deep, _) = things[a].extent, things[b].extent
        if abs(ax - bx) + _SLACK < (a_wide + b_wide) / 2 and (
            abs(ay - by) + _SLACK < (a_deep + b_deep) / 2
        ):
            raise LayoutError(b, f"overlaps '{a}'")


def _spread(
    loose: list[str], fixed: Mapping[str, Spot], widths: Mapping[str, float], table: Spot
) -> dict[str, Spot]:
    """The roomiest grid that holds every tower, with the tall ones at the back."""
    if not loose:
        return {}
    width = max(widths[base] for base in loose)
    taken = [(*spot, (width + widths[base]) / 2 + FINGER_ROOM) for base, spot in fixed.items()]
    grids = [*((pitch, True) for pitch in _ROOMY_PITCHES), (width + FINGER_ROOM, False)]
    found: list[Spot] = []
    for pitch, staggered in grids:
        free = (
            (x, y)
            for x, y in _grid(table, width, pitch, staggered, len(loose) + len(fixed))
            if all(max(abs(x - tx), abs(y - ty)) + _SLACK >= room for tx, ty, room in taken)
        )
        found = list(itertools.islice(free, len(loose)))
        if len(found) == len(loose):
            return dict(zip(loose, sorted(found, key=lambda spot: -spot[1]), strict=True))
    cause = f"does not fit: the table has room for {len(fixed) + len(found)} stacks"
    raise LayoutError(loose[len(found)], f"{cause}; give [table] a larger size")


def _grid(table: Spot, width: float, pitch: float, staggered: bool, most: int) -> Iterator[Spot]:
    """Rows from the middle outwards. Staggered rows keep objects from hiding one another."""
    columns, rows = (
        min(math.floor((side - width - 2 * EDGE_MARGIN) / pitch + _SLACK) + 1, 2 * most + 8)
        for side in table
    )
    for row in sorted(range(rows), key=lambda row: abs(row - rows / 2)):
        y = table[1] / 2 + (row - (rows - 1) / 2) * pitch
        in_row = columns - (staggered and columns > 1 and (row - rows // 2) % 2)
        for column in range(in_row):
            yield round(table[0] / 2 + (column - (in_row - 1) / 2) * pitch, 4), round(y, 4)
