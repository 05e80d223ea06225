"""Jobs, each of which plays one shard, on a thread or a Dask worker, and their sizes by time."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl

from simkit.engine.kernel import Batch
from simkit.native import ahead
from simkit.rules.ruleset import Rules
from simkit.runs.request.spec import Cell, RunSpec
from simkit.runs.rows.frames import frames
from simkit.runs.rows.tallies import Reducer
from simkit.runs.workers import chunk
from simkit.runs.workers.pool import count_threads, result_of
from simkit.store.columns import TABLES, Rows, encode

JOB_SECONDS = 0.5
"""Long enough to hide a shard's fixed costs, and short enough to lose little to a kill."""
SHORTEST_JOB_SECONDS = 0.05
TRIAL_UNITS = (1, 32, 1024)
TRIAL_SECONDS = 0.03
QUICK_DEAL_SECONDS = 0.0002
MAX_JOB_DEALS = 120_000
MAX_COUNTED_DEALS = 1_000_000  # in a job that builds no rows
MIN_JOB_DEALS = 15_000
DEALS_IN_MEMORY = 240_000
"""Over all threads, unless there are so many that each would get under `MIN_JOB_DEALS`."""
SPECIALIZED_DEALS, SPECIALIZED_PRESET_DEALS = 10_000_000, 500_000
"""Specializing takes seconds. It pays within so many deals, or in a preset's next long runs."""

UnitRange = tuple[int, int, int]
"""A cell's number, a first unit, and the unit after the last."""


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


def job_deals(jobs: int) -> int:
    """The most deals for each of so many jobs whose rows are in memory together."""
    return min(MAX_JOB_DEALS, max(MIN_JOB_DEALS, DEALS_IN_MEMORY // jobs))


class JobSizer:
    """Sizes jobs, by how long a unit took and how many deals it had in its cell's latest job."""

    def __init__(self, spec: RunSpec, threads: Threads, keep_rows: bool = True) -> None:
        self._seconds: dict[int, float] = {}
        self._deals: dict[int, float] = {}
        self._max_deals = job_deals(threads.count) if keep_rows else MAX_COUNTED_DEALS
        self._cells, self._well_timed = spec.cells, set[int]()
        self.try_out(spec, threads)

    def try_out(self, spec: RunSpec, threads: Threads) -> None:
        """Time the cells whose jobs so far were too short to tell their pace from fixed costs."""
        quick: dict[object, Played] = {}
        for number, (cell, units) in enumerate(zip(spec.cells, spec.units, strict=True)):
            if number in self._well_timed:
                continue
            if not cell.compiled:  # a trial would repeat its prints and breakpoints
                self._seconds[number], self._deals[number] = JOB_SECONDS, 1
                continue
            # Parameters change a quick policy's pace little, but a searching one's a lot.
            parts = [part.name for policy in cell.policies for part in policy.parts.values()]
            kin = cell.rules, *parts
            job = Job(cell, number, 0, units, keep_rows=False)
            trial = quick.get(kin) or result_of(threads.submit(_trial, job, threads))
            if trial.seconds < QUICK_DEAL_SECONDS * trial.deals:
                quick[kin] = trial
            self.note(trial._replace(job=job._replace(stop=trial.job.stop)))

    def note(self, played: Played) -> None:
        units = played.job.stop - played.job.start
        self._seconds[played.job.number] = max(played.seconds, 1e-6) / units
        self._deals[played.job.number] = played.deals / units
        if played.seconds >= SHORTEST_JOB_SECONDS:
            self._well_timed.add(played.job.number)

    def units_in(self, cell: int, seconds: float) -> int:
        """How many units of a cell one job should get, to take about that long."""
        by_time, by_memory = seconds / self._seconds[cell], self._max_deals / self._deals[cell]
        return math.ceil(min(by_time, by_memory))

    def worth_specializing(self, units: Sequence[int]) -> set[Rules]:
        """The rules under which a run of so many units has deals enough."""
        deals: dict[Rules, list[float]] = defaultdict(list)
        for number, cell in enumerate(self._cells):
            deals[cell.rules].append(units[number] * self._deals[number])
        may_invest = not ahead.status.has_compiled  # whoever has just waited for that is spared
        return {
            rules
            for rules, counts in deals.items()
            if sum(counts) >= SPECIALIZED_DEALS
            or (may_invest and not rules.changes() and max(counts) >= SPECIALIZED_PRESET_DEALS)
        }

    def cut(self, ranges: Sequence[UnitRange], slots: Callable[[], int]) -> Iterator[UnitRange]:
        """The ranges in pieces of a job's size, smaller near the end so that none ends alone."""
        for place, (cell, start, stop) in enumerate(ranges):
            later = sum((to - at) * self._seconds[c] for c, at, to in ranges[place + 1 :])
            while start < stop:
                share = (later + (stop - start) * self._seconds[cell]) / slots()
                size = self.units_in(cell, min(JOB_SECONDS, max(SHORTEST_JOB_SECONDS, share)))
                rest = stop - start - size
                if rest < size / 2 and rest * self._seconds[cell] < SHORTEST_JOB_SECONDS / 2:
                    size = stop - start
                yield cell, start, start + size
                start += size


def _trial(whole: Job, threads: Threads) -> Played:
    """Time ever more of a cell's first units. Fixed costs make the fewest look slowest."""
    for units in TRIAL_UNITS:
        played = play_job(whole._replace(stop=min(units, whole.stop)), threads.halt)
        fits_one_job = played.seconds * whole.stop / played.job.stop < SHORTEST_JOB_SECONDS
        if fits_one_job or played.seconds > TRIAL_SECONDS or played.deals > TRIAL_UNITS[-1] / 2:
            break
    return played
