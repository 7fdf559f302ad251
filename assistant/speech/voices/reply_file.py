"""Writes what the robot says in a conversation to one WAV file."""

import contextlib
import wave
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from ....world.errors import BadFile
from ...settings import Settings
from ..audio import Audio, silence, to_pcm
from ..english import sentences
from .base import SENTENCE_GAP_SECONDS
from .open import open_synthesizer

_RATE = 22_050
_REPLY_GAP_SECONDS = 0.5


class ReplyFile:
    """A context manager. The file is a valid recording after every reply."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self._path, self._settings = path, settings

    def __enter__(self) -> Self:
        if self._path.suffix.lower() != ".wav":
            raise BadFile(self._path, "replies are written as WAV, so the name must end in .wav")
        with contextlib.ExitStack() as stack, self._writing():
            self._voice = stack.enter_context(contextlib.closing(open_synthesizer(self._settings)))
            self._file = stack.enter_context(self._path.open("wb", buffering=0))
            self._wave = stack.enter_context(wave.open(self._file, "wb"))
            self._wave.setparams((1, 2, _RATE, 0, "NONE", ""))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._writing():
            self._stack.close()

    def add(self, reply: str) -> None:
        for sentence in sentences(reply):
            self._write(self._voice.speak(sentence).at(_RATE))
            self._write(silence(SENTENCE_GAP_SECONDS, _RATE))
        self._write(silence(_REPLY_GAP_SECONDS, _RATE))

    def _write(self, samples: Audio) -> None:
        with self._writing():
            self._wave.writeframes(to_pcm(samples))

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BadFile(self._path, f"cannot be written ({error.strerror})") from error
