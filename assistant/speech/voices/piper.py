"""Piper's neural voices."""

import re
import shutil
from pathlib import Path

import numpy as np

from ....world.errors import BadInput, import_extra
from ..audio import Sound, silence
from ..downloads import from_hub, unusable
from .base import Synthesizer

_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")


def fetch_piper(voice: str) -> Path:
    """The model of a voice given by name or by file."""
    import_extra("piper_tts", "piper")
    if voice.lower().endswith(".onnx"):
        return Path(voice)
    if (parts := _NAME.fullmatch(voice)) is None:
        raise BadInput(f"{voice!r} is neither an .onnx file nor a name like en_US-john-medium")
    locale, language, speaker, quality = parts.groups()
    model = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    folder = from_hub(f"piper-{voice}", "rhasspy/piper-voices", (model, f"{model}.json"), _keep)
    return folder / f"{voice}.onnx"


def _keep(downloaded: Path, folder: Path) -> None:
    shutil.copytree(downloaded, folder, dirs_exist_ok=True)


class PiperVoice(Synthesizer):
    def __init__(self, voice: str) -> None:
        model = fetch_piper(voice)
        try:
            self._voice = import_extra("piper_tts", "piper").PiperVoice.load(model)
        # ONNX Runtime's errors share no narrower base.
        except Exception as error:
            raise unusable(model, "a Piper voice with its .json file", str(error)) from error

    def _render(self, sentence: str) -> Sound:
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(sentence)]
        return Sound(np.concatenate([silence(0), *chunks]), self._voice.config.sample_rate)

    def close(self) -> None:
        pass
