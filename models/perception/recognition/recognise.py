"""From calibrated frames and a catalogue of known things to a scene."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....world.frame import Frame
from ....world.scene import DEFAULT_TABLE, FLOOR, TABLE, Placement, Scene, Source, Thing
from ..points import Labels, Mask
from .evidence import gather
from .search import Search
from .solids import Kind
from .strangers import LEAST_AREA, find_strangers
from .tracking import expected_fits, fallen_off, hidden, identify, placements

WELL_SEEN = 0.5  # faces' worth of points


@dataclass(frozen=True, eq=False)
class Sighting:
    scene: Scene  # without its pairwise relations
    labels: Labels  # at the first frame's size
    numbers: Mapping[str, int]  # each seen thing's label
    complete: bool  # another view would add nothing

    def mask(self, thing: str) -> Mask:
        """The thing's pixels in the first frame."""
        return np.asarray(self.labels == self.numbers.get(thing, -1))


def recognise(
    frames: Sequence[Frame],
    catalogue: Mapping[str, Thing],
    table: tuple[float, float] = DEFAULT_TABLE,
    expected: Scene | None = None,
) -> Sighting:
    """Every thing gets a place: seen, remembered, in the hand as expected, or else on the floor.

    An object that the catalogue lacks is described and added to the scene.
    """
    sighting = _read(frames, catalogue, table, expected)
    if not expected or not (held := expected.held):
        return sighting
    # The hand may have closed on something else, which a person had just put on top.
    for other in _perhaps_in_hand(sighting, catalogue, expected):
        places = {**expected.moved(held, TABLE).places, other: expected.places[held]}
        swapped = replace(expected, places=places)
        second = _read(frames, catalogue, table, swapped)
        if held in second.numbers and not _perhaps_in_hand(second, catalogue, swapped):
            return second
    return sighting


def _perhaps_in_hand(sighting: Sighting, catalogue: Collection[str], expected: Scene) -> list[str]:
    """What has vanished or gone out of sight; and, if a stranger has come, all that is unseen."""
    places = sighting.scene.places
    has_stranger = len(places) > len(catalogue)

    def is_suspect(place: Placement, before: Placement) -> bool:
        newly_unseen = has_stranger or before.source is Source.OBSERVED
        return place.support == FLOOR or (newly_unseen and place.source is Source.REMEMBERED)

    return [
        name
        for name, before in expected.places.items()
        if before.support != FLOOR and name in places and is_suspect(places[name], before)
    ]


def _read(
    frames: Sequence[Frame],
    catalogue: Mapping[str, Thing],
    table: tuple[float, float],
    expected: Scene | None,
) -> Sighting:
    held = expected.held if expected else None
    loose = {name: thing for name, thing in catalogue.items() if name != held}
    awaited = expected_fits(expected, loose)
    evidence = gather(frames, (thing.rgb for thing in catalogue.values()), table)
    search = Search(evidence, Counter(map(Kind.of, loose.values())), list(awaited.values()))
    reading = search.run()
    seen = identify(reading.fits, loose, awaited)
    numbers = {name: reading.fits.index(fit) + 1 for name, fit in seen.items()}
    labels, things = evidence.image_of(reading.owners), dict(catalogue)
    unexplained = evidence.image_of(reading.owners == 0) > 0
    if unexplained.sum() > evidence.count_for(LEAST_AREA):
        for stranger in find_strangers(frames[0], unexplained, _without(loose, seen), catalogue):
            name = stranger.thing.id
            things[name], seen[name], numbers[name] = stranger.thing, stranger.fit, len(numbers) + 1
            labels[stranger.pixels] = numbers[name]
    missing = _without(loose, seen)
    fits = seen | hidden(missing, awaited, seen, evidence)
    places = placements(
        fits, {n: Source.OBSERVED if n in seen else Source.REMEMBERED for n in fits}
    )
    for name, thing in things.items():
        if name in fits:
            things[name] = replace(thing, extent=fits[name].solid.extent)
        elif expected and name == held:
            things[name] = replace(thing, extent=expected.things[name].extent)
            places[name] = replace(expected.places[name], source=Source.OBSERVED)
        else:
            places[name] = fallen_off(expected.places.get(name) if expected else None)
    exact = all(fit.solid.form != "free" and fit.visible > WELL_SEEN for fit in seen.values())
    scene = Scene(things, {name: places[name] for name in things}, table)
    return Sighting(scene, labels, numbers, exact and not missing and search.is_tidy(reading))


def _without(things: Mapping[str, Thing], names: Collection[str]) -> dict[str, Thing]:
    return {name: thing for name, thing in things.items() if name not in names}
