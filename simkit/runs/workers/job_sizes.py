"""Cutting units into jobs by time, since a deal takes from microseconds to seconds."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from simkit.native import ahead
from simkit.rules.ruleset import Rules
from simkit.runs.request.spec import RunSpec
from simkit.runs.workers.jobs import Job, Played, Threads, play_job
from simkit.runs.workers.pool import result_of

JOB_SECONDS = 0.5
"""Long enough to hide a shard's fixed costs, and short enough to lose little to a kill."""
SHORTEST_JOB_SECONDS = 0.1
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
        fits_one_job = played.seconds * whole.stop / played.job.stop < JOB_SECONDS
        if fits_one_job or played.seconds > TRIAL_SECONDS or played.deals > TRIAL_UNITS[-1] / 2:
            break
    return played
