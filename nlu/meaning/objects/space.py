"""Spatial descriptions: parts of the table, nearness, and relations between objects."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence

from ....world.geometry import FAR, NEAR, NEXT_TO, TOUCHING, direction, gap, pair_relations
from ....world.goals import Region
from ....world.scene import FLOOR, HAND, Scene
from ...grammar.tree import Node, Said

TIE = 0.008  # metres: a smaller difference cannot be seen, so the robot asks
# How far from a corner, an edge or the centre a thing still counts as there, in table widths.
_ZONES = {"corner": 0.4, "edge": 0.3, "centre": 0.35, "part": 0.6, "robot": 0.6}

Distance = Callable[[str], float]


def _kind_and_sides(region: Node) -> tuple[str, tuple[str, ...]]:
    kind, *sides = region.args
    return kind.text if isinstance(kind, Said) else kind, tuple(sides)


def region_goal(region: Node) -> Region | None:
    """The part of the table to put something in. Front is the robot's side, as in its replies."""
    kind, sides = _kind_and_sides(region)
    left, right = "left" in sides, "right" in sides
    front, back = bool({"front", "near"} & set(sides)), bool({"back", "far"} & set(sides))
    if kind == "centre":
        return Region("centre")
    if (left and right) or (front and back):
        return None
    return Region(
        "corner" if kind == "corner" or ((left or right) and (front or back)) else "edge",
        "left" if left else "right" if right else None,
        "front" if front else "back" if back else None,
    )


def _distances(scene: Scene, region: Node) -> list[Distance]:
    """One measure for each way to take the words: people disagree on which side is the back."""
    kind, sides = _kind_and_sides(region)
    width, depth = scene.table
    xs = [x for side, x in (("left", 0.0), ("right", width)) if side in sides]
    named = {"near": [0.0], "far": [depth], "front": [0.0, depth], "back": [depth, 0.0]}
    readings = next((named[side] for side in named if side in sides), None)

    def measure(ys: list[float]) -> Distance:
        def distance(id: str) -> float:
            x, y, _ = scene.places[id].position
            if kind == "centre":
                return math.hypot(x - width / 2, y - depth / 2)
            if kind == "robot":
                return math.hypot(x - width / 2, y + depth) - depth
            across = min(abs(x - edge) for edge in xs or (0.0, width))
            along = min(abs(y - edge) for edge in ys or (0.0, depth))
            if kind == "corner" or (xs and ys):
                return math.hypot(across, along)
            return across if xs else along if ys else min(across, along)

        return distance

    return [measure([y]) for y in readings] if readings else [measure([])]


def least(ids: Sequence[str], measure: Distance, tie: float = TIE) -> list[str]:
    values = [measure(id) for id in ids]
    best = min(values, default=0.0)
    return [id for id, value in zip(ids, values, strict=True) if value <= best + tie]


def standing(scene: Scene, ids: Iterable[str]) -> list[str]:
    return [id for id in ids if scene.places[id].support not in (HAND, FLOOR)]


def zone(scene: Scene, region: Node) -> float:
    return _ZONES[_kind_and_sides(region)[0]] * sum(scene.table) / 2


def in_region(scene: Scene, ids: Sequence[str], region: Node) -> list[str]:
    measure = _distances(scene, region)[0]
    return [id for id in standing(scene, ids) if measure(id) <= zone(scene, region) * 0.9]


def nearest_region(
    scene: Scene, ids: Sequence[str], region: Node, within: float = math.inf, away: bool = False
) -> tuple[list[str], bool]:
    """The objects nearest a part of the table, and whether the words leave the side in doubt."""
    ids = standing(scene, ids)
    if not ids:
        return [], False
    measures = _distances(scene, region)
    if away:
        return least(ids, lambda id: -measures[0](id)), False
    kind, sides = _kind_and_sides(region)
    # "In the corner" does not compare: whatever is about as much in one has an equal claim.
    tie = TIE if sides or within == math.inf or kind == "centre" else 0.03
    reached = [(min(map(measure, ids)), least(ids, measure, tie)) for measure in measures]
    reached = [(distance, found) for distance, found in reached if distance <= within]
    if len(reached) == 2:
        (usual, first), (reverse, second) = reached
        if not _clearly_nearer(scene, usual, reverse):
            if _clearly_nearer(scene, reverse, usual):
                return second, False
            return list(dict.fromkeys(first + second)), first != second
    return (reached[0][1] if reached else []), False


def _clearly_nearer(scene: Scene, distance: float, other: float) -> bool:
    return other - distance > scene.table[1] / 10


def apart(scene: Scene, thing: str, reference: str) -> float:
    """The distance between two objects as seen from above."""
    return math.dist(scene.places[thing].position[:2], scene.places[reference].position[:2])


def level_gap(scene: Scene, thing: str, reference: str) -> float:
    widths = scene.things[thing].extent[0] + scene.things[reference].extent[0]
    return apart(scene, thing, reference) - widths / 2


def is_related(scene: Scene, relation: str, thing: str, reference: str, loose: bool) -> bool:
    """Whether a description fits. What the robot believes of a relation, the rules decide."""
    if thing == reference:
        return False
    if relation in ("on", "above", "from"):
        direct = scene.places[thing].support == reference
        return direct or (loose and reference in scene.beneath(thing))
    if relation in ("under", "below"):
        return is_related(scene, "on", reference, thing, loose)
    if len(standing(scene, (thing, reference))) < 2:
        return False
    if relation == "touching":
        return gap(scene, thing, reference) <= TOUCHING
    if relation == "in":
        return pair_relations(scene, thing, reference).position.relation == "in"
    if apart(scene, thing, reference) < scene.things[thing].extent[0] / 2:
        return False
    if relation in ("next_to", "near"):
        return level_gap(scene, thing, reference) <= (NEAR if loose else NEXT_TO)
    if relation == "far":
        return level_gap(scene, thing, reference) > (NEAR if loose else FAR)
    (x, y, _), (rx, ry, _) = scene.places[thing].position, scene.places[reference].position
    if not loose:
        return pair_relations(scene, thing, reference).position.relation == relation
    along = relation in ("front", "behind")
    offset = y - ry if along else x - rx
    return abs(offset) > 2 * TIE and relation == (
        direction(0, offset) if along else direction(offset, 0)
    )


def is_between(scene: Scene, thing: str, ones: Sequence[str], others: Sequence[str]) -> bool:
    def detour(one: str, other: str) -> bool:
        a, b, c = (scene.places[id].position for id in (one, thing, other))
        return math.dist(a, b) + math.dist(b, c) <= 1.15 * math.dist(a, c)

    return any(detour(*ends) for ends in itertools.product(ones, others) if thing not in ends)
