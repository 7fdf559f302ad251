"""What each shape of the catalogue looks like. Figures face +x; lengths are fitted afterwards."""

from collections.abc import Callable

import numpy as np

from ...world.scene import FLAT_SHAPES, Thing
from .mesh_file import read_mesh
from .parts import Part, ellipsoid, fitted, lathe, prism, ring


def _block() -> list[Part]:
    return [prism(0.5, 0, 1, sides=4)]


def _cylinder() -> list[Part]:
    return [prism(0.5, 0, 1, sides=20)]


def _pyramid() -> list[Part]:
    return [lathe([(0, 0), (0.5, 0), (0, 1)], sides=4)]


def _ball() -> list[Part]:
    return [ellipsoid(0.5, (0, 0, 0.5), sides=16, rings=10)]


def _mug() -> list[Part]:
    cup = lathe([(0, 0), (0.38, 0), (0.38, 0.9), (0.31, 0.9), (0.31, 0.1), (0, 0.1)])
    return [cup, ring(0.17, 0.065, (0.47, 0, 0.47), stretch=1.7)]


def _pitcher() -> list[Part]:
    belly = [(0, 0), (0.3, 0), (0.35, 0.2), (0.35, 0.6), (0.25, 1.0)]
    lid = [(0.27, 1.12), (0.17, 1.26), (0, 1.4)]
    spout = lathe([(0, 0), (0.13, 0), (0.06, 0.5), (0, 0.5)], sides=8)
    return [
        lathe(belly + lid, sides=12),
        spout.pitched(38).shifted((0.16, 0, 0.68)).as_detail(),
        ring(0.17, 0.06, (-0.35, 0, 0.7), stretch=2).as_detail(),
    ]


def _fruit() -> list[Part]:
    apple = [(0, 0), (0.22, 0), (0.41, 0.17), (0.5, 0.45), (0.45, 0.68), (0.27, 0.85), (0, 0.88)]
    return [lathe(apple, sides=12), lathe([(0, 0.8), (0.05, 0.8), (0, 1)], sides=6)]


def _duck() -> list[Part]:
    body = [(0, 0), (0.29, 0), (0.39, 0.14), (0.4, 0.28), (0.3, 0.48), (0, 0.58)]
    tail = lathe([(0, 0), (0.18, 0), (0, 0.38)], sides=6).pitched(-42).shifted((-0.24, 0, 0.33))
    return [
        lathe(body, sides=12).scaled((1.1, 1, 1)),
        ellipsoid(0.25, (0.13, 0, 0.75)),
        ellipsoid((0.15, 0.12, 0.05), (0.37, 0, 0.7), sides=8, rings=4).as_detail(),
        tail.as_detail(),
    ]


def _animal() -> list[Part]:
    legs = [
        prism(0.09, 0, 0.3, sides=4).shifted((x, y, 0)) for x in (-0.3, 0.2) for y in (-0.17, 0.17)
    ]
    ear = lathe([(0, 0.62), (0.08, 0.62), (0, 0.8)], sides=4)
    return [
        ellipsoid((0.42, 0.35, 0.3), (-0.08, 0, 0.42)),
        ellipsoid(0.2, (0.24, 0, 0.54), sides=8, rings=4),
        prism(0.09, 0, 0.14, sides=8).pitched(90).shifted((0.36, 0, 0.5)).as_detail(),
        *(ear.shifted((0.22, y, 0)).as_detail() for y in (-0.11, 0.11)),
        *(leg.as_detail() for leg in legs),
        # One unseen block stands in for four legs, which would quadruple the contacts.
        Part(np.vstack([leg.vertices for leg in legs]), np.empty((0, 3), dtype=np.int64)),
    ]


_MAKERS: dict[str, Callable[[], list[Part]]] = {
    "cube": _block,
    "box": _block,
    "cylinder": _cylinder,
    "pyramid": _pyramid,
    "ball": _ball,
    "mug": _mug,
    "pitcher": _pitcher,
    "duck": _duck,
    "animal": _animal,
    "fruit": _fruit,
}


def parts_of(thing: Thing) -> list[Part]:
    """The thing's meshes about the centre of its bounding box, which is `thing.extent`."""
    if thing.mesh is not None:
        return fitted([read_mesh(thing.mesh)], thing.extent)
    parts = fitted(_MAKERS[thing.shape](), (1, 1, 1))
    if thing.shape in FLAT_SHAPES and thing.surface != "flat":
        sides = 20 if thing.shape == "cylinder" else 4
        parts = [lathe([(0, 0), (0.5, 0), (0.5, 0.65), (0.3, 0.87), (0, 1)], sides)]
    elif thing.shape not in FLAT_SHAPES and thing.surface == "flat":
        parts = _levelled(thing.shape, parts)
    return fitted(parts, thing.extent)


def _levelled(shape: str, parts: list[Part]) -> list[Part]:
    """The same shape with a top that bears a load: sliced off, or else under a plate."""
    if shape == "pyramid":
        return [lathe([(0, 0), (0.5, 0), (0.3, 1), (0, 1)], sides=4)]
    if shape in ("ball", "fruit"):
        return [
            lathe([(0, 0), (0.33, 0), (0.46, 0.25), (0.5, 0.5), (0.46, 0.75), (0.33, 1), (0, 1)])
        ]
    return [*parts, prism(0.45, 0.42, 0.52)]
