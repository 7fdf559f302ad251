"""The rig, the devices and the calibration that the settings name."""

from functools import cached_property
from pathlib import Path

from ....hardware.calibration.stored import CalibratedCamera, read_poses
from ....hardware.plugins import ARMS, CAMERAS, find, load
from ....hardware.remote import ArmProcess
from ....hardware.rig import Rig, read_rig
from ....world.devices import Camera
from ....world.limits import user_path
from ...settings import Settings, default_memory


class Setup:
    """Making one checks the names, and opens nothing."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.camera_name = settings.camera or "realsense"
        self._camera_factory, self._camera_address = find(CAMERAS, self.camera_name)
        if not (settings.is_simulated or settings.is_imagined):
            find(ARMS, settings.arm)
        self._rig_file = user_path(settings.rig or default_memory() / "rig.toml")

    @cached_property
    def rig(self) -> Rig:
        return read_rig(self._rig_file) if self._settings.rig or self._rig_file.exists() else Rig()

    @property
    def calibration_file(self) -> Path:
        return self._rig_file.with_name(f"{self._rig_file.stem}.camera.json")

    def open_arm(self) -> ArmProcess:
        return ArmProcess(self._settings.arm, self.rig)

    def open_camera(self) -> Camera:
        camera: Camera = load(self._camera_factory)(self._camera_address)
        return camera

    def open_calibrated_camera(self) -> Camera:
        poses = read_poses(self.calibration_file, self.camera_name, self.rig.base)
        return CalibratedCamera(self.open_camera(), poses)
