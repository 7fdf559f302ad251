"""What is seen against what was expected, explained by the fewest outside events."""

from dataclasses import replace

from support.plan_cases import scene_of
from whybot.asp.diagnosis import diagnose
from whybot.asp.program import built_in
from whybot.asp.state import pairs
from whybot.world.actions import Action
from whybot.world.scene import Grounded, PairRelations

SCENE = scene_of([["a", "b", "c"], ["d"]], table=(0.6, 0.4), spots=[(0.1, 0.1), (0.5, 0.3)])


def events(before, action, seen):
    return [(each.cause, each.thing) for each in diagnose(before, action, seen, built_in())]


def test_what_was_expected_needs_no_explanation():
    assert events(SCENE, Action("c"), SCENE.after(Action("c"))) == []


def test_an_object_that_stayed_behind_slipped():
    assert events(SCENE, Action("c"), SCENE) == [("slipped", "c")]


def test_an_object_on_another_tower_was_moved():
    assert events(SCENE, None, SCENE.moved("c", "d")) == [("moved", "c")]


def test_a_stack_that_was_carried_is_one_event():
    assert events(SCENE, None, SCENE.moved("b", "d").moved("c", "b")) == [("moved", "b")]


def test_a_collapse_under_a_putdown_is_one_fall():
    holding = SCENE.after(Action("d"))
    seen = holding.moved("c", "table", (0.16, 0.1)).moved("d", "table", (0.1, 0.18))
    assert events(holding, Action("d", "c"), seen) == [("fell", "c")]


def test_being_told_that_things_are_far_apart_or_touching_settles_nearness():
    def near(apart, said):
        scene = scene_of([["a"], ["b"]], table=(0.6, 0.4), spots=[(0.1, 0.1), (0.1 + apart, 0.1)])
        told = {("a", "b"): PairRelations(Grounded("left"), Grounded(said))}
        return pairs(replace(scene, grounded=told), ["near"])

    assert near(0.08, "far") == []
    assert sorted(near(0.4, "touching")) == [("near", "a", "b"), ("near", "b", "a")]


def test_a_fall_explains_what_it_sent_rolling_but_not_what_moved_far_away():
    holding = scene_of(
        [["ball"], ["far"]], held="pig", table=(0.6, 0.4), spots=[(0.1, 0.1), (0.5, 0.3)]
    )
    seen = holding.moved("ball", "table", (0.25, 0.1)).moved("pig", "table", (0.07, 0.1))
    assert events(holding, Action("pig", "ball"), seen) == [("fell", "pig")]
    also = events(holding, Action("pig", "ball"), seen.moved("far", "table", (0.4, 0.3)))
    assert sorted(also) == [("fell", "pig"), ("moved", "far")]
