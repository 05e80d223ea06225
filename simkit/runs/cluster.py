"""Playing jobs on a Dask cluster. Cells go out and Parquet comes back, so no disk is shared."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

import msgspec

from simkit.errors import SimkitError
from simkit.runs import chunk
from simkit.runs.cell import Cell
from simkit.runs.jobs import Job, Played, Workers, play_job

CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 15
COUNT_WORKERS_SECONDS = 2

log = logging.getLogger("simkit")
_signatures: dict[bytes, str] = {}


class ClusterError(SimkitError):
    """A cluster that can't be reached, was lost, or would not play the same deals."""


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError as error:
        raise ClusterError(
            "--scheduler needs Dask, which comes with the `dask` extra: "
            "pip install 'canasta-simkit[dask]'"
        ) from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}: {error}.") from error
    try:
        cluster = _Cluster(client, address)
        yield Workers(cluster.submit, cluster.slots)
    except CancelledError as error:
        raise ClusterError(f"The Dask scheduler at {address} was lost.") from error
    except distributed.KilledWorker as error:
        raise ClusterError("One shard has ended several Dask workers in a row.") from error
    finally:
        client.close()


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._executor = client.get_executor(pure=False)
        self._slots, self._counted_at = 1, 0.0

    def submit(self, job: Job) -> Future[Played]:
        future: Future[Played] = self._executor.submit(_play_checked, job, _signature(job.cell))
        return future

    def slots(self) -> int:
        if time.monotonic() - self._counted_at > COUNT_WORKERS_SECONDS:
            self._slots = max(1, sum(self._client.nthreads().values()))
            self._counted_at = time.monotonic()
        return self._slots


def _signature(cell: Cell) -> str:
    key = msgspec.json.encode(cell)
    if key not in _signatures:
        chunk.prepare(cell)
        _signatures[key] = chunk.signature(cell)
    return _signatures[key]


def _play_checked(job: Job, signature: str) -> Played:
    if _signature(job.cell) != signature:
        raise ClusterError("A Dask worker's engine differs.")
    return play_job(job)
