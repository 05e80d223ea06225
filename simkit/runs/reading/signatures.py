"""Making sure that a stored run would be played today as it was played then."""

import logging
from collections.abc import Iterable, Sequence

import msgspec
import polars as pl

from simkit.counting.measures import KEYS
from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.runs.reading.stored_run import StoredRun
from simkit.runs.request.cell import Cell
from simkit.runs.rows.tallies import FULL, Reducer, RunningTallies
from simkit.runs.workers import chunk
from simkit.runs.workers.job_sizes import MIN_JOB_DEALS, JobSizer
from simkit.runs.workers.jobs import Job, Threads
from simkit.runs.workers.pool import in_order, result_of
from simkit.store.manifest import ONLY_REPORT
from simkit.store.policy_copies import check_parts
from simkit.store.saved import PRODUCT
from simkit.store.shards import read_shard
from simkit.store.writer import MOST_SAMPLE_UNITS

RECHECKED_UNITS = 200
RECHECK_SECONDS = 0.05


def sign(cells: Sequence[Cell], threads: Threads) -> list[str]:
    """Get the cells ready to play, and give each one's signature."""
    keys = [msgspec.json.encode(cell) for cell in cells]
    distinct = dict(zip(keys, cells, strict=True))
    result_of(threads.submit(chunk.compile_for, distinct.values()))
    for cell in distinct.values():
        threads.prepare(cell)
    futures = (threads.submit(chunk.signature, cell) for cell in distinct.values())
    signatures = dict(zip(distinct, in_order(futures, lambda: 2 * threads.count), strict=True))
    return [signatures[key] for key in keys]


def check_trusted(run: StoredRun, trust: bool) -> None:
    """Refuse to go near the code in a folder unless asked to, and unless it is unchanged."""
    run.manifest.check_trusted(run.path, [p for cell in run.cells for p in cell.policies], trust)


def check_same_play(run: StoredRun, numbers: Iterable[int], threads: Threads) -> None:
    numbers = list(numbers)
    with naming(str(run.path)):
        for policy in (policy for number in numbers for policy in run.cells[number].policies):
            check_parts(policy)
    signatures = sign([run.cells[number] for number in numbers], threads)
    for number, now in zip(numbers, signatures, strict=True):
        if (then := run.manifest.cells[number].signature) != now:
            names = _pairing(run.cells[number])
            release = run.manifest.versions.get(PRODUCT, "?")
            raise InputError(
                f"The play of the engine or of a policy has changed since {run.path} was made by "
                f"{PRODUCT} {release}: {names} had the signature {then} and now has {now}. "
                f"{ONLY_REPORT}"
            )


def check_same_rows(run: StoredRun, sizer: JobSizer, threads: Threads) -> None:
    """Play each cell's first stored units again. A signature leaves out the users' own code."""
    for shard in {shard.cell: shard for shard in reversed(run.shards)}.values():
        units = min(RECHECKED_UNITS, sizer.units_in(shard.cell, RECHECK_SECONDS))
        cell, stop = run.cells[shard.cell], min(shard.stop, shard.start + units)
        playing = threads.workers.submit(Job(cell, shard.cell, shard.start, stop))
        stored = read_shard(run.path, shard)["deals"].drop("deal")
        stored = stored.select(c for c in stored if c.count())  # older files lack some columns
        played = result_of(playing).tables["deals"].select(stored.columns)
        if not played.equals(stored.head(played.height)):
            raise _changed(run, cell)


def check_same_tallies(
    run: StoredRun, numbers: Iterable[int], threads: Threads, reducer: Reducer = FULL
) -> None:
    """The same for a folder without rows: the first shard of each cell with a user's code."""
    wanted = {number for number in numbers if run.cells[number].runs_user_code}
    if not reducer.is_within(run.manifest.tallies or ""):
        return
    for shard in {s.cell: s for s in reversed(run.shards) if s.cell in wanted}.values():
        if shard.stop - shard.start > MOST_SAMPLE_UNITS:
            logging.getLogger("simkit").info(
                "Playing %s deals of %s again, to check them.", f"{shard.deals:,}", run.path
            )
        cell, tallies = run.cells[shard.cell], RunningTallies()
        jobs = (
            Job(cell, shard.cell, start, min(start + MIN_JOB_DEALS, shard.stop), reducer, False)
            for start in range(shard.start, shard.stop, MIN_JOB_DEALS)
        )
        for played in in_order(map(threads.workers.submit, jobs), threads.workers.ahead):
            assert played.tally is not None
            tallies.add(shard.cell, played.tally)
        if not _agree(run.tally_of(shard), tallies.by_cell()[shard.cell]):
            raise _changed(run, cell)


def _agree(kept: pl.DataFrame, now: pl.DataFrame) -> bool:
    """Only the measures that both have count, since releases and kinds of folder differ in them."""
    both = kept.join(now, on=KEYS)
    return bool((both["total"] == both["total_right"]).all())


def _changed(run: StoredRun, cell: Cell) -> InputError:
    return InputError(
        f"The play of {_pairing(cell)} has changed, or a policy doesn't repeat itself: the "
        f"first deals of {run.path} now come out differently. {ONLY_REPORT}"
    )


def _pairing(cell: Cell) -> str:
    return " against ".join(policy.name for policy in cell.policies)
