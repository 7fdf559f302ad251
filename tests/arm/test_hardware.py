"""Plug-ins, limits and faults. The only connections go to loopback servers that a test starts."""

import socket
import struct
import threading
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.arm_plugin import PaperArm
from whybot.assistant.api import conversation
from whybot.assistant.body.checks import check_arm, check_camera
from whybot.assistant.settings import Settings
from whybot.hardware.contracts import ArmContract
from whybot.hardware.guard import GuardedArm
from whybot.hardware.remote import ArmProcess
from whybot.hardware.rig import Rig, read_rig
from whybot.world.arm import HandPose
from whybot.world.errors import BadFile, BadInput, DeviceError

FRANKA_PORT = 1337
TWO_BLOCKS = """
[objects.red]
shape = "cube"
color = "red"
at = [0.2, 0.2]
[objects.blue]
shape = "cube"
color = "blue"
at = [0.4, 0.2]
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """Settings for an installed plug-in. Its arm's doings go to `lab["log"]`."""
    info = tmp_path / "lab-0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 0\n")
    (info / "entry_points.txt").write_text(
        "[whybot.arms]\npaper = support.arm_plugin:PaperArm\nbroken = no_such_module:Arm\n"
        "[whybot.cameras]\ndrawn = support.arm_plugin:DrawnCamera\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    scene, log = tmp_path / "scene.toml", tmp_path / "log"
    scene.write_text(TWO_BLOCKS)
    log.touch()
    return {"scene": str(scene), "arm": f"paper:{log}", "camera": f"drawn:{scene}"}, log


def test_on_hardware_nothing_moves_before_a_yes_and_a_miss_is_no_success(lab):
    options, log = lab
    with conversation(**options) as robot:
        asking = robot.say("/goal on(red,blue)")
        assert asking.status == "clarify" and asking.world is None
        assert set(robot.picture().boxes) == {"red", "blue"}
        assert "move" not in log.read_text()
        assert robot.say("yes").status == "failed"
        assert "move" in log.read_text()
    assert log.read_text().split()[-2:] == ["halt", "close"]


def test_nothing_moves_while_an_unknown_thing_is_over_the_table(lab, tmp_path):
    options, log = lab
    crowded = tmp_path / "crowded.toml"
    crowded.write_text(TWO_BLOCKS + '[objects.x]\nshape = "box"\ncolor = "green"\nat = [0.3, 0.1]')
    with conversation(**{**options, "camera": f"drawn:{crowded}"}) as robot:
        robot.say("/goal on(red,blue)")
        turn = robot.say("yes")
    assert turn.status == "failed" and "(0.30, 0.0" in turn.reply
    assert "move" not in log.read_text()


def test_the_doctor_checks_without_moving(lab):
    options, log = lab
    settings = Settings(**options)
    assert check_arm(settings).ok and check_camera(settings).ok
    assert "move" not in log.read_text()
    assert check_arm(Settings()).ok and check_camera(Settings()).ok
    uncalibrated = check_camera(replace(settings, camera="drawn:?blocks"))
    assert not uncalibrated.ok and "whybot calibrate" in uncalibrated.detail
    assert "no_such_module" in check_arm(replace(settings, arm="broken")).detail


def test_a_halt_while_connecting_is_not_lost(lab):
    options, log = lab
    with closing(ArmProcess(options["arm"], Rig())) as arm:
        arm.halt()
        assert not arm.move(HandPose(0.3, 0.2, 0.2))
    assert "move" not in log.read_text()


def test_the_contract_catches_an_arm_that_ignores_a_halt(tmp_path):
    arm = PaperArm(tmp_path / "log", Rig())
    arm.halt = lambda: None
    with pytest.raises(AssertionError):
        ArmContract().test_a_halted_arm_refuses_until_released(arm)


@given(*[st.floats(-1, 1) | st.just(float("nan"))] * 3)
def test_no_goal_outside_the_workspace_reaches_the_driver(x, y, z):
    arm = PaperArm("", Rig())
    arm._note = lambda _: None
    try:
        GuardedArm(arm).move(HandPose(x, y, z))
    except DeviceError as refusal:
        assert "outside the workspace" in str(refusal) and arm.pose() == Rig().spec.park
    else:
        assert 0.03 <= x <= 0.57 and 0.02 <= y <= 0.33 and 0 < z <= 0.42


def test_an_arm_that_stops_short_is_an_error(tmp_path):
    arm = PaperArm(tmp_path / "log", Rig())
    arm.move = lambda _: True
    with pytest.raises(DeviceError, match="120 mm short"):
        GuardedArm(arm).move(HandPose(0.3, 0.05, 0.3))


@contextmanager
def loopback_franka(answer):
    """Our own socket on the Franka's port. With no `answer` it refuses connections."""
    with socket.socket() as server:
        server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        server.bind(("127.0.0.1", FRANKA_PORT))

        def serve():
            with server.accept()[0] as client:
                command, number, _ = struct.unpack("<III", client.recv(64)[:12])
                if reply := answer():
                    client.sendall(struct.pack("<III", command, number, 12 + len(reply)) + reply)
                    client.recv(1)

        if answer:
            server.listen()
            threading.Thread(target=serve, daemon=True).start()
        with closing(ArmProcess("franka:127.0.0.1", Rig())) as arm:
            yield arm


def test_each_fault_of_connecting_has_its_own_message(monkeypatch):
    for answer, message in [
        (None, "cannot connect to the Franka at 127.0.0.1"),
        (lambda: struct.pack("<BH", 1, 5), r"version mismatch.*5\.9 or newer"),
    ]:
        with loopback_franka(answer) as arm, pytest.raises(DeviceError, match=message):
            arm.pose()
    monkeypatch.setattr("whybot.hardware.remote.ANSWER_SECONDS", 1.0)
    with loopback_franka(lambda: b"") as arm, pytest.raises(DeviceError, match="did not answer"):
        arm.pose()


@pytest.mark.parametrize("option", ["franka", "franka:", "Franka: "])
def test_there_is_no_default_host(option):
    with closing(ArmProcess(option, Rig())) as arm, pytest.raises(BadInput, match="host name"):
        arm.pose()


def test_an_unknown_arm_names_the_nearest():
    with pytest.raises(BadInput, match=r"no such arm.*franka"):
        ArmProcess("frnka", Rig())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sped = 0.1", "unknown key 'sped'.*speed"),
        ("speed = 5", "speed: .*less than or equal to 1"),
        ("speed = nan", "speed: "),
        ("force = 0", "force: "),
        ("reach = [0.5, 0, 0.1, 0.3]", "reach: "),
        ("ceiling = 0.6", "park: "),
        ("base = [0, 0", "not valid TOML"),
    ],
)
def test_a_bad_rig_is_named_with_its_cause(tmp_path, text, message):
    (tmp_path / "rig.toml").write_text(text)
    with pytest.raises(BadFile, match=rf"rig\.toml: .*{message}"):
        read_rig(tmp_path / "rig.toml")


def test_a_rig_as_windows_saves_it(tmp_path):
    (tmp_path / "rig.toml").write_bytes(b"\xef\xbb\xbfSpeed = 0.1\r\n\r\nbase = [0, -1, 0]\r\n")
    rig = read_rig(tmp_path / "rig.toml")
    assert rig == Rig(speed=0.1, base=(0, -1, 0))
    assert rig.to_base(HandPose(0.2, 0.5, 0.1)).point == pytest.approx((1.5, -0.2, 0.1))
