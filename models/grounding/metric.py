"""The learned grounding (thesis section 3.2.3): one histogram, or visual word, per preposition."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ..perception.points import Floats
from .pairs import DISTANCES, Pair

_STEP = math.pi / 6
_THETAS, _PHIS = 7, 12
ANGLE_BINS = _THETAS * _PHIS
DISTANCE_EDGES = (0.005, 0.01, 0.015, 0.025, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0, 1.5)
_BLUR = math.radians(18)
_BOX_WEIGHT, _INSIDE_WEIGHT = 0.4, 0.3


def angle_histogram(pair: Pair) -> Floats:
    """The (theta, phi) directions from the reference to the thing, and how much is inside its box.

    Directions are taken between all pairs of points, the close ones counting most, which tells a
    book under a table from one in a crate. They are also taken from each bounding box to the other
    cloud, where neither the objects' sizes nor their hidden sides matter.
    """
    ours, theirs = pair.thing.sample, pair.reference.sample
    between = (ours[::4, None] - theirs).reshape(-1, 3)
    pull = _binned(between, (np.einsum("ij,ij->i", between, between) + 1e-4) ** -1.5)
    ahead, back = pair.reference.beyond(ours), -pair.thing.beyond(theirs)
    inside = 1 - ahead.any(1).mean()
    from_boxes = (1 - inside) * _from_box(ahead) + inside * pull + _from_box(back)
    directions = (pull + _BOX_WEIGHT * from_boxes) @ _blur()
    histogram = np.append(directions, _INSIDE_WEIGHT * np.array([inside, 1 - inside]))
    return np.asarray(histogram / histogram.sum())


def distance_histogram(pair: Pair) -> Floats:
    bins = np.searchsorted(DISTANCE_EDGES, pair.closest)
    return np.bincount(bins, minlength=len(DISTANCE_EDGES) + 1) / len(bins)


def word_length(relation: str) -> int:
    return len(DISTANCE_EDGES) + 1 if relation in DISTANCES else ANGLE_BINS + 2


def _from_box(offsets: Floats) -> Floats:
    """A point inside the box has no offset, and so no direction."""
    return _binned(offsets, np.sign(np.abs(offsets).sum(1)))


def _binned(offsets: Floats, weights: Floats) -> Floats:
    x, y, z = offsets.T
    theta = np.rint(np.arctan2(np.hypot(x, y), z) / _STEP).astype(int)
    phi = np.rint(np.arctan2(y, x) / _STEP).astype(int) % _PHIS
    return np.bincount(theta * _PHIS + phi, weights, ANGLE_BINS) / (float(weights.sum()) or 1)


@cache
def _blur() -> Floats:
    """Shares each bin with its neighbours on the sphere; at a pole, every phi is one direction."""
    theta, phi = (index * _STEP for index in np.divmod(np.arange(ANGLE_BINS), _PHIS))
    units = np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], 1)
    shares = np.exp((units @ units.T - 1) / _BLUR**2) * np.maximum(np.sin(theta), _STEP / 8)
    return np.asarray(shares / shares.sum(1, keepdims=True))


def chi_squared(h: Floats, g: Floats) -> float:
    """Equation 3.5: 0 for equal histograms, 1 for ones with nothing in common."""
    return float(((h - g) ** 2 / (2 * (h + g) + 1e-12)).sum())


def intersection(h: Floats, g: Floats) -> float:
    return float(np.minimum(h, g).sum())


@dataclass
class MetricModel:
    words: dict[str, Floats] = field(default_factory=dict)
    examples: dict[str, int] = field(default_factory=dict)

    def learn(self, pair: Pair, relation: str, from_person: bool) -> None:
        """Equations 3.6 and 3.7: a person's example counts as much as all that came before."""
        current = distance_histogram(pair) if relation in DISTANCES else angle_histogram(pair)
        word, count = self.words.get(relation, current), self.examples.get(relation, 0) + 1
        rate = 0.5 if from_person else 1 / math.sqrt(count)
        self.words[relation], self.examples[relation] = word + rate * (current - word), count

    def position(self, pair: Pair, allowed: Collection[str]) -> str | None:
        current = angle_histogram(pair)
        known = [name for name in allowed if name in self.words]
        return min(known, key=lambda name: chi_squared(self.words[name], current), default=None)

    def distance(self, pair: Pair) -> str | None:
        """None where no word has any example at such a distance."""
        current = distance_histogram(pair)
        shared = {n: intersection(self.words[n], current) for n in DISTANCES if n in self.words}
        return max(shared, key=shared.__getitem__) if any(shared.values()) else None
