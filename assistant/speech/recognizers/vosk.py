"""Vosk, which recognises while the person is still talking."""

import json
import os
from pathlib import Path
from typing import Any

from ....world.errors import BadFile, DeviceError, import_extra
from ..audio import RATE, Audio, to_pcm
from .base import Heard, Recognizer, Stream

MODEL = "vosk-model-small-en-us-0.15"
_SURE_WORD = 0.7


class Vosk(Recognizer):
    def __init__(self, folder: Path | None = None) -> None:
        self._vosk = import_extra("vosk", "vosk")
        self._vosk.SetLogLevel(-3)
        # Vosk raises bare exceptions, and exits if its server does not list the model.
        try:
            self._model = self._vosk.Model(folder and os.fspath(folder), MODEL)
        except (Exception, SystemExit) as error:
            if folder is not None:
                raise BadFile(folder, "is not an unpacked Vosk model") from error
            raise DeviceError(
                f"Vosk could not download or load {MODEL} ({type(error).__name__}). Delete what "
                "there is of it in ~/.cache/vosk and try again with a working connection, or "
                "name a model's folder with --speech-model."
            ) from error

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
