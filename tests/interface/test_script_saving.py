"""Whatever `/save` writes, `whybot test` passes, from any folder."""

from pathlib import Path

import pytest
from support.small_table import SCENE, write_table
from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.events import Acting
from whybot.assistant.script.runner import run_script
from whybot.assistant.settings import Settings


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write_table(tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")


def talk(*lines, **options):
    settings = Settings(**{"scene": "table.toml", "arm": "none", "memory": None} | options)
    with Dialogue(settings) as dialogue:
        return [list(dialogue.respond(line))[-1] for line in lines]


def assert_passes(path="talk.dialogue"):
    result = run_script(Path(path))
    assert (result.error, result.failures) == (None, ())
    assert result.checks >= 3


def test_rules_and_scenes_move_with_the_project(tmp_path, monkeypatch):
    turns = talk(
        "put the red block on the green block",
        "why not?",
        "/move nothing table",
        "",
        "/scene table.toml",
        "/move blue green",
        "put the red block on the blue block",
        "/save tests/talk.dialogue",
        rules=(Path("rule.lp"),),
    )
    assert (turns[0].status, turns[-1].status) == ("refused", "ok")
    monkeypatch.chdir(tmp_path)
    Path("project").rename("moved")
    assert_passes("moved/tests/talk.dialogue")


def test_what_an_earlier_run_taught_goes_with_the_script(tmp_path):
    memory = tmp_path / "memory"
    talk("never put the blue block on the green block", memory=memory)
    refusal, _ = talk("put the blue block on the green block", "/save talk.dialogue", memory=memory)
    assert refusal.status == "refused"
    assert_passes()


def test_a_lesson_outlives_a_change_of_scene():
    turns = talk(
        "never put a blue block on a green block",
        "/scene table.toml",
        "put the blue block on the green block",
        "/save talk.dialogue",
    )
    assert turns[2].status == "refused"
    assert_passes()


def test_odd_ids_and_lines_stay_text():
    odd = SCENE.replace("objects.blue", """objects.'é  "b", (on) #|'""")
    write_table(Path(), odd)
    lines = ("# a\nb: c", "| a\u2028b\x0cc", "/scene ~nobody/a", "x" * 3000, "/save talk.dialogue")
    turns = talk("put the blue block on the green block", *lines)
    assert len(turns[0].actions) == 2
    assert_passes()


def test_speech_and_stops_are_replayed():
    with Dialogue(Settings(scene="table.toml", arm="none", memory=None)) as dialogue:
        list(dialogue.respond("Pick up the green block.", spoken=True, unsure=True))
        list(dialogue.respond("No.", spoken=True))
        for event in dialogue.respond("put the red block on the green block"):
            if event == Acting(3):
                dialogue.stop()
        list(dialogue.respond("carry on"))
        list(dialogue.respond("/save talk.dialogue"))
    text = Path("talk.dialogue").read_text()
    assert all(part in text for part in ("mumbled: Pick", "spoken: No.", "stop after: 3"))
    assert_passes()


def test_saving_replaces_only_an_earlier_save():
    bad = [f"/save {name}" for name in ("table.toml", ".", "table.toml/a", "long" * 99, "a\0")]
    statuses = [turn.status for turn in talk("/save early", "hello", *bad, "/save a", "/save a")]
    assert statuses == ["failed", "ok", *["failed"] * len(bad), "ok", "ok"]
    assert Path("table.toml").read_text() == SCENE
