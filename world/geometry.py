"""Spatial relations that follow from positions alone, and free room on the table."""

import math
from collections.abc import Iterable, Iterator

from .scene import FLOOR, HAND, Grounded, PairRelations, Scene

TOUCHING = 0.01  # thesis equation 3.4
FAR = 1.0
NEXT_TO = 0.06  # the widest gap between neighbours
NEAR = 0.12
FINGER_ROOM = 0.03  # the gap that a placement leaves around an object
EDGE_MARGIN = 0.01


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


def direction(dx: float, dy: float) -> str:
    """Which of the four level pyramids around a reference holds this offset."""
    if abs(dx) >= abs(dy) - 1e-9:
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


def free_spots(
    scene: Scene, thing: str, ignoring: Iterable[str] = ()
) -> Iterator[tuple[float, float]]:
    """Grid points where `thing` can stand with room for the fingers, row by row from the front."""
    width = max(scene.things[thing].extent[:2])
    skipped = {thing, *ignoring}
    pitch = (width + FINGER_ROOM) / 2
    left, front, right, back = scene.reach or (0.0, 0.0, *scene.table)
    margin = width / 2 + EDGE_MARGIN
    left, front = max(left, margin), max(front, margin)
    right, back = min(right, scene.table[0] - margin), min(back, scene.table[1] - margin)
    taken = [
        (*place.position[:2], (width + max(scene.things[other].extent[:2])) / 2 + FINGER_ROOM)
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
