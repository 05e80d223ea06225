"""Splitting a comparison's margins turn by turn, and keeping the sums in its folder."""

import operator

from simkit.engine import faults
from simkit.engine.convert import game_of
from simkit.errors import PolicyError
from simkit.policies.players import player_of
from simkit.runs.reading.folder import Run
from simkit.runs.request.requests import Progress
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import schedule_of
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import in_order, result_of
from simkit.tracing.forks import BUCKETS, EXAMPLES, Buckets, split_units
from simkit_analysis.comparing.pair_tally import PAIRED, PairedSums
from simkit_analysis.comparing.why_examples import CANDIDATES, Fork, examples_of, failure
from simkit_analysis.comparing.why_sums import (
    BucketSums,
    SavedWhy,
    Split,
    leading_bucket,
)

MOST_JOB_UNITS = 4000


def split_margins(run: Run, threads: int | None, progress: Progress | None) -> None:
    """Play every pair again, with each differing turn both ways. The folder is locked."""
    jobs = [
        (number, start, min(start + step, units))
        for number, units in enumerate(run.units_played)
        for step in [min(units // 32 + 1, MOST_JOB_UNITS)]
        for start in range(0, units, step)
    ]
    sums = [[[0] * 5 for _ in BUCKETS] for _ in run.cells]
    places: list[list[list[Fork]]] = [[[] for _ in BUCKETS] for _ in run.cells]
    done, tallies = 0, run.tallies(PAIRED)
    totals = [
        PairedSums(tallies[n], cell).margin().moments.total for n, cell in enumerate(run.cells)
    ]
    if progress:
        progress(0, sum(run.units_played))
    with local_threads(threads, run.cells) as pool:
        futures = (
            pool.submit(_split, run.cells[cell], start, stop, totals[cell] > 0, pool)
            for cell, start, stop in jobs
        )
        for (cell, start, stop), buckets in zip(
            jobs, in_order(futures, lambda: 2 * pool.count), strict=True
        ):
            for number, (own, found) in enumerate(zip(sums[cell], places[cell], strict=True)):
                bucket = buckets.each[number]
                new = bucket.points, bucket.point_squares, bucket.forks, bucket.fork_squares
                own[:] = map(operator.add, own, (*new, bucket.turns))
                seen = (bucket.examples[place] for place in range(EXAMPLES))
                found += (Fork(e.cost, e.unit, e.leg, e.turn) for e in seen if e.cost)
                found[:] = sorted(found, key=lambda fork: -fork.cost)[:CANDIDATES]
            done += stop - start
            if progress:
                progress(done, sum(run.units_played))
        each = zip(run.cells, sums, places, totals, run.units_played, strict=True)
        splits = [*map(result_of, [pool.submit(_checked, *given) for given in each])]
        SavedWhy(run.spec.seed, run.units_played, splits).sealed().save(run.path)


def _split(cell: Cell, start: int, stop: int, a_leads: bool, pool: Threads) -> Buckets:
    schedule, buckets = schedule_of(cell, start, cell.totals), Buckets.new()
    schedule.stop, buckets.a_leads = stop, a_leads
    a, b = (player_of(policy, cell.rules) for policy in cell.policies)
    with pool.halt.table() as table:
        try:
            cause = faults.REASONS[split_units(table, game_of(cell.rules), schedule, a, b, buckets)]
        except Exception as error:  # whatever a user's compiled code raises
            cause = f"{type(error).__name__}: {error}"
    if cause:
        raise failure(cell, schedule.unit, cause)
    return buckets


def _checked(
    cell: Cell, sums: list[list[int]], places: list[list[Fork]], total: int, units: int
) -> Split:
    buckets = [BucketSums(*name, *own) for name, own in zip(BUCKETS, sums, strict=True)]
    if sum(bucket.points for bucket in buckets if bucket.by == "decision") != total:
        names = " or ".join(policy.name for policy in cell.policies)
        raise PolicyError(
            f"The turns don't add up to the margin, so {names} doesn't repeat itself. "
            "`simkit policies check` can say why. The comparison itself is saved."
        )
    leading = leading_bucket(buckets)
    found = places[buckets.index(leading)] if leading else []
    return Split(buckets, examples_of(cell, found, units, total > 0))
