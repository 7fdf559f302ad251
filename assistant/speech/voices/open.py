"""Opens the voice that the settings name."""

from ....world.errors import BadInput
from ...settings import Settings
from .base import Synthesizer
from .piper import PiperVoice
from .system import SystemVoice


def open_synthesizer(settings: Settings) -> Synthesizer:
    match settings.speaker:
        case "system":
            return SystemVoice()
        case "piper":
            return PiperVoice(settings.piper_voice)
    raise BadInput(f"speaking needs --speaker system or piper, not {settings.speaker}")
