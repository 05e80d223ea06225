"""Playing a stored run again, once it is sure to be played today as it was played then."""

import logging
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import polars as pl

from simkit.counting.measures import KEYS
from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.runs.reading.stored_run import StoredRun
from simkit.runs.request.spec import Cell
from simkit.runs.rows.tallies import FULL, Reducer, RunningTallies
from simkit.runs.workers import chunk
from simkit.runs.workers.chunk import play_chunk
from simkit.runs.workers.jobs import (
    MIN_JOB_DEALS,
    SPECIALIZED_DEALS,
    Job,
    JobSizer,
    Threads,
    job_deals,
    local_threads,
)
from simkit.runs.workers.pool import in_order, result_of
from simkit.store.columns import Rows
from simkit.store.manifest import ONLY_REPORT
from simkit.store.policy_copies import check_parts
from simkit.store.saved import PRODUCT
from simkit.store.shards import MOST_SAMPLE_UNITS, Shard, numbered, read_shard, shifted

RECHECKED_UNITS = 200
RECHECK_SECONDS = 0.05

FEWEST_PIECES = 16  # so that a short run of slow deals keeps the cores busy too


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
    """Check a folder without rows, by playing the first shard of each cell with a user's code."""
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
    """Whether two tallies agree in the measures that both have, which differ between releases."""
    both = kept.join(now, on=KEYS)
    return bool((both["total"] == both["total_right"]).all())


def _changed(run: StoredRun, cell: Cell) -> InputError:
    return InputError(
        f"The play of {_pairing(cell)} has changed, or a policy doesn't repeat itself: the "
        f"first deals of {run.path} now come out differently. {ONLY_REPORT}"
    )


def _pairing(cell: Cell) -> str:
    return " against ".join(policy.name for policy in cell.policies)


def played_again(run: StoredRun, tables: Sequence[str]) -> Iterator[Rows]:
    """Play these tables' rows again, for whole units of one cell at a time."""
    with local_threads(None, run.cells) as pool:
        check_same_play(run, range(len(run.cells)), pool)
        check_same_tallies(run, range(len(run.cells)), pool)
        if run.deal_count > MIN_JOB_DEALS:
            logging.getLogger("simkit").info(
                "Playing the %s deals of %s again.", f"{run.deal_count:,}", run.path
            )
        for first, shard in numbered(run.shards):
            deals = turns = 0
            for piece in _pieces(run, shard, first, sorted({"deals", *tables}), pool):
                deals += piece["deals"].height
                turns += int(piece["deals"]["turns"].cast(pl.Int64).sum())
                yield piece
            _check(run, shard, run.tally_of(shard), deals, turns)


def _pieces(
    run: StoredRun, shard: Shard, first: int, tables: Sequence[str], pool: Threads
) -> Iterator[Rows]:
    cell, units = run.cells[shard.cell], shard.stop - shard.start
    size = 1 + min(units // FEWEST_PIECES, job_deals(2 * pool.count) * units // shard.deals)

    def play(start: int) -> Rows:
        return play_chunk(
            cell,
            start,
            min(start + size, shard.stop),
            cell_number=shard.cell,
            halt=pool.halt,
            specialized=run.deal_count >= SPECIALIZED_DEALS,
            tables=tables,
        )

    futures = (pool.submit(play, start) for start in range(shard.start, shard.stop, size))
    for piece in in_order(futures, lambda: pool.count + 1):
        yield shifted(piece, first)
        first += piece["deals"].height


def _check(run: StoredRun, shard: Shard, tally: pl.DataFrame, deals: int, turns: int) -> None:
    """Refuse play that doesn't fit the tallies, since a signature leaves out the users' code."""
    kept = tally.filter(measure="turns") if "measure" in tally.columns else tally.clear()
    if deals != shard.deals or (kept.height and kept["total"].sum() != turns):
        raise InputError(
            f"The deals of {run.path} now come out differently from its tallies. The play has "
            "changed, or a policy doesn't repeat itself. `simkit report` still works."
        )


class DealFinder:
    """Finds a deal's row by its number, playing as little as it can."""

    def __init__(self, run: StoredRun, pool: Threads) -> None:
        self._run, self._pool = run, pool
        self._ahead: Iterator[Rows] = iter(())
        self._reached = range(0)

    def deals_around(self, number: int, first: int, shard: Shard) -> pl.DataFrame:
        """Some consecutive rows that include deal `number`. Its shard begins with deal `first`."""
        cell = self._run.cells[shard.cell]
        if not cell.matches:
            skipped = (number - first) // cell.legs
            unit, first = shard.start + skipped, first + skipped * cell.legs
            playing = self._pool.submit(
                play_chunk, cell, unit, unit + 1, first_deal=first, halt=self._pool.halt
            )
            return result_of(playing)["deals"]
        # Matches differ in length, so only playing them tells which one has the deal.
        if number not in self._reached:
            self._ahead = _pieces(self._run, shard, first, ["deals"], self._pool)
        for piece in self._ahead:
            self._reached = range(piece["deals"]["deal"][-1] + 1, first + shard.deals)
            if number < self._reached.start:
                return piece["deals"]
        raise InputError(f"Deal {number:,} of {self._run.path} is no longer played as it was.")
