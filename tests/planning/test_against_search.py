"""The planner beside an exhaustive search that shares nothing with it."""

import random

import pytest
from support import plan_laws
from support.plan_cases import blocks_case, moves_of, random_case, random_towers, supports_in
from whybot.asp.planning.worker import plan


def solve(case):
    return plan(case.scene, case.goal, case.axioms, 60)


@pytest.mark.parametrize("kind", plan_laws.KINDS, ids=lambda kind: kind.__name__)
def test_each_kind_of_rule_is_obeyed_at_the_least_cost(kind):
    for seed in range(8):
        case = random_case(seed, laws=(1, 1), kinds=[kind])
        assert case.verdict(solve(case)) in ("optimal", "refused"), seed


@pytest.mark.parametrize("seed", range(100))
def test_mixed_rules_and_defaults(seed):
    case = random_case(seed)
    assert case.verdict(solve(case)) in ("optimal", "refused")


def rearrangement(seed, blocks):
    rng, ids = random.Random(seed), [f"b{number}" for number in range(blocks)]
    return blocks_case(random_towers(rng, ids, 0.8), supports_in(random_towers(rng, ids, 0.8)))


@pytest.mark.parametrize("seed", range(12))
def test_whole_rearrangements_are_shortest(seed):
    case = rearrangement(seed, 6)
    assert case.verdict(solve(case)) == "optimal"


def test_two_hundred_blocks_are_rearranged():
    case = rearrangement(0, 200)
    result = solve(case)
    assert result.proven
    assert case.puzzle.cost_of(moves_of(result)) == (0, len(result.actions))


def test_the_oracle_tells_bad_plans_from_the_best():
    puzzle = blocks_case([["a", "b"], ["c"]], {"a": "c"}).puzzle
    best = [("b", "hand"), ("b", "table"), ("a", "hand"), ("a", "c")]
    assert puzzle.cost_of(best) == puzzle.least_cost() == (0, 4)
    assert puzzle.cost_of(best[2:]) is None
    assert puzzle.cost_of(best[:2]) is None
    assert puzzle.cost_of([("c", "hand"), ("c", "table"), *best]) == (0, 6)
