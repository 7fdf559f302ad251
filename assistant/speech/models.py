"""Fetches speech models ahead of need, while the terminal can still show a progress bar."""

from ..settings import Settings
from .recognizers.open import open_recognizer
from .recognizers.whisper_model import fetch_whisper
from .voices.piper import fetch_piper


def fetch_models(settings: Settings) -> None:
    """Returns at once when the models are already here."""
    if settings.speech_model is None and settings.recognizer == "whisper":
        fetch_whisper()
    elif settings.recognizer == "vosk":
        open_recognizer(settings)
    if settings.speaker == "piper":
        fetch_piper(settings.piper_voice)
