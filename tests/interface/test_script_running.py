"""`whybot test` and the pytest plugin, on the real dialogue."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support.command_line import whybot
from support.small_table import write_table
from support.speech import recording
from whybot.assistant.cli import run
from whybot.assistant.script.report import difference
from whybot.assistant.script.runner import run_script

HEADER = "scene: table.toml\narm: none\n"
MOVE = "you: /goal on(blue,green)\n"
WHY = "you: /goal on(red,green)\nyou: why did you pick up the blue block?\n"


@pytest.fixture
def script(tmp_path):
    write_table(tmp_path)

    def write(text, name="a.dialogue"):
        (tmp_path / name).write_text(HEADER + text)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("turns", "right", "wrong"),
    [
        (MOVE, "kind: goal", "kind: why"),
        (MOVE, "status: OK", "status: not understood"),
        (MOVE, "actions: pickup blue, putdown blue green", "actions: pickup blue"),
        (MOVE, "state: blue on green, red clear", "state: blue on green, green clear"),
        (MOVE, "world: red on table", "world: rde clear"),
        (MOVE, "believed: blue on green", "believed: blue in hand"),
        (MOVE, "says: Blue block ... green", "says: green ... aubergine"),
        (MOVE, "never says: aubergine", "never says: BLUE"),
        (MOVE, "says: blue\N{HORIZONTAL ELLIPSIS}green", "never says: blue \u2026 green"),
        (MOVE, "kind: why\nor: goal", "kind: why\nor: teach"),
        (MOVE, "heard: goal on blue green", "heard: goal on red green"),
        (MOVE, "actions: none\nor: pickup blue, putdown blue green", "nothing moved"),
        (WHY, "nothing moved", "robot: Because."),
        (WHY, "highlight: red, blue", "highlight: none"),
        (
            WHY,
            "literals: holds(relation(_, red, blue), _)",
            "literals: holds(relation(_,red,green),_)",
        ),
        ("you: /move blue table\n", "world: blue on table\nactions: none", "nothing moved"),
        (MOVE + "stop after: 1\n", "state: blue in hand", "state: blue on green"),
    ],
)
def test_every_check_can_pass_and_fail(script, turns, right, wrong):
    result = run_script(script(f"{turns}{right}\n{wrong}\n"))
    wrong_line = f"{HEADER}{turns}{right}\n".count("\n") + 1
    assert [failure.expectation.entry.line for failure in result.failures] == [wrong_line]


def test_a_failure_shows_file_line_and_difference(script, capsys):
    path = script(MOVE + "actions: pickup blue, putdown blue table\n")
    assert run(["test", str(path)]) == 1
    shown = capsys.readouterr().out
    assert f"{path}:4:" in shown
    assert "putdown blue [-table-] {+green+}" in shown
    assert "0 passed, 1 failed" in shown


def test_a_difference_leaves_out_long_stretches_that_agree():
    same = " ".join("abcdefghijkl")
    assert difference(f"{same} old", f"{same} new") == "a b c d ... i j k l [-old-] {+new+}"


def test_rule_files_are_found_beside_the_script(script):
    assert (
        run(["test", str(script("rules: rule.lp\nyou: /goal on(red,green)\nstatus: refused"))]) == 0
    )


def test_options_replace_the_settings_and_never_touch_a_memory(script, tmp_path):
    path = script("you: /goal on(red,green)\nstatus: refused")
    path.write_text(path.read_text().replace("table.toml", "twins"))
    options = ["--scene", tmp_path / "table.toml", "--memory", tmp_path / "memory"]
    assert whybot("test", path, *options).status == 1
    assert whybot("test", path, *options, "--rules", tmp_path / "rule.lp").status == 0
    assert not (tmp_path / "memory").exists()
    assert "never drives hardware" in whybot("test", path, "--arm", "anything").err


def test_a_recording_is_heard_and_obeyed(script, tmp_path):
    audio = recording(tmp_path, "Pick up the green block.").name
    path = script(f"audio: {audio}\nheard: pick up the green block\nstate: green in hand")
    assert whybot("test", path).status == 0


def test_a_slash_line_that_fails_unnoticed_fails_the_script(script):
    result = run_script(script("you: /move bleu table\n" + MOVE + "status: ok"), update=True)
    assert [failure.expectation.entry.line for failure in result.failures] == [3]


def test_nothing_to_check_is_no_success(script, tmp_path, capsys):
    (tmp_path / "empty").mkdir()
    assert run(["test", str(tmp_path / "empty")]) == 2
    assert run(["test", str(tmp_path / "missing.dialogue")]) == 2
    assert run(["test", str(script(MOVE))]) == 2
    errors = capsys.readouterr().err
    assert all(cause in errors for cause in ("no scripts", "cannot be read", "checks nothing"))


def test_update_records_what_happened_and_keeps_the_rest(script):
    path = script(f"# kept\n{MOVE}  Actions: none\nrobot: Old\n| words.\nyou: hello\n# end\n")
    path.chmod(0o640)
    assert run(["test", str(path)]) == 1
    assert run(["test", "--update", str(path)]) == 0
    assert path.stat().st_mode & 0o777 == 0o640
    text = path.read_text()
    assert f"# kept\n{MOVE}  Actions: pickup blue, putdown blue green\nrobot: " in text
    assert "words." not in text
    assert "you: hello\nrobot: " in text and text.endswith("\n# end\n")
    assert run(["test", str(path)]) == 0


def test_update_never_rewrites_an_intention(script):
    path = script(f"{MOVE}nothing moved\nsays: aubergine\nstate: bleu on green\n")
    before = path.read_text()
    assert len(run_script(path, update=True).failures) == 3
    assert path.read_text() == before


def test_junit_tells_passes_failures_and_errors_apart(script, tmp_path):
    script(MOVE + "status: ok", "a.dialogue")
    script(MOVE + 'robot: <b> & "\x01"', "b.dialogue")
    script("nonsense", "c.dialogue")
    assert run(["test", str(tmp_path), "--junit", str(tmp_path / "out/junit.xml")]) == 2
    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[part.tag for part in case] for case in suite] == [[], ["failure"], ["error"]]
    assert '<b> & "' in suite[1][0].text


def test_pytest_collects_scripts_in_another_project(script, tmp_path):
    script(MOVE + "status: ok", "good.dialogue")
    script(MOVE + "status: refused", "bad.dialogue")
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert b"1 failed, 1 passed" in done.stdout
    assert b"bad.dialogue:4: the check 'status' failed" in done.stdout


def test_the_plugin_loads_nothing_heavy():
    code = "import sys, whybot.assistant.script.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "clingo", "pydantic", "textual"} & set(loaded.stdout.split())
