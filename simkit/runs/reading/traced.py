"""The columns that compiled code makes from the seed, by dealing or playing stored deals again.

Each table here is given batches of deals, and gives them back beside its own rows, which have a
`deal` and a `side`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from simkit.engine.columns import Column, columns_of
from simkit.engine.convert import game_of
from simkit.engine.pack.rng import as_signed
from simkit.errors import InputError
from simkit.policies.networks import opponent_model_for
from simkit.policies.players import player_of
from simkit.runs.reading.playing_again import check_same_play
from simkit.runs.reading.stored_run import StoredRun
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import in_order
from simkit.store.columns import decoded
from simkit.strategies.blitz.facts import FACTS
from simkit.tracing.discards import (
    FACT_COLUMNS,
    MOST_CARDS,
    CardNotes,
    CardRow,
    CardsOnOffer,
    trace_discards,
)
from simkit.tracing.hands import DealtHands, dealt_hands
from simkit.tracing.turns import Costly, StoredDeal, TurnRow, Turns, trace_turns

BATCH_TURNS = 200_000
HANDS, TURNS = columns_of(DealtHands), columns_of(Turns)
DISCARDS = columns_of(CardsOnOffer) | FACT_COLUMNS

Traced = tuple[pl.DataFrame, pl.DataFrame]


def needed_for(table: str, names: Sequence[str]) -> set[str]:
    """The columns of `deals` from which these are made."""
    if table == "sides":
        return {"unit", "index"} if HANDS.keys() & names else set()
    return set(StoredDeal.__annotations__)


def sides(
    run: StoredRun, batches: Iterable[pl.DataFrame], names: Sequence[str]
) -> Iterator[Traced]:
    for deals in batches:
        cell, side = run.cells[deals["cell"][0]], np.tile(np.arange(2, dtype=np.int8), deals.height)
        rows = pl.DataFrame({"deal": deals["deal"].to_numpy().repeat(2), "side": side})
        if HANDS.keys() & names:
            hands = dealt_hands(cell.rules, cell.seed, deals["unit"], deals["index"])
            rows = rows.hstack(_decoded(hands, HANDS, names))
        yield deals, rows


def played_again(
    table: str, run: StoredRun, batches: Iterable[pl.DataFrame], names: Sequence[str]
) -> Iterator[Traced]:
    """The rows of `turns` or `discards`. The caller has checked that the policies are trusted."""
    rows_of, turns = (_turns, BATCH_TURNS) if table == "turns" else (_discards, BATCH_TURNS // 8)
    pieces = (piece for deals in batches for piece in _pieces(deals, turns))
    with local_threads(None, run.cells) as pool:
        check_same_play(run, range(len(run.cells)), pool)
        futures = (pool.submit(rows_of, run, deals, names, pool) for deals in pieces)
        yield from in_order(futures, lambda: pool.count + 1)


def _pieces(deals: pl.DataFrame, turns: int) -> list[pl.DataFrame]:
    """The deals, cut between units after about so many turns."""
    numbered = deals.with_columns(piece=pl.col("turns").cast(pl.Int64).cum_sum() // turns)
    return numbered.with_columns(pl.first("piece").over("unit")).partition_by("piece")


def _turns(run: StoredRun, deals: pl.DataFrame, names: Sequence[str], pool: Threads) -> Traced:
    lengths, wanted = deals["turns"].to_numpy(), Costly.new()
    for name in Costly.__annotations__.keys() & names:
        setattr(wanted, name, True)
    if wanted.read_risk:
        wanted.opponent_model.memory[:] = opponent_model_for(
            None, run.cells[deals["cell"][0]].rules
        ).memory
    rows = np.zeros(lengths.sum(), TurnRow.dtype)
    _play_again(run, deals, pool, trace_turns, wanted, rows)
    place = {"deal": deals["deal"].to_numpy().repeat(lengths), "side": rows["seat"] & 1}
    return deals, pl.DataFrame(place).hstack(_decoded(rows, TURNS, names))


def _discards(run: StoredRun, deals: pl.DataFrame, names: Sequence[str], pool: Threads) -> Traced:
    asked = [name for name in FACT_COLUMNS if name in names]
    places = np.array([FACTS[name].place for name in asked], np.int64)
    room, notes = MOST_CARDS * int(deals["turns"].cast(pl.Int64).sum()), CardNotes.new()
    rows, facts = np.empty(room, CardRow.dtype), np.empty((room, len(asked)), np.int16)
    _play_again(run, deals, pool, trace_discards, notes, places, rows, facts.reshape(-1))
    rows, facts = rows[: notes.rows], facts[: notes.rows]
    own = {"deal": deals["deal"].to_numpy()[rows["deal"]], "side": rows["seat"] & 1}
    own |= {
        name: facts[:, at].astype(str(FACT_COLUMNS[name].kind)) for at, name in enumerate(asked)
    }
    return deals, pl.DataFrame(own).hstack(_decoded(rows, columns_of(CardsOnOffer), names))


def _play_again(run: StoredRun, deals: pl.DataFrame, pool: Threads, trace: Any, *to: Any) -> None:
    """Have a routine play these deals, and refuse any that it finds different."""
    cell, stored = run.cells[deals["cell"][0]], np.zeros(deals.height, StoredDeal.dtype)
    for name in StoredDeal.__annotations__:
        stored[name] = deals[name]
    players = [player_of(policy, cell.rules) for policy in cell.policies]
    with pool.halt.table() as table:
        same = trace(table, game_of(cell.rules), as_signed(cell.seed), *players, stored, *to)
    if same < deals.height:
        raise InputError(
            f"Deal {deals['deal'][same]:,} of {run.path} is not as it was stored. "
            "The play has changed, or a policy doesn't repeat itself."
        )


def _decoded(rows: Any, columns: Mapping[str, Column], names: Sequence[str]) -> list[pl.Series]:
    return [decoded(n, c, np.ascontiguousarray(rows[n])) for n, c in columns.items() if n in names]
