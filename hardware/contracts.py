"""The tests that every arm and camera must pass. They need pytest.

Subclass one in a test file and supply its fixture. The arm's tests MOVE THE ARM, at least 10 cm
above the middle of the table.
"""

import math
import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from ..world.arm import HandPose
from ..world.devices import Arm, Camera

ACCURACY = 0.003


def _over_table(arm: Arm, sideways: float = 0.0, yaw: float = 0.0) -> HandPose:
    """`sideways` runs from -1 to 1 over the middle half of the arm's reach."""
    left, front, right, back = arm.spec.reach
    x = (left + right) / 2 + sideways * (right - left) / 4
    return HandPose(x, (front + back) / 2, min(0.2, arm.spec.ceiling), yaw)


def _assert_at(arm: Arm, pose: HandPose) -> None:
    now = arm.pose()
    assert math.dist(now.point, pose.point) < ACCURACY, f"at {now}, not {pose}"
    assert abs(now.yaw - pose.yaw) < 0.03, f"turned to {now.yaw}, not {pose.yaw}"


class ArmContract:
    """Needs a fixture `arm`, with nothing in or near its hand. It must move at a real pace."""

    def test_parks_over_every_tower(self, arm: Arm) -> None:
        assert arm.spec.park.z >= arm.spec.ceiling
        assert arm.move(arm.spec.park)
        _assert_at(arm, arm.spec.park)

    def test_arrives_where_it_was_sent(self, arm: Arm) -> None:
        for goal in (_over_table(arm, -1, arm.spec.wrist_yaw(1.0)), _over_table(arm, 1)):
            assert arm.move(goal)
            _assert_at(arm, goal)

    def test_fingers_open_to_a_gap(self, arm: Arm) -> None:
        for gap in (arm.spec.hand.opening / 2, arm.spec.hand.opening * 0.9):
            arm.open(gap)
            assert arm.gap() == pytest.approx(gap, abs=ACCURACY)
            assert not arm.holding()

    def test_thin_air_is_not_held(self, arm: Arm) -> None:
        arm.grip()
        assert arm.gap() < 2 * ACCURACY
        assert not arm.holding()

    def test_a_halted_arm_refuses_until_released(self, arm: Arm) -> None:
        start = _over_table(arm)
        lower = replace(start, z=start.z - 0.05)
        assert arm.move(start)
        arm.open(arm.spec.hand.opening / 2)
        arm.halt()
        try:
            assert not arm.move(lower)
            arm.open(arm.spec.hand.opening)
            _assert_at(arm, start)
            assert arm.gap() < 0.6 * arm.spec.hand.opening, "a halted hand must keep its hold"
        finally:
            arm.release_halt()
        assert arm.move(lower)
        _assert_at(arm, lower)

    def test_another_thread_halts_it_in_mid_motion(self, arm: Arm) -> None:
        start, goal = _over_table(arm, -1), _over_table(arm, 1)
        assert arm.move(goal)
        began = time.monotonic()
        assert arm.move(start)
        halter = threading.Timer((time.monotonic() - began) / 4, arm.halt)
        halter.start()
        try:
            assert not arm.move(goal)
            stopped = arm.pose()
            assert math.dist(stopped.point, goal.point) > 0.02
            time.sleep(0.3)
            _assert_at(arm, stopped)
        finally:
            halter.join()
            arm.release_halt()
        assert arm.move(goal)
        _assert_at(arm, goal)


class CameraContract:
    """Needs a fixture `camera` that looks at a table from between 0.2 and 3 m."""

    def test_every_view_has_colour_and_aligned_depth_in_metres(self, camera: Camera) -> None:
        assert camera.views >= 1
        for view in range(camera.views):
            frame = camera.capture(view)
            assert frame.color.dtype == np.uint8 and frame.depth.dtype == np.float32
            assert frame.color.shape == (*frame.depth.shape, 3)
            assert 0.2 < np.nanmedian(frame.depth) < 3, "depth must be in metres"
            assert not (frame.depth <= 0).any(), "holes must be NaN"

    def test_the_lens_fits_the_image(self, camera: Camera) -> None:
        frame = camera.capture()
        (height, width), lens = frame.depth.shape, frame.intrinsics
        assert 0.25 < lens.cx / width < 0.75 and 0.25 < lens.cy / height < 0.75
        assert 0.2 < lens.fx / width < 5 and 0.8 < lens.fy / lens.fx < 1.25

    def test_a_pose_is_rigid_and_above_the_table(self, camera: Camera) -> None:
        pose = camera.capture().pose
        if pose is None:
            pytest.skip("this camera leaves its pose to whybot calibrate")
        assert np.allclose(pose[:3, :3] @ pose[:3, :3].T, np.eye(3), atol=1e-4)
        assert np.linalg.det(pose) > 0 and pose[2, 3] > 0

    def test_frames_do_not_share_memory(self, camera: Camera) -> None:
        first, second = camera.capture(), camera.capture()
        assert not np.shares_memory(first.color, second.color)
        assert not np.shares_memory(first.depth, second.depth)
