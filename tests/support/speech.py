"""Spoken clips for tests, in a voice that is not the robot's."""

import functools
import subprocess
import tempfile
import wave
from pathlib import Path

from whybot.assistant.speech.audio import RATE, to_pcm
from whybot.assistant.speech.recordings import read_recording

NAMES = ("red block", "orange block", "blue block", "tennis ball", "pig", "apple", "mug")


def recording(folder, text):
    """A new WAV file of the text."""
    path = Path(folder, f"spoken_{len(list(Path(folder).glob('spoken_*')))}.wav")
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", path, text], check=True)
    return path


@functools.cache
def spoken(text):
    with tempfile.TemporaryDirectory() as folder:
        return read_recording(recording(folder, text))


def write_wav(path, audio, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(to_pcm(audio))
    return path
