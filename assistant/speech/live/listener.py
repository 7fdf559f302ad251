"""Turns the microphone's frames into requests and stops. It has no threads and no clock."""

import collections
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ....nlu.stop import is_stop
from ....world.limits import MAX_AUDIO_SECONDS
from ..activity import BEGINS, FRAME_SECONDS, GOES_ON, Activity
from ..audio import RATE, Audio, power
from ..english import echoes, sounds_unfinished, stop_phrases
from ..recognizers.base import BRIEF, Heard, Recognizer
from .attention import Attention
from .echo import EchoCanceller
from .utterance import Utterance

# Seconds of pause: decoding begins, a sentence is over, half a sentence is given up on.
_DECODE_AFTER, _CLOSE_AFTER, _GIVE_UP_AFTER = 0.09, 0.44, 1.5
_LONGEST_GUESS = 12 * RATE  # past this, decoding at every breath would cost more than it saves
_STOP_SEARCH_EVERY, _STOP_SEARCHED = 0.5, round(1.5 * RATE)
_LEAD_IN_FRAMES = 12
# A voice no louder than the last few seconds is a distant one, and not worth decoding.
_ROOM_FRAMES, _ABOVE_THE_ROOM = 96, 3
# Talk that overlaps the robot's counts only with this many seconds in the clear; with few,
# its words must also differ from the robot's.
_LEAST_ALONE, _SURELY_A_PERSON = 0.19, 0.5
_HARMLESS_OVERLAP = 0.1


@dataclass(frozen=True)
class Surroundings:
    """What the listener asks of the conversation, and what it tells it."""

    names: Callable[[], Iterable[str]]
    robot_active: Callable[[], bool]  # thinking, moving or talking
    robot_words: Callable[[], str]  # what it has been saying in the last few seconds
    heard: Callable[[Heard], None]
    stop: Callable[[], None]
    refuse: Callable[[str], None]


class Listener:
    def __init__(self, recognizer: Recognizer, attention: Attention, around: Surroundings) -> None:
        self._recognizer, self._attention, self._around = recognizer, attention, around
        self._activity, self._echo = Activity(), EchoCanceller()
        self._lead_in: collections.deque[Audio] = collections.deque(maxlen=_LEAD_IN_FRAMES)
        self._room = collections.deque([0.0], maxlen=_ROOM_FRAMES)  # power between utterances
        self._utterance: Utterance | None = None
        self._names: tuple[str, ...] = ()

    @property
    def hearing(self) -> bool:
        return self._utterance is not None and self._attention.listening

    def feed(self, heard: Audio, played: Audio, late: bool = False) -> None:
        """One frame. While `late`, work that may be wasted is skipped, to catch up."""
        frame = self._echo.clean(heard, played)
        speech = float(self._activity.probabilities(frame)[0]) * (not self._echo.only_echo)
        active = self._around.robot_active()
        if self._utterance is None and speech >= BEGINS and (active or self._worth_hearing(frame)):
            self._begin()
        self._lead_in.append(frame)
        if (utterance := self._utterance) is None:
            self._room.append(power(frame))
            self._attention.wait(0 if active else FRAME_SECONDS)
            return
        utterance.add(frame, speech >= GOES_ON, self._echo.robot_audible)
        if not utterance.too_long:
            utterance.stream.advance(utterance.audio)
        if utterance.pause >= _CLOSE_AFTER:
            self._close_if_complete(utterance)
        elif not late and not utterance.stopped:
            self._work_ahead(utterance, active)

    def end_utterance(self) -> None:
        """The person says that they have finished."""
        if self._utterance is not None:
            self._close(self._utterance)

    def forget_utterance(self) -> None:
        self._utterance = None

    def _worth_hearing(self, frame: Audio) -> bool:
        stands_out = power(frame) >= _ABOVE_THE_ROOM * statistics.median(self._room)
        return stands_out and self._attention.listening

    def _begin(self) -> None:
        wake_word = self._attention.wake_word
        self._names = (*([wake_word] if wake_word else []), *self._around.names())
        self._utterance = Utterance(self._lead_in, self._recognizer.stream(self._names))

    def _work_ahead(self, utterance: Utterance, active: bool) -> None:
        paused = utterance.pause >= _DECODE_AFTER and utterance.unchecked > 0
        if paused and len(utterance.audio) < _LONGEST_GUESS and not utterance.wordless:
            utterance.guess = heard = utterance.stream.guess(utterance.audio)
            utterance.wordless = not heard.text and len(utterance.audio) > BRIEF
        elif active and (paused or utterance.unchecked >= _STOP_SEARCH_EVERY):
            heard = self._recognizer.decode(utterance.audio[-_STOP_SEARCHED:], self._names)
        else:
            return
        utterance.unchecked = 0.0
        if active and self._obey_stop(utterance, heard.text) and paused:
            self._utterance = None

    def _obey_stop(self, utterance: Utterance, text: str) -> bool:
        own = self._around.robot_words() if utterance.overlap else ""
        if any(not echoes(phrase, own) for phrase in stop_phrases(text, is_stop)):
            utterance.stopped = True
            self._around.stop()
        return utterance.stopped

    def _close_if_complete(self, utterance: Utterance) -> None:
        if not (utterance.stopped or utterance.too_long or _is_echo(utterance)):
            guess = utterance.guess = utterance.guess or utterance.stream.guess(utterance.audio)
            if utterance.pause < _GIVE_UP_AFTER and sounds_unfinished(guess.text, self._names):
                return
        self._close(utterance)

    def _close(self, utterance: Utterance) -> None:
        self._utterance = None
        if utterance.stopped:
            return
        if utterance.too_long:
            self._around.refuse(f"That was over the limit of {MAX_AUDIO_SECONDS} s for one turn.")
            return
        heard = utterance.stream.finish(utterance.audio, utterance.guess)
        interrupting = utterance.overlap > _HARMLESS_OVERLAP or self._around.robot_active()
        if (interrupting and self._obey_stop(utterance, heard.text)) or _is_echo(utterance):
            return
        overlapped = utterance.overlap > _HARMLESS_OVERLAP
        if (
            overlapped
            and utterance.alone < _SURELY_A_PERSON
            and echoes(heard.text, self._around.robot_words())
        ):
            return
        if request := self._attention.request_in(heard.text):
            self._around.heard(Heard(request, heard.unsure or overlapped))


def _is_echo(utterance: Utterance) -> bool:
    """Whatever is heard only while the robot talks may be the robot."""
    return utterance.overlap > 0 and utterance.alone < _LEAST_ALONE
