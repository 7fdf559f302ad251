"""Spoken clips for tests, in a voice that is not the robot's."""

import functools
import subprocess
import tempfile
import wave
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve
from whybot.assistant.speech.audio import RATE, silence, to_pcm
from whybot.assistant.speech.recordings import read_recording

VOICE = "en-us+klatt"
NAMES = ("red block", "orange block", "blue block", "tennis ball", "pig", "apple", "mug")


def recording(folder, text, voice=VOICE):
    """A new WAV file of the text."""
    path = Path(folder, f"spoken_{len(list(Path(folder).glob('spoken_*')))}.wav")
    subprocess.run(["espeak-ng", "-v", voice, "-s", "160", "-w", path, text], check=True)
    return path


@functools.cache
def spoken(text, voice=VOICE):
    with tempfile.TemporaryDirectory() as folder:
        return read_recording(recording(folder, text, voice))


def write_wav(path, audio, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(to_pcm(audio))
    return path


def noise(seconds, level=0.05, seed=0):
    return (level * np.random.default_rng(seed).normal(size=round(seconds * RATE))).astype("f")


def echo_of(played, delay=0.15, gain=1.0):
    """As a microphone hears a loudspeaker in a room that rings for 0.3 s."""
    tail = noise(0.3, seed=1) * np.exp(-6.9 * np.linspace(0, 1, round(0.3 * RATE)))
    response = np.concatenate([silence(delay), [1], tail * 0.5 / np.linalg.norm(tail)])
    return (gain * fftconvolve(played, response)[: len(played)]).astype("f")
