import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whybot.assistant.api import conversation
from whybot.assistant.dialogue.slash import parse_goal, parse_move
from whybot.sim.scene_file import load_scene
from whybot.world.errors import BadInput
from whybot.world.goals import Goal, Rests

SCENE = load_scene("thesis_real")


@pytest.fixture
def robot():
    with conversation(arm="none") as dialogue:
        yield dialogue


@pytest.mark.parametrize(
    "typed",
    [
        "on(mug,red_block), on(pig,table), in_hand(apple)",
        " ON( Mug , RED_BLOCK ) on(pig, Table);in_hand(apple).",
        'on("mug",red_block),on(pig,table),on(pig,table),in_hand(apple),',
    ],
)
def test_a_goal_as_people_type_it(typed):
    wanted = Rests("mug", "red_block"), Rests("pig", "table"), Rests("apple", "hand")
    assert parse_goal(typed, SCENE) == Goal(wanted)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/gaol on(mug,table)", "did you mean '/goal'"),
        ("/goal", "expected a condition"),
        ("/goal on(mug)", "takes two ids"),
        ("/goal on(mugg,table)", "did you mean 'mug'"),
        ("/goal in_hand(mug), inhand(pig)", "did you mean 'in_hand'"),
        ("/goal in_hand(mug) :- a", "expected a condition"),
        ("/goal " + "in_hand(mug)," * 2000, "20000"),
        ("/move mug", "ID SUPPORT"),
        ("/move mug mug", "itself"),
        ("/move red_block blue_block", "what it carries"),
        ("/move mug red_block", "not free"),
        ("/scene", "name a scene"),
        ("/scene twinz", "did you mean 'twins'"),
        ("/scene ~nobody_here/a.toml", "cannot be read"),
        ("/scene " + "x" * 400, "too long"),
        ("/scene a\0b", "name a scene"),
        ("/save", "name a file"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_fails_and_the_conversation_goes_on(robot, line, cause):
    turn = robot.say(line)
    assert (turn.status, turn.actions, turn.world) == ("failed", (), SCENE.supports)
    assert cause in turn.reply.replace(",0", "0")
    assert robot.say("pick up the mug").status == "ok"


def test_a_spoken_slash_line_is_only_words(robot):
    assert robot.say("/goal in_hand(mug)", spoken=True).actions == ()


def test_the_robot_is_not_told_of_a_move_and_sees_it_next(robot):
    moved = robot.say("/move blue_block table")
    assert (moved.status, moved.actions) == ("ok", ())
    turn = robot.say("/goal in_hand(orange_block)")
    assert "moved" in turn.reply
    assert turn.actions == (("pickup", "orange_block"),)


def test_a_new_scene_is_a_new_conversation(robot):
    robot.say("pick up the mug")
    assert robot.say("/scene thesis_real").world == SCENE.supports
    assert robot.say("put it on the blue block").actions == ()
    assert robot.say("undo").actions == ()


@pytest.mark.parametrize(
    "text",
    ["café", 'a"b', "x). :- object(_", "[bold]x[/]", "{thing}", "Robert'); --", "a\\", "not", "7"],
)
def test_ids_and_names_stay_text(tmp_path, text):
    quoted = json.dumps(text, ensure_ascii=False)
    path = tmp_path / "odd.toml"
    path.write_text(
        f'[objects.{quoted}]\nshape = "cube"\nname = {quoted}\non = "base"\n'
        '[objects.base]\nshape = "box"\n[objects.other]\nshape = "cylinder"'
    )
    with conversation(path, arm="none", memory=tmp_path) as robot:
        turn = robot.say(f"/goal on(base,other), on({quoted},base)")
        assert turn.world == {text: "base", "base": "other", "other": "table"}
        assert turn.actions[0] == ("pickup", text)
        why = robot.say("why did you do your first step?")
        assert text in why.reply
        assert text in why.highlight


@given(st.text(alphabet="on(mug,table)_hid \"\\.;'", max_size=30))
def test_any_argument_is_read_or_refused(text):
    for parse in (parse_goal, parse_move):
        try:
            parse(text, SCENE)
        except BadInput:
            continue
        assert "mug" in text
