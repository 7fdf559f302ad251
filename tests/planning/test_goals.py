"""Each kind of goal, defaults and their exceptions, and the room on the table."""

import itertools

import pytest
from support.plan_cases import end_of, moves_of, planned, scene_of
from whybot.asp.program import RULES
from whybot.world.actions import Action, ActionPattern
from whybot.world.goals import Beside, Demand, Impossible, InRegion, Is, Plan, Region, Rests
from whybot.world.scene import make_thing

DEFAULTS = (RULES / "defaults.lp").read_text()
HIDDEN = (RULES / "examples" / "hidden.lp").read_text()
TABLE = (0.6, 0.4)


def where(scene, thing):
    return scene.places[thing].position[:2]


def test_a_goal_that_holds_needs_no_action():
    assert planned(scene_of([["a", "b"]]), Rests("b", "a"), Is("b", "clear")) == Plan(())


def test_things_are_parked_on_the_table():
    result = planned(scene_of([["a", "b"], ["c"]]), Rests("a", "hand"))
    assert moves_of(result) == [("b", "hand"), ("b", "table"), ("a", "hand")]


def test_a_held_object_goes_straight_to_its_place():
    result = planned(scene_of([["a"], ["b"]], held="c"), Rests("c", "a"), Rests("b", "c"))
    assert moves_of(result) == [("c", "a"), ("b", "hand"), ("b", "c")]


@pytest.mark.parametrize(
    ("relation", "is_so"),
    [
        ("left", lambda dx, dy: -dx >= abs(dy)),
        ("right", lambda dx, dy: dx >= abs(dy)),
        ("front", lambda dx, dy: -dy > abs(dx)),
        ("behind", lambda dx, dy: dy > abs(dx)),
        ("next_to", lambda dx, dy: max(abs(dx), abs(dy)) <= 0.1),
    ],
)
def test_an_object_goes_beside_another(relation, is_so):
    scene = scene_of([["b"], ["c", "a"]], table=TABLE, spots=[(0.3, 0.2), (0.05, 0.05)])
    result = planned(scene, Beside("a", relation, "b"))
    assert moves_of(result) == [("a", "hand"), ("a", "table")]
    x, y = where(end_of(scene, result), "a")
    assert is_so(x - 0.3, y - 0.2)


def test_a_reference_at_the_edge_makes_way():
    scene = scene_of([["a"], ["b"]], table=TABLE, spots=[(0.3, 0.2), (0.03, 0.2)])
    end = end_of(scene, planned(scene, Beside("a", "left", "b")))
    assert 0 < where(end, "a")[0] < where(end, "b")[0]


def test_an_object_goes_to_a_corner():
    scene = scene_of([["a"]], table=TABLE, spots=[(0.2, 0.1)])
    result = planned(scene, InRegion("a", Region("corner", "right", "back")))
    assert where(end_of(scene, result), "a") == pytest.approx((0.57, 0.37), abs=0.01)


@pytest.mark.parametrize(
    ("condition", "rules", "then"),
    [(Is("a", "uncovered"), "", []), (Rests("a", "hand"), HIDDEN, [("a", "hand")])],
)
def test_what_hides_an_object_is_moved_aside(condition, rules, then):
    scene = scene_of([["a"], ["b"]], table=TABLE, spots=[(0.3, 0.3), (0.3, 0.22)])
    result = planned(scene, condition, rules=rules)
    assert moves_of(result) == [("b", "hand"), ("b", "table"), *then]
    x, y = result.actions[1].spot
    assert abs(x - 0.3) >= 0.04 or not 0.14 <= y <= 0.3


def test_a_named_placement_on_a_tall_tower_is_made_with_a_warning():
    result = planned(scene_of([["a", "b", "c", "d"], ["e"]]), Rests("e", "d"), rules=DEFAULTS)
    assert moves_of(result) == [("e", "hand"), ("e", "d")]
    assert [str(each.head) for each in result.exceptions] == ["-holds(stable(e),2)"]


def test_a_longer_plan_is_taken_to_avoid_an_exception():
    things = {thing: make_thing(thing, "cube", size="small") for thing in ("tiny", "speck")}
    scene = scene_of([["a", "b"], ["tiny"], ["c", "speck"]], things)
    rules = DEFAULTS + "-occurs(putdown(robot,A,table),I) :- object(A), step(I)."
    result = planned(scene, Rests("a", "hand"), rules=rules)
    assert moves_of(result) == [
        ("speck", "hand"), ("speck", "tiny"), ("b", "hand"), ("b", "c"), ("a", "hand"),
    ]  # fmt: skip
    assert not result.exceptions


def test_a_full_table_makes_the_robot_park_on_a_tower():
    spots = [(0.03, 0.03), (0.1, 0.03)]
    scene = scene_of([["a", "b"], ["c"]], table=(0.14, 0.06), spots=spots)
    result = planned(scene, Rests("a", "hand"))
    assert moves_of(result) == [("b", "hand"), ("b", "c"), ("a", "hand")]


def test_twenty_objects_are_spread_with_room_for_the_fingers():
    ids = [f"b{number}" for number in range(20)]
    scene = scene_of([ids], table=TABLE, spots=[(0.3, 0.2)])
    end = end_of(scene, planned(scene, *(Rests(thing, "table") for thing in ids)))
    spots = [where(end, thing) for thing in ids]
    assert all(0.02 < x < 0.58 and 0.02 < y < 0.38 for x, y in spots)
    for (x, y), (u, v) in itertools.combinations(spots, 2):
        assert max(abs(x - u), abs(y - v)) > 0.069


def test_a_demanded_action_is_included_and_a_banned_one_avoided():
    scene, goal = scene_of([["a", "b"], ["c"], ["d"]]), Rests("a", "c")
    lift = Demand(ActionPattern("pickup", "d"), 0)
    forced = planned(scene, goal, demands=[lift])
    assert (forced.actions[0], len(forced.actions)) == (Action("d"), 6)
    banned = Demand(ActionPattern("putdown", "b", "table"), wanted=False)
    assert moves_of(planned(scene, goal, demands=[banned]))[1] == ("b", "d")
    buried = Demand(ActionPattern("pickup", "a"), 0)
    assert isinstance(planned(scene, goal, demands=[buried]), Impossible)


KNOCK = "holds(relation(on,{},table),I+1) :- occurs(pickup(robot,{}),I)."


def test_an_added_effect_shortens_the_plan():
    scene = scene_of([["a", "b"], ["c"]])
    result = planned(scene, Rests("c", "a"), rules=KNOCK.format("b", "c"))
    assert moves_of(result) == [("c", "hand"), ("c", "a")]
    assert [(step, each.thing, each.support) for step, each in result.side_effects] == [
        (0, "b", "table")
    ]


def test_an_added_effect_elsewhere_does_not_hinder_a_large_scene():
    towers = [[f"t{tower}_{level}" for level in range(5)] for tower in range(10)]
    rules = KNOCK.format("t9_4", "t0_4")
    result = planned(scene_of(towers), Rests("t0_0", "t1_0"), rules=rules)
    assert (len(result.actions), result.proven, len(result.side_effects)) == (18, True, 1)


def test_ids_that_look_like_rules_stay_text():
    odd, other = 'é "x"). :- a', "Not"
    assert moves_of(planned(scene_of([[odd], [other]]), Rests(odd, other))) == [
        (odd, "hand"),
        (odd, other),
    ]


def test_an_object_may_be_lifted_and_put_straight_back():
    rules = """
    touched(I+1) :- occurs(pickup(robot,b),I).
    touched(I+1) :- touched(I).
    -occurs(pickup(robot,c),I) :- step(I), not touched(I).
    -occurs(putdown(robot,b,B),I) :- step(I), B = (table;c)."""
    result = planned(scene_of([["a", "b"], ["c"]]), Rests("c", "hand"), rules=rules)
    assert moves_of(result) == [("b", "hand"), ("b", "a"), ("c", "hand")]
