"""Learning from the robot's own placements and actions."""

from contextlib import closing

import numpy as np
import pytest
from whybot.asp.planning.planner import Planner
from whybot.asp.program import built_in
from whybot.assistant.learning.experience import learned_so_far, note_placement
from whybot.assistant.learning.trials import try_actions
from whybot.assistant.memory import Memory
from whybot.models.learning.action_laws import action_laws, is_known
from whybot.sim.dataset.sure_scenes import tower_scene
from whybot.world.actions import Action
from whybot.world.goals import Goal, Rests
from whybot.world.logic import Evidence, Origin
from whybot.world.scene import HAND, make_thing

IRREGULAR = "-holds(stable(A),I) :- holds(relation(above,A,B),I), has_surface(B,irregular)"


@pytest.fixture
def memory():
    with Memory(None) as made:
        made.set_axioms(Origin.LEARNED, ())
        yield made


def place(memory, shapes, held):
    """Put a pig on a tower of these shapes."""
    tower = [make_thing(f"t{level}", shape) for level, shape in enumerate(shapes)]
    scene = tower_scene(tower, [make_thing("pig", "animal")]).moved("pig", HAND)
    axioms = (*built_in(), *learned_so_far(memory))
    return note_placement(memory, axioms, scene, Action("pig", tower[-1].id), held)


def test_five_falls_from_a_ball_make_a_rule_that_is_stated_once(memory):
    news = [place(memory, ["ball"], held=False) for _ in range(6)]
    assert [len(each) for each in news] == [0, 0, 0, 0, 1, 0]
    assert str(news[4][0]) == IRREGULAR + "."
    assert news[4][0].evidence == Evidence(5, 5, own_actions=True)
    assert [a.evidence.cases for a in memory.learned_axioms()] == [6]


def test_an_exception_leaves_a_default_with_its_count(memory):
    for held in [True, *[False] * 9]:
        place(memory, ["ball"], held)
    (rule,) = memory.learned_axioms()
    assert rule.is_default and str(rule).startswith(IRREGULAR)
    assert rule.evidence == Evidence(9, 10, own_actions=True)


def test_a_rule_that_later_placements_refute_is_forgotten(memory):
    for held in [True, *[False] * 7]:
        place(memory, ["ball"], held)
    assert memory.learned_axioms()
    for _ in range(10):
        place(memory, ["ball"], held=True)
    assert memory.learned_axioms() == ()


@pytest.mark.parametrize("height", [1, 3])
def test_falls_from_plain_cubes_never_forbid_stacking(memory, height):
    for _ in range(7):
        place(memory, ["cube"] * height, held=False)
    assert all(axiom.is_default for axiom in memory.learned_axioms())


def test_what_the_bundled_rules_foresee_is_not_learned_again():
    with Memory(None) as memory:
        assert not any(place(memory, ["ball"], held=False) for _ in range(6))
        assert memory.learned_axioms() is None


@pytest.fixture(scope="module")
def recovery():
    """The built-in rules less two, and the laws that trying actions then finds to be new."""
    trials = list(try_actions(90, seed=1))
    laws = action_laws(trials, np.random.default_rng(0))
    assert all(is_known(law, built_in(), trials) for law in laws)
    missing = ("holds(in_hand(robot,A),", "-occurs(pickup(robot,A),I) :- holds(relation(below")
    rest = [axiom for axiom in built_in() if not str(axiom).startswith(missing)]
    return rest, tuple(law for law in laws if not is_known(law, rest, trials))


def test_trying_actions_recovers_exactly_the_missing_laws(recovery):
    assert list(map(str, recovery[1])) == [
        "holds(in_hand(robot,A),I+1) :- occurs(pickup(robot,A),I).",
        "-occurs(pickup(robot,A),I) :- holds(relation(below,A,D),I).",
    ]


def test_a_recovered_law_is_remembered_and_planned_with(recovery, memory):
    rest, laws = recovery
    memory.set_axioms(Origin.LEARNED, laws)
    assert memory.learned_axioms() == laws
    scene = tower_scene([make_thing("low", "cube"), make_thing("high", "cube")])
    with closing(Planner()) as planner:
        plan = planner.plan(scene, Goal((Rests("low", HAND),)), (*rest, *laws), seconds=60)
    assert [action.thing for action in plan.actions] == ["high", "high", "low"]
