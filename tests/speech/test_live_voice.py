"""Through a real PulseAudio server, in real time."""

import contextlib
import time

import numpy as np
import pytest
from support.pulse import DEVICE, wait_until
from support.speech import NAMES, spoken
from whybot.assistant.settings import Settings
from whybot.assistant.speech.audio import RATE
from whybot.assistant.speech.english import words
from whybot.assistant.speech.live.devices import list_devices
from whybot.assistant.speech.live.voice import State, Voice, VoiceEvents

LONG_REPLY = "I picked up the blue block and put it down on the table. " * 30


class Watched:
    def __init__(self, **choices):
        self.levels, self.states, self.heard, self.stops, self.faults = [], [], [], [], []
        events = VoiceEvents(
            self.levels.append,
            self.states.append,
            lambda heard: self.heard.append(" ".join(words(heard.text))),
            lambda: self.stops.append(True),
            self.faults.append,
        )
        settings = Settings(**{"microphone": DEVICE, "loudspeaker": DEVICE} | choices)
        self.voice = Voice(settings, lambda: NAMES, events)

    def until(self, state):
        wait_until(lambda: self.states[-1:] == [state])


@pytest.fixture
def watch(whisper):
    with contextlib.ExitStack() as voices:

        def start(**choices):
            watched = Watched(**choices)
            voices.callback(watched.voice.close)
            return watched

        yield start


def test_it_hears_a_request_and_its_answer_reaches_the_loudspeaker(room, watch, whisper):
    robot = watch()
    robot.until(State.LISTENING)
    room.speak(spoken("Pick up the apple."))
    assert wait_until(lambda: robot.heard) == ["pick up the apple"]
    with room.tap("loudspeaker") as tap:
        robot.voice.say("What is on the table?")
        sound = b""
        while not np.frombuffer(sound, np.int16).any():
            sound = tap.read(1024)
        sound += tap.read(2 * 2 * RATE)
    played = np.frombuffer(sound, np.int16).astype("f") / 2**15
    assert words(whisper.hear(played, NAMES).text)[-2:] == ["the", "table"]
    assert State.HEARING in robot.states and State.SPEAKING in robot.states
    assert max(robot.levels) > 0.5 and robot.faults == []


def test_fed_its_own_voice_it_obeys_only_the_person(room, watch):
    room.feed_back()
    robot = watch()
    robot.until(State.LISTENING)
    robot.voice.say("Put the red block on the blue block. Stop.")
    robot.until(State.SPEAKING)
    robot.until(State.LISTENING)
    robot.voice.say(LONG_REPLY)
    time.sleep(3)
    assert max(robot.levels) > 0.5, "the microphone should have heard the robot"
    assert robot.heard == robot.stops == []
    # On a busy machine the sound can break up, so the person may have to say it again.
    for _ in range(4):
        if not robot.stops:
            room.speak(spoken("Stop!"))
            time.sleep(0.5)
    assert wait_until(lambda: robot.stops, 10) == [True]
    wait_until(lambda: robot.states[-1] == State.LISTENING, 10)
    assert set(robot.heard) <= {"stop"}


def test_the_talk_key_interrupts_the_robot_and_admits_a_request(room, watch):
    robot = watch(push_to_talk=True)
    robot.until(State.WAITING)
    robot.voice.say(LONG_REPLY)
    robot.until(State.SPEAKING)
    time.sleep(0.3)
    robot.voice.toggle_talk()
    wait_until(lambda: robot.states[-1] == State.LISTENING, 10)
    room.speak(spoken("Why did you pick up the apple?"))
    assert wait_until(lambda: robot.heard) == ["why did you pick up the apple"]
    robot.until(State.WAITING)


def test_unplugged_devices_are_reported_and_can_be_plugged_in_again(room, watch):
    robot = watch()
    robot.until(State.LISTENING)
    room.unplug()
    robot.until(State.OFF)
    assert any("You can still type" in fault for fault in robot.faults)
    robot.voice.say("Nobody hears this.")
    room.start()
    robot.voice.use_devices(DEVICE, DEVICE)
    robot.until(State.LISTENING)
    room.speak(spoken("Pick up the apple."))
    assert wait_until(lambda: robot.heard) == ["pick up the apple"]


def test_a_wrong_device_name_lists_the_right_ones(room, watch):
    number = list_devices("input").index(DEVICE) + 1
    robot = watch(microphone="studio")
    robot.until(State.OFF)
    [fault] = robot.faults
    assert "No microphone matches 'studio'" in fault and f"{number} {DEVICE}" in fault
    robot.voice.use_devices(str(number), DEVICE)
    robot.until(State.LISTENING)


def test_with_no_devices_it_says_so(no_sound_card, watch):
    robot = watch()
    robot.until(State.OFF)
    assert robot.faults == [
        "No loudspeaker was found. Replies are shown but not spoken.",
        "No microphone was found. You can still type.",
    ]


def test_a_crash_in_portaudio_is_only_a_message(no_sound_card, tmp_path, watch):
    (tmp_path / "alsa.conf").write_text("")  # PortAudio 19.6 aborts on this
    robot = watch()
    robot.until(State.OFF)
    assert robot.faults[-1].endswith("You can still type.")
