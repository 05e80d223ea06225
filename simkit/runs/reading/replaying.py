"""Playing stored deals again, to see them turn by turn."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from simkit.errors import InputError
from simkit.expressions.reading import read_condition
from simkit.runs.reading.derived import schema_of
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.reading.playing_again import (
    DealFinder,
    check_same_play,
    check_same_tallies,
    check_trusted,
)
from simkit.runs.workers import chunk
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import result_of
from simkit.store.shards import numbered, read_table

Row = dict[str, Any]


def replay(
    run: Run | str | os.PathLike[str],
    deals: int | range | None = None,
    *,
    where: str | None = None,
    limit: int | None = None,
    trust: bool = False,
) -> Iterator[dict[str, Any]]:
    """Deal logs of the deals with these numbers, or of those whose row meets an SQL condition.

    Each is checked against its stored row, and also names its `deal` and its `policies` by side.
    `trust` allows the policy files kept in the folder to be run.
    """
    if (deals is None) == (where is None):
        raise InputError("Choose the deals to replay by number or by a condition: one of the two.")
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be at least 1, not {limit}.")
    run = run if isinstance(run, Run) else open_run(run)
    check_trusted(run, trust)
    rows = replace(run, trusted=trust).deals
    numbers = _in_range(run, deals) if deals is not None else _meeting(rows, str(where), limit)
    return _logs(run, islice(numbers, limit))


def _in_range(run: Run, deals: int | range) -> range:
    wanted = deals if isinstance(deals, range) else range(deals, deals + 1)
    for number in (*wanted[:1], *wanted[-1:]):
        if not 0 <= number < run.deal_count:
            held = f"deals 0 to {run.deal_count - 1:,}" if run.deal_count else "no deals yet"
            raise InputError(f"There is no deal {number:,}: {run.path} holds {held}.")
    return wanted


def _meeting(rows: pl.LazyFrame, where: str, limit: int | None) -> pl.Series:
    found = rows.filter(read_condition(where, schema_of("deals")).expr).select("deal")
    return (found.head(limit) if limit else found).collect(engine="streaming")["deal"]


def _rows(run: Run, numbers: Iterable[int], pool: Threads) -> Iterator[Row]:
    first, table = 0, pl.DataFrame()
    checked, finder = set(), DealFinder(run, pool)
    for number in numbers:
        if not first <= number < first + table.height:
            first, shard = next(at for at in numbered(run.shards) if number < at[0] + at[1].deals)
            if shard.cell not in checked:
                check_same_play(run, [shard.cell], pool)
                if run.summary_only:
                    check_same_tallies(run, [shard.cell], pool)
                checked.add(shard.cell)
            if run.summary_only:
                table = finder.deals_around(number, first, shard)
                first = table["deal"][0]
            else:
                table = read_table(run.path, shard, "deals")
        yield table.row(number - first, named=True) | {"deal": number, "cell": shard.cell}


def _logs(run: Run, numbers: Iterable[int]) -> Iterator[dict[str, Any]]:
    with local_threads(None, run.cells) as pool:
        for row in _rows(run, numbers, pool):
            cell, totals = run.cells[row["cell"]], (row["total_0"], row["total_1"])
            place = row["unit"], row["leg"], row["index"]
            log = result_of(pool.submit(chunk.log_deal, cell, *place, totals))
            _check(run, row, log)
            sides = [cell.names[side ^ row["leg"]] for side in (0, 1)]
            yield {"deal": row["deal"], "policies": sides} | log


def _check(run: Run, row: Row, log: dict[str, Any]) -> None:
    stored = row["turns"], row["end"], row["score_0"], row["score_1"]
    played = len(log["turns"]), log["end"], *log["scores"]
    if played != stored:
        outcome = "{} turns, the end {!r} and the scores {} and {}".format
        raise InputError(
            f"Deal {row['deal']:,} of {run.path} was stored with {outcome(*stored)}, but now "
            f"gives {outcome(*played)}. The play has changed, or a policy doesn't repeat itself."
        )
