"""Explaining all the points with the things of the catalogue, from the top down."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..points import Indices, Labels, Mask
from .evidence import Evidence
from .fitting import Fit, Site, best_fit, confirmed
from .solids import Kind

CLOSE_CALL = 0.6  # a runner-up with this share of the best score is worth a second try
MOST_RETRIES = 12
MOST_DEAD_ENDS = 60
STRAY_AREA = 1.5e-4  # square metres of unexplained surface that are put down to noise


@dataclass
class Reading:
    """One explanation of the evidence."""

    owners: Labels  # for each point: 1 and up for the fit that explains it, or else 0
    fits: list[Fit] = field(default_factory=list)
    close_calls: list[tuple[float, int, Kind]] = field(default_factory=list)  # margin, seed, choice

    @property
    def unexplained(self) -> int:
        return int(np.count_nonzero(self.owners == 0))


def _floats(fit: Fit, fits: Sequence[Fit]) -> bool:
    return fit.bottom > 0.007 and not any(
        other.bottom < fit.bottom < other.top + 0.004
        and math.dist(fit.pose[:2], other.pose[:2]) < max(*fit.solid.extent, *other.solid.extent)
        for other in fits
    )


class Search:
    """Greedy, with second tries at the close calls while some points stay unexplained."""

    def __init__(self, evidence: Evidence, stock: Counter[Kind], expected: Sequence[Fit]) -> None:
        self._evidence, self._stock, self._expected = evidence, stock, expected
        self._radius = 0.008 + max((math.hypot(*kind.extent[:2]) for kind in stock), default=0)
        self._tallest = max((math.hypot(*kind.extent) for kind in stock), default=0)
        self._lowest = min((min(kind.extent) for kind in stock), default=0)
        self._x, self._y, z = np.ascontiguousarray(evidence.points.T)
        self._downward = -z
        self._fits: dict[tuple[int, Kind, bool], Fit | None] = {}

    def run(self) -> Reading:
        """What was expected stands if it explains everything. Otherwise it is only a hint."""
        trusting = self._greedy({}, self._expected) if self._expected else None
        if trusting and trusting.unexplained < self._evidence.count_for(STRAY_AREA):
            return trusting
        fresh = self._retried()
        return min(trusting or fresh, fresh, key=self._loss)

    def _retried(self) -> Reading:
        barred: dict[int, set[Kind]] = {}
        best = self._greedy(barred)
        stray = self._evidence.count_for(STRAY_AREA)
        tried: set[tuple[int, Kind]] = set()
        while len(tried) < MOST_RETRIES and not self.is_tidy(best):
            calls = [call for call in best.close_calls if call[1:] not in tried]
            if not calls:
                break
            _, seed, kind = max(calls, key=lambda call: call[0])
            tried.add((seed, kind))
            trial = {**barred, seed: {kind, *barred.get(seed, ())}}
            if self._loss(other := self._greedy(trial)) < self._loss(best) - stray:
                best, barred = other, trial
        return best

    def is_tidy(self, reading: Reading) -> bool:
        return self._loss(reading) < self._evidence.count_for(STRAY_AREA)

    def _loss(self, reading: Reading) -> float:
        fallen = sum(fit.solid is not fit.kind.upright for fit in reading.fits)
        missing = self._stock.total() - len(reading.fits)
        floating = sum(_floats(fit, reading.fits) for fit in reading.fits)
        oddities = fallen + missing + 3 * floating
        return reading.unexplained + oddities * self._evidence.count_for(2 * STRAY_AREA)

    def _greedy(self, barred: Mapping[int, set[Kind]], trusted: Sequence[Fit] = ()) -> Reading:
        evidence, stock, dead_ends = self._evidence, self._stock.copy(), 0
        waiting = np.zeros(len(evidence.points), bool)
        for colored in evidence.colored.values():
            waiting |= colored
        reading = Reading(np.zeros(len(waiting), np.int32))
        while waiting.any() and stock.total() and dead_ends < MOST_DEAD_ENDS:
            seed = self._seed(waiting)
            point, nearby = evidence.points[seed], self._around(seed)
            found = [f for f in reading.fits if math.dist(f.pose[:2], point[:2]) < 2 * self._radius]
            site = Site(evidence, point, nearby, reading.owners[nearby] == 0, found, self._lowest)
            kinds = [
                k for k in +stock if evidence.colored[k.rgb][seed] and k not in barred.get(seed, ())
            ]
            fits = self._as_expected(site, [fit for fit in trusted if fit.kind in kinds]) or sorted(
                filter(None, (self._fit(site, seed, kind, bool(trusted)) for kind in kinds)),
                key=lambda fit: -fit.score,
            )
            waiting[seed] = False
            if not fits:
                dead_ends += 1
                waiting[nearby[self._crumb(site, seed, dead_ends)]] = False
                continue
            fit = fits[0]
            if len(fits) > 1 and fits[1].score > CLOSE_CALL * fit.score:
                reading.close_calls.append((fits[1].score / fit.score, seed, fit.kind))
            stock[fit.kind] -= 1
            reading.fits.append(fit)
            claimed = self._claimed(site, fit)
            reading.owners[claimed], waiting[claimed] = len(reading.fits), False
        return reading

    def _as_expected(self, site: Site, expected: Sequence[Fit]) -> list[Fit]:
        near = [fit for fit in expected if math.dist(fit.pose[:3], site.seed) < self._tallest]
        here = [fit for fit in near if fit.holds(site.seed[None], 2 * self._evidence.tolerance)[0]]
        return list(islice(filter(None, (confirmed(site, fit) for fit in here)), 1))

    def _fit(self, site: Site, seed: int, kind: Kind, trusting: bool) -> Fit | None:
        if (key := (seed, kind, trusting)) not in self._fits:
            self._fits[key] = best_fit(site, kind, [f for f in self._expected if f.kind == kind])
        return self._fits[key]

    def _seed(self, waiting: Mask) -> int:
        """Of the highest points, one at a corner: it cannot lie between two flush objects."""
        first = int(np.argmax(waiting))
        last = np.searchsorted(self._downward, self._downward[first] + self._evidence.tolerance / 2)
        level = first + np.flatnonzero(waiting[first:last])
        return int(level[np.argmin(self._x[level] + 0.4 * self._y[level])])

    def _around(self, seed: int) -> Indices:
        depth = self._downward[seed]
        first, last = np.searchsorted(
            self._downward, (depth - self._tallest, depth + self._tallest)
        )
        x, y = self._x[first:last] - self._x[seed], self._y[first:last] - self._y[seed]
        return int(first) + np.flatnonzero(x * x + y * y < self._radius**2)

    def _claimed(self, site: Site, fit: Fit) -> Indices:
        own = site.nearby[site.own(fit.kind)]
        points, tolerance = self._evidence.points[own], self._evidence.tolerance
        return own[fit.holds(points, 2.2 * tolerance) & (points[:, 2] > fit.bottom - tolerance)]

    def _crumb(self, site: Site, seed: int, dead_ends: int) -> Mask:
        """What to pass over with a seed that fits nothing: more each time, as it may be the arm."""
        near = np.linalg.norm(self._evidence.points[site.nearby] - site.seed, axis=1)
        alike = np.ones(len(near), bool)
        for colored in self._evidence.colored.values():
            alike &= colored[site.nearby] | ~colored[seed]
        return np.asarray((near < 0.006 + 0.0015 * dead_ends) & alike)
