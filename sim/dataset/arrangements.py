"""Random scenes of the thesis's three kinds (section 4.3)."""

import math
from typing import Literal, TypeAlias

import numpy as np

from ...world.colors import PALETTE
from ...world.scene import (
    DEFAULT_TABLE,
    FLAT_SHAPES,
    PROPORTIONS,
    TABLE,
    WIDTHS,
    Placement,
    Scene,
    Thing,
    make_thing,
)

Kind: TypeAlias = Literal["towers", "spread", "intersection"]
KINDS: tuple[Kind, ...] = ("towers", "spread", "intersection")
MOST_OBJECTS = 5
CENTRE = (DEFAULT_TABLE[0] / 2, DEFAULT_TABLE[1] / 2)

_STACKED = {"towers": (2, 5), "spread": (1, 1), "intersection": (2, 4)}
_FLAT = sorted(FLAT_SHAPES)
_IRREGULAR = sorted(set(PROPORTIONS) - FLAT_SHAPES - {"mesh"})
_COLORS = sorted(set(PALETTE) - {"grey"})
# Seven of the ten shapes are irregular. Drawn evenly, hardly any tower would stand.
_FLAT_SUPPORTS = 0.75
_SLOPPIEST = 0.012  # the largest standard deviation of an object's offset from its support
_SPREAD = (0.04, 0.09)  # half the side of the square over which objects lie
_LEAST_GAP = 0.006


def random_scene(kind: Kind, random: np.random.Generator) -> Scene:
    """Five objects at most, each as it was just let go: a tower may be about to fall."""
    heights = [int(random.integers(*_STACKED[kind], endpoint=True))]
    if kind != "towers":
        heights += [1] * (MOST_OBJECTS - heights[0])
    colors = iter(random.permutation(_COLORS))
    things: dict[str, Thing] = {}
    places: dict[str, Placement] = {}
    sloppiness, spread = random.uniform(0, _SLOPPIEST), random.uniform(*_SPREAD)
    for height in heights:
        support, top = TABLE, 0.0
        for level in range(1, height + 1):
            thing = _random_thing(str(next(colors)), level < height, random)
            if support == TABLE:
                x, y = _free_spot(thing, Scene(things, places), spread, random)
            else:
                x, y = places[support].position[:2] + random.normal(0, sloppiness, 2)
            position = (float(x), float(y), top + thing.extent[2] / 2)
            things[thing.id] = thing
            places[thing.id] = Placement(support, position, random.uniform(-math.pi, math.pi))
            support, top = thing.id, top + thing.extent[2]
    return Scene(things, places)


def _random_thing(color: str, bears_load: bool, random: np.random.Generator) -> Thing:
    shapes = _FLAT + _IRREGULAR
    if bears_load:
        shapes = _FLAT if random.random() < _FLAT_SUPPORTS else _IRREGULAR
    shape = str(random.choice(shapes))
    return make_thing(f"{color}_{shape}", shape, color, str(random.choice(list(WIDTHS))))


def _free_spot(
    thing: Thing, scene: Scene, spread: float, random: np.random.Generator
) -> tuple[float, float]:
    def radius(of: Thing) -> float:
        return math.hypot(*of.extent[:2]) / 2

    while True:
        x, y = CENTRE + random.uniform(-spread, spread, 2) * (1 if scene.things else 0.5)
        gaps = (
            math.dist((x, y), scene.places[name].position[:2]) - radius(thing) - radius(other)
            for name, other in scene.things.items()
        )
        if all(gap >= _LEAST_GAP for gap in gaps):
            return x, y
        spread *= 1.01
