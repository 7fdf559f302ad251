"""A belief is traced to what was observed, told, done, learned or guessed."""

import pytest


@pytest.mark.parametrize(
    ("claim", "says", "literal"),
    [
        (
            "the red block is on the orange block",
            "after I put it there in step five",
            "holds(relation(on,red_block,orange_block),6)",
        ),
        (
            "the red block is not on the table",
            "So the red block is not on the table",
            "holds(relation(on,red_block,orange_block),6)",
        ),
        (
            "the blue block is small",
            "I observed that the blue block is small",
            "has_size(blue_block,small)",
        ),
        ("the mug is stable", "I have learned that", "holds(relation(on,mug,table),6)"),
        ("the mug is clear", "I observed that nothing is on the mug", "holds(clear(mug),6)"),
        (
            "the blue block is large",
            "I don't believe that the blue block is large",
            "has_size(blue_block,small)",
        ),
    ],
)
def test_a_present_belief(dug_out, claim, says, literal):
    answer = dug_out.say(f"why do you believe that {claim}?")
    assert says in answer.reply
    assert literal in answer.literals


def test_a_past_belief_rests_on_what_was_observed_then(dug_out):
    answer = dug_out.say("why did you believe that the red block was below the blue block?")
    assert set(answer.literals) == {
        "holds(relation(on,blue_block,orange_block),0)",
        "holds(relation(on,orange_block,red_block),0)",
        "holds(relation(below,red_block,blue_block),0)",
    }


def test_where_the_rules_are_silent_the_network_is_named(dug_out):
    answer = dug_out.say("why do you believe that the red block is stable?")
    assert "I asked my network" in answer.reply
    assert not answer.literals


def test_what_was_told_is_said_to_be(talk):
    robot = talk()
    robot.say("the pig is fragile")
    assert "you told me" in robot.say("why do you believe that the pig is fragile?").reply


def test_how_do_you_know_traces_the_last_answer(dug_out):
    dug_out.say("why didn't you put the blue block on the mug?")
    answer = dug_out.say("how do you know?").reply
    assert "I observed that the mug has an irregular surface" in answer
    assert "held in 47 of the 50 cases" in answer
