"""Labelled scenes as perception reports them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TypeVar

from ...models.grounding.control import Grounding
from ...models.grounding.scenes import with_relations
from ...models.learning.examples import Example
from ...models.perception.recognition.recognise import recognise
from ...sim.dataset.labelling import Sample, make_sample
from ...sim.table import TableWorld
from ...world.scene import FLOOR, Point, Scene
from .reasoning import facts_of
from .workers import on_cluster, on_every_core

_Result = TypeVar("_Result")

_BATCH = 6
_FEWEST_TO_SHARE = 24  # fewer scenes take less time than starting a worker


@dataclass(frozen=True)
class Observation:
    scene: Scene  # as perceived: an object that was not seen has a label but no place
    eye: Point
    example: Example


def observe(sample: Sample) -> Observation:
    """Perception gets the frame and the catalogue, never the true poses."""
    found = recognise([sample.frame], sample.truth.things, sample.truth.table).scene
    things = {name: found.things[name] for name, on in found.supports.items() if on != FLOOR}
    scene = with_relations(
        Scene(things, {name: found.places[name] for name in things}), Grounding()
    )
    assert sample.frame.pose is not None
    x, y, z = sample.frame.pose[:3, 3].tolist()
    example = Example(facts_of(scene), {"stable": sample.stable, "occluded": sample.occluded})
    return Observation(scene, (x, y, z), example)


def simulate(
    count: int, seed: int, look: Callable[[Sample], _Result], cluster: str | None = None
) -> Iterator[_Result]:
    """What `look` makes of each scene, in an order that no number of workers changes."""
    batches = (range(start, min(start + _BATCH, count)) for start in range(0, count, _BATCH))
    jobs = (partial(_batch, seed, batch, look) for batch in batches)
    if cluster is not None:
        results = on_cluster(jobs, cluster)
    else:
        results = on_every_core(jobs) if count >= _FEWEST_TO_SHARE else (job() for job in jobs)
    return chain.from_iterable(results)


def _batch(seed: int, indices: range, look: Callable[[Sample], _Result]) -> list[_Result]:
    with TableWorld() as world:
        return [look(make_sample(world, seed, index)) for index in indices]
