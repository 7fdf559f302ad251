"""Why and why not, at each level of detail and about earlier goals."""

import pytest
from support.explaining import ask, pickup
from whybot.assistant.api import conversation
from whybot.world.requests import DescribePlan, Why


def test_why_climbs_to_what_was_asked_for(dug_out):
    first = dug_out.say("why did you pick up the blue block?")
    assert first.literals == ("holds(relation(below,red_block,blue_block),0)",)
    assert set(first.highlight) == {"red_block", "blue_block"}
    assert "you asked me to put the red block on the orange block" in dug_out.say("why?").reply
    assert "no goals of my own" in dug_out.say("why?").reply


def test_a_putdown_frees_the_hand(dug_out):
    answer = dug_out.say("why did you do step 1?")
    assert answer.literals == ("holds(in_hand(robot,blue_block),1)",)
    assert "had to pick up the orange block" in answer.reply


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("why did you pick up the mug?", "I didn't pick up the mug."),
        (
            "why did you put the blue block on the mug?",
            "In step one I put the blue block on the table",
        ),
        ("why did you pick up the red block at step 0?", "It was in step four"),
        (
            "why didn't you pick up the blue block?",
            "I did: I picked up the blue block in step zero",
        ),
        ("why did you do step 9?", "There was no such step"),
    ],
)
def test_a_false_premise_is_corrected(dug_out, question, says):
    answer = dug_out.say(question)
    assert answer.status == "ok"
    assert says in answer.reply


def test_why_after_a_correction_says_why_not(dug_out):
    dug_out.say("why did you pick up the mug?")
    assert "two more steps" in dug_out.say("why?").reply


@pytest.mark.parametrize(
    ("question", "literals"),
    [
        (
            "why didn't you pick up the orange block at step 0?",
            "holds(relation(below,orange_block,blue_block),0)",
        ),
        ("why didn't you pick up the mug at step 1?", "holds(in_hand(robot,blue_block),1)"),
        ("why didn't you put the blue block on the mug?", "has_surface(mug,irregular)"),
        (
            "why did you put the orange block on the table rather than on the blue block?",
            "has_size(blue_block,small)",
        ),
    ],
)
def test_why_not_names_what_stood_against_it(dug_out, question, literals):
    assert dug_out.say(question).literals == (literals,)


def test_what_nothing_forbade_is_priced_by_replanning(talk):
    robot = talk(scene="blocks")
    robot.say("/goal in_hand(green_block)")
    assert "two more steps" in robot.say("why didn't you pick up the white block?").reply
    assert (
        "just as good" in robot.say("why didn't you put the blue block on the white block?").reply
    )


def test_a_rival_that_was_as_good_is_named(talk):
    robot = talk(scene="blocks")
    robot.say("/goal in_hand(green_block)")
    answer = robot.say(
        "why did you put the blue block on the table rather than on the white block?"
    )
    assert answer.reply.startswith(
        "I could have chosen to put the blue block on the white block, and"
    )


def test_the_three_levels_of_detail(dug_out):
    brief, normal, full = (
        ask(dug_out, Why(pickup("blue_block")), detail).reply
        for detail in ("brief", "normal", "full")
    )
    assert brief == "So that I could pick up the red block."
    assert normal.endswith("the red block was below the blue block.")
    assert full.startswith(normal)
    assert "never to pick up anything that is below something" in full
    assert "I observed the orange block on the red block" in full
    assert ask(dug_out, DescribePlan(), "brief").reply.startswith("I moved the blue block and the")


def test_asking_for_full_detail_stays_on_the_same_question(dug_out):
    normal = dug_out.say("why did you pick up the blue block?").reply
    assert ask(dug_out, Why(), "full").reply.startswith(f"{normal} Here is the proof.")


def test_an_earlier_goal_is_explained_under_the_rules_of_then():
    question = "why didn't you put the blue block on the white block?"
    with conversation("blocks", arm="none") as robot:
        robot.say("never put a blue block on a white block")
        robot.say("/goal on(green_block,table)")
        robot.say("forget that rule")
        robot.say("/goal on(purple_block,table)")
        answer = robot.say(question).reply
        assert "you told me never to put a blue block on a white block" in answer
        assert answer.endswith("That rule is no longer in force.")
        assert (
            robot.say("why can't you put the blue block on the white block?").reply[:6] == "I can."
        )


def test_a_question_may_name_an_earlier_goal(dug_out):
    dug_out.say("/goal on(blue_block,red_block)")
    blue = pickup("blue_block")
    assert "you asked me to put the blue block" in ask(dug_out, Why(blue)).reply
    for goals_back in (1, -1):
        assert "was below the blue block" in ask(dug_out, Why(blue, goals_back=goals_back)).reply
    assert ask(dug_out, Why(blue, goals_back=2)).reply == "I haven't had a plan like that."


def test_one_step_is_numbered_both_ways(dug_out):
    answer = ask(dug_out, DescribePlan(when=2)).reply
    assert answer == "In step two, my third action, I picked up the orange block."


def test_a_command_with_several_goals_is_told_as_one_plan(dug_out):
    done = dug_out.say("put the blue block on the red block, then pick up the mug")
    assert len(dug_out.say("describe your plan").literals) == len(done.actions) == 3
    dug_out.say("put the mug on the table")
    assert dug_out.say("describe your plan").reply == "I put the mug on the table."
