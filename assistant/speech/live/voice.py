"""A spoken conversation's ears and mouth, as one object for a user interface."""

import queue
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from ....world.errors import WhybotError
from ...settings import Settings
from ..activity import FRAME_SECONDS
from ..audio import decibels
from ..english import as_sentence, sentences
from ..recognizers.base import Heard
from ..recognizers.open import open_recognizer
from .attention import Attention
from .devices import Devices
from .listener import Listener, Surroundings
from .sound_card import NOUNS, Direction, Report
from .talker import UNSPOKEN, Talker

_CONSEQUENCES: dict[Direction, str] = {
    "input": "You can still type.",
    "output": UNSPOKEN,
}
_METER_DECIBELS, _METER_STEPS = 60, 20
_LATE_FRAMES = 12
# Waking up is most of what idle listening costs, and the start of speech can wait this long.
_IDLE_FRAMES = 4


class State(StrEnum):
    LOADING = "loading"
    LISTENING = "listening"
    HEARING = "hearing"
    THINKING = "thinking"
    SPEAKING = "speaking"
    WAITING = "waiting"  # for the talk key
    OFF = "off"


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class VoiceEvents:
    """Called on the voice's own threads, so none may block."""

    level: Callable[[float], None] = _ignore  # 0 to 1, whenever it changes
    state: Callable[[State], None] = _ignore
    heard: Callable[[Heard], None] = _ignore
    stop: Callable[[], None] = _ignore  # said while the robot was busy or talking
    fault: Callable[[str], None] = _ignore


class Voice:
    """Starts at once and loads behind the scenes. Any thread may call any method."""

    def __init__(
        self, settings: Settings, names: Callable[[], Iterable[str]], events: VoiceEvents
    ) -> None:
        self._settings, self._events = settings, events
        self._attention = Attention(settings.wake_word, settings.push_to_talk)
        self._talker = Talker(settings, events.fault)
        self._around = Surroundings(
            names,
            robot_active=lambda: self._busy or self._talker.talking,
            robot_words=self._talker.recent_words,
            heard=events.heard,
            stop=self._stop,
            refuse=events.fault,
        )
        self._busy = self._closed = False
        self._state: State | None = None
        self._level = 0.0
        self._devices: Devices | None = None
        self._listener: Listener | None = None
        self._orders: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self.use_devices(settings.microphone, settings.loudspeaker)
        self._thread = threading.Thread(target=self._run, name="voice", daemon=True)
        self._thread.start()

    def say(self, text: str) -> None:
        self._talker.say(text)
        if any(sentence.endswith("?") for sentence in sentences(text)):
            self._attention.expect_answer()

    def hush(self) -> None:
        self._talker.hush()

    def set_busy(self, busy: bool) -> None:
        """During a turn, "stop" is searched for in everything that is said."""
        self._busy = busy

    def toggle_talk(self) -> None:
        """Listen to one utterance with no wake word. Called again, end it now."""
        self.hush()
        self._orders.put(self._toggle_talk)

    def use_devices(self, microphone: str | None, loudspeaker: str | None) -> None:
        """Switch devices, or try them again after a fault. None is the system's default."""
        self._orders.put(lambda: self._connect(microphone, loudspeaker))

    def close(self) -> None:
        self._closed = True
        self._talker.close()
        self._orders.put(_ignore)
        self._thread.join(timeout=2)

    def _run(self) -> None:
        while not self._closed:
            try:
                if self._devices is None or not self._orders.empty():
                    self._orders.get()()
                else:
                    idle = self._state in (State.LISTENING, State.WAITING, State.OFF)
                    self._take(self._devices.report(_IDLE_FRAMES if idle else 1))
            # Whatever went wrong, the person must hear of it and typing must go on.
            except Exception as error:
                self._disconnect()
                self._events.fault(f"{as_sentence(error)} {_CONSEQUENCES['input']}")
            self._show(self._present_state())
        self._disconnect()

    def _connect(self, microphone: str | None, loudspeaker: str | None) -> None:
        self._show(State.LOADING)
        if self._devices is not None:
            self._disconnect()
        devices = self._devices = Devices()
        speaks = self._settings.speaker != "none" and self._open(devices, "output", loudspeaker)
        self._talker.use(devices if speaks else None)
        if self._open(devices, "input", microphone):
            self._listen(devices)
        elif not speaks:
            self._disconnect()

    def _open(self, devices: Devices, direction: Direction, wanted: str | None) -> bool:
        try:
            devices.open(direction, wanted)
        except WhybotError as error:
            self._events.fault(f"{as_sentence(error)} {_CONSEQUENCES[direction]}")
            return False
        return True

    def _listen(self, devices: Devices) -> None:
        try:
            recognizer = open_recognizer(self._settings)
        except WhybotError as error:
            self._events.fault(f"{as_sentence(error)} {_CONSEQUENCES['input']}")
            return
        self._listener = Listener(recognizer, self._attention, self._around)
        # What was said during loading is stale, and may be half a sentence.
        self._take(replace(devices.report(), frames=[]))

    def _disconnect(self) -> None:
        self._talker.use(None)
        if self._devices is not None:
            self._devices.close()
        self._devices = self._listener = None

    def _take(self, report: Report) -> None:
        self._talker.note_finished(report.finished, len(report.frames) * FRAME_SECONDS)
        if self._listener is not None and report.frames:
            self._meter(1 + decibels(report.frames[-1][0]) / _METER_DECIBELS)
            for index, (heard, played) in enumerate(report.frames):
                self._listener.feed(heard, played, len(report.frames) - index > _LATE_FRAMES)
        for direction in report.lost:
            self._events.fault(f"The {NOUNS[direction]} has gone. {_CONSEQUENCES[direction]}")
            if direction == "input":
                self._listener = None  # with it goes any half-heard sentence
            else:
                self._talker.use(None)

    def _stop(self) -> None:
        self._events.stop()
        self.hush()

    def _toggle_talk(self) -> None:
        if self._listener is None:
            return
        if self._attention.keyed:
            self._listener.end_utterance()
            self._attention.sleep()
        else:
            self._listener.forget_utterance()
            self._attention.wake(by_key=True)

    def _present_state(self) -> State:
        if self._talker.talking:
            return State.SPEAKING
        if self._listener is None:
            return State.OFF
        if self._listener.hearing:
            return State.HEARING
        if self._busy:
            return State.THINKING
        return State.LISTENING if self._attention.listening else State.WAITING

    def _show(self, state: State) -> None:
        if state is State.OFF:
            self._meter(0)
        if state != self._state and not self._closed:
            self._state = state
            self._events.state(state)

    def _meter(self, level: float) -> None:
        stepped = round(min(max(level, 0), 1) * _METER_STEPS) / _METER_STEPS
        if stepped != self._level and not self._closed:
            self._level = stepped
            self._events.level(stepped)
