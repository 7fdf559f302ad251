"""What a camera gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Intrinsics:
    """A pinhole camera, in pixels. Its frame has x right, y down and z forward."""

    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True, eq=False)
class Frame:
    color: NDArray[np.uint8]  # height x width x RGB
    depth: NDArray[np.float32]  # metres along z, aligned with the colour; NaN for holes
    intrinsics: Intrinsics
    pose: NDArray[np.float64] | None = None  # 4 x 4, camera to table, where it is calibrated


@dataclass(frozen=True, eq=False)
class Picture:
    """An image for people, with each object's box: left, top, right, bottom in pixels."""

    color: NDArray[np.uint8]
    boxes: Mapping[str, tuple[int, int, int, int]] = field(default_factory=dict)
