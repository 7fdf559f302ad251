"""The microphone and loudspeaker, through sounddevice. This runs in a child process.

There PortAudio's callbacks never wait for the UI or the solver, its messages cannot reach the
screen, and its crash on an unplugged device ends nothing else.
"""

import collections
import threading
import time
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import soxr

from ....world.errors import DeviceError
from ..activity import FRAME, FRAME_SECONDS
from ..audio import RATE, Audio, Sound, silence

Direction: TypeAlias = Literal["input", "output"]
NOUNS: dict[Direction, str] = {"input": "microphone", "output": "loudspeaker"}

_BUFFER_SECONDS = 0.08
_STALLED_SECONDS = 3.0
_FRAMES_PER_ALIGNMENT = 30


@dataclass(frozen=True)
class Report:
    """What has happened since the last one."""

    frames: list[tuple[Audio, Audio]] = field(default_factory=list)  # heard, and played meanwhile
    finished: int = 0  # the number of the latest sound that has ended
    lost: list[Direction] = field(default_factory=list)


class SoundCard:
    def __init__(self) -> None:
        try:
            import sounddevice
        except OSError as error:
            raise DeviceError("PortAudio is missing: on Debian, install libportaudio2.") from error
        self._library = sounddevice
        self._streams: dict[Direction, Any] = {}
        self._resamplers: dict[Direction, Any] = {}
        self._last_block: dict[Direction, float] = {}
        self._blocks: collections.deque[tuple[Direction, Audio]] = collections.deque()
        self._enough = threading.Event()
        self._blocks_captured = self._blocks_wanted = 0
        self._to_play: collections.deque[tuple[int, Audio]] = collections.deque()
        self._hushed = self._finished = 0
        self._pairs = _Pairs()

    def devices(self, direction: Direction) -> list[str]:
        return [device["name"] for device in self._devices(direction)]

    def open(self, direction: Direction, wanted: str | None) -> str:
        """Start a device at its own rate, and return its name."""
        library = self._library
        try:
            device = self._find(direction, wanted)
            rate = round(device["default_samplerate"])
            stream = (library.InputStream if direction == "input" else library.OutputStream)(
                device=device["index"],
                samplerate=rate,
                channels=min(device[f"max_{direction}_channels"], 2),
                blocksize=round(rate * FRAME_SECONDS),
                latency=_BUFFER_SECONDS,
                dtype="float32",
                callback=self._capture if direction == "input" else self._supply,
            )
            self._resamplers[direction] = soxr.ResampleStream(rate, RATE, 1, quality="LQ")
            stream.start()
        except library.PortAudioError as error:
            raise DeviceError(f"The {NOUNS[direction]} cannot be opened ({error}).") from error
        self._last_block[direction] = time.monotonic()
        self._streams[direction] = stream
        return str(device["name"])

    def play(self, number: int, sound: Sound) -> None:
        if stream := self._streams.get("output"):
            self._to_play.append((number, sound.at(round(stream.samplerate))))

    def hush(self, up_to: int) -> None:
        self._hushed = up_to

    def report(self, frames_wanted: int) -> Report:
        """Waits for that many frames, or a little longer than they should take."""
        self._blocks_wanted = frames_wanted
        self._enough.wait((frames_wanted + 2) * FRAME_SECONDS)
        self._blocks_captured = 0
        self._enough.clear()
        frames: list[tuple[Audio, Audio]] = []
        while self._blocks:
            direction, block = self._blocks.popleft()
            self._last_block[direction] = time.monotonic()
            frames += self._pairs.add(direction, self._resamplers[direction].resample_chunk(block))
        # A device that vanishes raises nothing: its stream ends or falls silent.
        lost = [
            direction
            for direction, stream in self._streams.items()
            if not stream.active
            or time.monotonic() - self._last_block[direction] > _STALLED_SECONDS
        ]
        for direction in lost:
            _abandoned.append(self._streams.pop(direction))
        return Report(frames, self._finished, lost)

    def _devices(self, direction: Direction) -> list[dict[str, Any]]:
        return [d for d in self._library.query_devices() if d[f"max_{direction}_channels"]]

    def _find(self, direction: Direction, wanted: str | None) -> dict[str, Any]:
        devices, noun = self._devices(direction), NOUNS[direction]
        if not devices:
            raise DeviceError(f"No {noun} was found.")
        if wanted is None:
            default = self._library.default.device[direction]
            return next((device for device in devices if device["index"] == default), devices[0])
        names, key = self.devices(direction), wanted.strip().lower()
        exact = [n for n, name in enumerate(names) if key in (name.lower(), str(n + 1))]
        partial = [n for n, name in enumerate(names) if key in name.lower() and not key.isdigit()]
        if not exact and len(partial) != 1:
            how_many = "More than one" if partial else "No"
            raise DeviceError(f"{how_many} {noun} matches {wanted!r}. There are: {listed(names)}.")
        return devices[(exact or partial)[0]]

    def _capture(self, block: Audio, *_: object) -> None:
        self._blocks.append(("input", (block[:, 0] + block[:, -1]) / 2))
        self._blocks_captured += 1
        if self._blocks_captured >= self._blocks_wanted:
            self._enough.set()

    def _supply(self, block: Audio, size: int, *_: object) -> None:
        mono, filled = np.zeros(size, np.float32), 0
        while self._to_play and filled < size:
            number, samples = self._to_play.popleft()
            taken = samples[: size - filled] if number > self._hushed else samples[:0]
            mono[filled : filled + len(taken)] = taken
            filled += len(taken)
            if len(taken) < len(samples) and number > self._hushed:
                self._to_play.appendleft((number, samples[len(taken) :]))
            else:
                self._finished = number
        block[:] = mono[:, None]
        self._blocks.append(("output", mono))


# Closing a dead stream can hang, and collecting it would free a callback that may still run.
_abandoned: list[Any] = []


def listed(names: list[str]) -> str:
    """With the numbers that choose them."""
    return ", ".join(f"{number} {name}" for number, name in enumerate(names, 1))


class _Pairs:
    """Pairs each frame heard with a frame played, at an offset that changes as seldom as it can.

    The played frame must never come later than its own echo, so it waits no longer than the two
    devices' jitter requires.
    """

    def __init__(self) -> None:
        self._heard = self._played = silence(0)
        self._spare: list[int] = []

    def add(self, direction: Direction, block: Audio) -> list[tuple[Audio, Audio]]:
        if direction == "output":
            self._played = np.concatenate([self._played[-RATE:], block])
            return []
        self._heard = np.concatenate([self._heard, block])
        pairs = []
        while len(self._heard) >= FRAME:
            if len(self._played) < FRAME:
                self._played = np.pad(self._played, (FRAME, 0))
            pairs.append((self._heard[:FRAME], self._played[:FRAME]))
            self._heard, self._played = self._heard[FRAME:], self._played[FRAME:]
            self._drop_backlog()
        return pairs

    def _drop_backlog(self) -> None:
        self._spare.append(len(self._played))
        if len(self._spare) == _FRAMES_PER_ALIGNMENT:
            if min(self._spare) > 2 * FRAME:
                self._played = self._played[min(self._spare) - FRAME :]
            self._spare.clear()
