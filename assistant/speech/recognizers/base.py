"""What every speech recogniser offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from ..activity import spoken_parts
from ..audio import RATE, Audio

# Whisper's window is 30 s, and it needs to hear some silence at the end.
_LONGEST_PART_SECONDS = 28
# An utterance this short is most often one word.
BRIEF = round(1.6 * RATE)


@dataclass(frozen=True)
class Heard:
    """Noise and silence give empty text. `unsure` means that a word may be wrong."""

    text: str = ""
    unsure: bool = False


class Recognizer(ABC):
    """A loaded model. One thread uses it at a time."""

    def hear(self, audio: Audio, names: Iterable[str] = ()) -> Heard:
        """The words in a recording. `names` are what the objects on the table are called."""
        known = tuple(names)
        parts = [self.decode(part, known) for part in spoken_parts(audio, _LONGEST_PART_SECONDS)]
        text = " ".join(part.text for part in parts if part.text)
        return Heard(text, bool(text) and any(part.unsure or not part.text for part in parts))

    @abstractmethod
    def decode(self, speech: Audio, names: tuple[str, ...]) -> Heard:
        """The words in audio that is known to hold a voice."""

    def stream(self, names: tuple[str, ...]) -> "Stream":
        return _Buffered(self, names)


class Stream(Protocol):
    """One utterance, recognised as it arrives. Every call is given all of its audio so far."""

    def advance(self, so_far: Audio) -> None:
        """Get ahead with the work, if the engine can."""

    def guess(self, so_far: Audio) -> Heard:
        """What was said, should the utterance end here."""

    def finish(self, whole: Audio, guess: Heard | None) -> Heard:
        """`guess` is given when nothing has been said since it was made."""


@dataclass(frozen=True)
class _Buffered:
    """For engines that need a whole utterance: a guess in the closing pause is the result."""

    recognizer: Recognizer
    names: tuple[str, ...]

    def advance(self, so_far: Audio) -> None:
        pass

    def guess(self, so_far: Audio) -> Heard:
        if len(so_far) > _LONGEST_PART_SECONDS * RATE:
            return self.recognizer.hear(so_far, self.names)
        return self.recognizer.decode(so_far, self.names)

    def finish(self, whole: Audio, guess: Heard | None) -> Heard:
        # An early guess at a single word may have lacked its last sound.
        if guess is None or (not guess.text and len(whole) < 2 * BRIEF):
            return self.guess(whole)
        return guess
