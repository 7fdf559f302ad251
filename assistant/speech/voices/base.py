"""What every voice offers."""

from abc import ABC, abstractmethod

import numpy as np

from ..audio import Sound

SENTENCE_GAP_SECONDS = 0.25
_AUDIBLE = 0.004


class Synthesizer(ABC):
    def speak(self, sentence: str) -> Sound:
        """The sentence as sound, without silence to delay its start or blur its end."""
        # To eSpeak, which Piper uses too, double brackets hold phonemes.
        sound = self._render(sentence.translate(str.maketrans("[]_\0", "()  ")))
        audible = np.flatnonzero(np.abs(sound.samples) > _AUDIBLE)
        start, end = (audible[0], audible[-1] + 1) if len(audible) else (0, 0)
        return Sound(sound.samples[start:end], sound.rate)

    @abstractmethod
    def _render(self, sentence: str) -> Sound: ...

    @abstractmethod
    def close(self) -> None: ...
