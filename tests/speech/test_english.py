import pytest
from whybot.assistant.speech import english
from whybot.nlu.stop import is_stop

NAMES = ["the red block", "the green can", "the pig"]


@pytest.mark.parametrize(
    ("text", "unfinished"),
    [
        ("Put the red block on", True),
        ("Put the red block.", True),
        ("Can you put the pig?", True),
        ("Pick up the red.", True),
        ("Pick up the pig and...", True),
        ("Why did you move the", True),
        ("Put it down.", False),
        ("Put the pig next to the green can.", False),
        ("What is the pig on?", False),
        ("Is it red?", False),
        ("Go on.", False),
        ("", False),
    ],
)
def test_half_a_sentence_is_waited_for(text, unfinished):
    assert english.sounds_unfinished(text, NAMES) is unfinished


@pytest.mark.parametrize(
    ("text", "wake_word", "rest"),
    [
        ("Robot, pick it up.", "robot", "pick it up."),
        ("Hey robot! Why?", "Robot", "Why?"),
        ("Why-bot.", "why bot", ""),
        ("Robots are dull.", "robot", None),
        ("I told the robot to lift it.", "robot", None),
    ],
)
def test_the_wake_word_must_open_the_sentence(text, wake_word, rest):
    assert english.after_wake_word(text, wake_word) == rest


@pytest.mark.parametrize(
    ("text", "stops"),
    [
        ("the blue block stop on the", True),
        ("That's wrong. Hold on!", True),
        ("Can you stop?", True),
        ("Why did you stop?", False),
        ("Put it on top.", False),
    ],
)
def test_stop_is_found_amid_other_talk(text, stops):
    assert bool(english.stop_phrases(text, is_stop)) is stops


def test_the_prompt_names_every_object_of_a_full_table():
    names = [f"the thing{number}" for number in range(20)]
    assert {name[4:] for name in names} <= set(english.words(english.example_talk(names)))
