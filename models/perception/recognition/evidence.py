"""What one or more calibrated views show above the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ....world.colors import Rgb
from ....world.errors import DeviceError
from ....world.frame import Frame
from ..points import Floats, Indices, Labels, Mask, coarser, coordinate, pixels_of, points_at
from ..segmentation.surfaces import smoothed

OVERHANG = 0.06  # how far past the table's edge an object on it can reach
SHADE = (0.55, 1.02)  # the usual range of a surface's brightness, as a share of its colour
CLOSE_COLOR = 11  # a colour counts if it is this near to being the best, of 255
FOREIGN_COLOR = 75


@dataclass(frozen=True, eq=False)
class Evidence:
    """Points run from the highest to the lowest."""

    frames: Sequence[Frame]
    points: Floats
    pixels: Indices  # in the first frame, flattened; -1 for a point from another
    colored: dict[Rgb, Mask]  # the points that each known colour could explain
    spacing: float  # between neighbouring points
    tolerance: float  # how far from its surface a point may be measured

    def seen_through(self, probes: Floats) -> Mask:
        """Whether some view looks past each point, which is therefore in empty space."""
        empty = np.zeros(probes.shape[:-1], bool)
        for frame in self.frames:
            assert frame.pose is not None
            rows, columns, depth = pixels_of(frame, probes, frame.pose)
            empty |= frame.depth[rows, columns] > depth + self.tolerance / 2
        return empty

    def image_of(self, values: Labels | Mask) -> Labels:
        """One value for each point, laid out as the first frame."""
        image, first = np.zeros(self.frames[0].depth.shape, np.int32), self.pixels >= 0
        image.ravel()[self.pixels[first]] = values[first]
        return image

    def count_for(self, area: float) -> float:
        """How many points one view has of so many square metres."""
        return area / self.spacing**2


def gather(frames: Sequence[Frame], colors: Iterable[Rgb], table: tuple[float, float]) -> Evidence:
    views = [_levelled(frame, table) for frame in frames]
    spacing = max(spacing for _, _, spacing in views)
    noise = max(noise for _, noise, _ in views)
    tolerance = max(0.0012, 0.8 * spacing) + 1.5 * noise
    parts = []
    for index, (frame, _, _) in enumerate(views):
        assert frame.pose is not None
        pixels = np.flatnonzero(coordinate(frame, frame.pose[2]) > 0.002 + 4 * noise)
        points = points_at(frame, *np.divmod(pixels, frame.depth.shape[1]), frame.pose)
        over = _over(points[:, 0], points[:, 1], table, OVERHANG)
        pixels = pixels[over]
        color = frame.color.reshape(-1, 3)[pixels]
        parts.append((points[over], color, pixels if index == 0 else np.full_like(pixels, -1)))
    points, color, pixels = (np.concatenate(part) for part in zip(*parts, strict=True))
    order = np.argsort(-points[:, 2])
    colored = _explained_by(color[order], list(set(colors)))
    kept = [frame for frame, _, _ in views]
    return Evidence(kept, points[order], pixels[order], colored, spacing, tolerance)


def _over(x: Floats, y: Floats, table: tuple[float, float], margin: float) -> Mask:
    return (x > -margin) & (x < table[0] + margin) & (y > -margin) & (y < table[1] + margin)


def _levelled(frame: Frame, table: tuple[float, float]) -> tuple[Frame, float, float]:
    """The frame smoothed if noisy and with the bare table at height 0; its noise and spacing."""
    if frame.pose is None:
        raise DeviceError("the camera's pose is unknown; run `whybot calibrate`")
    height, noise, depth = _bare_table(frame, frame.pose, table)
    if noise > 2e-4:
        frame = replace(frame, depth=smoothed(frame.depth, 4 * noise).astype(np.float32))
    assert frame.pose is not None
    pose = frame.pose.copy()
    pose[2, 3] -= height
    if noise > 2e-4:
        noise = _bare_table(frame, pose, table)[1]
    return replace(frame, pose=pose), noise, depth / frame.intrinsics.fx


def _bare_table(frame: Frame, pose: Floats, table: tuple[float, float]) -> tuple[float, ...]:
    survey = coarser(frame, max(1, frame.depth.shape[1] // 80))
    x, y, z = (coordinate(survey, row) for row in pose[:3])
    bare = _over(x, y, table, 0.0) & (np.abs(z) < 0.015)
    if bare.sum() < 8:
        raise DeviceError(
            "the camera does not see the table where its calibration puts it; "
            "check that nothing covers it, or run `whybot calibrate`"
        )
    height = float(np.median(z[bare]))
    noise = 1.48 * float(np.median(np.abs(z[bare] - height)))
    return height, noise, float(np.median(survey.depth[bare]))


def _explained_by(color: NDArray[np.uint8], known: list[Rgb]) -> dict[Rgb, Mask]:
    """Shading darkens a colour, so one pixel may suit several: white in shade is gray."""
    if not known:
        return {}
    coarse = color.astype(np.intp) >> 2
    codes, which = np.unique(coarse @ (4096, 64, 1), return_inverse=True)
    seen = np.stack([codes >> 12, codes >> 6 & 63, codes & 63], -1) * 4 + 1.5
    paints = np.array(known, float)[:, None] + 1e-3
    light = (seen * paints).sum(2, keepdims=True) / (paints * paints).sum(2, keepdims=True)
    off_hue = np.linalg.norm(seen - light * paints, axis=2)
    off_shade = np.linalg.norm((light - light.clip(*SHADE)) * paints, axis=2)
    cost = off_hue + 0.5 * off_shade
    suits = (cost < cost.min(0) + CLOSE_COLOR) & (cost < FOREIGN_COLOR)
    return {rgb: row[which] for rgb, row in zip(known, suits, strict=True)}
