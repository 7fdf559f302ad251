"""CMU Sphinx with the English model that SpeechRecognition ships, so nothing is downloaded."""

import importlib.resources
import os
from pathlib import Path

from ....world.errors import BadInput
from ..audio import Audio, to_pcm
from .base import Heard, Recognizer

_SURE_WORD = 0.5


class Sphinx(Recognizer):
    def __init__(self, folder: Path | None = None) -> None:
        from pocketsphinx import Decoder

        if folder is not None:
            raise BadInput("--speech-model is for whisper and vosk; sphinx brings its own model")
        # SpeechRecognition's `recognize_sphinx` would load these again for every utterance.
        data = importlib.resources.files("speech_recognition") / "pocketsphinx-data" / "en-US"
        self._decoder = Decoder(
            hmm=str(data / "acoustic-model"),
            lm=str(data / "language-model.lm.bin"),
            dict=str(data / "pronounciation-dictionary.dict"),
            logfn=os.devnull,
        )

    def decode(self, speech: Audio, names: tuple[str, ...]) -> Heard:
        self._decoder.start_utt()
        self._decoder.process_raw(to_pcm(speech), full_utt=True)
        self._decoder.end_utt()
        best = self._decoder.hyp()
        if best is None or not best.hypstr:
            return Heard()
        spoken = [part for part in self._decoder.seg() if part.word[0] not in "<["]
        return Heard(best.hypstr, any(part.prob < _SURE_WORD for part in spoken))
