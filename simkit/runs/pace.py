"""Cutting units into jobs by time, since a deal takes from microseconds to seconds."""

import math
from collections.abc import Callable, Iterator, Sequence

from simkit.runs.jobs import Job, Played, Threads, play_job
from simkit.runs.pool import in_order
from simkit.runs.spec import RunSpec

JOB_SECONDS = 0.5
"""Long enough to hide a shard's fixed costs, and short enough to lose little to a kill."""
SHORTEST_JOB_SECONDS = 0.05
TRIAL_SECONDS = 0.005
MAX_JOB_DEALS = 120_000
MIN_JOB_DEALS = 15_000
DEALS_IN_MEMORY = 240_000
"""Over all threads, unless there are so many that each would get under `MIN_JOB_DEALS`."""

Stretch = tuple[int, int, int]
"""A cell's number, a first unit, and the unit after the last."""


class Pace:
    """How long a unit of each cell takes and how many deals it has, by the latest job."""

    def __init__(self, spec: RunSpec, threads: Threads) -> None:
        self._seconds: dict[int, float] = {}
        self._deals: dict[int, float] = {}
        self._max_deals = min(MAX_JOB_DEALS, max(MIN_JOB_DEALS, DEALS_IN_MEMORY // threads.count))
        trials = (
            threads.submit(_trial, Job(cell, number, 0, units, keep_rows=False), threads)
            for number, (cell, units) in enumerate(zip(spec.cells, spec.units, strict=True))
        )
        for played in in_order(trials, lambda: 2 * threads.count):
            self.note(played)

    def note(self, played: Played) -> None:
        units = played.job.stop - played.job.start
        self._seconds[played.job.number] = max(played.seconds, 1e-6) / units
        self._deals[played.job.number] = played.deals / units

    def units_in(self, cell: int, seconds: float) -> int:
        """How many units of a cell one job should get, to take about that long."""
        by_time, by_memory = seconds / self._seconds[cell], self._max_deals / self._deals[cell]
        return math.ceil(min(by_time, by_memory))

    def cut(self, stretches: Sequence[Stretch], slots: Callable[[], int]) -> Iterator[Stretch]:
        """The stretches in pieces of a job's size, smaller near the end so that none ends alone."""
        for place, (cell, start, stop) in enumerate(stretches):
            later = sum((to - at) * self._seconds[c] for c, at, to in stretches[place + 1 :])
            while start < stop:
                share = (later + (stop - start) * self._seconds[cell]) / slots()
                size = self.units_in(cell, min(JOB_SECONDS, max(SHORTEST_JOB_SECONDS, share)))
                yield cell, start, min(start + size, stop)
                start += size


def _trial(whole: Job, threads: Threads) -> Played:
    """Time ever more of a cell's first units, until the time says enough."""
    units = 1
    while True:
        played = play_job(whole._replace(stop=units), threads.halt)
        if played.seconds > TRIAL_SECONDS or units == whole.stop:
            return played
        if played.seconds * whole.stop / units < SHORTEST_JOB_SECONDS:
            return played
        units = min(16 * units, whole.stop)
