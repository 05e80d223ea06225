"""A job plays one shard, and is the same on a local thread as on a Dask worker."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl

from simkit.engine.kernel import Batch
from simkit.runs.cell import Cell
from simkit.runs.columns import TABLES, encode
from simkit.runs.hooks import Reducer, Tables
from simkit.runs.pool import count_threads, result_of
from simkit.runs.tallies import Counted
from simkit.runs.workers import chunk
from simkit.runs.workers.families import family_fillings, prepare_family
from simkit.runs.workers.frames import Gatherer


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
    tailored: bool = False
    """Whether to play with code that was compiled for the cell's rules. The rows are the same."""
    kin: tuple["Job", ...] = ()
    """Jobs from the same start for the rest of its family, which are played along with it."""


class Played(NamedTuple):
    job: Job
    deals: int
    seconds: float
    tally: pl.DataFrame | None
    tables: Tables
    files: dict[str, bytes]
    kin: tuple["Played", ...] = ()


class Workers(NamedTuple):
    """The one seam that local threads and a Dask cluster both sit behind."""

    submit: Callable[[Job], Future[Played]]
    slots: Callable[[], int]
    """How many jobs can be played at once just now."""
    ahead: Callable[[], int]
    """How many should be handed over before the first of them is waited for."""


class _Harvest:
    """What is kept of a job's batch at each of its fillings."""

    def __init__(self, job: Job) -> None:
        self._job, self._deals, self.batch = job, 0, Batch.new()
        self._tally_of = tally_of = job.reducer and job.reducer.tally
        makers = tally_of.counters if isinstance(tally_of, Counted) else ()
        self._counters = [make(job.cell) for make in makers]
        self._rows = Gatherer(
            self.batch, TABLES if job.keep_rows or (tally_of and not makers) else ()
        )

    def add(self, next_unit: int) -> None:
        if deals := self.batch.deals.rows:
            self._deals += deals
            for counter in self._counters:
                counter.add(self.batch)
            self._rows.gather(next_unit - self._job.start, self._job.stop - self._job.start)

    def played(self) -> Played:
        job, tables, files = self._job, self._rows.frames(self._job.number), {}
        tally: pl.DataFrame | None
        if self._counters:
            tally = pl.concat(counter.frame(job.number) for counter in self._counters)
        else:
            tally = self._tally_of(tables, job.cell) if self._tally_of else None
        if not job.keep_rows:
            tables = {}
        elif job.first_deal is not None:
            tables, files = {}, encode(tables)
        return Played(job, self._deals, 0, tally, tables, files)


def play_job(job: Job, halt: chunk.Halt | None = None) -> Played:
    jobs, halt = (job._replace(kin=()), *job.kin), halt or chunk.Halt()
    harvests, cells = deque(map(_Harvest, jobs)), [each.cell for each in jobs]
    batches = [harvest.batch for harvest in harvests]
    stops, first_deals = [each.stop for each in jobs], [each.first_deal or 0 for each in jobs]
    if job.kin:  # a compile would spoil the job's time, so it comes first
        prepare_family(cells)
        fillings = family_fillings(batches, cells, job.start, stops, first_deals, halt)
    else:
        chunk.prepare(job.cell, job.tailored)
        place = job.start, job.stop, first_deals[0]
        fillings = chunk.fillings(batches[0], job.cell, *place, halt, job.tailored)
    began = time.perf_counter()
    for next_unit in fillings:
        for harvest in harvests:
            harvest.add(next_unit)
    results = [harvests.popleft().played() for _ in jobs]  # each lets go of its rows
    pace = (time.perf_counter() - began) / max(sum(each.deals for each in results), 1)
    first, *kin = (each._replace(seconds=pace * each.deals) for each in results)
    return first._replace(kin=tuple(kin))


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
    if threads is None and not all(cell.compiled for cell in cells):
        threads = 1
    pool = Threads(threads)
    try:
        yield pool
    finally:
        pool.halt.set()
        # Waiting would never end if a policy never returns.
        pool.shutdown(wait=False, cancel_futures=True)
