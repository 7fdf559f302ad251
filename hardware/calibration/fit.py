"""The camera pose that best explains where a cube was put and where it was seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from ...world.errors import DeviceError
from ...world.frame import Frame
from .cube import Vectors, sight_cubes

LEAST_SIGHTINGS = 5


@dataclass(frozen=True, eq=False)
class Fit:
    pose: Vectors  # camera to table
    residual: float  # root mean square, in metres
    worst: float
    sightings: int


def fit_camera(
    frames: Sequence[Frame], spots: Sequence[tuple[float, float]], side: float, tolerance: float
) -> Fit:
    """Raises DeviceError for a fit that an arm should not be guided by."""
    pairs = list(zip(sight_cubes(frames, side), spots, strict=True))
    seen = [sighting for sighting, _ in pairs if sighting]
    if len(seen) < LEAST_SIGHTINGS:
        raise DeviceError(
            f"the camera saw the cube at {len(seen)} of {len(spots)} spots, and {LEAST_SIGHTINGS} "
            "are needed: aim it at the table, from above, and clear the table"
        )
    height = float(np.median([sighting.height for sighting in seen]))
    if abs(height - side) > 0.2 * side:
        raise DeviceError(
            f"the cube is {side * 1000:.0f} mm wide to the fingers but {height * 1000:.0f} mm tall "
            "to the camera: use a true cube, square to the fingers, and check the depth scale"
        )
    placed = np.array([(*spot, height / 2) for sighting, spot in pairs if sighting])
    centres = np.array([sighting.centre for sighting in seen])
    # The spots lie in one plane; the table's normal steadies the tilt.
    up = np.mean([sighting.up for sighting in seen], axis=0)
    rotation, _ = Rotation.align_vectors(
        np.vstack([placed - placed.mean(axis=0), (0, 0, 0.1)]),
        np.vstack([centres - centres.mean(axis=0), 0.1 * up]),
    )
    pose = np.eye(4)
    pose[:3, :3] = rotation.as_matrix()
    pose[:3, 3] = placed.mean(axis=0) - rotation.apply(centres.mean(axis=0))
    errors = np.linalg.norm(rotation.apply(centres) + pose[:3, 3] - placed, axis=1)
    fit = Fit(pose, float(np.sqrt(np.mean(errors**2))), float(errors.max()), len(seen))
    if fit.residual > tolerance or fit.worst > 2 * tolerance:
        raise DeviceError(
            f"the fit is poor, so it was not kept: residual {fit.residual * 1000:.1f} mm, worst "
            f"{fit.worst * 1000:.1f} mm, where {tolerance * 1000:g} mm is allowed. Fix the camera "
            "firmly, check its depth scale and move nothing while the arm works"
        )
    return fit
