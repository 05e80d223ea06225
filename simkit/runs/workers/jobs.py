"""A job plays one shard, and is the same on a local thread as on a Dask worker."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl

from simkit.engine.kernel import Batch
from simkit.native import ahead
from simkit.runs.request.spec import Cell
from simkit.runs.rows.frames import frames
from simkit.runs.rows.tallies import Reducer
from simkit.runs.workers import chunk
from simkit.runs.workers.pool import count_threads, result_of
from simkit.store.columns import TABLES, Rows, encode


class Job(NamedTuple):
    cell: Cell
    number: int
    start: int
    stop: int
    reducer: Reducer | None = None
    keep_rows: bool = True
    first_deal: int | None = None
    """Given, the rows come back numbered and encoded. Matches learn it too late for that."""
    signature: str = ""
    """How the cell is meant to play, for a worker on another machine to check."""
    specialized: bool = False
    """Whether to play with code that was compiled for the cell's rules. The rows are the same."""


class Played(NamedTuple):
    job: Job
    deals: int
    seconds: float
    tally: pl.DataFrame | None
    tables: Rows
    files: dict[str, bytes]


class Workers(NamedTuple):
    """The one seam that local threads and a Dask cluster both sit behind."""

    submit: Callable[[Job], Future[Played]]
    slots: Callable[[], int]
    """How many jobs can be played at once just now."""
    ahead: Callable[[], int]
    """How many should be handed over before the first of them is waited for."""


def play_job(job: Job, halt: chunk.Halt | None = None) -> Played:
    cell = job.cell
    counters = [make(cell) for make in job.reducer.counters.values()] if job.reducer else []
    chunk.prepare(cell, job.specialized)  # a compile would spoil the job's time
    began, batch, sizes = time.perf_counter(), Batch.new(), list[int]()

    def counted() -> Iterator[float]:
        place = job.start, job.stop, job.first_deal or 0
        for share in chunk.play_batches(batch, cell, *place, halt or chunk.Halt(), job.specialized):
            sizes.append(batch.deals.rows)
            for counter in counters:
                counter.add(batch)
            yield share

    tables = frames(batch, counted(), job.number, TABLES if job.keep_rows else ())
    tally = pl.concat(counter.frame(job.number) for counter in counters) if counters else None
    files = {}
    if job.keep_rows and job.first_deal is not None:
        tables, files = {}, encode(tables)
    return Played(job, sum(sizes), time.perf_counter() - began, tally, tables, files)


class Threads(ThreadPoolExecutor):
    """This machine's threads. The main thread never plays, so that it can hear Ctrl-C."""

    def __init__(self, threads: int | None) -> None:
        self.count = count_threads(threads)
        self.halt = chunk.Halt()
        super().__init__(self.count, thread_name_prefix="simkit")

    def prepare(self, cell: Cell) -> None:
        """Compile or load what a cell needs. LLVM would keep the main thread deaf for seconds."""
        result_of(self.submit(chunk.prepare, cell))

    @property
    def workers(self) -> Workers:
        def submit(job: Job) -> Future[Played]:
            return self.submit(play_job, job, self.halt)

        return Workers(submit, lambda: self.count, lambda: 2 * self.count)


@contextmanager
def local_threads(threads: int | None, cells: tuple[Cell, ...]) -> Iterator[Threads]:
    # An uncompiled policy holds the GIL, and its prints and breakpoints should come in order.
    pool = Threads(1 if threads is None and not all(cell.compiled for cell in cells) else threads)
    try:
        with ahead.limited_to(threads):
            yield pool
    finally:
        pool.halt.set()
        # Waiting would never end if a policy never returns.
        pool.shutdown(wait=False, cancel_futures=True)
