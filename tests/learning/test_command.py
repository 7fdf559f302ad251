"""`whybot learn`, as users run it."""

import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from whybot.asp.program import bundled_learned, parse_rules
from whybot.assistant.api import conversation
from whybot.assistant.cli import run
from whybot.assistant.learning.observations import observe, simulate
from whybot.assistant.learning.workers import on_cluster
from whybot.assistant.memory import Memory
from whybot.world.errors import DeviceError
from whybot.world.logic import Origin


def learn(folder, *options):
    return run(["learn", "--memory", str(folder), *map(str, options)])


def remembered(folder):
    with Memory(folder) as memory:
        return memory.learned_axioms()


def pig_on_ball(folder):
    with conversation("thesis_real", arm="none", memory=folder) as robot:
        return robot.say("put the pig on the ball")


def test_it_tries_the_pig_on_the_ball_until_it_has_learned_better(tmp_path, capsys):
    assert learn(tmp_path, "--from-scratch", "--scenes", 0) == 0
    assert remembered(tmp_path) == ()
    assert ("putdown", "pig") in [action[:2] for action in pig_on_ball(tmp_path).actions]

    out = tmp_path / "out"
    assert learn(tmp_path, "--scenes", 100, "--export", out) == 0
    assert "irregular surface" in capsys.readouterr().out
    turn = pig_on_ball(tmp_path)
    assert (turn.status, turn.actions) == ("refused", ())
    exported = parse_rules((out / "learned.lp").read_text(), "learned.lp", Origin.LEARNED)
    assert [(str(a), a.evidence) for a in exported] == [
        (str(a), a.evidence) for a in remembered(tmp_path)
    ]


def test_a_few_scenes_leave_the_bundled_rules_standing_and_are_plotted(tmp_path):
    assert learn(tmp_path, "--scenes", 6, "--plots", tmp_path) == 0
    assert set(map(str, remembered(tmp_path))) == set(map(str, bundled_learned()))
    for name in ("accuracy.png", "strength.png"):
        assert (tmp_path / name).read_bytes().startswith(b"\x89PNG")


def test_a_kill_leaves_the_memory_as_it_was_and_no_worker_behind(tmp_path):
    whybot = Path(sys.executable).with_name("whybot")
    command = [whybot, "learn", "--from-scratch", "--scenes", "5000", "--memory", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        parent, deadline = psutil.Process(process.pid), time.monotonic() + 120
        while sum(each.cpu_times().user for each in (parent, *parent.children())) < 3:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        workers = parent.children()
        process.kill()
    assert remembered(tmp_path) is None
    while any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in workers):
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as made:
        yield made


def test_a_two_worker_cluster_makes_the_same_scenes(cluster):
    there = list(simulate(12, 4, observe, cluster.scheduler_address))
    assert cluster.scheduler.n_tasks > 0
    here = list(simulate(12, 4, observe))
    assert [(o.scene, o.example.labels) for o in there] == [
        (o.scene, o.example.labels) for o in here
    ]


def test_a_silent_cluster_is_given_up(cluster, monkeypatch):
    monkeypatch.setattr("whybot.assistant.learning.workers._SILENT_SECONDS", 0.2)
    with pytest.raises(DeviceError, match="stopped answering"):
        list(on_cluster([partial(time.sleep, 2)], cluster.scheduler_address))


def test_a_missing_cluster_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("whybot.assistant.learning.workers._CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert learn(tmp_path, "--from-scratch", "--cluster", address) == 1
    assert address in capsys.readouterr().err
    assert remembered(tmp_path) is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--scenes", -1], "--scenes"),
        (["--scene", 100], "did you mean --scenes 100"),
        (["--scenes", 3, "--network"], "--network needs"),
        (["--scenes", 0, "--plots", "plots"], "--plots needs"),
        (["--export", Path(__file__) / "inside"], "cannot be written to"),
        (["--cluster", "127.0.0.1:port"], "is no address"),
        (["--rules", "absent.lp"], "absent.lp"),
    ],
)
def test_bad_usage_is_refused_before_any_work(tmp_path, capsys, options, cause):
    assert learn(tmp_path, *options) == 2
    assert cause in capsys.readouterr().err
    assert remembered(tmp_path) is None
