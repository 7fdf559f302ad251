"""Opens the recogniser that the settings name."""

import functools
from collections.abc import Callable
from pathlib import Path

from ....world.errors import BadFile, BadInput
from ...settings import Settings
from .base import Recognizer
from .sphinx import Sphinx
from .vosk import Vosk
from .whisper import Whisper

ENGINES: dict[str, Callable[[Path | None], Recognizer]] = {
    "whisper": Whisper,
    "vosk": Vosk,
    "sphinx": Sphinx,
}


def open_recognizer(settings: Settings) -> Recognizer:
    """Each model loads once in a process, after a download if this is its first use."""
    return _load(settings.recognizer, settings.speech_model)


@functools.cache
def _load(engine: str, folder: Path | None) -> Recognizer:
    if engine not in ENGINES:
        raise BadInput(f"there is no recognizer called {engine!r}; use {', '.join(ENGINES)}")
    if folder is not None and not folder.is_dir():
        raise BadFile(folder, "is not a folder")
    return ENGINES[engine](folder)
