"""The calibration file, and a camera whose frames carry the poses from it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, FiniteFloat, ValidationError

from ...world.devices import Camera
from ...world.errors import BadFile, DeviceError
from ...world.frame import Frame
from ...world.limits import read_text
from ...world.scene import Point
from ..rig import invalid

Row = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class _Calibration(BaseModel):
    camera: str
    base: tuple[FiniteFloat, FiniteFloat, FiniteFloat]  # the rig's, when it was made
    poses: list[tuple[Row, Row, Row, Row]]  # camera to table, one for each view


def save_poses(path: Path, camera: str, base: Point, poses: Sequence[NDArray[np.float64]]) -> None:
    saved = _Calibration(camera=camera, base=base, poses=[pose.tolist() for pose in poses])
    draft = path.with_name(f"{path.name}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(saved.model_dump_json(indent=1) + "\n", encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise BadFile(path, f"cannot be written ({error.strerror})") from error


def read_poses(path: Path, camera: str, base: Point) -> list[NDArray[np.float64]]:
    """Empty if there is no calibration of this camera."""
    if not path.exists():
        return []
    try:
        saved = _Calibration.model_validate_json(read_text(path))
    except ValidationError as error:
        raise invalid(path, error) from error
    if saved.camera.lower() != camera.lower():
        return []
    poses = [np.array(pose) for pose in saved.poses]
    for pose in poses:
        rotation = pose[:3, :3]
        if not np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-3) or np.linalg.det(pose) < 0:
            raise BadFile(path, "is not a rigid pose; run  whybot calibrate  again", "poses")
        pose[:3, 3] += np.subtract(base, saved.base)  # what was measured is relative to the arm
    return poses


class CalibratedCamera:
    """Without a calibration it passes on only frames that bring a pose of their own."""

    def __init__(self, camera: Camera, poses: Sequence[NDArray[np.float64]]) -> None:
        self._camera, self._poses = camera, poses
        self.views = camera.views

    def capture(self, view: int = 0) -> Frame:
        frame = self._camera.capture(view)
        if view < len(self._poses):
            frame = replace(frame, pose=self._poses[view])
        if frame.pose is None:
            raise DeviceError("the camera is not calibrated: run  whybot calibrate  with this arm")
        return frame

    def close(self) -> None:
        self._camera.close()
