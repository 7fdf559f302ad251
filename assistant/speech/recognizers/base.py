"""What every speech recogniser offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from ..activity import spoken_parts
from ..audio import RATE, Audio

# Whisper's window is 30 s, and it needs to hear some silence at the end.
_LONGEST_PART_SECONDS = 28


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
        return Stream(self, names)


class Stream:
    """One utterance, recognised as it arrives. An engine that can stream overrides this."""

    def __init__(self, recognizer: Recognizer, names: tuple[str, ...]) -> None:
        self._recognizer, self._names = recognizer, names

    def advance(self, so_far: Audio) -> None:
        """Get ahead with an utterance that is still going on."""

    def result(self, so_far: Audio) -> Heard:
        """What was said, should the utterance end here. It may yet go on."""
        if len(so_far) > _LONGEST_PART_SECONDS * RATE:
            return self._recognizer.hear(so_far, self._names)
        return self._recognizer.decode(so_far, self._names)
