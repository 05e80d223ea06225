"""Playing jobs on a Dask cluster. Cells go out and Parquet comes back, so no disk is shared."""

import hashlib
import logging
import math
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from simkit.errors import ClusterError, SimkitError
from simkit.runs.rows.tallies import Reducer
from simkit.runs.workers import chunk
from simkit.runs.workers.jobs import Job, Played, Workers, play_job

CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 60
BACKLOG_SECONDS = 6
"""An adaptive cluster adds a thread for each five seconds of work that it can see waiting."""
MOST_AHEAD = 30  # jobs for each thread
RECOUNT_SECONDS = 2
SAME_RELEASE = "Install the same canasta-simkit for the scheduler and every worker as here."

log = logging.getLogger("simkit")
_worker_signatures: dict[bytes, str] = {}


@contextmanager
def dask_workers(address: str, reducer: Reducer) -> Iterator[Workers]:
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise ClusterError(
            "--scheduler needs Dask, which comes with the `dask` extra: "
            'run pip install ".[dask]" in the folder of canasta-simkit'
        ) from error
    try:
        distributed.comm.get_address_host_port(address)
    except ValueError as error:
        raise ClusterError(
            f"{address!r} is no scheduler's address, such as tcp://127.0.0.1:8786."
        ) from error
    with _without_tracebacks():
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # a server that is not Dask's fails in many ways
            raise ClusterError(f"No Dask scheduler answers at {address} ({error}).") from error
        try:
            cluster = _Cluster(client, address, reducer)
            yield Workers(cluster.submit, cluster.slots, cluster.ahead)
        finally:
            with suppress(OSError):
                client.close()


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask's client logs pages about a lost scheduler, which a `ClusterError` says in a line."""

    def plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger = logging.getLogger("distributed.client")
    logger.addFilter(plain)
    try:
        yield
    finally:
        logger.removeFilter(plain)


class _Cluster:
    def __init__(self, client: Any, address: str, reducer: Reducer) -> None:
        self._client, self._address = client, address
        self._executor = client.get_executor(pure=False)
        self._slots, self._counted_at, self._job_seconds = 0, -math.inf, math.inf
        homes = (make.__module__ for make in reducer.counters.values())
        self._packages = tuple(sorted({"simkit", *(home.partition(".")[0] for home in homes)}))
        self._sources = _sources(self._packages)
        self._check_workers()

    def submit(self, job: Job) -> Future[Played]:
        result: Future[Played] = Future()
        networks = _networks_of(job)
        with self._talking():
            # Bound into the function, so that Dask doesn't search the job for tasks of its own.
            task = self._executor.submit(
                partial(_play_checked, job, networks, self._packages, self._sources)
            )
        task.add_done_callback(partial(self._pass_on, result))
        return result

    def slots(self) -> int:
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            with self._talking():
                before, self._slots = self._slots, sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
            if before and not self._slots:
                log.info("No worker is left at %s. Waiting for one.", self._address)
        return max(1, self._slots)

    def ahead(self) -> int:
        each = min(max(BACKLOG_SECONDS / self._job_seconds, 2), MOST_AHEAD)
        return math.ceil(each * (self.slots() + 1))

    def _check_workers(self) -> None:
        demand = self._client.submit(int, pure=False)  # an adaptive cluster starts none unasked
        if not self._client.nthreads():
            log.info("Waiting for a worker at %s.", self._address)
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(
                f"The scheduler has no workers. Start one with: dask worker {self._address}"
            ) from None
        with self._talking():
            answers = self._client.run(_sources, self._packages, on_error="return")
        demand.release()
        for worker, answer in answers.items():
            if isinstance(answer, OSError):  # it has just died, and Dask will do without it
                continue
            if answer != self._sources:
                raise _differs(worker, answer if isinstance(answer, Exception) else "other code")

    def _pass_on(self, result: Future[Played], task: Future[Played]) -> None:
        try:
            with self._talking():
                played = task.result()
            self._job_seconds = max(played.seconds, 1e-3)
            result.set_result(played)
        except SimkitError as error:
            result.set_exception(error)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except SimkitError:
            raise
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError):
                raise ClusterError(f"The Dask scheduler at {self._address} was lost.") from error
            if isinstance(error, import_module("distributed").KilledWorker):
                raise ClusterError(
                    "Dask workers died, one after another, while playing the same job. The usual "
                    "cause is too little memory: allow each worker thread 500 MB."
                ) from error
            cause = f"{type(error).__name__}: {str(error).strip().rstrip('.')}"
            raise ClusterError(f"The Dask cluster failed ({cause}). {SAME_RELEASE}") from error


def _networks_of(job: Job) -> list[bytes]:
    parts = (part for policy in job.cell.policies for part in policy.parts.values())
    files = {part.network for part in parts if part.network}
    return [import_module("simkit.policies.networks").bytes_of(file) for file in files]


def _play_checked(
    job: Job, networks: list[bytes], packages: tuple[str, ...], sources: str
) -> Played:
    """Play a job on a worker, and check its engine each time, since it may have just joined."""
    worker = import_module("distributed").get_worker().address
    if _sources(packages) != sources:
        raise _differs(worker, "other code")
    for data in networks:
        import_module("simkit.policies.networks").hold(data)
    key = msgspec.json.encode(job.cell)
    if key not in _worker_signatures:
        chunk.prepare(job.cell)
        _worker_signatures[key] = chunk.signature(job.cell)
    if _worker_signatures[key] != job.signature:
        raise _differs(worker, "other play")
    return play_job(job)


@cache
def _sources(packages: tuple[str, ...]) -> str:
    """A hash of the packages' code, for differences too rare to show in a signature."""
    digest = hashlib.sha256()
    for package in packages:
        for folder in getattr(import_module(package), "__path__", ()):
            for path in sorted(Path(folder).rglob("*.py"), key=Path.as_posix):
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _differs(worker: str, how: object) -> ClusterError:
    return ClusterError(
        f"The engine of the Dask worker {worker} differs from this one ({how}). {SAME_RELEASE}"
    )
