"""The rows that a summary-only folder doesn't keep, played again a piece at a time."""

import logging
from collections.abc import Iterator, Sequence

import polars as pl

from simkit.errors import InputError
from simkit.runs.reading.signatures import check_same_play, check_same_tallies
from simkit.runs.reading.stored_run import StoredRun
from simkit.runs.workers.chunk import play_chunk
from simkit.runs.workers.job_sizes import MIN_JOB_DEALS, TAILORED_DEALS, job_deals
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import in_order, result_of
from simkit.store.columns import Rows
from simkit.store.shards import Shard, numbered, shifted

FEWEST_PIECES = 16  # so that a short run of slow deals keeps the cores busy too


def played_again(run: StoredRun, tables: Sequence[str]) -> Iterator[Rows]:
    """These tables, for whole units of one cell at a time."""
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
            tailored=run.deal_count >= TAILORED_DEALS,
            tables=tables,
        )

    futures = (pool.submit(play, start) for start in range(shard.start, shard.stop, size))
    for piece in in_order(futures, lambda: pool.count + 1):
        yield shifted(piece, first)
        first += piece["deals"].height


def _check(run: StoredRun, shard: Shard, tally: pl.DataFrame, deals: int, turns: int) -> None:
    """A signature leaves out the users' own code, so its play is held against the tallies."""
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
        """Some consecutive rows that include it. Its shard begins with deal `first`."""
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
