"""The two groundings and the control node, on clouds whose relation is plain."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from whybot.models.grounding import qualitative
from whybot.models.grounding.control import Grounding
from whybot.models.grounding.metric import (
    MetricModel,
    angle_histogram,
    chi_squared,
    intersection,
)
from whybot.models.grounding.pairs import Cloud, Pair, opposite
from whybot.world.scene import Grounded, Source

LATTICE = np.array(list(itertools.product(np.linspace(-0.5, 0.5, 6), repeat=3)))
OFFSETS = {
    "left": (-0.1, 0.02, 0), "right": (0.1, 0.02, 0), "front": (0.02, -0.1, 0),
    "behind": (0.02, 0.1, 0), "above": (0, 0.01, 0.1), "below": (0, 0.01, -0.1), "in": (0, 0, 0),
}  # fmt: skip
RIGHT_AND_BACK = (0.12, 0.1, 0)


def pair_at(offset, side=0.04):
    """A cube at this offset from one of 5 cm."""
    return Pair(Cloud(LATTICE * side + offset), Cloud(LATTICE * 0.05))


@pytest.fixture(scope="module")
def taught():
    grounding = Grounding()
    grounding.correct(pair_at(RIGHT_AND_BACK), "behind")
    return grounding


@pytest.mark.parametrize("word", OFFSETS)
def test_each_position_by_each_grounding(word):
    metric = MetricModel()
    for name, offset in OFFSETS.items():
        metric.learn(pair_at(offset), name, from_person=True)
    unseen = pair_at(1.5 * np.array(OFFSETS[word]) + 0.004, side=0.03)
    assert qualitative.position(unseen) == metric.position(unseen, OFFSETS) == word


@pytest.mark.parametrize(
    ("gap", "word"),
    [(0.008, "touching"), (0.012, "not_touching"), (0.95, "not_touching"), (1.05, "far")],
)
def test_the_distances_of_equation_3_4(gap, word):
    assert qualitative.distance(pair_at((0.05 + gap, 0, 0), side=0.05)) == word


def test_the_histogram_measures():
    h, g = np.array([0.5, 0.5, 0]), np.array([0, 0.25, 0.75])
    assert chi_squared(h, g) == pytest.approx((0.5 + 0.0625 / 0.75 + 0.75) / 2)
    assert intersection(h, g) == 0.25


def test_practice_fades_with_the_root_of_its_count_and_a_person_counts_for_half():
    pairs = [pair_at((0.1, y, 0)) for y in (0, 0.05, -0.05)]
    first, second, third = map(angle_histogram, pairs)
    metric = MetricModel()
    for pair, from_person in zip(pairs, (False, False, True), strict=True):
        metric.learn(pair, "right", from_person)
    practised = first + (second - first) / 2**0.5
    assert metric.words["right"] == pytest.approx((practised + third) / 2)


def test_one_correction_carries_to_like_pairs_and_leaves_plain_ones_alone(taught):
    alike = pair_at((0.18, 0.16, 0))
    assert Grounding().position(alike) == Grounded("right", Source.QUALITATIVE)
    assert taught.position(alike) == Grounded("behind", Source.METRIC)
    assert [taught.position(pair_at(at)).relation for at in OFFSETS.values()] == list(OFFSETS)


def test_trust_returns_to_the_grounding_that_people_agree_with():
    grounding, pair = Grounding(), pair_at(RIGHT_AND_BACK)
    grounding.correct(pair, "behind")
    for _ in range(2):
        grounding.judge(pair, "right")
    assert grounding.position(pair) == Grounded("right", Source.QUALITATIVE)


@given(st.tuples(*[st.floats(-0.3, 0.3)] * 3))
def test_converses_agree(taught, offset):
    pair = pair_at(offset)
    assert taught.position(pair.converse).relation == opposite(taught.position(pair).relation)


def test_a_record_gives_the_same_answers(taught):
    restored = Grounding.from_record(json.loads(json.dumps(taught.as_record())))
    for offset in np.random.default_rng(0).uniform(-0.3, 0.3, (30, 3)):
        pair = pair_at(offset)
        assert restored.position(pair) == taught.position(pair)
        assert restored.distance(pair) == taught.distance(pair)


@pytest.mark.parametrize("damage", [{"words": {"left": [1.0]}}, {"tally": {"metric left": [3, 1]}}])
def test_a_damaged_record_is_refused(taught, damage):
    with pytest.raises(ValueError, match=r"malformed|impossible"):
        Grounding.from_record(taught.as_record() | damage)
