"""Answers under rules that no code mentions.

In the scene, blue is on green on red, purple is on yellow, and white stands alone.
"""

import pytest
from support.explaining import ask
from whybot.world.logic import Term
from whybot.world.requests import Claim, WhyBelieve

LIFT = "-occurs(pickup(robot,A),I) :- "
PUT = "-occurs(putdown(robot,A,B),I) :- "
WEIGHTS = (
    "weight(blue_block,1). weight(green_block,3). weight(white_block,4). weight(yellow_block,8).\n"
)
LOCK = """holds(locked(purple_block),0).
holds(locked(A),I+1) :- holds(locked(A),I), not -holds(locked(A),I+1).
-holds(locked(purple_block),I+1) :- occurs(pickup(robot,white_block),I).
-occurs(pickup(robot,A),I) :- holds(locked(A),I)."""


def having(thing, word):
    return WhyBelieve(Claim(Term("has_property", (thing, word))))


@pytest.mark.parametrize(
    ("rules", "goal", "says", "literals"),
    [
        pytest.param(
            f"{LIFT}object(A), step(I), not allowed(A).\n"
            "allowed(A) :- object(A), not has_color(A,green).",
            "in_hand(red_block)",
            [
                "can't move the green block",
                "is not allowed",
                "anything that is not green is allowed",
            ],
            {"holds(relation(below,red_block,green_block),0)", "has_color(green_block,green)"},
            id="negation",
        ),
        pytest.param(
            f"{WEIGHTS}{PUT}weight(A,W), weight(B,V), W > V, step(I).",
            "on(white_block,blue_block)",
            [
                "has a weight of four",
                "line 2 of lab.lp",
                "weight of A is more than the weight of B",
            ],
            {"weight(white_block,4)", "weight(blue_block,1)"},
            id="comparison",
        ),
        pytest.param(
            WEIGHTS + ":- object(B), step(I), "
            "#sum { W,A : holds(relation(above,A,B),I), weight(A,W) } > 6.",
            "on(green_block,white_block),on(white_block,yellow_block)",
            ["would be above the yellow block", "has a weight of three", "total weight"],
            {"weight(white_block,4)", "weight(green_block,3)"},
            id="aggregate",
        ),
        pytest.param(
            f"fragile(A) :- has_color(A,white).\n{PUT}fragile(B), object(A), step(I).",
            "on(blue_block,white_block)",
            ["the white block is fragile", "line 2 of lab.lp"],
            {"fragile(white_block)", "has_color(white_block,white)"},
            id="helper",
        ),
        pytest.param(
            f"{PUT}object(A), holds(tower_height(B,N),I), N >= 2.",
            "on(red_block,green_block),on(green_block,purple_block)",
            ["would be at level", "at least two levels high"],
            set(),
            id="a state that never comes about",
        ),
    ],
)
def test_a_refusal_gives_the_rule_and_its_facts(talk, rules, goal, says, literals):
    robot = talk(rules, "blocks")
    refusal = robot.say(f"/goal {goal}")
    assert refusal.status == "refused"
    for answer in (refusal, robot.say("why not?")):
        assert [words for words in says if words not in answer.reply] == [], answer.reply
        assert set(answer.literals) == literals


def test_a_count_is_explained_by_what_was_counted(talk):
    count = "#count { X : holds(relation(on,X,table),I) }"
    robot = talk(
        f"-occurs(putdown(robot,A,table),I) :- object(A), step(I), {count} >= 3.", "blocks"
    )
    robot.say("/goal in_hand(green_block)")
    answer = robot.say("why didn't you put the blue block on the table?")
    assert set(answer.literals) == {
        f"holds(relation(on,{color}_block,table),1)" for color in ("red", "yellow", "white")
    }


def test_a_maximum_is_explained_by_the_greatest_alone(talk):
    highest = "#max { M,B : holds(tower_height(B,M),I) }"
    robot = talk(f"{LIFT}holds(tower_height(A,N),I), N < {highest}.", "blocks")
    robot.say("/goal in_hand(purple_block)")
    assert set(robot.say("why didn't you pick up the purple block at step 0?").literals) == {
        "holds(tower_height(purple_block,2),0)",
        "holds(tower_height(blue_block,3),0)",
    }


def test_a_helper_that_fails_is_explained_by_each_of_its_rules(talk):
    rules = WEIGHTS + "sturdy(A) :- weight(A,W), W > 5.\nsturdy(A) :- has_size(A,large)."
    answer = ask(talk(rules, "blocks"), having("green_block", "sturdy"))
    assert "has a weight of three and is not large" in answer.reply
    assert answer.literals == ("weight(green_block,3)",)


def test_a_fluent_of_ones_own_with_the_usual_inertia_rule(talk):
    robot = talk(LOCK, "blocks")
    assert robot.say("/goal on(purple_block,table)").actions[0] == ("pickup", "white_block")
    answer = robot.say("why did you pick up the white block?")
    assert answer.literals == ("holds(locked(purple_block),0)",)
    unlocked = ask(robot, having("purple_block", "locked")).reply
    assert "I picked up the white block in step zero" in unlocked


def test_a_rule_about_the_history_is_dated_and_heeded_in_replanning(talk):
    robot = talk(f"{LIFT}occurs(pickup(robot,A),J), step(I), J < I.", "blocks")
    robot.say("/goal on(green_block,blue_block)")
    again = robot.say("why didn't you pick up the blue block at step 2?")
    assert again.reply.startswith("Because I picked up the blue block in step zero.")
    assert "two more steps" in robot.say("why didn't you pick up the white block at step 2?").reply
    # It could not have been lifted off the green block again.
    assert "no way" in robot.say("why didn't you put the blue block on the green block?").reply


def test_a_files_own_predicates_pick_out_objects(talk):
    robot = talk("heavy(red_block). low(A,I) :- holds(tower_height(A,1),I).", "blocks")
    having = robot.session.situation().having
    assert having("heavy", True) == {"red_block"}
    assert having("low", True) == {"red_block", "yellow_block", "white_block"}


def test_a_move_that_averts_a_forbidden_state_is_explained_by_that_constraint(talk):
    robot = talk(":- holds(tower_height(A,N),I), N > 3.", "blocks")
    robot.say("/goal on(white_block,blue_block)")
    answer = robot.say("why did you move the blue block?")
    assert answer.literals == ("holds(tower_height(blue_block,3),0)",)
    assert "more than three levels high" in answer.reply


def test_what_the_move_itself_would_cause_is_not_cited_for_being_so_already(talk):
    rules = """shaky(A,I) :- holds(relation(above,A,B),I), has_color(B,red).
    -holds(stable(A),I) :- shaky(A,I), has_color(A,green)."""
    robot = talk(rules, "blocks")
    robot.say("/goal on(white_block,purple_block)")
    answer = robot.say("why didn't you put the green block on the blue block at step 0?")
    assert "holds(relation(above,blue_block,red_block),0)" in answer.literals
    assert "shaky(green_block,0)" not in answer.literals


def test_a_held_object_that_cannot_be_put_down_is_named(talk):
    robot = talk(
        f"{PUT}has_color(A,white), step(I), B = (table;blue_block;purple_block).", "blocks"
    )
    robot.say("/goal in_hand(white_block)")
    reply = robot.say("/goal in_hand(blue_block)").reply
    assert "because the white block is in my hand. And I can't move the white block" in reply
