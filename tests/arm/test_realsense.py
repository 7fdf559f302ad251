import time
from contextlib import closing

import numpy as np
import pytest
from support.software_realsense import COLOR_FOCAL, PATCH_DISTANCE, SoftwareRealSense
from whybot.hardware import realsense
from whybot.hardware.contracts import CameraContract
from whybot.hardware.realsense import RealSenseCamera
from whybot.world.errors import DeviceError


@pytest.fixture
def device():
    with closing(SoftwareRealSense()) as device:
        yield device


@pytest.fixture
def camera(device):
    with closing(RealSenseCamera("", device.devices)) as camera:
        yield camera


class TestRealSense(CameraContract):
    pass


def test_depth_is_in_the_devices_own_units_and_lies_over_the_colour(camera):
    frame = camera.capture()
    red, near = frame.color[..., 0] == 255, np.isclose(frame.depth, PATCH_DISTANCE)
    assert (red & near).sum() / (red | near).sum() > 0.85
    assert np.nanmax(frame.depth) == pytest.approx(1.0)
    assert np.isnan(frame.depth[:20, :30]).all()
    assert frame.intrinsics.fx == COLOR_FOCAL


def test_no_frame_is_older_than_the_call(device, camera):
    for wall in (0.8, 1.3, 0.9):
        time.sleep(0.1)  # frames of the old wall queue up
        device.wall = wall
        assert np.nanmax(camera.capture().depth) == pytest.approx(wall, abs=0.001)


def test_a_camera_that_falls_silent_is_an_error(device, camera, monkeypatch):
    camera.capture()
    monkeypatch.setattr(realsense, "WAIT_SECONDS", 0.2)
    device.close()
    with pytest.raises(DeviceError, match="sends no frames"):
        camera.capture()


def test_a_wrong_serial_number_names_the_right_one(device):
    with pytest.raises(DeviceError, match="from 0042"):
        RealSenseCamera("7", device.devices)


def test_no_camera_is_said_plainly():
    with pytest.raises(DeviceError, match="no RealSense camera is plugged in"):
        RealSenseCamera("", [])
