import re
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from support.arm_rigs import cubes, towers
from whybot.assistant.commands.calibrate import command
from whybot.hardware.calibration.fit import fit_camera
from whybot.hardware.calibration.stored import read_poses, save_poses
from whybot.sim.camera import SimCamera, Viewpoint
from whybot.sim.table import TableWorld
from whybot.world.errors import BadFile, DeviceError

SPOTS = [(x, y) for x in (0.1, 0.3, 0.5) for y in (0.07, 0.2, 0.33)]
VIEW = Viewpoint((0.75, -0.3, 0.6), (0.3, 0.2, 0))


@pytest.fixture(scope="module")
def frames():
    with TableWorld(towers({(0.3, 0.2): cubes("c", 1)})) as world:
        camera, frames = SimCamera(world, viewpoints=[VIEW], noise=0.002), []
        for number, spot in enumerate(SPOTS):
            world.put("c0", (*spot, 0.02), yaw=number)
            frames.append(replace(camera.capture(), pose=None))
        return frames


def test_the_command_finds_an_unknown_camera_within_3_mm():
    result = CliRunner().invoke(command, ["--seed", "77"], catch_exceptions=False)
    assert "Residual" in result.stdout
    assert float(re.search(r"true error: ([\d.]+) mm", result.stdout)[1]) < 3


def test_the_fit_is_the_cameras_true_pose(frames):
    fit = fit_camera(frames, SPOTS, 0.043, 0.003)
    assert fit.pose == pytest.approx(VIEW.pose, abs=0.002)


def test_a_cube_that_was_nudged_is_a_poor_fit(frames):
    with pytest.raises(DeviceError, match="fit is poor"):
        fit_camera(frames, [(0.11, 0.07), *SPOTS[1:]], 0.04, 0.003)


def test_a_wrong_depth_scale_is_a_poor_fit(frames):
    stretched = [replace(frame, depth=frame.depth * 1.03) for frame in frames]
    with pytest.raises(DeviceError, match="fit is poor"):
        fit_camera(stretched, SPOTS, 0.04, 0.003)


@pytest.mark.parametrize("blind", [False, True])
def test_a_camera_that_sees_no_cube_is_refused(frames, blind):
    frame = replace(frames[0], depth=frames[0].depth * np.nan) if blind else frames[0]
    with pytest.raises(DeviceError, match="saw the cube at 0 of 9"):
        fit_camera([frame] * 9, SPOTS, 0.04, 0.003)


def test_a_calibration_belongs_to_its_camera_and_follows_the_arms_foot(tmp_path):
    path = tmp_path / "rig.camera.json"
    save_poses(path, "realsense:1", (0.3, -0.3, 0), [VIEW.pose])
    (pose,) = read_poses(path, "realsense:1", (0.4, -0.3, 0))
    assert pose[:3, 3] == pytest.approx((0.85, -0.3, 0.6))
    assert read_poses(path, "realsense:2", (0.3, -0.3, 0)) == []


def test_a_damaged_calibration_is_refused(tmp_path):
    path = tmp_path / "rig.camera.json"
    save_poses(path, "a", (0, 0, 0), [VIEW.pose * 2])
    with pytest.raises(BadFile, match="poses: is not a rigid pose"):
        read_poses(path, "a", (0, 0, 0))
    path.write_text('{"camera": "a"')
    with pytest.raises(BadFile, match="Invalid JSON"):
        read_poses(path, "a", (0, 0, 0))
