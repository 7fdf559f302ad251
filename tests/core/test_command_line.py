import json
import os
import subprocess
import sys

import pytest
from support.command_line import INSTALLED, NO_PHYSICS, installed_whybot, whybot

KEYS = {"heard", "kind", "status", "reply", "actions", "literals", "highlight", "believed"}
KEYS |= {"world", "positions", "ms"}
HEAVY = {"torch", "sklearn", "spacy", "nltk", "scipy", "open3d", "ctranslate2", "textual"}
HEAVY |= {"pybullet", "onnxruntime", "cv2", "trimesh", "matplotlib"}


def libraries_loaded_by(*arguments):
    program = (
        "import sys; from whybot.assistant.cli import run; "
        f"assert run({list(arguments)}) == 0; print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    return set(output.splitlines()[-1].split())


def test_help_loads_no_library_but_the_command_line_s():
    assert not libraries_loaded_by("--help") & {*HEAVY, "numpy", "clingo", "pydantic", "rich"}


def test_a_typed_goal_and_question_load_nothing_heavy():
    turns = ("put the red block on the orange block", "why did you pick up the blue block?")
    assert not libraries_loaded_by("say", *NO_PHYSICS, *turns) & HEAVY


def test_every_command_in_the_help_has_its_own():
    listing = whybot("--help").out.partition("Other commands")[2].splitlines()[1:]
    names = [line.split()[0] for line in listing]
    assert {"say", "test", "see", "learn", "rules", "doctor"} <= set(names)
    for name in names:
        assert f"Usage: whybot {name}" in whybot(name, "--help").out


def test_a_turn_in_json():
    goal, why = whybot(
        *NO_PHYSICS, "say", "--json", "pick up the orange block", "why did you move the blue block"
    ).turns
    assert set(goal) == set(why) == KEYS
    assert (goal["kind"], goal["status"], why["kind"], why["status"]) == ("goal", "ok", "why", "ok")
    assert goal["actions"] == [
        ["pickup", "blue_block"],
        ["putdown", "blue_block", "table"],
        ["pickup", "orange_block"],
    ]
    assert goal["believed"] == goal["world"]
    assert goal["believed"]["orange_block"] == "hand"
    assert goal["positions"]["red_block"] == [0.3, 0.26, 0.025]
    assert "holds(relation(below,orange_block,blue_block),0)" in why["literals"]
    assert set(why["highlight"]) == {"orange_block", "blue_block"}


def test_standard_input_is_answered_line_by_line(tmp_path):
    command = [INSTALLED, "say", "--json", *NO_PHYSICS]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:

        def ask(line):
            process.stdin.write(line)
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        first = ask(b"\xef\xbb\xbfPICK UP THE MUG\r\n")
        assert (first["heard"], first["actions"]) == ("PICK UP THE MUG", [["pickup", "mug"]])
        assert ask(b"\xff\xfe\x00\n")["status"] == "not_understood"
        flood = ask(b"put the mug down " * 100_000 + b"\n")
        assert (flood["status"], flood["actions"]) == ("refused", [])
        assert "2000" in flood["reply"].replace(",", "")
        assert ask(b"/dance\n")["status"] == "failed"
        assert ask(b"put it on the table\n")["world"]["mug"] == "table"
    assert process.returncode == 0


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [INSTALLED, "rules", "--memory", "none"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert done.stderr == b""


def test_a_terminal_without_unicode_still_gets_an_answer(tmp_path):
    (scene := tmp_path / "s.toml").write_text('[objects.a]\nshape = "mug"\nname = "чашка"')
    plain = {**os.environ, "PYTHONIOENCODING": "latin-1"}
    result = installed_whybot("say", *NO_PHYSICS, "--scene", scene, "/goal in_hand(a)", env=plain)
    assert (result.status, result.err) == (0, "")
    assert "picked up" in result.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sya", "hello"], "did you mean 'say'"),
        (["say", "--jsno", "hello"], "--json"),
        (["say", "--arm", "tentacle", "hello"], "tentacle"),
        (["say", "--perception", "sonar", "hello"], "camera"),
        (["say", "--planning-seconds", "0", "hello"], "--planning-seconds"),
        (["say", "--planning-seconds", "nan", "hello"], "--planning-seconds"),
        (["say", "--scene", "missing.toml", "hello"], "missing.toml"),
        (["say", "--rules", "missing.lp", "hello"], "missing.lp"),
        (["say", "--audio", "missing.wav"], "missing.wav"),
        (["rules", "--rules", "."], "cannot be read"),
        (["memory", "import"], "takes a FILE"),
    ],
)
def test_bad_usage_gives_status_two_and_the_cause(arguments, cause):
    result = whybot(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_rules_lists_each_origin_in_english_and_asp(tmp_path):
    rule = "-occurs(putdown(robot,A,B),I) :- has_color(A,red), has_color(B,green), step(I)."
    (file := tmp_path / "mine.lp").write_text(rule)
    options = ("--memory", tmp_path, "--rules", file)
    whybot("say", "--arm", "none", *options, "never pick up the mug")
    listed = whybot("rules", "--json", *options).turns
    assert {line["origin"] for line in listed} == {"built in", "learned", "taught", "file"}
    (mine,) = (line for line in listed if line["origin"] == "file")
    assert mine["asp"].replace(" ", "") == rule.replace(" ", "")
    assert "red" in mine["english"]
    assert mine["english"] in whybot("rules", *options).out
    fewer = whybot("rules", "--json", "--without-learned", *options).turns
    assert {line["origin"] for line in fewer} == {"built in", "taught", "file"}
