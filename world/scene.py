"""What is on the table and where.

Lengths are metres in the table's frame: the origin is the near left corner of its top, x runs to
the right, y away from the robot and z up. "Front" is the robot's side.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .actions import Action
from .colors import PALETTE, UNPAINTED, Rgb

if TYPE_CHECKING:
    from numpy.typing import NDArray

Point = tuple[float, float, float]

TABLE = "table"
HAND = "hand"
FLOOR = "floor"

DEFAULT_TABLE = (0.6, 0.4)
CARRY_HEIGHT = 0.3
WIDTHS = {"small": 0.03, "medium": 0.04, "large": 0.05}
# Each shape's bounding box, as multiples of its size's width.
PROPORTIONS: dict[str, Point] = {
    "cube": (1, 1, 1),
    "box": (1, 1, 1.4),
    "cylinder": (1, 1, 1.2),
    "pyramid": (1, 1, 1),
    "ball": (1, 1, 1),
    "mug": (1, 0.76, 0.9),
    "pitcher": (1, 0.7, 1.4),
    "duck": (1, 0.8, 1),
    "animal": (1, 0.7, 0.8),
    "fruit": (1, 1, 1),
    "mesh": (1, 1, 1),
}
FLAT_SHAPES = frozenset({"cube", "box", "cylinder"})


class Source(StrEnum):
    """Where a belief finally comes from."""

    OBSERVED = "observed"
    REMEMBERED = "remembered"  # seen earlier, hidden now
    TOLD = "told"
    DONE = "done"  # the expected effect of an action, not seen
    SUPPOSED = "supposed"
    QUALITATIVE = "qualitative"  # the two groundings of spatial relations
    METRIC = "metric"


@dataclass(frozen=True, slots=True)
class Thing:
    """An entry in the catalogue of objects: what stays the same when it moves."""

    id: str
    name: str
    shape: str
    color: str | None
    size: str
    surface: str  # of its top: flat or irregular
    extent: Point
    rgb: Rgb = UNPAINTED
    mesh: Path | None = None
    properties: frozenset[str] = frozenset()  # taught, such as "fragile"
    nickname: str | None = None  # a taught proper name


@dataclass(frozen=True, slots=True)
class Placement:
    """Where an object is believed to be, and how that is known."""

    support: str  # an id, TABLE, HAND or FLOOR
    position: Point  # of its bounding box's centre
    yaw: float = 0.0
    source: Source = Source.OBSERVED


@dataclass(frozen=True, slots=True)
class Grounded:
    """One primitive spatial relation of a pair, and who says so."""

    relation: str
    source: Source = Source.OBSERVED


@dataclass(frozen=True, slots=True)
class PairRelations:
    """A pair has one relation of position and one of distance (thesis section 3.2.4)."""

    position: Grounded  # in, above, below, left, right, front or behind
    distance: Grounded  # touching, not_touching or far
    # Of the two objects, where a capture showed them.
    points: "tuple[NDArray[Any], NDArray[Any]] | None" = field(
        default=None, compare=False, repr=False
    )


@dataclass(frozen=True)
class Scene:
    """The robot's beliefs at one step. `things` and `places` have the same keys."""

    things: Mapping[str, Thing]
    places: Mapping[str, Placement]
    table: tuple[float, float] = DEFAULT_TABLE
    # From a camera or a person, keyed (object, reference). Other pairs follow from the positions.
    grounded: Mapping[tuple[str, str], PairRelations] = field(default_factory=dict)
    # The arm's limits, as statics for the rules: id to "too_wide" or "out_of_reach".
    ungraspable: Mapping[str, str] = field(default_factory=dict)
    # Where the arm can put things: (x_min, y_min, x_max, y_max). None is the whole table.
    reach: tuple[float, float, float, float] | None = None

    @cached_property
    def supports(self) -> dict[str, str]:
        return {thing: place.support for thing, place in self.places.items()}

    @cached_property
    def _loads(self) -> dict[str, list[str]]:
        loads: dict[str, list[str]] = {}
        for thing, support in self.supports.items():
            loads.setdefault(support, []).append(thing)
        return loads

    @property
    def held(self) -> str | None:
        return next(iter(self.resting_on(HAND)), None)

    def resting_on(self, support: str) -> tuple[str, ...]:
        return tuple(self._loads.get(support, ()))

    def is_clear(self, thing: str) -> bool:
        return thing not in self._loads

    def beneath(self, thing: str) -> tuple[str, ...]:
        """The objects under `thing`, nearest first."""
        below = []
        while (thing := self.places[thing].support) in self.places:
            below.append(thing)
        return tuple(below)

    def towers(self) -> tuple[tuple[str, ...], ...]:
        """Every stack on the table, bottom to top; a lone object is a tower of one."""
        stacks = ((*reversed(self.beneath(top)), top) for top in self.places if self.is_clear(top))
        return tuple(stack for stack in stacks if self.places[stack[0]].support == TABLE)

    def moved(
        self,
        thing: str,
        support: str,
        spot: tuple[float, float] | None = None,
        source: Source = Source.DONE,
    ) -> "Scene":
        """The geometry of one object alone going to a support. It checks no rule."""
        x, y, _ = self.places[thing].position
        z = self.things[thing].extent[2] / 2
        if support in self.places:
            x, y, centre = self.places[support].position
            z += centre + self.things[support].extent[2] / 2
        elif support == HAND:
            z = CARRY_HEIGHT
        elif spot is not None:
            x, y = spot
        place = Placement(support, (x, y, z), self.places[thing].yaw, source)
        grounded = {pair: found for pair, found in self.grounded.items() if thing not in pair}
        return replace(self, places={**self.places, thing: place}, grounded=grounded)

    def after(self, action: Action, source: Source = Source.DONE) -> "Scene":
        return self.moved(action.thing, action.support or HAND, action.spot, source)


def make_thing(
    id: str,
    shape: str,
    color: str | None = None,
    size: str = "medium",
    name: str | None = None,
    surface: str | None = None,
    mesh: Path | None = None,
    rgb: Rgb | None = None,
) -> Thing:
    """A catalogue entry with the usual defaults for its name, surface and extent."""
    noun = {"cube": "block", "mesh": "object"}.get(shape, shape)
    x, y, z = (WIDTHS[size] * share for share in PROPORTIONS[shape])
    return Thing(
        id=id,
        name=name or " ".join(filter(None, (color, noun))),
        shape=shape,
        color=color,
        size=size,
        surface=surface or ("flat" if shape in FLAT_SHAPES else "irregular"),
        extent=(x, y, z),
        rgb=rgb or PALETTE.get(color or "", UNPAINTED),
        mesh=mesh,
    )
