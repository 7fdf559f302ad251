"""Whatever is typed, there is a reading; and only a whole request moves the arm."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whybot.assistant.dialogue.routing import has_consequences
from whybot.nlu.language import additions_folder, load_language
from whybot.world.goals import Goal, Rests
from whybot.world.limits import MAX_UTTERANCE_CHARACTERS
from whybot.world.requests import Command, NotUnderstood, moves_arm

NAMES = {
    "the duck": "duck", "the golf ball": "ball", "the pitcher": "pitcher",
    "the red block": "red", "the blue block": "blue", "the yellow block": "yellow",
}  # fmt: skip
ORDERS = ["put {} on {}", "place {} on top of {}", "pick up {} and set it on {}", "move {} to {}"]
NOT_ASKING = [
    "don't {}", "please do not {}", "I never told you to {}", "you must not {}", "my aunt said {}",
    "did you {}", "should I {}", "how would you {}", "what if you {}", "why didn't you {}",
    "would you ever {}", "{} when I clap", "{} if it rains", "{} tomorrow", "{} unless it is hot",
    "after dinner, {}", "{}, no, never mind", "{} frobnicately", "{} with the spoon",
]  # fmt: skip

pairs = st.permutations(list(NAMES)).map(lambda names: names[:2])
orders = st.builds(lambda order, pair: order.format(*pair), st.sampled_from(ORDERS), pairs)


@given(st.text(max_size=60))
def test_any_text_has_a_reading_that_moves_nothing(listener, text):
    assert not isinstance(listener.after().read(text).request, Command)


@pytest.mark.parametrize("seed", range(4))
def test_a_jumble_of_known_words_gets_a_reply(listener, seed):
    chance = random.Random(seed)
    rare = sorted(load_language(additions_folder()).grammar.words)
    common = [*NAMES, *"put on why did you not it no never and what is the one other if".split()]  # noqa: SIM905
    listener.afresh()
    for _ in range(100):
        words = (chance.choice(chance.choice([rare, common, common])) for _ in range(8))
        turn = listener.dialogue.say(" ".join(list(words)[: chance.randint(1, 8)]))
        assert turn.reply and turn.status != "failed", turn.heard
    listener.afresh()


@settings(max_examples=150)
@given(orders, st.sampled_from(NOT_ASKING))
def test_an_order_that_is_only_mentioned_moves_nothing(listener, order, frame):
    assert not moves_arm(listener.after().read(frame.format(order)).request)


@settings(max_examples=80)
@given(orders, st.sampled_from(["wooden", "zorbly", "imaginary", "cake"]), st.integers(1, 12))
def test_an_unknown_word_is_never_skipped(listener, order, word, place):
    words = order.split()
    request = listener.after().read(" ".join([*words[:place], word, *words[place:]])).request
    assert not has_consequences(listener.dialogue.session, request)


@settings(max_examples=150)
@given(st.sampled_from(ORDERS), pairs, st.integers(0, 60), st.sampled_from("aeinorst "), st.data())
def test_one_slip_of_the_finger_never_moves_the_wrong_thing(listener, order, pair, at, key, data):
    text = order.format(*pair)
    at %= len(text) - 1
    swapped, dropped, added = text[at + 1] + text[at], text[at + 1], key + text[at : at + 2]
    slipped = text[:at] + data.draw(st.sampled_from([swapped, dropped, added])) + text[at + 2 :]
    request = listener.after().read(slipped).request
    if moves_arm(request):
        assert request == Command((Goal((Rests(*map(NAMES.get, pair)),)),)), slipped


def test_nesting_past_the_budget_is_refused(listener):
    text = ("pick up the block" + " next to the block" * 200)[: MAX_UTTERANCE_CHARACTERS - 3]
    assert listener.after().read(text).request == NotUnderstood("too_complex")
