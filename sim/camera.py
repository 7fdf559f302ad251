"""An RGB-D camera over a simulated table.

Software rendering costs by the pixel, so each view keeps its last image and redraws only the
rectangles in which something has moved.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..world.frame import Frame, Intrinsics, Picture
from ..world.scene import Point
from .table import TableWorld

NEAR, FAR = 0.25, 8.0  # the camera's range; it sits where the robot's head would be
STILL = 1e-4  # a body that moved less than this many metres is not redrawn
_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Viewpoint:
    eye: Point
    target: Point
    fov: float = 50.0  # degrees, top to bottom

    @property
    def pose(self) -> NDArray[np.float64]:
        """Camera to table."""
        forward = np.subtract(self.target, self.eye)
        right = np.cross(forward, (0, 0, 1) if forward[:2].any() else (0, 1, 0))
        axes = np.array([right, np.cross(forward, right), forward])
        pose = np.eye(4)
        pose[:3, :3] = (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T
        pose[:3, 3] = self.eye
        return pose


def standard_views(table: tuple[float, float]) -> tuple[Viewpoint, ...]:
    """From the robot's side, and steeply from behind and to the right. Both hold tall towers."""
    x, y = table[0] / 2, table[1] / 2
    scale = max(1.0, table[0] / 0.6, table[1] / 0.4)
    return (
        Viewpoint((x, y - 0.58 * scale, 0.58 * scale), (x, y, 0.11 * scale), 48),
        Viewpoint((x + 0.14 * scale, y + 0.36 * scale, 0.74 * scale), (x, y, 0.06 * scale), 48),
    )


def noisy(
    depth: NDArray[np.float32], noise: float, random: np.random.Generator
) -> NDArray[np.float32]:
    """`noise` is the standard deviation at one metre; it grows with distance squared."""
    errors = noise * depth**2 * random.standard_normal(depth.shape, np.float32)
    return (depth + errors).astype(np.float32, copy=False)


@dataclass
class _Image:
    color: NDArray[np.uint8]
    depth: NDArray[np.float32]
    bodies: NDArray[np.int32]
    corners: dict[tuple[int, int], NDArray[np.float64]]  # of each link's box, as last drawn
    looks: int


class SimCamera:
    def __init__(
        self,
        world: TableWorld,
        size: tuple[int, int] = (640, 480),
        viewpoints: Sequence[Viewpoint] | None = None,
        light: Point = (-0.4, -0.6, 1.0),
        ambient: float = 0.6,
        noise: float = 0.0,
        seed: int = 0,
    ) -> None:
        self._world, self._size, self._light, self._ambient = world, size, light, ambient
        self.viewpoints = tuple(viewpoints or standard_views(world.size))
        self._noise, self._random = noise, np.random.default_rng(seed)
        self._images: dict[int, _Image] = {}

    @property
    def views(self) -> int:
        return len(self.viewpoints)

    def capture(self, view: int = 0) -> Frame:
        image = self._current(view)
        depth = noisy(image.depth, self._noise, self._random) if self._noise else image.depth.copy()
        return Frame(image.color.copy(), depth, self.intrinsics(view), self.viewpoints[view].pose)

    def true_masks(self, view: int = 0) -> dict[str, NDArray[np.bool_]]:
        """Each object's visible pixels. For labels and benchmarks; perception never gets them."""
        bodies = self._current(view).bodies
        return {name: bodies == body for name, body in self._world.bodies.items()}

    def picture(self, view: int = 0) -> Picture:
        """The image with the true box of each visible object."""
        boxes = {}
        for name, mask in self.true_masks(view).items():
            columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
            if len(rows):
                boxes[name] = (int(columns[0]), int(rows[0]), int(columns[-1]), int(rows[-1]))
        return Picture(self._images[view].color.copy(), boxes)

    def intrinsics(self, view: int = 0) -> Intrinsics:
        width, height = self._size
        focal = height / 2 / math.tan(math.radians(self.viewpoints[view].fov) / 2)
        return Intrinsics(focal, focal, (width - 1) / 2, (height - 1) / 2)

    def close(self) -> None:
        self._images.clear()

    def _current(self, view: int) -> _Image:
        corners = self._corners()
        image = self._images.get(view)
        if image is None or image.looks != self._world.looks:
            image = _Image(*self._draw(view, (0, 0, *self._size)), corners, self._world.looks)
            self._images[view] = image
            return image
        stale = []
        for link, now in corners.items():
            if np.abs(now - image.corners[link]).max() > STILL:
                stale += [self._box(view, now), self._box(view, image.corners[link])]
                image.corners[link] = now
        for left, top, right, bottom in _merged([box for box in stale if box]):
            patch = np.s_[top:bottom, left:right]
            drawn = self._draw(view, (left, top, right, bottom))
            image.color[patch], image.depth[patch], image.bodies[patch] = drawn
        return image

    def _corners(self) -> dict[tuple[int, int], NDArray[np.float64]]:
        world, corners = self._world, {}
        for name, body in world.bodies.items():
            centre, rotation = world.pose(name)
            corners[body, -1] = centre + (_CORNERS * world.things[name].extent) @ rotation.T
        if world.arm is not None:
            for link in range(world.bullet.getNumJoints(world.arm)):
                low, high = np.array(world.bullet.getAABB(world.arm, link))
                corners[world.arm, link] = (low + high) / 2 + _CORNERS * (high - low)
        return corners

    def _box(self, view: int, corners: NDArray[np.float64]) -> Box | None:
        """The pixels that a solid within these corners can cover."""
        pose, lens = self.viewpoints[view].pose, self.intrinsics(view)
        x, y, z = ((corners - pose[:3, 3]) @ pose[:3, :3]).T
        if z.max() < NEAR:
            return None
        z = np.maximum(z, NEAR)
        depths = np.array([[z.min()], [z.max()]]) if z.min() == NEAR else z
        u, v = lens.fx * x / depths + lens.cx, lens.fy * y / depths + lens.cy
        left, top = max(int(u.min()) - 2, 0), max(int(v.min()) - 2, 0)
        right, bottom = min(int(u.max()) + 3, self._size[0]), min(int(v.max()) + 3, self._size[1])
        return (left, top, right, bottom) if left < right and top < bottom else None

    def _draw(
        self, view: int, box: Box
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.int32]]:
        left, top, right, bottom = box
        width, height = right - left, bottom - top
        lens, bullet = self.intrinsics(view), self._world.bullet
        # The renderer samples each pixel at its lower left corner.
        projection = np.zeros((4, 4))
        projection[0, [0, 2]] = 2 * lens.fx / width, 1 - 2 * (lens.cx - left) / width
        projection[1, [1, 2]] = 2 * lens.fy / height, 2 * (lens.cy - top + 1) / height - 1
        projection[2, [2, 3]] = (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)
        projection[3, 2] = -1
        to_camera = np.diag([1, -1, -1, 1]) @ np.linalg.inv(self.viewpoints[view].pose)
        *_, color, buffer, bodies = bullet.getCameraImage(
            width,
            height,
            to_camera.T.ravel().tolist(),
            projection.T.ravel().tolist(),
            lightDirection=self._light,
            lightAmbientCoeff=self._ambient,
            lightDiffuseCoeff=1 - self._ambient,
            lightSpecularCoeff=0,
            renderer=bullet.ER_TINY_RENDERER,
        )
        # Reshaped because a PyBullet that was built without NumPy gives flat tuples.
        bodies = np.array(bodies, np.int32).reshape(height, width)
        buffer = np.asarray(buffer, np.float32).reshape(height, width)
        depth = (FAR * NEAR / (FAR - (FAR - NEAR) * buffer)).astype(np.float32)
        depth[bodies < 0] = np.nan
        return np.asarray(color, np.uint8).reshape(height, width, 4)[..., :3].copy(), depth, bodies


def _merged(boxes: list[Box]) -> list[Box]:
    """Overlapping boxes joined, so that little is drawn twice."""
    done: list[Box] = []
    while boxes:
        a = boxes.pop()
        for b in done:
            if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]:
                done.remove(b)
                boxes.append((min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])))
                break
        else:
            done.append(a)
    return done
