"""Spatial relations that follow from positions alone, and free room on the table."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from .goals import AtSpot, Beside, Condition, InRegion, Region, Rests
from .scene import FLOOR, HAND, TABLE, Grounded, PairRelations, Scene

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Spot = tuple[float, float]

TOUCHING = 0.01  # thesis equation 3.4
FAR = 1.0
NEXT_TO = 0.06  # the widest gap between neighbours
NEAR = 0.12
FINGER_ROOM = 0.03  # the gap that a placement leaves around an object
EDGE_MARGIN = 0.01
REGION_DEPTH = 0.05  # how far a corner, an edge or the centre reaches from its ideal spot
SPOT_TOLERANCE = 0.015
SLACK = 1e-6  # keeps rounding from deciding a case on the boundary

CONVERSE = {"left": "right", "right": "left", "front": "behind", "behind": "front"}
# The relations that follow from where objects stand on the table, whatever their heights.
LEVEL_RELATIONS = frozenset({*CONVERSE, "directly_behind", "near", "next_to", "far"})


def gap(scene: Scene, thing: str, reference: str) -> float:
    """The distance between two bounding boxes."""
    sides = zip(
        scene.places[thing].position,
        scene.places[reference].position,
        scene.things[thing].extent,
        scene.things[reference].extent,
        strict=True,
    )
    return math.hypot(*(max(0.0, abs(a - b) - (p + q) / 2) for a, b, p, q in sides))


def width(scene: Scene, thing: str) -> float:
    """The side of the square that an object takes up on the table."""
    return max(scene.things[thing].extent[:2])


def level_relation(name: str, dx: Floats, dy: Floats, span: Floats | float) -> Mask:
    """Which offsets from a reference are in a relation. `span` is the mean of the two widths.

    The four directions are the level pyramids around the reference. "crowding" is standing too
    close for the fingers.
    """
    across, along = np.abs(dx), np.abs(dy)
    if name in CONVERSE:
        sideways = across >= along - SLACK
        toward = {"left": -dx, "right": dx, "front": -dy, "behind": dy}[name] > SLACK
        return toward & (sideways if name in ("left", "right") else ~sideways)
    if name == "crowding":
        return np.maximum(across, along) < span + FINGER_ROOM - SLACK
    apart = np.hypot(np.maximum(across - span, 0), np.maximum(along - span, 0)) - SLACK
    if name == "directly_behind":
        return level_relation("behind", dx, dy, span) & (across < span - SLACK) & (apart <= NEAR)
    if name == "next_to":
        return (apart <= NEXT_TO) & (across + along > SLACK)
    return apart <= NEAR if name == "near" else apart >= FAR


def direction(dx: float, dy: float) -> str:
    """Which of the four level pyramids around a reference holds this offset."""
    if abs(dx) >= abs(dy) - SLACK:
        return "right" if dx > 0 else "left"
    return "behind" if dy > 0 else "front"


def pair_relations(scene: Scene, thing: str, reference: str) -> PairRelations:
    """What the camera or a person said of two objects on the table, or else what geometry says."""
    if found := scene.grounded.get((thing, reference)):
        return found
    (x, y, _), (rx, ry, _) = scene.places[thing].position, scene.places[reference].position
    if reference in scene.beneath(thing):
        position = "above"
    elif thing in scene.beneath(reference):
        position = "below"
    else:
        position = direction(x - rx, y - ry)
    apart = gap(scene, thing, reference)
    distance = "touching" if apart <= TOUCHING else "not_touching" if apart < FAR else "far"
    return PairRelations(Grounded(position), Grounded(distance))


def usable_area(scene: Scene, across: float) -> tuple[float, float, float, float]:
    """Where the centre of an object this wide may be put: (left, front, right, back)."""
    left, front, right, back = scene.reach or (0.0, 0.0, *scene.table)
    margin = across / 2 + EDGE_MARGIN
    right, back = min(right, scene.table[0] - margin), min(back, scene.table[1] - margin)
    return max(left, margin), max(front, margin), right, back


def distance_from_region(
    scene: Scene, region: Region, across: float, x: Floats, y: Floats
) -> Floats:
    """How far these spots are from the nearest ideal spot of a region."""
    left, front, right, back = usable_area(scene, across)
    if region.kind == "centre":
        return np.maximum(np.abs(x - scene.table[0] / 2), np.abs(y - scene.table[1] / 2))
    from_side = {"left": x - left, "right": right - x, None: np.minimum(x - left, right - x)}
    from_end = {"front": y - front, "back": back - y, None: np.minimum(y - front, back - y)}
    side, end = from_side[region.across], from_end[region.along]
    if region.kind == "corner" or (region.across and region.along):
        return np.asarray(np.maximum(side, end))
    return np.asarray(side if region.across else end if region.along else np.minimum(side, end))


def fitting_spots(scene: Scene, condition: InRegion | AtSpot, x: Floats, y: Floats) -> Mask:
    if isinstance(condition, AtSpot):
        return np.hypot(x - condition.spot[0], y - condition.spot[1]) <= SPOT_TOLERANCE + SLACK
    across = width(scene, condition.thing)
    return distance_from_region(scene, condition.region, across, x, y) <= REGION_DEPTH + SLACK


def is_met(scene: Scene, condition: Condition) -> bool | None:
    """Whether the places alone meet a condition. None where only the rules can tell."""
    place = scene.places[condition.thing]
    x, y = np.array(place.position[:1]), np.array(place.position[1:2])
    match condition:
        case Rests(_, support):
            return place.support == support
        case InRegion() | AtSpot():
            return place.support == TABLE and bool(fitting_spots(scene, condition, x, y)[0])
        case Beside(thing, name, reference):
            other = scene.places[reference]
            if place.support != TABLE or other.support in (HAND, FLOOR):
                return False
            span = (width(scene, thing) + width(scene, reference)) / 2
            beside = level_relation(name, x - other.position[0], y - other.position[1], span)
            return bool(beside[0]) and thing not in (reference, *scene.beneath(reference))
    return scene.is_clear(condition.thing) if condition.state == "clear" else None


def free_spots(scene: Scene, thing: str, ignoring: Iterable[str] = ()) -> Iterator[Spot]:
    """Grid points where `thing` can stand with room for the fingers, row by row from the front."""
    across = width(scene, thing)
    skipped = {thing, *ignoring}
    pitch = (across + FINGER_ROOM) / 2
    left, front, right, back = usable_area(scene, across)
    taken = [
        (*place.position[:2], (across + width(scene, other)) / 2 + FINGER_ROOM)
        for other, place in scene.places.items()
        if other not in skipped and place.support not in (HAND, FLOOR)
    ]
    for row in range(math.floor((back - front) / pitch + 1e-9) + 1):
        y = front + row * pitch
        in_row = [(tx, room) for tx, ty, room in taken if abs(y - ty) < room - 1e-9]
        for column in range(math.floor((right - left) / pitch + 1e-9) + 1):
            x = left + column * pitch
            if all(abs(x - tx) >= room - 1e-9 for tx, room in in_row):
                yield round(x, 4), round(y, 4)
