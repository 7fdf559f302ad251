"""Through a real PulseAudio server, in real time.

On a busy machine sound can break up, so the person says a thing again until it has its effect.
The exact timing of what is heard is tested without a clock, in test_listener.py.
"""

import contextlib

import numpy as np
import pytest
from support.pulse import DEVICE, wait_until
from support.speech import NAMES, spoken
from whybot.assistant.settings import Settings
from whybot.assistant.speech.audio import RATE, silence
from whybot.assistant.speech.english import words
from whybot.assistant.speech.live.devices import list_devices
from whybot.assistant.speech.live.voice import State, Voice, VoiceEvents

LONG_REPLY = "I picked up the blue block and put it down on the table. " * 60


class Watched:
    def __init__(self, **choices):
        self.levels, self.states, self.heard, self.stops, self.faults = [], [], [], [], []
        self._states_seen = 0
        events = VoiceEvents(
            self.levels.append,
            self.states.append,
            self.heard.append,
            lambda: self.stops.append(True),
            self.faults.append,
        )
        settings = Settings(**{"microphone": DEVICE, "loudspeaker": DEVICE} | choices)
        self.voice = Voice(settings, lambda: NAMES, events)

    def until(self, state):
        """Wait for a state, however brief, that follows the last one waited for."""
        wait_until(lambda: state in self.states[self._states_seen :])
        self._states_seen = self.states.index(state, self._states_seen) + 1

    def has_heard(self, text):
        return any(words(heard.text) == words(text) for heard in self.heard)

    def tell(self, room, text, effect=None, prepare=lambda: None):
        for _ in range(8):
            prepare()
            room.speak(spoken(text))
            room.speak(silence(1))
            wait_until(lambda: self.states[-1] != State.HEARING)
            if effect() if effect else self.has_heard(text):
                return
        pytest.fail(f"{text!r} was heard as {self.heard}")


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
    robot.tell(room, "Pick up the apple.")
    assert State.HEARING in robot.states and max(robot.levels) > 0.5

    def speak_and_overhear():
        with room.tap("loudspeaker") as tap:
            tap.read(1024)
            robot.voice.say("What is on the table?")
            wait_until(lambda: any(tap.read(1024)))
            sound = tap.read(2 * 2 * RATE)
        return words(whisper.hear(np.frombuffer(sound, np.int16) / np.float32(2**15), NAMES).text)

    assert any(speak_and_overhear()[-2:] == ["the", "table"] for _ in range(8))
    assert State.SPEAKING in robot.states and robot.faults == []


def test_fed_its_own_voice_it_obeys_only_the_person(room, watch):
    room.feed_back()
    robot = watch()
    robot.until(State.LISTENING)
    robot.voice.say("Put the red block on the blue block. Stop. Pick up the apple.")
    wait_until(lambda: max(robot.levels, default=0) > 0.5)  # the microphone hears the robot
    robot.until(State.SPEAKING)
    robot.until(State.LISTENING)
    room.speak(silence(1))
    assert robot.stops == [] and [heard for heard in robot.heard if not heard.unsure] == []
    robot.voice.say(LONG_REPLY)
    robot.until(State.SPEAKING)
    room.speak(silence(1.5))
    robot.tell(room, "Stop!", lambda: robot.stops)
    wait_until(lambda: robot.states[-1] == State.LISTENING, 60)  # far sooner than the reply's end


def test_the_talk_key_interrupts_the_robot_and_admits_a_request(room, watch):
    robot = watch(push_to_talk=True)
    robot.until(State.WAITING)
    robot.voice.say(LONG_REPLY)
    robot.until(State.SPEAKING)

    def press_the_key():
        if robot.states[-1] != State.LISTENING:
            robot.voice.toggle_talk()
        wait_until(lambda: robot.states[-1] == State.LISTENING, 60)

    robot.tell(room, "Why did you pick up the apple?", prepare=press_the_key)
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
    robot.tell(room, "Pick up the apple.")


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
