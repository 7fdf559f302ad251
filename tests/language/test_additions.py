"""A user's own words and phrasings."""

import pytest
from support.command_line import whybot
from support.sentences import TABLE

PHRASING = "Act:\n    give Thing a ride On Thing2  => put(Thing, onto(Thing2))\n"
WORDS = '[synonyms]\ndoohickey = ["pitcher"]\n'


@pytest.fixture
def say(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYBOT_LANGUAGE", str(tmp_path))
    return lambda *turns: whybot(
        "say", "--json", "--arm", "none", "--memory", "none", "--scene", TABLE, *turns
    )


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff\n" + text.replace("\n", " \r\n")])
def test_added_words_and_phrasings_work_together(say, tmp_path, saved):
    (tmp_path / "mine.grammar").write_bytes(saved(PHRASING).encode())
    (tmp_path / "Mine.TOML").write_bytes(saved(WORDS).encode())
    moved, why = say(
        "give the doohickey a ride on the blue block",
        "why did you give it a ride on the blue block",
    ).turns
    assert moved["world"]["pitcher"] == "blue"
    assert "you asked me" in why["reply"]


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("a.grammar", "Act:\n    yank Thnig  => lift(Thnig)\n", "line 2: there is no category"),
        ("a.grammar", "Act:\n    yank Things  => fly(Things)\n", "cannot be fly"),
        ("a.grammar", "Act:\n    yank (Things  => lift(Things)\n", "expected ')'"),
        ("a.grammar", "Thing:\n    Thing please\n", "can begin with itself"),
        ("a.toml", "[synonym]\n", "did you mean 'synonyms'"),
        ("a.toml", '[synonyms]\ncup = "mug"\n', "must be a list of words"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(say, tmp_path, name, text, complaint):
    (tmp_path / name).write_text(text)
    result = say("hello")
    assert result.status == 2
    assert name in result.err and complaint in result.err


def test_the_trace_shows_repairs_parses_and_the_reading(say):
    trace = say("--trace", "pick up the dcuk").err
    assert "words: pick up the duck" in trace
    assert "lift(thing(noun(duck, singular)))" in trace
    assert "took: dcuk as duck" in trace
