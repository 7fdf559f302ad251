"""Runs jobs on every core, or on a Dask cluster, through joblib."""

import logging
import multiprocessing
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from typing import TypeVar

from ...world.errors import BadInput, DeviceError, import_extra

_Result = TypeVar("_Result")

_CONNECT_SECONDS = 5
_SILENT_SECONDS = 120  # Dask would wait for lost workers for ever
_WATCH_SECONDS = 0.5


def on_every_core(jobs: Iterable[Callable[[], _Result]]) -> Iterator[_Result]:
    import joblib

    watched = {"initializer": _end_with, "initargs": (os.getpid(),)}
    try:
        with joblib.parallel_config("loky", inner_max_num_threads=1, **watched):
            yield from _in_order(jobs)
    except BrokenExecutor as error:
        raise DeviceError("a simulating process was killed; nothing was learned") from error


def on_cluster(jobs: Iterable[Callable[[], _Result]], address: str) -> Iterator[_Result]:
    import joblib

    distributed = import_extra("distributed", "cluster")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs tracebacks
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except ValueError as error:
        raise BadInput(f"--cluster '{address}' is no address: use HOST:PORT") from error
    except OSError as error:
        raise DeviceError(f"no Dask scheduler answers at {address}") from error
    cluster = f"the Dask cluster at {address}"
    with client:
        if not client.nthreads():
            raise DeviceError(f"{cluster} has no workers")
        try:
            with joblib.parallel_config("dask"):
                yield from _in_order(jobs, _SILENT_SECONDS)
        except (CancelledError, multiprocessing.TimeoutError, distributed.KilledWorker) as error:
            raise DeviceError(f"{cluster} stopped answering; nothing was learned") from error


def _in_order(
    jobs: Iterable[Callable[[], _Result]], timeout: float | None = None
) -> Iterator[_Result]:
    import joblib

    # joblib replaces a worker whose memory has grown, and loses none of its jobs.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    parallel = joblib.Parallel(n_jobs=-1, return_as="generator", batch_size=1, timeout=timeout)
    yield from parallel(joblib.delayed(job)() for job in jobs)


def _end_with(parent: int) -> None:
    """Runs in each worker, which would else wait for ever to hand a killed parent its results."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
