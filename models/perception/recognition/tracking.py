"""Which fit is which thing, what it rests on, and what became of the things not seen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ....world.scene import FLOOR, TABLE, Placement, Scene, Source, Thing
from .evidence import Evidence
from .fitting import Fit, collide
from .proposals import shared_area
from .solids import Kind, Solid, shell, to_table

STILL = 0.012  # a thing this near to where it was has not moved
CONTACT = 0.007
FLOOR_LEVEL = -0.7


def expected_fits(expected: Scene | None, catalogue: Mapping[str, Thing]) -> dict[str, Fit]:
    """The things that should be on the table, as they should stand."""
    fits = {}
    for name, place in expected.places.items() if expected else ():
        if expected and name in catalogue and place.support != FLOOR:
            kind, extent = Kind.of(catalogue[name]), expected.things[name].extent
            solid = next((s for s in kind.stances if s.extent == extent), Solid("free", extent))
            fits[name] = Fit(kind, solid, np.array([*place.position, place.yaw]))
    return fits


def identify(
    fits: Sequence[Fit], catalogue: Mapping[str, Thing], awaited: Mapping[str, Fit]
) -> dict[str, Fit]:
    """Among look-alikes, each keeps the name of the one that should be nearest."""
    kinds = {name: Kind.of(thing) for name, thing in catalogue.items()}

    def cost(name: str, fit: Fit) -> float:
        if name not in awaited:
            return 1e3 + float(fit.pose[0])
        apart = math.dist(awaited[name].pose[:3], fit.pose[:3])
        # A stack that was carried keeps its order, so moved things pair off from the bottom up.
        level = float(awaited[name].pose[2] + fit.pose[2])
        return apart if apart < STILL else 1 + 10 * level + apart

    pairs = [(name, fit) for fit in fits for name, kind in kinds.items() if kind == fit.kind]
    named: dict[str, Fit] = {}
    for name, fit in sorted(pairs, key=lambda pair: cost(*pair)):
        if name not in named and fit not in named.values():
            named[name] = fit
    return named


def hidden(
    missing: Mapping[str, Thing],
    awaited: Mapping[str, Fit],
    seen: Mapping[str, Fit],
    evidence: Evidence,
) -> dict[str, Fit]:
    """Where unseen things can still be: where they were, or under a load that has no support."""
    placed: dict[str, Fit] = {}
    for name in sorted(missing, key=lambda name: name not in awaited):
        others, kind = [*seen.values(), *placed.values()], Kind.of(missing[name])
        options = [awaited[name]] if name in awaited else []
        lift = np.array([0, 0, kind.extent[2] / 2, 0])
        options += [
            Fit(kind, kind.upright, np.array([*load.pose[:2], load.bottom, load.pose[3]]) - lift)
            for load in others
            if load.bottom > kind.extent[2] - CONTACT
        ]
        for fit in options:
            if _out_of_sight(fit, evidence) and not any(collide(fit, other) for other in others):
                placed[name] = fit
                break
    return placed


def _out_of_sight(fit: Fit, evidence: Evidence) -> bool:
    def empty(inset: float) -> float:
        return float(evidence.seen_through(to_table(shell(fit.solid, inset), fit.pose)).mean())

    if fit.solid.form == "free":  # the corners of its box may well be empty
        return empty(0.004) < 0.6 and empty(round(0.3 * min(fit.solid.extent), 4)) < 0.15
    return empty(0.004) < 0.15


def placements(fits: Mapping[str, Fit], sources: Mapping[str, Source]) -> dict[str, Placement]:
    places: dict[str, Placement] = {}
    settled: dict[str, Fit] = {}
    for name, fit in sorted(fits.items(), key=lambda item: item[1].bottom):
        support = _support(fit, settled)
        rest = settled[support].top if support in settled else 0.0
        if abs(fit.bottom - rest) < CONTACT / 2:
            fit = replace(fit, pose=fit.pose + np.array([0, 0, rest - fit.bottom, 0]))
        settled[name] = fit
        x, y, z = (round(float(value), 4) for value in fit.pose[:3])
        places[name] = Placement(support, (x, y, z), _least_yaw(fit), sources[name])
    return places


def fallen_off(last: Placement | None) -> Placement:
    x, y, _ = last.position if last else (0.0, 0.0, 0.0)
    return Placement(FLOOR, (x, y, FLOOR_LEVEL))


def _support(fit: Fit, lower: Mapping[str, Fit]) -> str:
    shares = {name: _overlap(fit, other) for name, other in lower.items()}
    beneath = [
        name for name, share in shares.items() if share > (0.7 if fit.bottom < CONTACT else 0.04)
    ]
    touching = [name for name in beneath if abs(lower[name].top - fit.bottom) < CONTACT]
    if touching:
        return max(touching, key=shares.__getitem__)
    holding = [name for name in beneath if lower[name].top < fit.pose[2] or shares[name] > 0.7]
    return max(holding or beneath, key=lambda name: lower[name].top, default=TABLE)


def _overlap(a: Fit, b: Fit) -> float:
    """The share of the smaller footprint that lies in the other."""
    if math.dist(a.pose[:2], b.pose[:2]) > max(a.solid.extent) + max(b.solid.extent):
        return 0.0
    corners = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)])
    return shared_area(*(to_table(corners * fit.solid.half, fit.pose)[:, :2] for fit in (a, b)))


def _least_yaw(fit: Fit) -> float:
    """Of the yaws that look the same, the one nearest to 0."""
    if fit.solid.is_round:
        return 0.0
    square = fit.solid.form != "free" and abs(fit.solid.extent[0] - fit.solid.extent[1]) < 1e-4
    return round(math.remainder(float(fit.pose[3]), math.pi / (2 if square else 1)), 3)
