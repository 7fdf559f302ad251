"""How much room the hand has. It always comes straight down, so footprints and heights decide."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ....world.arm import HandPose, HandShape
from ....world.scene import FLOOR, HAND, TABLE, Scene

ROUND_SHAPES = frozenset({"ball", "cylinder", "fruit"})
HEADROOM = 0.003  # a part must pass this far above a thing to pass over it


@dataclass(frozen=True, slots=True)
class Footprint:
    """A turned rectangle, grown all round by `radius`; with no sides it is a disc."""

    x: float
    y: float
    yaw: float = 0.0
    half_length: float = 0.0
    half_width: float = 0.0
    radius: float = 0.0

    def half_span(self, direction: float) -> float:
        turn = direction - self.yaw
        along, across = abs(math.cos(turn)), abs(math.sin(turn))
        return self.half_length * along + self.half_width * across + self.radius

    def gap(self, other: "Footprint") -> float:
        """At most the true distance, by separating axes. Negative where they overlap."""
        dx, dy = other.x - self.x, other.y - self.y
        sides = (self.yaw, self.yaw + math.pi / 2, other.yaw, other.yaw + math.pi / 2)
        return max(
            abs(dx * math.cos(axis) + dy * math.sin(axis))
            - self.half_span(axis)
            - other.half_span(axis)
            for axis in (*sides, math.atan2(dy, dx))
        )


@dataclass(frozen=True, slots=True)
class Solid:
    """An object, or a part of the hand, as an upright prism."""

    footprint: Footprint
    bottom: float
    top: float = math.inf


def solid_of(scene: Scene, thing: str) -> Solid:
    place, entry = scene.places[thing], scene.things[thing]
    (x, y, z), (length, width, height) = place.position, entry.extent
    # A thing on the table ends at the table, even if it has fallen on its side.
    bottom = 0.0 if place.support == TABLE else z - height / 2
    top = 2 * z - bottom
    if entry.shape in ROUND_SHAPES and abs(length - width) < 0.1 * length:
        return Solid(Footprint(x, y, radius=max(length, width) / 2), bottom, top)
    return Solid(Footprint(x, y, place.yaw, length / 2, width / 2), bottom, top)


def obstacles(scene: Scene, but: Iterable[str] = ()) -> dict[str, Solid]:
    skipped = set(but)
    return {
        thing: solid_of(scene, thing)
        for thing, support in scene.supports.items()
        if thing not in skipped and support not in (HAND, FLOOR)
    }


def hand_solids(hand: HandShape, pose: HandPose, gap: float) -> list[Solid]:
    """Both fingers, the palm and the wrist."""
    x, y, z, yaw = pose.x, pose.y, pose.z, pose.yaw
    out = (gap + hand.finger_thickness) / 2
    dx, dy = out * math.cos(yaw), out * math.sin(yaw)
    finger = (yaw, hand.finger_thickness / 2, hand.finger_width / 2)
    palm = z + hand.finger_length
    return [
        Solid(Footprint(x + dx, y + dy, *finger), z),
        Solid(Footprint(x - dx, y - dy, *finger), z),
        Solid(Footprint(x, y, yaw, hand.palm_length / 2, hand.palm_width / 2), palm),
        *(Solid(Footprint(x, y, radius=radius), palm + rise) for rise, radius in hand.wrist),
    ]


def room(parts: Sequence[Solid], obstacle: Solid) -> float:
    """The gap between an obstacle and the parts that come down beside it."""
    return min(
        (
            part.footprint.gap(obstacle.footprint)
            for part in parts
            if part.bottom < obstacle.top + HEADROOM
        ),
        default=math.inf,
    )
