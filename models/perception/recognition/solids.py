"""What a catalogue entry says about an object's form. A pose is (x, y, z, yaw) of its centre."""

import itertools
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from ....world.colors import Rgb
from ....world.scene import Point, Thing
from ..points import Floats, Mask

Form = Literal["block", "cylinder", "pyramid", "ball", "free"]

_FORMS: dict[tuple[str, str], Form] = {
    ("cube", "flat"): "block",
    ("box", "flat"): "block",
    ("cylinder", "flat"): "cylinder",
    ("pyramid", "irregular"): "pyramid",
    ("ball", "irregular"): "ball",
}
_LATTICE = np.array(list(itertools.product(np.linspace(-1, 1, 6), repeat=3)))


@dataclass(frozen=True)
class Solid:
    """Of a free form, such as a duck, only the bounding box is known."""

    form: Form
    extent: Point

    @property
    def half(self) -> Floats:
        return np.array([side / 2 for side in self.extent])

    @property
    def is_round(self) -> bool:
        return self.form in ("cylinder", "ball")

    def distance(self, local: Floats) -> Floats:
        """From the surface to points in the solid's own frame (last axis xyz); negative inside."""
        wide, deep, high = (side / 2 for side in self.extent)
        x, y, z = np.abs(local[..., 0]), np.abs(local[..., 1]), local[..., 2]
        away: Floats
        if self.form == "ball":
            away = np.sqrt(x * x + y * y + z * z) - high
        elif self.form == "cylinder":
            away = np.maximum(np.hypot(x, y) - wide, np.abs(z) - high)
        elif self.form == "pyramid":
            slope = wide / (2 * high)
            side = (np.maximum(x, y) - (high - z) * slope) / (1 + slope * slope) ** 0.5
            away = np.maximum(side, -z - high)
        else:
            away = np.maximum(np.maximum(x - wide, y - deep), np.abs(z) - high)
        return away

    def clear_of_edges(self, local: Floats, margin: float) -> Mask:
        """Which points are near one face only. At an edge, a flush neighbour's face carries on."""
        near = np.abs(local) > self.half - margin
        if self.form == "cylinder":
            clear = ~(near[:, 2] & (np.hypot(local[:, 0], local[:, 1]) > self.half[0] - margin))
        elif self.form == "block":
            clear = near.sum(1) < 2
        else:
            clear = local[:, 2] > margin - self.half[2]
        return np.asarray(clear)


@lru_cache(maxsize=512)
def shell(solid: Solid, inset: float = 0.0) -> Floats:
    """Points spread over the surface, or `inset` beneath it, in the solid's own frame."""
    unit = _LATTICE[np.abs(_LATTICE).max(1) == 1]
    if solid.form == "ball":
        unit = unit / np.linalg.norm(unit, axis=1, keepdims=True)
    elif solid.form == "cylinder":
        flat = unit[:, :2]
        unit[:, :2] *= (np.abs(flat).max(1) / np.linalg.norm(flat, axis=1))[:, None]
    elif solid.form == "pyramid":
        unit[:, :2] *= (1 - unit[:, 2:]) / 2
        lowered = unit * np.maximum(solid.half - 1.7 * inset, solid.half / 4)
        return np.asarray(lowered - (0, 0, 0.6 * inset))
    return np.asarray(unit * np.maximum(solid.half - inset, solid.half / 4))


def to_local(points: Floats, poses: Floats) -> Floats:
    """Poses x points x 3, or points x 3 for one pose."""
    return _turned(points - poses[..., None, :3], -poses[..., None, 3])


def to_table(local: Floats, poses: Floats) -> Floats:
    spread = np.broadcast_to(local, (*poses.shape[:-1], *local.shape))
    return _turned(spread.copy(), poses[..., None, 3]) + poses[..., None, :3]


def _turned(points: Floats, yaw: Floats) -> Floats:
    cos, sin, x, y = np.cos(yaw), np.sin(yaw), points[..., 0], points[..., 1]
    points[..., 0], points[..., 1] = cos * x - sin * y, sin * x + cos * y
    return points


@dataclass(frozen=True)
class Kind:
    """All that a camera can tell of a thing: look-alikes are of one kind."""

    shape: str
    surface: str
    extent: Point
    rgb: Rgb
    mesh: str | None

    @classmethod
    def of(cls, thing: Thing) -> "Kind":
        mesh = str(thing.mesh) if thing.mesh else None
        return cls(thing.shape, thing.surface, thing.extent, thing.rgb, mesh)

    @cached_property
    def upright(self) -> Solid:
        form = None if self.mesh else _FORMS.get((self.shape, self.surface))
        return Solid(form or "free", self.extent)

    @cached_property
    def stances(self) -> tuple[Solid, ...]:
        """Upright, and for a block each other face that it can lie on."""
        x, y, z = self.extent
        lying = {extent[2]: Solid("block", extent) for extent in ((z, y, x), (z, x, y))}
        others = [solid for high, solid in lying.items() if abs(high - z) > 1e-3]
        return (self.upright, *(others if self.upright.form == "block" else ()))
