"""Synthetic spoken requests. The tuning and report sets share no wording or noise.

Of the voices they share only two of Piper's.
"""

import functools
import hashlib
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from whybot.assistant.speech.audio import RATE, power, silence
from whybot.assistant.speech.recordings import read_recording, read_sound
from whybot.assistant.speech.voices.piper import PiperVoice
from whybot.sim.scene_file import load_scene

CACHE = Path(tempfile.gettempdir(), "whybot-speech-benchmark")

VOICES = {
    "tuning": (
        "piper:en_US-john-medium",
        "flite:kal16",
        "espeak:en-us",
        "flite:awb",
        "espeak:en-us+f3",
        "piper:en_US-ljspeech-medium",
        "piper:en_GB-cori-high",
        "flite:slt",
        "flite:rms",
        "espeak:en-gb",
    ),
    "report": (
        "piper:en_US-ljspeech-medium",
        "piper:en_GB-cori-high",
        "festival:ked_diphone",
        "festival:cmu_us_slt_arctic_hts",
        "espeak:en-gb-x-rp",
    ),
}
WORDINGS = {
    "tuning": (
        "Put the {a} on the {b}.",
        "Pick up the {a}.",
        "Move the {a} to the table.",
        "Could you stack the {a} on the {b}?",
        "Why did you pick up the {a}?",
        "Why can't you put the {a} on the {b}?",
        "Why do you believe the {a} is below the {b}?",
        "What is on the {a}?",
        "Is the {a} stable?",
        "Please describe your plan.",
        "I want the {a} on the {b}.",
        "Put the {a} behind the {b}.",
        "Lift the {a}, please.",
        "Now put the {a} next to the {b}.",
        "Place the {a} on top of the {b}.",
        "Please put the {a} onto the {b}.",
        "Grab the {a}.",
        "Set the {a} down on the table.",
        "Can you move the {a} to the left of the {b}?",
        "Take the {a} and put it on the {b}.",
        "Why didn't you move the {a}?",
        "Why did you not put the {a} on the {b}?",
        "Why do you think that the {a} is above the {b}?",
        "Where is the {a}?",
        "What is under the {a}?",
        "What would happen if you put the {a} on the {b}?",
    ),
    "report": (
        "Stack the {a} on top of the {b}.",
        "Would you move the {a} onto the {b}?",
        "Please pick the {a} up.",
        "Take the {a} off and put it on the table.",
        "Put the {a} to the right of the {b}.",
        "I would like the {a} in front of the {b}.",
        "Why did you move the {a}?",
        "Why won't you put the {a} on the {b}?",
        "How do you know that the {a} is on the table?",
        "Which object is on top of the {a}?",
        "Is the {a} behind the {b}?",
        "What if you moved the {a} onto the {b}?",
    ),
}
SCENES = ("thesis_real", "thesis_simulated", "clutter", "blocks")


@dataclass(frozen=True)
class Request:
    scene: str
    names: tuple[str, ...]
    text: str
    voice: str


def requests(part, count):
    chance = random.Random(part)
    names = {name: tuple(t.name for t in load_scene(name).things.values()) for name in SCENES}
    for index in range(count):
        scene = chance.choice(SCENES)
        a, b = chance.sample(names[scene], 2)
        text = chance.choice(WORDINGS[part]).format(a=a, b=b)
        yield Request(scene, names[scene], text, VOICES[part][index % len(VOICES[part])])


@functools.cache
def _piper(name):
    return PiperVoice(name)


def spoken(text, voice):
    """Piper's output varies between runs, so clips are kept."""
    path = CACHE / f"{hashlib.sha256(f'{voice} {text}'.encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        np.save(path, _synthesize(text, *voice.split(":")))
    return np.load(path)


def _synthesize(text, engine, name):
    if engine == "piper":
        return _piper(name).speak(text).at(RATE)
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        command = {
            "flite": ["flite", "-voice", name, "-t", text, "-o", file.name],
            "espeak": ["espeak-ng", "-v", name, "-s", "160", "-w", file.name, text],
            "festival": ["text2wave", "-eval", f"(voice_{name})", "-o", file.name],
        }[engine]
        subprocess.run(command, input=text, text=True, check=True)
        return read_sound(Path(file.name)).at(RATE)


@functools.cache
def kitchen(data, part):
    noise = read_recording(data / "kitchen.flac")
    return np.array_split(noise, 2)[part == "report"]


def staged(speech, noise=None, decibels=10, seed=0):
    """Speech with half a second on either side, and noise this far below it."""
    clip = np.concatenate([silence(0.5), speech, silence(0.5)])
    if noise is None:
        return clip
    start = random.Random(seed).randrange(len(noise) - len(clip))
    piece = noise[start : start + len(clip)]
    return clip + piece * np.float32((power(speech) / power(piece) / 10 ** (decibels / 10)) ** 0.5)
