import numpy as np
import pytest
from support.speech import echo_of, noise, spoken
from whybot.assistant.speech.activity import FRAME
from whybot.assistant.speech.audio import RATE, decibels, silence
from whybot.assistant.speech.live.echo import EchoCanceller

LAG = 768


@pytest.fixture(scope="module")
def played():
    return spoken("I picked up the blue block and put it on the table, then I moved the pig. " * 2)


def clean(heard, played):
    canceller, starts = EchoCanceller(), range(0, len(heard) - FRAME, FRAME)
    frames = [canceller.clean(heard[i : i + FRAME], played[i : i + FRAME]) for i in starts]
    return np.concatenate(frames)[LAG:]


@pytest.mark.parametrize("delay", [0.02, 0.6])
def test_the_echo_goes_and_the_person_stays(played, delay):
    echo, person = echo_of(played, delay), np.zeros_like(played)
    word = spoken("Wait a moment!") * 0.5
    person[4 * RATE : 4 * RATE + len(word)] = word
    cleaned = clean(echo + person, played)
    both = slice(4 * RATE, 5 * RATE)
    assert decibels(cleaned[both] - person[both]) < decibels(echo[both]) - 18


@pytest.mark.parametrize("change", [{"delay": 0.3}, {"gain": 2}], ids=["delay", "volume"])
def test_it_follows_a_change_within_three_seconds(played, change):
    heard = np.concatenate([echo_of(played)[: 3 * RATE], echo_of(played, **change)[3 * RATE :]])
    later = slice(6 * RATE, 8 * RATE)
    assert decibels(clean(heard, played)[later]) < decibels(heard[later]) - 18


@pytest.mark.parametrize("headphones", [True, False])
def test_without_an_echo_nothing_is_changed(played, headphones):
    heard = noise(3)
    cleaned = clean(heard, played if headphones else silence(3))
    assert np.array_equal(cleaned, heard[: len(cleaned)])
