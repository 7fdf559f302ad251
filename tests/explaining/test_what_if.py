"""Suppositions and previews."""

import pytest


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("what if you put the pig on the tennis ball?", "The pig would be unstable"),
        ("what if you put the mug on the blue block?", "Most likely the mug would be unstable"),
        ("what if you put the apple on the red block?", "three moves (six steps)"),
        ("what if you put the apple on the red block?", "My network is"),
        ("how many steps would it take to pick up the red block?", "five steps"),
        ("where could you put the apple?", "the red block or the orange block once I had cleared"),
    ],
)
def test_a_supposition_is_answered_and_moves_nothing(talk, question, says):
    robot = talk()
    before = robot.session.scene
    answer = robot.say(question)
    assert (answer.kind, answer.actions, robot.session.scene) == ("what_if", (), before)
    assert says in answer.reply


def test_a_changed_scene_is_held_against_the_last_goal(dug_out):
    answer = dug_out.say("what if the blue block hadn't been there?").reply
    assert "two moves (four steps)" in answer
    assert "one move fewer" in answer


def test_a_preview_can_be_questioned_and_then_carried_out(talk):
    robot = talk()
    preview = robot.say("how would you pick up the orange block?")
    assert preview.reply.startswith("I would pick up the blue block.")
    assert not preview.actions
    assert (
        "would be below the blue block" in robot.say("why would you pick up the blue block?").reply
    )
    assert robot.say("go ahead").believed["orange_block"] == "hand"
