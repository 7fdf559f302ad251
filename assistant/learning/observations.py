"""Labelled scenes as perception reports them, made on every core or on a Dask cluster."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from ...models.grounding.control import Grounding
from ...models.grounding.scenes import with_relations
from ...models.learning.examples import Example
from ...models.perception.recognition.recognise import recognise
from ...sim.dataset.labelling import Sample, make_sample
from ...sim.table import TableWorld
from ...world.errors import BadInput, DeviceError, import_extra
from ...world.scene import FLOOR, Point, Scene
from .reasoning import facts_of

_Result = TypeVar("_Result")

_BATCH = 6
_FEWEST_TO_SHARE = 24  # fewer scenes take less time than starting a worker
_CONNECT_SECONDS = 5
_WATCH_SECONDS = 0.5
_SILENT_SECONDS = 120  # Dask would wait for lost workers for ever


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
    import joblib

    batches = (range(start, min(start + _BATCH, count)) for start in range(0, count, _BATCH))
    with _workers(cluster, count):
        jobs = (joblib.delayed(_batch)(seed, batch, look) for batch in batches)
        patience = _SILENT_SECONDS if cluster else None
        parallel = joblib.Parallel(return_as="generator", batch_size=1, timeout=patience)
        try:
            for results in parallel(jobs):
                yield from results
        except BrokenExecutor as error:
            raise DeviceError("a simulating process was killed; nothing was learned") from error
        except multiprocessing.TimeoutError as error:
            cause = f"sent no scene for {patience} s; nothing was learned"
            raise DeviceError(f"the Dask cluster at {cluster} {cause}") from error


def _batch(seed: int, indices: range, look: Callable[[Sample], _Result]) -> list[_Result]:
    with TableWorld() as world:
        return [look(make_sample(world, seed, index)) for index in indices]


def _end_with(parent: int) -> None:
    """Runs in each worker, which would else wait for ever to hand a killed parent its results."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _workers(cluster: str | None, count: int) -> Iterator[None]:
    import joblib

    with ExitStack() as stack:
        if cluster is None:
            jobs = -1 if count >= _FEWEST_TO_SHARE else 1
            config = joblib.parallel_config(
                "loky",
                n_jobs=jobs,
                inner_max_num_threads=1,
                initializer=_end_with,
                initargs=(os.getpid(),),
            )
        else:
            distributed = import_extra("distributed", "cluster")
            try:
                client = stack.enter_context(distributed.Client(cluster, timeout=_CONNECT_SECONDS))
            except ValueError as error:
                raise BadInput(f"--cluster {cluster} is no address: use HOST:PORT") from error
            except OSError as error:
                raise DeviceError(f"no Dask scheduler answers at {cluster}") from error
            if not client.nthreads():
                raise DeviceError(f"the Dask cluster at {cluster} has no workers")
            config = joblib.parallel_config("dask", n_jobs=-1)
        with config:
            yield
