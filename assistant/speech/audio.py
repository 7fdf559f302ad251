"""Sound as whybot passes it around: mono 32-bit floats between -1 and 1."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import soxr
from numpy.typing import NDArray

# Bare audio is at RATE, the only rate that the recognisers take.
Audio: TypeAlias = NDArray[np.float32]
RATE = 16_000


@dataclass(frozen=True)
class Sound:
    """Audio at a rate of its own."""

    samples: Audio
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def at(self, rate: int) -> Audio:
        if rate == self.rate:
            return self.samples
        return np.asarray(soxr.resample(self.samples, self.rate, rate), np.float32)


def silence(seconds: float, rate: int = RATE) -> Audio:
    return np.zeros(round(seconds * rate), np.float32)


def to_pcm(samples: Audio) -> bytes:
    """As 16-bit integers."""
    return (np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes()


def power(samples: Audio) -> float:
    return float(np.dot(samples, samples)) / max(len(samples), 1)


def decibels(samples: Audio) -> float:
    """Loudness relative to full scale."""
    return float(10 * np.log10(power(samples) + 1e-12))
