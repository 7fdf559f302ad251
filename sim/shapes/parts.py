"""Light triangle meshes, turned on a lathe, from which the objects are assembled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Part:
    """A closed mesh. It collides as its convex hull, or not at all if it is only a `detail`."""

    vertices: NDArray[np.float64]
    faces: NDArray[np.int64]  # anticlockwise from outside
    detail: bool = False

    def scaled(self, factors: ArrayLike) -> "Part":
        return replace(self, vertices=self.vertices * np.asarray(factors))

    def shifted(self, offset: ArrayLike) -> "Part":
        return replace(self, vertices=self.vertices + np.asarray(offset))

    def pitched(self, degrees: float) -> "Part":
        """Turned about y, so that its top leans towards +x."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return replace(self, vertices=self.vertices @ [[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])

    def as_detail(self) -> "Part":
        return replace(self, detail=True)

    @property
    def corners(self) -> NDArray[np.float64]:
        """Faces x 3 x xyz."""
        return self.vertices[self.faces]

    @property
    def face_normals(self) -> NDArray[np.float64]:
        """Each as long as twice its face's area."""
        a, b, c = self.corners.transpose(1, 0, 2)
        return np.cross(b - a, c - a)


def lathe(profile: Sequence[tuple[float, float]], sides: int = 16) -> Part:
    """Spin (radius, height) points about z. The profile runs up the outside."""
    angles = np.arange(sides) * 2 * np.pi / sides
    if sides == 4:  # a square, with its faces and not its corners on the axes
        ring = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])
    else:
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
    vertices = np.array([(*(radius * xy), z) for radius, z in profile for xy in ring])
    faces = []
    for level in range(len(profile) - 1):
        for side in range(sides):
            a, b = level * sides + side, level * sides + (side + 1) % sides
            if profile[level][0] > 0:
                faces.append((a, b, b + sides))
            if profile[level + 1][0] > 0:
                faces.append((a, b + sides, a + sides))
    return Part(vertices, np.array(faces))


def prism(radius: float, bottom: float, top: float, sides: int = 16) -> Part:
    return lathe([(0, bottom), (radius, bottom), (radius, top), (0, top)], sides)


def ellipsoid(radii: ArrayLike, centre: ArrayLike, sides: int = 12, rings: int = 6) -> Part:
    angles = np.linspace(0, np.pi, rings + 1)
    profile = [(round(float(np.sin(angle)), 9), float(-np.cos(angle))) for angle in angles]
    return lathe(profile, sides).scaled(radii).shifted(centre)


def ring(radius: float, thickness: float, centre: ArrayLike, stretch: float = 1.0) -> Part:
    """A handle: an upright loop in the x-z plane."""
    inner, half = radius - thickness, thickness * 0.7
    profile = [(inner, -half), (radius, -half), (radius, half), (inner, half), (inner, -half)]
    loop = lathe(profile, 12)
    upright = Part(loop.vertices[:, [0, 2, 1]] * (1, -1, stretch), loop.faces)
    return upright.shifted(centre)


def fitted(parts: Sequence[Part], extent: ArrayLike) -> list[Part]:
    """Stretched and centred so that their joint bounding box is `extent`."""
    points = np.vstack([part.vertices for part in parts])
    low, high = points.min(axis=0), points.max(axis=0)
    factors = np.asarray(extent) / (high - low)
    return [part.shifted(-(low + high) / 2).scaled(factors) for part in parts]


def shaded(parts: Sequence[Part]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Every triangle's corners and their normals: smooth over curves and sharp at edges."""
    normals = []
    for part in parts:
        weighted = part.face_normals
        unit = weighted / np.maximum(np.linalg.norm(weighted, axis=1, keepdims=True), 1e-30)
        around = np.zeros_like(part.vertices)
        np.add.at(around, part.faces, unit[:, None])
        around /= np.maximum(np.linalg.norm(around, axis=1, keepdims=True), 1e-30)
        smooth = around[part.faces]
        gentle = np.einsum("fcx,fx->fc", smooth, unit) > np.cos(np.radians(25))
        normals.append(np.where(gentle[..., None], smooth, unit[:, None]))
    corners = np.vstack([part.corners for part in parts])
    return corners.reshape(-1, 3), np.vstack(normals).reshape(-1, 3)
