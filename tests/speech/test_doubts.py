"""When the robot takes another reading than Whisper's first, and when it asks."""

from math import log

import numpy as np
import pytest
from whybot.assistant.speech.english import words
from whybot.assistant.speech.recognizers.whisper_doubts import Doubts, Reading

TOKENS = [" mug", " Mug", " pig", " mud", ","]
DOUBTS = Doubts(["mug", "pig", "red block"], TOKENS.__getitem__)


def reading(text, **certainties):
    return Reading(text, -0.1, 0, [(w, certainties.get(w, 1)) for w in words(text)], looped=False)


@pytest.mark.parametrize(
    ("rival", "certainty"), [(" Mug", 1), (",", 1), (" pig", 0.5), (" mud", 1 / 1.12)]
)
def test_an_equal_rival_counts_by_what_it_would_mean(rival, certainty):
    logits = np.array([0 if token in (" mug", rival) else -20 for token in TOKENS], "f")
    assert DOUBTS.certainties([0], [logits]) == [("mug", pytest.approx(certainty))]


@pytest.mark.parametrize(
    ("doubt", "asks"), [({"red": 0.6}, True), ({"block": 0.6}, False), ({"the": 0.1}, False)]
)
def test_the_word_that_picks_the_object_must_be_surest(doubt, asks):
    assert DOUBTS.weigh(reading("Lift the red block.", **doubt), ())[1] is asks


@pytest.mark.parametrize(
    ("first", "second", "odds", "taken", "asks"),
    [
        ("Lift the red lock.", "Lift the red block.", 0.5, "Lift the red block.", False),
        ("Lift the cake.", "Lift the pig.", 0.5, "Lift the pig.", True),
        ("Lift the cake.", "Lift the pig.", 0.05, "Lift the cake.", False),
        ("Never lift the pig.", "Lift the pig.", 0.9, "Never lift the pig.", False),
    ],
)
def test_a_likelier_reading_never_quietly_changes_the_object_or_drops_a_word(
    first, second, odds, taken, asks
):
    others = [(first, -1), (second, -1 + log(odds))]
    assert DOUBTS.weigh(reading(first), others) == (taken, asks)


@pytest.mark.parametrize(("link", "asks"), [("of", False), ("on", True)])
def test_on_after_a_side_may_be_a_misheard_of(link, asks):
    assert DOUBTS.weigh(reading(f"Put the pig to the left {link} the mug."), ())[1] is asks
