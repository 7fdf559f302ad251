"""The planner beside an exhaustive search that shares nothing with it."""

import os
import random

import pytest
from support import plan_laws
from support.plan_cases import blocks_case, moves_of, random_case, random_towers, supports_in
from whybot.asp.planning.worker import plan
from whybot.world.actions import ActionPattern
from whybot.world.goals import Demand, Impossible


def solve(case):
    return plan(case.scene, case.goal, case.axioms, 60)


@pytest.mark.parametrize("kind", plan_laws.KINDS, ids=lambda kind: kind.__name__)
def test_each_kind_of_rule_is_obeyed_at_the_least_cost(kind):
    for seed in range(5):
        case = random_case(seed, laws=(1, 1), kinds=[kind])
        assert case.verdict(solve(case)) in ("optimal", "refused"), seed


@pytest.mark.parametrize("seed", range(50))
def test_mixed_rules_and_defaults(seed):
    case = random_case(seed)
    assert case.verdict(solve(case)) in ("optimal", "refused")


@pytest.mark.parametrize("seed", range(int(os.environ.get("WHYBOT_DEMAND_CASES", 16))))
def test_a_forced_action_is_a_dead_end_only_if_it_really_is(seed):
    case, rng = random_case(seed, objects=(3, 4)), random.Random(seed)
    start, first = case.puzzle.start, seed % 2
    thing, to = move = (
        rng.choice(case.puzzle.options(start))
        if first
        else tuple(rng.sample(list(case.scene.things), 2))
    )
    pattern = (
        ActionPattern("pickup", thing) if to == "hand" else ActionPattern("putdown", thing, to)
    )
    result = plan(case.scene, case.goal, case.axioms, 60, [Demand(pattern, 0 if first else None)])
    puzzle = case.demanding(move, first)
    if puzzle.least_cost() is None:
        assert isinstance(result, Impossible)
    else:
        cost = puzzle.cost_of(moves_of(result))
        assert cost is not None
        # The planner, unlike the oracle, counts no exception for the forced action.
        assert cost == puzzle.least_cost() or any(law.default for law in puzzle.laws)


def rearrangement(seed, blocks):
    rng, ids = random.Random(seed), [f"b{number}" for number in range(blocks)]
    return blocks_case(random_towers(rng, ids, 0.8), supports_in(random_towers(rng, ids, 0.8)))


@pytest.mark.parametrize("seed", range(6))
def test_whole_rearrangements_are_shortest(seed):
    case = rearrangement(seed, 6)
    assert case.verdict(solve(case)) == "optimal"


def test_two_hundred_blocks_are_rearranged():
    case = rearrangement(0, 200)
    result = solve(case)
    assert result.proven
    assert case.puzzle.cost_of(moves_of(result)) == (0, len(result.actions))


def test_a_first_action_is_forced_in_a_large_rearrangement():
    case = rearrangement(1, 40)
    free = [thing for thing in case.scene.things if case.scene.is_clear(thing)]
    lift = Demand(ActionPattern("pickup", free[-1]), 0)
    result = plan(case.scene, case.goal, case.axioms, 60, [lift])
    assert result.proven
    assert case.demanding((free[-1], "hand"), True).cost_of(moves_of(result)) is not None


def test_the_oracle_tells_bad_plans_from_the_best():
    puzzle = blocks_case([["a", "b"], ["c"]], {"a": "c"}).puzzle
    best = [("b", "hand"), ("b", "table"), ("a", "hand"), ("a", "c")]
    assert puzzle.cost_of(best) == puzzle.least_cost() == (0, 4)
    assert puzzle.cost_of(best[2:]) is None
    assert puzzle.cost_of(best[:2]) is None
    assert puzzle.cost_of([("c", "hand"), ("c", "table"), *best]) == (0, 6)
