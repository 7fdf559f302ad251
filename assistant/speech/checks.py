"""What `whybot doctor` checks about speech."""

import contextlib
import time
from collections.abc import Iterator

import numpy as np

from ...world.errors import WhybotError
from ..checks import Check
from ..settings import Settings
from .audio import RATE, Sound, decibels, silence
from .live.devices import Devices
from .live.sound_card import NOUNS, Direction, Report, listed
from .recognizers.open import open_recognizer
from .voices.open import open_synthesizer

_SENTENCE = "Put the red block on the table."
_LISTENED_FRAMES = 20
_PATIENCE_SECONDS = 5
_DEAD_SILENCE = -100  # decibels


def check_microphone(settings: Settings) -> Check:
    return _check_device("input", settings.microphone)


def check_loudspeaker(settings: Settings) -> Check:
    if settings.speaker == "none":
        return Check("loudspeaker", True, "not needed with --speaker none")
    return _check_device("output", settings.loudspeaker)


def check_voice(settings: Settings) -> Check:
    if settings.speaker == "none":
        return Check("voice", True, "not needed with --speaker none")
    other = "piper" if settings.speaker == "system" else "system"
    mend = f"--speaker {other} uses another voice, and --speaker none does without."
    try:
        with contextlib.closing(open_synthesizer(settings)) as voice:
            seconds = voice.speak(_SENTENCE).seconds
    except WhybotError as error:
        return Check("voice", False, str(error), mend)
    detail = f"{settings.speaker}, which made {seconds:.1f} s of speech from a test sentence"
    return Check("voice", seconds > 0, detail, mend)


def check_recognizer(settings: Settings) -> Check:
    """Downloads the model if need be, so that the first conversation does not have to."""
    try:
        open_recognizer(settings).decode(silence(0.5), ())
    except WhybotError as error:
        mend = "--recognizer sphinx needs no download, and --speech-model DIR reads a copied model."
        return Check("recognizer", False, str(error), mend)
    return Check("recognizer", True, f"{settings.recognizer}, whose model loads and runs")


def _check_device(direction: Direction, wanted: str | None) -> Check:
    noun = NOUNS[direction]
    mend = (
        f"Plug in a {noun}, close any program that holds it, or choose one with --{noun}. "
        "Typing and recordings work without it."
    )
    with contextlib.closing(Devices()) as devices:
        try:
            name = devices.open(direction, wanted)
            found = _listen(devices) if direction == "input" else _play(devices)
            choices = listed(devices.names(direction))
        except WhybotError as error:
            return Check(noun, False, str(error), mend)
    if found is None:
        return Check(noun, False, f"{name} opens, but no sound passes through it.", mend)
    return Check(noun, True, f"{name}, {found} Choices for --{noun}: {choices}.")


def _listen(devices: Devices) -> str | None:
    heard = []
    for report in _reports(devices):
        heard += [frame for frame, _ in report.frames]
        if len(heard) >= _LISTENED_FRAMES:
            level = decibels(np.concatenate(heard))
            if level < _DEAD_SILENCE:
                return "which gives pure silence: is it muted, or closed to this terminal?"
            return f"which hears the room at {level:.0f} dBFS."
    return None


def _play(devices: Devices) -> str | None:
    devices.play(1, Sound(silence(0.2), RATE))
    return "which plays." if any(report.finished for report in _reports(devices)) else None


def _reports(devices: Devices) -> Iterator[Report]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline and not (report := devices.report()).lost:
        yield report
