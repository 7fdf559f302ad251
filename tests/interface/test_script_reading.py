"""The script format: what it accepts, and how it refuses the rest."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whybot.assistant.script.checks import CHECKS
from whybot.assistant.script.lines import read_entries, write_entry
from whybot.assistant.script.notation import quote, read_items, squeeze, unquote, write_list
from whybot.assistant.script.reading import SPEAKERS, find_scripts, read_script
from whybot.world.errors import BadFile

CLEAN = "arm: none\nyou: Hello: there # no comment\nrobot: One two\n| three\nnothing moved\n"


def read(tmp_path, text):
    path = tmp_path / "a.dialogue"
    path.write_bytes(text.encode())
    return read_script(path)


def meaning(script):
    return script.settings, [
        (step.entry.value, [(each.entry.key, each.options[0].value) for each in step.expectations])
        for step in script.steps
    ]


def test_a_script_is_read_into_settings_turns_and_checks(tmp_path):
    chosen, steps = meaning(read(tmp_path, CLEAN))
    assert (chosen.arm, chosen.memory) == ("none", None)
    assert steps == [
        (
            "Hello: there # no comment",
            [("robot", "One two three"), ("nothing moved", "nothing moved")],
        )
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " \t\n\t"),
        CLEAN.replace("you:", "\n# note\n\nYOU :").replace("none", "None").rstrip(),
        CLEAN.replace("nothing moved", "Nothing_Moved"),
    ],
)
def test_a_script_as_people_save_it_means_the_same(tmp_path, text):
    assert meaning(read(tmp_path, text)) == meaning(read(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("you: hi\nstatsu: ok", 2, "did you mean 'status'"),
        ("you: hi\nstatus: fine", 2, "not one of ok, refused"),
        ("says: hi", 1, "belongs under a turn"),
        ("you: hi\nsays: ...", 2, "no words"),
        ("you: hi\nscene: blocks", 2, "before the first turn"),
        ("arm: none\narm: sim", 2, "set twice"),
        ("arm: franka:robot.invalid", 1, "not one of sim, none"),
        ("rules: missing.lp", 1, "there is no file"),
        ("audio: missing.wav", 1, "there is no file"),
        pytest.param(f"audio: {'long' * 99}", 1, "there is no file", id="long name"),
        ("you: hi\ny\0o\0u\0", 2, "not UTF-8"),
        (f"planning seconds: {10**9}", 1, "not a positive number"),
        ("planning seconds: nan", 1, "not a positive number"),
        ("you: hi\nactions: throw mug", 2, "'pickup ID'"),
        ("you: hi\nstate: mug under pig", 2, "'ID on SUPPORT'"),
        ("you: hi\nstate:", 2, "empty"),
        ("you: hi\nliterals: holds(a", 2, "not closed"),
        ("you: hi\nor: this", 2, "under a check"),
        ("you: hi\n\n| more", 3, "continues the line above"),
        ("# only a comment", None, "no turns"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, text, line, cause):
    with pytest.raises(BadFile) as raised:
        read(tmp_path, text)
    assert raised.value.place == line
    assert cause in raised.value.cause


def test_scripts_are_found_once_in_any_letter_case_and_never_hidden(tmp_path):
    (tmp_path / "deep").mkdir()
    for name in ("deep/b.DIALOGUE", "a.dialogue", "._a.dialogue", "notes.txt"):
        (tmp_path / name).touch()
    found = find_scripts([tmp_path, tmp_path / "a.dialogue"])
    assert [path.name for path in found] == ["a.dialogue", "b.DIALOGUE"]


KEYS = st.sampled_from(
    [*CHECKS, *SPEAKERS, "or", "stop after", "arm", "rules", "scene", "memory", "|"]
)
VALUES = st.text(st.sampled_from(list('ab1 ,()"\\|:.~/²\x0cé')), max_size=12)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(KEYS, VALUES), max_size=3), st.booleans())
def test_any_text_is_a_script_or_a_bad_file(tmp_path_factory, lines, in_turn):
    text = "you: hi\n" * in_turn + "\n".join(f"{key}: {value}" for key, value in lines)
    with contextlib.suppress(BadFile):
        assert read(tmp_path_factory.getbasetemp(), text).steps


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text(min_size=1).filter(str.isprintable), min_size=1, max_size=20))
def test_any_ids_survive_being_written_and_read(ids):
    text = "\n".join(write_entry("  highlight", write_list(map(quote, ids))))
    (entry,) = read_entries("a.dialogue", text)
    assert [unquote(token) for (token,) in read_items(entry.value)] == ids


@given(st.lists(st.text(max_size=30), max_size=20).map(" ".join).map(squeeze))
def test_any_reply_survives_being_wrapped_and_read(reply):
    (entry,) = read_entries("a.dialogue", "\n".join(write_entry("robot", reply)))
    assert entry.value == reply


def test_a_long_list_breaks_between_its_items():
    lines = write_entry("  actions", ", ".join(["putdown orange_block table"] * 9))
    assert len(lines) == 3 and all(line.endswith("table,") for line in lines[:-1])
