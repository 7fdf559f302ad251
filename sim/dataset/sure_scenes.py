"""Everyday arrangements whose labels are beyond doubt.

The random scenes hold one sloppy tower at most. From those alone, "no fifth block stays up" or
"nothing on a tower is ever hidden" could pass for a law.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle

from ...world.colors import PALETTE
from ...world.scene import PROPORTIONS, TABLE, WIDTHS, Placement, Scene, Thing, make_thing
from .arrangements import CENTRE

_HEIGHT = 8


def tower_scene(*towers: Sequence[Thing], pitch: float = 0.07) -> Scene:
    """Centred stacks, each listed from the bottom and standing right behind the one before."""
    things, places = {}, {}
    for row, tower in enumerate(towers):
        support, top = TABLE, 0.0
        for thing in tower:
            position = (CENTRE[0], CENTRE[1] + row * pitch, top + thing.extent[2] / 2)
            things[thing.id], places[thing.id] = thing, Placement(support, position)
            support, top = thing.id, top + thing.extent[2]
    return Scene(things, places)


def neat_towers() -> Iterator[Scene]:
    """Towers that stand: tall ones of like cubes, and any one thing on any block."""
    for size in WIDTHS:
        yield tower_scene(_cubes("cube", [size] * _HEIGHT))
        for top_size in WIDTHS:
            for shape in ("cube", "ball"):
                top = make_thing("top", shape, size=top_size)
                yield tower_scene([*_cubes("cube", [size]), top])


def hidden_towers() -> Iterator[tuple[Scene, dict[str, bool]]]:
    """A tower right behind a taller one, with its objects labelled as occluded."""
    for size in WIDTHS:
        back = _cubes("back", [size] * 5)
        scene = tower_scene(_cubes("front", ["large"] * _HEIGHT), back)
        yield scene, {thing.id: True for thing in back}


def every_shape() -> Iterator[Scene]:
    """Each shape alone in every size, on a cube and under one. Every colour has its turn."""
    colors = cycle(PALETTE)
    for shape in sorted(set(PROPORTIONS) - {"mesh"}):
        alone = ([make_thing(size, shape, next(colors), size)] for size in WIDTHS)
        top, base = (make_thing(name, shape, next(colors)) for name in ("top", "base"))
        under, over = _cubes("cube", ["medium"] * 2)
        yield tower_scene(*alone, [under, top], [base, over])


def _cubes(name: str, sizes: Sequence[str]) -> list[Thing]:
    return [make_thing(f"{name}{level}", "cube", size=size) for level, size in enumerate(sizes)]
