"""Vosk, which recognises while the person is still talking."""

import json
from pathlib import Path
from typing import Any

from ....world.errors import import_extra
from ..audio import RATE, Audio, to_pcm
from ..downloads import downloading, kept, unusable
from .base import Heard, Recognizer, Stream

MODEL = "vosk-model-small-en-us-0.15"
_SURE_WORD = 0.7


def _model_class() -> Any:
    vosk = import_extra("vosk", "vosk")
    vosk.SetLogLevel(-3)
    # A model lasts as long as the process, and Vosk's destructor prints if it never loaded.
    return type("Model", (vosk.Model,), {"__del__": lambda _: None})


def fetch_vosk() -> Path:
    model = _model_class()

    def make(scratch: Path) -> Path:
        # Left to itself, Vosk unpacks in place and later trusts a half-unpacked folder.
        with downloading(MODEL, "Vosk's site"):
            model.__new__(model).download_model(scratch / MODEL)
        return scratch / MODEL

    return kept(MODEL, make)


class Vosk(Recognizer):
    def __init__(self, folder: Path | None = None) -> None:
        self._vosk = import_extra("vosk", "vosk")
        chosen = folder or fetch_vosk()
        try:
            self._model = _model_class()(str(chosen))
        # Vosk raises bare exceptions.
        except Exception as error:
            raise unusable(chosen, "an unpacked Vosk model", str(error)) from error

    def decode(self, speech: Audio, names: tuple[str, ...]) -> Heard:
        return self.stream(names).finish(speech, None)

    def stream(self, names: tuple[str, ...]) -> Stream:
        return _VoskStream(self._vosk.KaldiRecognizer(self._model, RATE))


class _VoskStream:
    def __init__(self, decoder: Any) -> None:
        self._decoder = decoder
        self._decoder.SetWords(True)
        self._fed = 0
        self._words: list[dict[str, Any]] = []

    def advance(self, so_far: Audio) -> None:
        fresh, self._fed = so_far[self._fed :], len(so_far)
        if len(fresh) and self._decoder.AcceptWaveform(to_pcm(fresh)):
            self._collect(self._decoder.Result())

    def guess(self, so_far: Audio) -> Heard:
        self.advance(so_far)
        latest = json.loads(self._decoder.PartialResult())["partial"].split()
        return Heard(" ".join([word["word"] for word in self._words] + latest))

    def finish(self, whole: Audio, guess: Heard | None) -> Heard:
        self.advance(whole)
        self._collect(self._decoder.FinalResult())
        return Heard(
            " ".join(word["word"] for word in self._words),
            any(word["conf"] < _SURE_WORD for word in self._words),
        )

    def _collect(self, result: str) -> None:
        self._words += json.loads(result).get("result", [])
