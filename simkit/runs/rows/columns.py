"""The tables that a run stores: each column's name, type and meaning."""

import functools
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl
from polars.io.plugins import register_io_source

from simkit.cards import CAPTURE_WAYS, ENDS, SUIT_NAMES
from simkit.rules.ruleset import Rules
from simkit.runs.rows.hooks import Rows

END = pl.Enum(ENDS)
MELD_KIND = pl.Enum(["group", "run", "wild"])
SUIT = pl.Enum(list(SUIT_NAMES))
CAPTURED_BY = pl.Enum(CAPTURE_WAYS)
_NARROW_PENALTY = 1000  # for a black three. Up to this, the points of any hands fit 16 bits


class Column(NamedTuple):
    dtype: pl.DataType
    meaning: str


_DEAL = Column(pl.Int64(), "the deal's number, from 0, in order of cell, unit, leg and index")

DEAL_COLUMNS = {
    "deal": _DEAL,
    "cell": Column(pl.Int16(), "the pairing or setting"),
    "unit": Column(pl.Int64(), "the independent observation that the deal belongs to"),
    "leg": Column(pl.Int8(), "0: the cell's first policy plays side 0; 1: it plays side 1"),
    "index": Column(pl.Int16(), "the deal's place within its match, from 0"),
    "first": Column(pl.Int8(), "the seat that moved first"),
    "turns": Column(pl.Int16(), "turns, as the deal log counts them"),
    "end": Column(END, "how the deal ended"),
    "out_seat": Column(pl.Int8(), "the seat that went out, or null"),
    "concealed": Column(pl.Boolean(), "whether it went out concealed"),
    "pile_turned": Column(pl.Boolean(), "whether the pile became a new stock"),
}

SIDE_COLUMNS = {
    "total": Column(pl.Int32(), "the side's total before the deal"),
    "score": Column(pl.Int32(), "its score for the deal"),
    "table_points": Column(pl.Int16(), "points of its tabled cards"),
    "hand_points": Column(pl.Int32(), "points left in its hands, which count against it"),
    "clean": Column(pl.Int8(), "clean canastas"),
    "dirty": Column(pl.Int8(), "dirty canastas"),
    "sambas": Column(pl.Int8(), "sambas"),
    "red_threes": Column(pl.Int8(), "red threes laid out"),
    "red_three_points": Column(pl.Int32(), "their score: below zero if they are not covered"),
    "minimum": Column(pl.Int16(), "its opening minimum"),
    "opened_turn": Column(pl.Int16(), "the turn, from 0, in which it opened, or null"),
    "groups": Column(pl.Int8(), "groups on the table at the end, canastas included"),
    "runs": Column(pl.Int8(), "runs on the table at the end, sambas included"),
    "joins": Column(pl.Int8(), "joins made"),
    "captures": Column(pl.Int16(), "piles captured"),
    "captured_points": Column(pl.Int32(), "points of the cards in those piles"),
    "wild_melds": Column(pl.Int8(), "wild melds on the table at the end, wild canastas included"),
    "wild_canastas": Column(pl.Int8(), "wild canastas"),
}

MELD_COLUMNS = {
    "deal": _DEAL,
    "side": Column(pl.Int8(), "the side that owns the meld"),
    "kind": Column(MELD_KIND, "group, run or wild"),
    "rank": Column(
        pl.Int8(), "a group's rank or a run's lowest: 2 (wilds), 3 (black threes) to 14 (aces)"
    ),
    "suit": Column(SUIT, "a run's suit, or null"),
    "length": Column(pl.Int8(), "cards in the meld at the end of the deal"),
    "wilds": Column(pl.Int8(), "wilds among them"),
    "joins": Column(pl.Int8(), "other melds that were joined into it"),
}

CAPTURE_COLUMNS = {
    "deal": _DEAL,
    "side": Column(pl.Int8(), "the side that captured"),
    "size": Column(pl.Int16(), "cards in the pile, the top one included"),
    "by": Column(
        CAPTURED_BY,
        "the first play: two naturals of the top card's rank (`pair`), a new run (`run`), "
        "a new group with one natural and wilds (`wild`), or any other add to a meld (`add`)",
    ),
}

TABLES = {
    "deals": DEAL_COLUMNS
    | {f"{name}_{side}": column for name, column in SIDE_COLUMNS.items() for side in (0, 1)},
    "melds": MELD_COLUMNS,
    "captures": CAPTURE_COLUMNS,
}


def schema(table: str) -> pl.Schema:
    return pl.Schema({name: column.dtype for name, column in TABLES[table].items()})


def needs_every_column(rules: Rules) -> bool:
    return rules.wild_melds or rules.black_three_penalty > _NARROW_PENALTY


@functools.cache
def stored_schema(table: str, every_column: bool) -> pl.Schema:
    """A run whose rules have no use for the columns of wild melds leaves them out of its files.

    That is also how every run of releases up to 0.2 is stored, so such a run can be extended.
    """
    if every_column:
        return schema(table)
    narrower = {
        "hand_points_0": pl.Int16(),
        "hand_points_1": pl.Int16(),
        "kind": pl.Enum(["group", "run"]),
    }
    kept = (each for each in schema(table).items() if not each[0].startswith("wild_"))
    return pl.Schema({name: narrower.get(name, kind) for name, kind in kept})


def conformed(rows: pl.DataFrame, columns: Mapping[str, pl.DataType]) -> pl.DataFrame:
    """Just these columns in these types, with zeros for those of wild melds that were left out."""
    absent = [name for name in columns if name not in rows.columns and name.startswith("wild_")]
    return rows.with_columns(**dict.fromkeys(absent, 0)).select(
        pl.col(name).cast(kind) for name, kind in columns.items()
    )


def widened(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with 64-bit integers, as users get them. Polars lets narrower ones wrap round."""
    return rows.cast({name: pl.Int64 for name, kind in rows.schema.items() if kind.is_integer()})


def encode(tables: Rows) -> dict[str, bytes]:
    files = {}
    for name, table in tables.items():
        buffer = io.BytesIO()
        table.write_parquet(buffer, compression="snappy", statistics=False)
        files[name] = buffer.getvalue()
    return files


def scan(
    columns: pl.Schema, batches: Callable[[Sequence[str] | None], Iterator[pl.DataFrame]]
) -> pl.LazyFrame:
    """A lazy frame of rows that come in batches, which are given the columns that are wanted."""

    def source(
        wanted: list[str] | None, condition: pl.Expr | None, most: int | None, _size: int | None
    ) -> Iterator[pl.DataFrame]:
        needed = {*(wanted or ()), *(() if condition is None else condition.meta.root_names())}
        names = [name for name in columns if name in needed] or columns.names()[:1]
        for batch in batches(None if wanted is None else names):
            rows = batch if most is None else batch.head(most)
            most = None if most is None else most - rows.height
            rows = rows if condition is None else rows.filter(condition)
            yield rows if wanted is None else rows.select(wanted or names)
            if most == 0:
                return

    return register_io_source(source, schema=columns, is_pure=True)
