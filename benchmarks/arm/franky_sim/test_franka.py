"""The arm's contract, and its faults, through libfranka against franky-sim."""

import signal
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from mirror import read_state
from serving import ARM, franky_sim, wait_for
from whybot.hardware.contracts import ArmContract
from whybot.hardware.remote import ArmProcess
from whybot.hardware.rig import Rig
from whybot.world.arm import HandPose
from whybot.world.errors import DeviceError

FAR_AWAY = HandPose(0.1, 0.1, 0.15)
MOVING, STILL = 0.08, 0.005  # metres a second


def speed(state):
    return read_state(state)["speed"]


def once_moving(state, action):
    threading.Thread(target=lambda: (wait_for(lambda: speed(state) > MOVING), action())).start()


@pytest.fixture(scope="class")
def arm():
    with franky_sim(0), closing(ArmProcess(ARM, Rig())) as arm:
        yield arm


class TestFranka(ArmContract):
    pass


def test_a_reflex_is_named_and_the_next_motion_works():
    with franky_sim(0) as (server, state), closing(ArmProcess(ARM, Rig())) as arm:
        arm.pose()
        once_moving(state, lambda: server.send_signal(signal.SIGUSR1))
        with pytest.raises(DeviceError, match="stopped by a reflex"):
            arm.move(FAR_AWAY)
        assert arm.move(arm.spec.park)


def test_a_connection_lost_in_mid_motion_is_named():
    with franky_sim(0) as (server, state), closing(ArmProcess(ARM, Rig())) as arm:
        arm.pose()
        once_moving(state, server.kill)
        with pytest.raises(DeviceError, match="lost the connection"):
            arm.move(FAR_AWAY)


def test_the_arm_halts_when_the_program_is_killed():
    program = f"""
from whybot.hardware.remote import ArmProcess, HandPose, Rig
arm = ArmProcess({ARM!r}, Rig())
print(arm.pose(), flush=True)
arm.move({FAR_AWAY!r})"""
    with franky_sim(0) as (_, state):
        with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as whybot:
            whybot.stdout.readline()
            wait_for(lambda: speed(state) > MOVING)
            whybot.kill()
        killed = read_state(state)["time"]
        wait_for(lambda: read_state(state)["time"] > killed + 1)
        assert speed(state) < STILL
        with closing(ArmProcess(ARM, Rig())) as arm:
            assert arm.pose().z > FAR_AWAY.z + 0.15
