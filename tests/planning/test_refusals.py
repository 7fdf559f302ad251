"""An impossible goal gets its smallest cause, and a search cut short is never called one."""

import threading
import time

import pytest
from support.plan_cases import plain_rules, planned, scene_of
from whybot.world.errors import BadInput
from whybot.world.goals import Goal, Impossible, Plan, Rests, Unfinished

FOUR = scene_of([["a", "b"], ["c"], ["d"]])
BYSTANDER = "-occurs(putdown(robot,d,b),I) :- step(I).\n"
# There is a plan, but no search gets that far.
FAR_OFF = plain_rules("-occurs(pickup(robot,c),I) :- step(I), I < 1000000.")
LIFT_C = Goal((Rests("c", "hand"),))


def lines_blamed(result):
    return [instance.axiom.source for instance in result.rules]


def test_only_the_goals_that_conflict_are_named():
    cycle = (Rests("a", "b"), Rests("b", "a"))
    assert planned(FOUR, Rests("c", "d"), *cycle) == Impossible(cycle)


def test_what_must_stay_untouched_is_named():
    result = planned(FOUR, Rests("c", "d"), Rests("a", "table"), Rests("d", "a"), untouched=["b"])
    assert result == Impossible((Rests("d", "a"),), frozenset("b"))


def test_the_rule_against_a_needed_action_is_named():
    rules = BYSTANDER + "-occurs(pickup(robot,b),I) :- step(I)."
    result = planned(FOUR, Rests("c", "d"), Rests("a", "c"), rules=rules)
    assert (result.conditions, lines_blamed(result)) == ((Rests("a", "c"),), ["added.lp:2"])


def test_rules_that_forbid_only_together_are_all_named():
    rules = BYSTANDER + (
        "-occurs(putdown(robot,b,table),I) :- step(I).\n"
        "-occurs(putdown(robot,b,B),I) :- object(B), step(I)."
    )
    result = planned(FOUR, Rests("a", "c"), rules=rules)
    assert lines_blamed(result) == ["added.lp:2", "added.lp:3"]


@pytest.mark.parametrize("objects", [5, 14])
def test_a_tower_past_a_height_limit_is_refused_wherever_it_might_stand(objects):
    scene = scene_of([[f"b{number}"] for number in range(objects)])
    rules = "-occurs(putdown(robot,A,B),I) :- object(A), holds(tower_height(B,N),I), N >= 3."
    tower = [Rests(f"b{number + 1}", f"b{number}") for number in range(3)]
    result = planned(scene, *tower, rules=rules)
    assert (result.conditions, lines_blamed(result)) == (tuple(tower), ["added.lp:1"])


def test_an_added_effect_does_not_hide_a_forbidden_placement_in_a_large_scene():
    towers = [[f"t{tower}_{level}" for level in range(5)] for tower in range(10)]
    rules = """holds(relation(on,t0_4,table),I+1) :- occurs(pickup(robot,t9_4),I).
    -occurs(putdown(robot,t0_0,t1_0),I) :- step(I)."""
    result = planned(scene_of(towers), Rests("t2_0", "t3_0"), Rests("t0_0", "t1_0"), rules=rules)
    assert (result.conditions, lines_blamed(result)) == ((Rests("t0_0", "t1_0"),), ["added.lp:2"])


def test_a_table_that_is_too_small_is_named():
    scene = scene_of([["a", "b", "c"]], table=(0.14, 0.06), spots=[(0.03, 0.03)])
    assert planned(scene, *(Rests(thing, "table") for thing in "abc")).no_room


def test_a_rule_that_the_scene_breaks_already_is_reported():
    with pytest.raises(BadInput, match=r"cannot hold in the scene as it stands:\n  added.lp:2"):
        planned(FOUR, Rests("c", "d"), rules=BYSTANDER + ":- holds(relation(on,b,a),I).")


def test_running_out_of_time_is_said_to_be_that(planner):
    assert planner.plan(FOUR, LIFT_C, FAR_OFF, 0.3) == Unfinished("time")
    assert isinstance(planner.plan(FOUR, LIFT_C, plain_rules(), 600), Plan)


def test_stop_ends_the_search_and_the_next_goal_is_planned(planner):
    results = []
    thread = threading.Thread(
        target=lambda: results.append(planner.plan(FOUR, LIFT_C, FAR_OFF, 600))
    )
    thread.start()
    while thread.is_alive():
        time.sleep(0.1)
        planner.stop()
    assert results == [Unfinished("stopped")]
    assert isinstance(planner.plan(FOUR, LIFT_C, plain_rules(), 600), Plan)


def test_the_reply_to_a_time_out_does_not_say_impossible(say):
    rules = "-occurs(pickup(robot,mug),I) :- step(I), I < 1000000."
    (turn,) = say(rules, "--planning-seconds", "0.3", "/goal in_hand(mug)").turns
    assert (turn["status"], turn["actions"]) == ("failed", [])
    assert "ran out of time" in turn["reply"]
