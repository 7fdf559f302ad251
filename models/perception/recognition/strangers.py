"""Objects that no fit explains: a known thing that looks unusual, or one never seen before."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ....world.frame import Frame
from ....world.scene import TABLE, Thing
from ..description.appearance import color_of
from ..description.describe import describe
from ..points import Mask
from ..segmentation.segment import segment
from ..segmentation.table import NoTable
from .fitting import Fit
from .solids import Kind, Solid

LEAST_AREA = 6e-4  # square metres of unexplained surface that are worth a closer look
LEAST_SIDE, TALLEST = 0.015, 0.35
SIZE_RATIO = 1.4


@dataclass(frozen=True, eq=False)
class Stranger:
    thing: Thing
    fit: Fit
    pixels: Mask


def find_strangers(
    frame: Frame, unexplained: Mask, missing: Mapping[str, Thing], taken: Collection[str]
) -> Iterator[Stranger]:
    """A segment that looks like a missing thing is that thing. Any other gets a new id."""
    try:
        found = segment(frame)
    except NoTable:
        return
    described, missing, taken = describe(found, calibrated=True), dict(missing), set(taken)
    for name, label in described.labels.items():
        seen, place = described.scene.things[name], described.scene.places[name]
        pixels, heights = found.labels == label, described.points[name][:, 2]
        floats = place.support == TABLE and heights.min() > LEAST_SIDE
        odd = floats or min(seen.extent) < LEAST_SIDE or heights.max() > TALLEST
        if odd or unexplained[pixels].mean() < 0.8:
            continue
        if known := next((n for n, thing in missing.items() if _resembles(seen, thing)), None):
            thing = missing.pop(known)
        else:
            stem = seen.name.replace(" ", "_")
            ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
            thing = replace(seen, id=next(new for new in ids if new not in taken))
            taken.add(thing.id)
        pose = np.array([*place.position, place.yaw])
        yield Stranger(thing, Fit(Kind.of(thing), Solid("free", seen.extent), pose), pixels)


def _resembles(seen: Thing, known: Thing) -> bool:
    ratios = np.sort(seen.extent) / np.sort(known.extent)
    hue = color_of(np.array([known.rgb], np.uint8), 1.0)[0]
    alike = known.color is None or seen.color in (known.color, hue)
    return alike and bool((np.abs(np.log(ratios)) < np.log(SIZE_RATIO)).all())
