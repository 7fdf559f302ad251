"""The listener with the real detector and recogniser."""

import numpy as np
import pytest
from support.listening import Scenario, said
from support.speech import noise
from whybot.assistant.speech.audio import RATE

ORDER = "Pick up the apple."


def test_a_request_is_delivered_once_soon_after_its_end(whisper):
    scenario = Scenario(whisper)
    end = scenario.play(1, ORDER)
    scenario.play(2)
    assert scenario.texts == ["pick up the apple"] and not scenario.heard[0].unsure
    assert 0.4 < scenario.heard_at[0] - end < 0.7


def test_decoding_happens_in_the_closing_pause_and_not_again(whisper, monkeypatch):
    scenario, decoded_at, decode = Scenario(whisper), [], whisper.decode
    monkeypatch.setattr(whisper, "decode", lambda *a: decoded_at.append(scenario.now) or decode(*a))
    scenario.play(ORDER, 1)
    assert decoded_at[-1] < scenario.heard_at[0] - 0.3


def test_a_hesitation_does_not_split_a_request(whisper):
    scenario = Scenario(whisper)
    scenario.play("Put the apple on the", 1.0, "red block.", 1)
    assert scenario.texts == ["put the apple on the red block"]


def test_a_minute_of_talk_is_refused_whole(whisper):
    scenario = Scenario(whisper)
    scenario.play(*[ORDER] * round(64 * RATE / len(said(ORDER))), 1, late=True)
    assert scenario.heard == [] and "60 s" in scenario.refusals[0]
    scenario.play(ORDER, 1)
    assert scenario.texts == ["pick up the apple"]


def test_a_quiet_voice_is_heard_after_a_loud_one_and_a_minute_of_noise(whisper):
    scenario = Scenario(whisper)
    scenario.play(ORDER, noise(60, 0.005), said("Where is the mug?") * np.float32(0.1), 1)
    assert scenario.texts == ["pick up the apple", "where is the mug"]


def test_noise_is_neither_a_request_nor_a_stop(whisper):
    scenario = Scenario(whisper)
    scenario.busy = True
    scenario.play(noise(1, 0.2), 0.5, noise(0.05, 0.8), 1, noise(2, 0.02), 1)
    assert scenario.heard == scenario.stops == []


@pytest.mark.parametrize("mode", [{}, {"wake_word": "robot"}, {"push_to_talk": True}], ids=str)
def test_stop_is_heard_in_every_mode_before_the_pause_closes(whisper, mode):
    scenario = Scenario(whisper, **mode)
    scenario.busy = True
    end = scenario.play(0.5, "Stop!")
    scenario.play(1)
    assert len(scenario.stops) == 1 and scenario.stops[0] - end < 0.3
    assert scenario.heard == []


def test_stop_does_not_wait_for_the_talk_to_end(whisper):
    scenario = Scenario(whisper)
    scenario.busy = True
    end = scenario.play("stop stop that is the wrong one put the apple on the mug")
    scenario.play(2)
    assert scenario.stops[0] < end - 1
    assert scenario.heard == []


def test_the_wake_word_admits_one_request(whisper):
    scenario = Scenario(whisper, wake_word="robot")
    scenario.play("Pick up the mug.", 1, "Robot, pick up the apple.", 1, "Pick up the mug.", 1)
    assert scenario.texts == ["pick up the apple"]


def test_the_wake_word_alone_is_good_for_a_few_seconds(whisper):
    scenario = Scenario(whisper, wake_word="robot")
    scenario.play("Hey robot.", 2, ORDER, 1, "Hey robot.", 10, "Pick up the mug.", 1)
    assert scenario.texts == ["pick up the apple"]


def test_push_to_talk_ignores_speech_without_the_key(whisper):
    scenario = Scenario(whisper, push_to_talk=True)
    scenario.play("Pick up the mug.", 1)
    scenario.attention.wake(by_key=True)
    scenario.play(ORDER, 0.1)
    scenario.listener.end_utterance()
    assert scenario.texts == ["pick up the apple"]


@pytest.mark.parametrize("own", ["Put the red block on the orange block.", "Stop.", "Yes."])
def test_the_robot_does_not_obey_itself(whisper, own):
    scenario = Scenario(whisper)
    scenario.talk_over(own)
    assert scenario.heard == scenario.stops == []


def test_stop_is_heard_over_the_robots_voice(whisper):
    scenario = Scenario(whisper)
    scenario.talk_over("I picked up the blue block and then I put it down on the table", "Stop!", 2)
    assert len(scenario.stops) == 1 and 2 < scenario.stops[0] < 3


def test_an_answer_may_repeat_the_words_of_the_question(whisper):
    scenario, question = Scenario(whisper), "Do you mean the red block or the orange block?"
    scenario.talk_over(question, "The orange block.", len(said(question)) / RATE + 0.45)
    assert scenario.texts == ["the orange block"] and not scenario.heard[0].unsure


def test_a_request_begun_over_the_robot_is_asked_about_first(whisper):
    scenario, reply = Scenario(whisper), "That was because it has an irregular surface."
    scenario.talk_over(reply, ORDER, len(said(reply)) / RATE - 0.3)
    assert scenario.texts == ["pick up the apple"] and scenario.heard[0].unsure
