"""Cutting units into jobs by time, since a deal takes from microseconds to seconds."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from simkit.engine.branching import MAX_MEMBERS
from simkit.rules.ruleset import Rules
from simkit.runs.pool import result_of
from simkit.runs.spec import RunSpec
from simkit.runs.workers.families import are_kin
from simkit.runs.workers.jobs import Job, Played, Threads, play_job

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
FAMILY_ROOM = 4
"""How many times as many deals a job may have if it makes the shards of several cells."""
TAILORED_DEALS, TAILORED_PRESET_DEALS = 10_000_000, 500_000
"""Tailoring takes seconds. It pays within so many deals, or else in a preset's next runs."""

Stretch = tuple[int, int, int]
"""A cell's number, a first unit, and the unit after the last."""


class Pace:
    """How long a unit of each cell takes and how many deals it has, by the latest job."""

    def __init__(self, spec: RunSpec, threads: Threads, keep_rows: bool = True) -> None:
        self._seconds: dict[int, float] = {}
        self._deals: dict[int, float] = {}
        self._max_deals = min(MAX_JOB_DEALS, max(MIN_JOB_DEALS, DEALS_IN_MEMORY // threads.count))
        self._max_deals = self._max_deals if keep_rows else MAX_COUNTED_DEALS
        self._cells = spec.cells
        quick: dict[object, Played] = {}
        for number, (cell, units) in enumerate(zip(spec.cells, spec.units, strict=True)):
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

    def units_in(self, cells: Sequence[int], seconds: float, room: int = 1) -> int:
        """How many units of these cells one job should get, to take about that long."""
        by_time = seconds / sum(self._seconds[cell] for cell in cells)
        by_memory = room * self._max_deals / sum(self._deals[cell] for cell in cells)
        return math.ceil(min(by_time, by_memory))

    def worth_tailoring(self, units: Sequence[int]) -> set[Rules]:
        """The rules under which a run of so many units has deals enough."""
        deals: dict[Rules, float] = defaultdict(float)
        for number, cell in enumerate(self._cells):
            deals[cell.rules] += units[number] * self._deals[number]
        return {
            rules
            for rules, count in deals.items()
            if count >= (TAILORED_DEALS if rules.changes() else TAILORED_PRESET_DEALS)
        }

    def families(self, stretches: Sequence[Stretch], tailored: set[Rules]) -> list[list[Stretch]]:
        """The stretches, with those together that are quicker to play together."""
        families: list[list[Stretch]] = []
        for stretch in stretches:
            cell, family = self._cells[stretch[0]], families[-1] if families else []
            if (
                0 < len(family) < min(MAX_MEMBERS, FAMILY_ROOM * self._max_deals // MIN_JOB_DEALS)
                and cell.rules in tailored
                and all(at == stretch[1] and are_kin(self._cells[c], cell) for c, at, _ in family)
            ):
                family.append(stretch)
            else:
                families.append([stretch])
        return families

    def cut(
        self, families: Sequence[list[Stretch]], slots: Callable[[], int]
    ) -> Iterator[list[Stretch]]:
        """The families in pieces of a job's size, smaller near the end so that none ends alone."""
        for place, family in enumerate(families):
            later = sum(map(self._time_for, families[place + 1 :]))
            while family:
                share = max(SHORTEST_JOB_SECONDS, (later + self._time_for(family)) / slots())
                cells, room = [cell for cell, _, _ in family], min(len(family), FAMILY_ROOM)
                end = family[0][1] + self.units_in(
                    cells, min(len(cells) * JOB_SECONDS, share), room
                )
                stops = [self._stop_near(end, stretch) for stretch in family]
                yield [(cell, at, stop) for (cell, at, _), stop in zip(family, stops, strict=True)]
                family = [
                    (c, end, to)
                    for (c, _, to), stop in zip(family, stops, strict=True)
                    if stop < to
                ]

    def _stop_near(self, end: int, stretch: Stretch) -> int:
        """`end`, or the stretch's own if too little would be left for a job."""
        cell, start, stop = stretch
        is_little = (stop - end) * self._seconds[cell] < SHORTEST_JOB_SECONDS / 2
        return stop if stop - end < (end - start) / 2 and is_little else end

    def _time_for(self, family: list[Stretch]) -> float:
        return sum((stop - start) * self._seconds[cell] for cell, start, stop in family)


def _trial(whole: Job, threads: Threads) -> Played:
    """Time ever more of a cell's first units. Fixed costs make the fewest look slowest."""
    for units in TRIAL_UNITS:
        played = play_job(whole._replace(stop=min(units, whole.stop)), threads.halt)
        fits_one_job = played.seconds * whole.stop / played.job.stop < JOB_SECONDS
        if fits_one_job or played.seconds > TRIAL_SECONDS or played.deals > TRIAL_UNITS[-1] / 2:
            break
    return played
