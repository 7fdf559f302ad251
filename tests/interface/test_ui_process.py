"""The installed command in a real terminal."""

import signal
import subprocess
import sys
import termios

import psutil
import pytest
from support.command_line import INSTALLED
from support.pseudo_terminal import Terminal
from support.small_table import write_table

LEAVES_FULL_SCREEN, SHOWS_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


def assert_restored(terminal):
    assert termios.tcgetattr(terminal.theirs) == terminal.modes_before
    assert LEAVES_FULL_SCREEN in terminal.output[-400:] and SHOWS_CURSOR in terminal.output[-400:]


def test_escape_stops_and_ctrl_c_in_mid_motion_leaves_nothing_behind(tmp_path):
    with Terminal(INSTALLED, "--scene", write_table(tmp_path), "--perception", "truth") as terminal:
        terminal.wait_for("ready")
        terminal.type("/goal on(red,green)\r")
        terminal.wait_for("moving")
        terminal.type("\x1b")
        terminal.wait_for("ready")
        assert b"3/4" not in terminal.output
        terminal.type("/goal on(red,green)\r")
        terminal.wait_for("moving")
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        terminal.type("\x03")
        assert terminal.finish() == (0, "")
        assert_restored(terminal)
        assert children and not any(child.is_running() for child in children)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_loading_restores_the_terminal(number):
    with Terminal(INSTALLED, "--arm", "none") as terminal:
        terminal.wait_for("whybot")
        terminal.process.send_signal(number)
        assert terminal.finish() == (0, "")
        assert_restored(terminal)


@pytest.mark.parametrize(("option", "name"), [("--scene", "bad.toml"), ("--rules", "bad.lp")])
def test_a_bad_file_ends_the_ui_with_a_message(tmp_path, option, name):
    (tmp_path / name).write_text("\n]nonsense[")
    with Terminal(INSTALLED, "--arm", "none", option, tmp_path / name) as terminal:
        status, message = terminal.finish()
        assert status == 2
        assert name in message and "line 2" in message and "Traceback" not in message
        assert_restored(terminal)


def test_without_a_terminal_it_points_to_say():
    done = subprocess.run([INSTALLED], input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "whybot say" in done.stderr


def test_the_first_frame_needs_nothing_heavy():
    code = "import sys, whybot.assistant.tui.launch; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "clingo", "pydantic", "spacy", "nltk", "PIL"} & set(loaded.stdout.split())
