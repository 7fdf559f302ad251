"""Fetches speech models ahead of need, while the terminal can still show a progress bar."""

from ..settings import Settings
from .recognizers.vosk import fetch_vosk
from .recognizers.whisper_model import fetch_whisper
from .voices.piper import fetch_piper

_FETCHERS = {"whisper": fetch_whisper, "vosk": fetch_vosk}


def fetch_models(settings: Settings) -> None:
    """Returns at once when the models are already here."""
    fetch_recognizer(settings)
    if settings.speaker == "piper":
        fetch_piper(settings.piper_voice)


def fetch_recognizer(settings: Settings) -> None:
    if settings.speech_model is None and settings.recognizer in _FETCHERS:
        _FETCHERS[settings.recognizer]()
