"""Words for what an object looks like: its colour, shape, top and size."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ....world.colors import Rgb
from ..points import Floats

# Each colour reaches up to this hue, in degrees.
_HUES = {"red": 14, "orange": 40, "yellow": 70, "green": 165, "cyan": 195, "blue": 255,
         "purple": 290, "magenta": 325}  # fmt: skip
_NAMES = (*_HUES, "pink", "brown", "white", "gray", "black")
_CODE = {name: code for code, name in enumerate(_NAMES)}
# The greatest small and medium lengths, among toy blocks and among household things.
BLOCK_SIZES, HOUSEHOLD_SIZES = (0.035, 0.045), (0.11, 0.2)
LARGEST_BLOCK = 0.075


def color_codes(pixels: NDArray[np.uint8], white: float = 1.0) -> NDArray[np.intp]:
    """Each pixel's everyday colour. `white` is the brightness of the brightest things in view."""
    hsv = cv2.cvtColor(pixels.reshape(1, -1, 3).astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    hue, saturation, value = hsv[0].T
    value = value / white
    codes: NDArray[np.intp] = np.searchsorted(list(_HUES.values()), hue) % len(_HUES)
    codes[((hue > 300) | (hue < 10)) & (saturation < 0.45) & (value > 0.55)] = _CODE["pink"]
    codes[(hue > 5) & (hue < 45) & (value < 0.56 + 0.5 * (0.6 - saturation).clip(0))] = _CODE[
        "brown"
    ]
    codes[((hue > 340) | (hue <= 5)) & (saturation < 0.48) & (value <= 0.55)] = _CODE["brown"]
    codes[(codes == _CODE["cyan"]) & (value < 0.5)] = _CODE["green"]
    # Daylight tints white things blue, and washes yellow out.
    bluish, yellowish = (hue > 200) & (hue < 290), (hue > 40) & (hue < 90)
    plain = saturation < 0.2 + 0.1 * bluish - 0.09 * yellowish
    codes[plain] = np.where(value[plain] > 0.58, _CODE["white"], _CODE["gray"])
    codes[(value < 0.17) | (plain & (value < 0.27))] = _CODE["black"]
    return codes


def color_of(pixels: NDArray[np.uint8], white: float) -> tuple[str, Rgb]:
    """People name a printed box by its strong colour, even if more of it is white."""
    codes = color_codes(pixels, white)
    votes = np.bincount(codes, minlength=len(_NAMES)) * np.array([2.0] * len(_HUES) + [1] * 5)
    chosen = np.sort(pixels[codes == votes.argmax()], axis=0)
    red, green, blue = chosen[len(chosen) * 7 // 10].tolist()
    return _NAMES[int(votes.argmax())], (red, green, blue)


def size_of(extent: Floats, shape: str, among_blocks: bool) -> str:
    """Toys go by their width, as in a scene file, and household things by their longest side."""
    # A box may lie on any side. Where the edges slope away, the height is measured best.
    width = {"box": np.median(extent), "cylinder": extent[0]}.get(shape, extent.max())
    length = float(width if among_blocks else extent.max())
    small, medium = BLOCK_SIZES if among_blocks else HOUSEHOLD_SIZES
    return "small" if length < small else "medium" if length < medium else "large"


def has_flat_top(points: Floats, normals: Floats) -> bool:
    """Whether most of what faces up is level and at the top."""
    upward = normals[:, 2] > 0.4
    level = (normals[:, 2] > 0.95) & (points[:, 2] > points[:, 2].max(initial=0) - 0.015)
    return bool(level.sum() >= max(3, 0.5 * upward.sum()))


def stands_square(normals: Floats) -> bool:
    """Whether its faces are upright or level, so that a top hidden by a load is level too."""
    return bool(((normals[:, 2] > 0.35) & (normals[:, 2] < 0.9)).sum() <= 0.3 * len(normals))


def shape_of(points: Floats, normals: Floats, extent: Floats) -> str:
    """One of the catalogue's shapes, "bowl", or "mesh" for anything else."""
    if len(points) < 8:
        return "mesh"
    inward = ((points.mean(0) - points)[:, :2] * normals[:, :2]).sum(1) > 0.2 * extent[1]
    if inward.mean() > 0.15 and extent[1] > 0.5 * extent[0]:
        return "mug" if extent[2] > 0.7 * extent[1] and extent[0] < 0.15 else "bowl"
    if _is_ball(points, normals):
        return "ball"
    if _is_pyramid(points, normals, extent):
        return "pyramid"
    share, squareness = _prism(normals)
    if share < 0.65:
        return "mesh"
    if squareness < 0.45:
        return "cylinder"
    return "cube" if extent.max() < 1.25 * extent.min() else "box"


def _is_ball(points: Floats, normals: Floats) -> bool:
    """On a ball, each point is the centre plus the radius times its normal."""
    offsets, turns = points - points.mean(0), normals - normals.mean(0)
    radius = (offsets * turns).sum() / ((turns * turns).sum() + 1e-12)
    return bool(((offsets - radius * turns) ** 2).sum() < 0.07 * (offsets**2).sum())


def _is_pyramid(points: Floats, normals: Floats, extent: Floats) -> bool:
    crown = points[points[:, 2] > points[:, 2].max() - extent[2] / 5, :2]
    slanted = (normals[:, 2] > 0.25) & (normals[:, 2] < 0.8)
    even = normals[slanted, 2].std() < 0.07 if slanted.mean() > 0.75 else False
    return bool(even and np.ptp(crown, axis=0).max() < 0.5 * extent[0])


def _prism(normals: Floats) -> tuple[float, float]:
    """The share of normals along or square to one axis, and how four-sided the latter are."""
    commonest = normals[(normals @ normals.T > 0.96).sum(1).argmax()]
    axes = np.array([(0, 0, 1), commonest, np.linalg.eigh(normals.T @ normals)[1][:, 0]])
    along = np.abs(axes @ normals.T)
    shares = ((along < 0.3) | (along > 0.94)).mean(1)
    best = int(np.argmax(shares + np.array([0.05, 0, 0])))
    sides = normals[along[best] < 0.3]
    if len(sides) < 6:
        return float(shares[best]), 1.0
    angles = np.arctan2(sides @ np.cross(axes[best], sides[0]), sides @ sides[0])
    return float(shares[best]), float(abs(np.exp(4j * angles).mean()))
