"""Rows that are not stored, but made from the seed when they are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from simkit.cards import TAKES, all_cards, card_name
from simkit.engine.convert import game_of
from simkit.engine.pack.cardsets import CARD_LIMIT
from simkit.engine.pack.rng import as_signed
from simkit.errors import InputError
from simkit.habits.weights import Habits
from simkit.policies.networks import habits_for
from simkit.policies.players import player_of
from simkit.runs.reading.first_capture import FIRST_CAPTURE
from simkit.runs.reading.signatures import check_same_play
from simkit.runs.request.cell import Cell
from simkit.runs.rows.columns import DEAL_COLUMNS, SIDE_COLUMNS, Column
from simkit.runs.store.stored_run import StoredRun
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import in_order
from simkit.tracing.hands import HAND_FACTS, dealt_hands
from simkit.tracing.situations import DISCARD_KINDS, STAGES
from simkit.tracing.turns import StoredDeal, TurnRow, trace_deals

BATCH_TURNS = 200_000
_NAMES = {card: card_name(card) for card in all_cards(1, 1)}
CARD = pl.Enum(list(_NAMES.values()))
_PLACE = ("deal", "cell", "unit", "leg", "index")

_OUTCOME = {
    "side": Column(pl.Int8(), "0 or 1"),
    "policy": Column(pl.String(), "the policy that played the side"),
    "margin": Column(pl.Int32(), "the side's score for the deal, less the other's"),
    "went_out": Column(pl.Boolean(), "whether the side went out"),
}
_DEALT = {
    "wilds": "wilds in the side's hands as dealt, before red threes were replaced",
    "jokers": "jokers among them",
    "pairs": "natural ranks of which a hand had just two cards",
    "triples": "natural ranks of which a hand had three or more",
    "longest_run": "the most consecutive naturals of a suit in one of the hands",
    "red_threes": "red threes",
    "black_threes": "black threes",
    "points": "the points of all the cards",
}
SIDES = (
    DEAL_COLUMNS
    | _OUTCOME
    | {"moved_first": Column(pl.Boolean(), "whether one of its seats moved first")}
    | {FIRST_CAPTURE: Column(pl.Boolean(), "whether it was the first to capture the pile")}
    | SIDE_COLUMNS
    | {f"dealt_{name}": Column(pl.Int16(), _DEALT[name]) for name in HAND_FACTS}
)
_TURN = {
    "turn": Column(pl.Int16(), "the turn's number, from 0"),
    "seat": Column(pl.Int8(), "the seat that played it"),
    "stage": Column(
        pl.Enum(STAGES), "rounds 1 to 3, rounds 4 to 7, later, or the stock has run out"
    ),
    "stock_size": Column(pl.Int16(), "cards in the stock before the turn"),
    "hand_size": Column(pl.Int16(), "cards in the hand before the turn"),
    "wilds": Column(pl.Int8(), "wilds among them"),
    "lead": Column(pl.Int32(), "the side's score on the table before the turn, less the other's"),
    "pile_size": Column(pl.Int16(), "cards in the pile before the turn"),
    "top_card": Column(CARD, "the pile's top card then, or null"),
    "opened": Column(pl.Boolean(), "whether the side had opened before the turn"),
    "they_opened": Column(pl.Boolean(), "whether the other side had"),
    "can_capture": Column(pl.Boolean(), "whether a legal turn began with the pile"),
    "take": Column(pl.Enum(TAKES), "what was taken"),
    "can_go_out": Column(pl.Boolean(), "whether the seat could go out after that take"),
    "goes_out": Column(pl.Boolean(), "whether it did"),
    "tabled_cards": Column(pl.Int16(), "cards tabled in the turn"),
    "tabled_points": Column(pl.Int16(), "their points"),
    "tabled_wilds": Column(pl.Int8(), "wilds among them"),
    "canastas": Column(pl.Int8(), "the side's canastas and sambas after the turn"),
    "discard": Column(CARD, "the card discarded, or null"),
    "discard_kind": Column(pl.Enum(DISCARD_KINDS), "the first of these kinds that fits it"),
    "capture_risk": Column(pl.Float32(), "its `view.capture_risk`, or null"),
    "read_risk": Column(pl.Float32(), "its `view.read_risk`, by `grandmaster`'s habits, or null"),
}
TURNS = (
    {name: DEAL_COLUMNS[name] for name in _PLACE}
    | _TURN
    | _OUTCOME
    | {"score": SIDE_COLUMNS["score"], "end": DEAL_COLUMNS["end"], "turns": DEAL_COLUMNS["turns"]}
)
DERIVED = {"sides": SIDES, "turns": TURNS}


def _of_side(cell: Cell) -> dict[str, pl.Expr]:
    """For rows with the columns of `deals`, and a `side`."""
    side, names = pl.col("side"), pl.Series(cell.names)
    own = {
        name: pl.when(side == 0).then(f"{name}_0").otherwise(f"{name}_1") for name in SIDE_COLUMNS
    }
    return own | {
        "policy": pl.lit(names).gather(side ^ pl.col("leg")),
        "margin": (pl.col("score_0") - pl.col("score_1")) * (1 - 2 * side),
        "went_out": (pl.col("out_seat") % 2).eq_missing(side),
        "moved_first": pl.col("first") % 2 == side,
        FIRST_CAPTURE: pl.col(FIRST_CAPTURE).eq_missing(side),
    }


def _spread(
    deals: pl.DataFrame, cell: Cell, rows: Any, more: pl.DataFrame, names: Sequence[str]
) -> pl.DataFrame:
    """These columns, for rows that each belong to one of the deals and have `more` of their own."""
    derived = _of_side(cell)
    wanted = {name: derived.get(name, pl.col(name)) for name in names}
    needed = {root for column in wanted.values() for root in column.meta.root_names()}
    stored = deals.select(name for name in deals.columns if name in needed or name == "deal")
    spread: pl.DataFrame = stored[rows]
    return spread.hstack(more).select(**wanted)


def side_batches(
    run: StoredRun, batches: Iterable[pl.DataFrame], columns: Sequence[str] | None
) -> Iterator[pl.DataFrame]:
    """From batches of deals. Each holds whole units of one cell."""
    names = list(SIDES if columns is None else columns)
    for deals in batches:
        cell = run.cells[deals["cell"][0]]
        more: dict[str, Any] = {"side": np.tile(np.array([0, 1], np.int8), deals.height)}
        if any(name.startswith("dealt_") for name in names):
            facts = dealt_hands(cell.rules, cell.seed, deals["unit"], deals["index"])
            facts = facts.reshape(-1, len(HAND_FACTS))
            more |= {f"dealt_{name}": facts[:, at] for at, name in enumerate(HAND_FACTS)}
        yield _spread(deals, cell, np.arange(deals.height).repeat(2), pl.DataFrame(more), names)


def turn_batches(
    run: StoredRun, batches: Iterable[pl.DataFrame], columns: Sequence[str] | None
) -> Iterator[pl.DataFrame]:
    """The same for turns. The caller has checked that the policies are trusted."""
    names = list(TURNS if columns is None else columns)
    with local_threads(None, run.cells) as pool:
        check_same_play(run, range(len(run.cells)), pool)
        pieces = (piece for deals in batches for piece in _pieces(deals))
        futures = (pool.submit(_turns_of, run, piece, names, pool) for piece in pieces)
        yield from in_order(futures, lambda: pool.count + 1)


def _pieces(deals: pl.DataFrame) -> list[pl.DataFrame]:
    piece = (pl.col("turns").cast(pl.Int64).cum_sum() // BATCH_TURNS).first().over("unit")
    return deals.with_columns(piece=piece).partition_by("piece", include_key=False)


def _turns_of(run: StoredRun, deals: pl.DataFrame, names: list[str], pool: Threads) -> pl.DataFrame:
    cell = run.cells[deals["cell"][0]]
    places: Any = np.zeros(deals.height, StoredDeal.dtype)
    for name in StoredDeal.__annotations__:
        places[name] = deals["score_0"] - deals["score_1"] if name == "margin" else deals[name]
    rows: Any = np.zeros(places["turns"].sum(), TurnRow.dtype)
    one, other = (player_of(policy, cell.rules) for policy in cell.policies)
    rows["capture_risk"] = rows["read_risk"] = np.nan
    habits = habits_for(None, cell.rules) if "read_risk" in names else Habits.new()
    with pool.halt.table() as table:
        same = trace_deals(
            table, game_of(cell.rules), as_signed(cell.seed), one, other, habits, places, rows
        )
    if same < deals.height:
        raise InputError(
            f"Deal {deals['deal'][same]:,} of {run.path} is not as it was stored. "
            "The play has changed, or a policy doesn't repeat itself."
        )
    more = [_column(name, rows[name]) for name in _TURN if name in names]
    more.append(pl.Series("side", rows["seat"] & 1))
    return _spread(deals, cell, np.arange(same).repeat(places["turns"]), pl.DataFrame(more), names)


def _column(name: str, values: Any) -> pl.Series:
    kind = _TURN[name].dtype
    if not isinstance(kind, pl.Enum):
        return pl.Series(name, np.ascontiguousarray(values), nan_to_null=True)
    cards = [*(_NAMES.get(card) for card in range(CARD_LIMIT)), None]
    words = pl.Series(name, cards if kind == CARD else kind.categories, kind)
    return words.gather(values.astype(np.int64))  # `NO_CARD` is -1, and so the last
