"""Every table that a run gives, made from the stored ones a batch at a time.

Only the columns that are asked for are read or worked out.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

import polars as pl

from simkit.cards import BLACK_THREE
from simkit.engine.columns import Column, columns_of
from simkit.runs.reading.stored_run import StoredRun
from simkit.runs.request.spec import Cell
from simkit.store.columns import DEAL_COLUMNS, SIDE_COLUMNS, TABLES, Rows, dtype_of, widened

Reader = Callable[[Mapping[str, Sequence[str]]], Iterator[Rows]]
"""Gives these columns of these stored tables, for whole units of one cell at a time."""
PLAYED_AGAIN = ("turns", "discards")


class Outcomes:
    """The columns of every row that belongs to a side."""

    side = Column("int8", "0 or 1")
    policy = Column("text", "the policy that played the side")
    margin = Column("int32", "the side's score for the deal, less the other's", unit="points")
    went_out = Column("bool", "whether the side went out", "the side went out")


class SideFacts:
    moved_first = Column("bool", "whether one of its seats moved first", "the side moved first")
    first_capture = Column(
        "bool", "whether it was the first to capture the pile", "the side captured first"
    )


class MeldFacts:
    canasta = Column("bool", "whether it is a canasta or a samba", "the meld is a canasta or samba")


class DealFacts:
    first_capture = Column(
        "int8", "the side that captured the pile first, or null", "first side to capture"
    )


class Matches:
    cell, unit, leg = (DEAL_COLUMNS[name] for name in ("cell", "unit", "leg"))
    winner = Column("int8", "the side that won, or null if the match was broken off")
    winning_policy = Column("text", "the policy that played that side")
    deals = Column("int16", "deals in the match", "length of the match", "deals")
    total_0 = Column("int32", "side 0's total at its end", "final total of side 0", "points")
    total_1 = Column("int32", "side 1's total at its end", "final total of side 1", "points")
    comeback = Column("int32", "the most that the winner trailed by between deals", unit="points")


_DEALS = TABLES["deals"] | columns_of(DealFacts)
_PLACE = {name: DEAL_COLUMNS[name] for name in ("deal", "cell", "unit", "leg", "index")}
_RESULT = columns_of(Outcomes) | {
    name: (DEAL_COLUMNS | SIDE_COLUMNS)[name] for name in ("score", "end", "turns")
}


def table_columns(table: str) -> dict[str, Column]:
    """The columns of any table that a `Run` gives."""
    if table in ("deals", "matches"):
        return _DEALS if table == "deals" else columns_of(Matches)
    if table in TABLES:
        more = _PLACE | _RESULT | (columns_of(MeldFacts) if table == "melds" else {})
        return TABLES[table] | {name: more[name] for name in more if name not in TABLES[table]}
    from simkit.runs.reading import traced  # which imports Numba

    if table == "sides":
        return (
            DEAL_COLUMNS
            | columns_of(Outcomes)
            | columns_of(SideFacts)
            | SIDE_COLUMNS
            | traced.HANDS
        )
    return _PLACE | (traced.TURNS if table == "turns" else traced.DISCARDS) | _RESULT


@cache
def schema_of(table: str) -> pl.Schema:
    """The types in which a `Run` gives a table's columns."""
    narrow = pl.Schema({name: dtype_of(column) for name, column in table_columns(table).items()})
    return widened(narrow.to_frame()).schema


def table_batches(
    run: StoredRun, read: Reader, table: str, columns: Sequence[str] | None
) -> Iterator[pl.DataFrame]:
    """Columns of a table, by default all, for whole units of one cell at a time."""
    names = list(columns or table_columns(table))
    if table == "deals":
        found: Iterable[pl.DataFrame] = (rows["deals"] for rows in _read(read, names))
    elif table == "matches":
        needed = ["unit", "leg", "total_0", "total_1", "score_0", "score_1"]
        found = (_matches(run, rows["deals"]) for rows in _read(read, needed))
    else:
        found = _rows_of_sides(run, read, table, names)
    return (widened(rows.select(names)) for rows in found)


def _read(read: Reader, names: Iterable[str], **others: Sequence[str]) -> Iterator[Rows]:
    """Read these columns of `deals`, with `deal` and `cell`, and those of any `others`."""
    wanted = {"deal", "cell", *names}
    tables = {"deals": [name for name in TABLES["deals"] if name in wanted], **others}
    if "first_capture" in wanted:
        tables["captures"] = ["deal", "side"]
    for rows in read(tables):
        if "first_capture" in wanted:  # a deal's captures are stored in the order of play
            first = rows["captures"].unique("deal", keep="first")
            rows["deals"] = _beside(rows["deals"], first.select("deal", first_capture="side"))
        yield rows


def _beside(rows: pl.DataFrame, by_deal: pl.DataFrame) -> pl.DataFrame:
    return rows.join(by_deal, on="deal", how="left", maintain_order="left")


def _rows_of_sides(
    run: StoredRun, read: Reader, table: str, names: Sequence[str]
) -> Iterator[pl.DataFrame]:
    """A table whose rows each belong to a side of a deal, and take some columns from that."""

    def inherited(cell: Cell) -> dict[str, pl.Expr]:
        columns = _of_meld(cell) if table == "melds" else _of_side(cell)
        return {n: columns[n] for n in names if n in columns and n not in TABLES.get(table, ())}

    roots = (name for each in inherited(run.cells[0]).values() for name in each.meta.root_names())
    needed = {"deal", "side", *names, *roots}
    if table in TABLES:
        stored = _read(read, needed, **{table: [n for n in TABLES[table] if n in needed]})
        found: Iterable[tuple[pl.DataFrame, pl.DataFrame]] = (
            (r["deals"], r[table]) for r in stored
        )
    else:
        from simkit.runs.reading import traced

        batches = (rows["deals"] for rows in _read(read, needed | traced.needed_for(table, names)))
        rows_of = traced.sides if table == "sides" else partial(traced.played_again, table)
        found = rows_of(run, batches, names)
    for deals, own in found:
        rows = _beside(own, deals.select(name for name in deals.columns if name in needed))
        yield rows.with_columns(**inherited(run.cells[deals["cell"][0]]))


def _of_meld(cell: Cell) -> dict[str, pl.Expr]:
    is_long = pl.col("length") >= cell.rules.canasta_size
    return _of_side(cell) | {"canasta": is_long & (pl.col("rank") != BLACK_THREE)}


def _of_side(cell: Cell) -> dict[str, pl.Expr]:
    """A side's columns, for rows that have those of `deals` and a `side`."""
    return _of_any_side() | {"policy": _policy_of(cell, pl.col("side"))}


@cache
def _of_any_side() -> dict[str, pl.Expr]:
    side = pl.col("side")
    own = {
        name: pl.when(side == 0).then(f"{name}_0").otherwise(f"{name}_1") for name in SIDE_COLUMNS
    }
    return own | {
        "margin": (pl.col("score_0") - pl.col("score_1")) * (1 - 2 * side),
        "went_out": (pl.col("out_seat") % 2).eq_missing(side),
        "moved_first": pl.col("first") % 2 == side,
        "first_capture": pl.col("first_capture").eq_missing(side),
    }


def _policy_of(cell: Cell, side: pl.Expr) -> pl.Expr:
    return pl.lit(pl.Series(cell.names)).gather(side ^ pl.col("leg"))


def _matches(run: StoredRun, deals: pl.DataFrame) -> pl.DataFrame:
    """A row for each of the whole matches that these deals are."""
    cell = run.cells[deals["cell"][0]]
    total_0, total_1, winner = pl.col("total_0"), pl.col("total_1"), pl.col("winner")
    matches = deals.group_by("cell", "unit", "leg", maintain_order=True).agg(
        deals=pl.len(),
        total_0=(total_0 + pl.col("score_0")).last(),
        total_1=(total_1 + pl.col("score_1")).last(),
        deficit_0=(total_1 - total_0).max(),
        deficit_1=(total_0 - total_1).max(),
    )
    decided = (pl.max_horizontal(total_0, total_1) >= cell.rules.target) & (total_0 != total_1)
    deficit = pl.when(winner == 0).then("deficit_0").when(winner == 1).then("deficit_1")
    matches = matches.with_columns(winner=pl.when(decided).then(total_1 > total_0).cast(pl.Int8))
    return matches.with_columns(
        winning_policy=_policy_of(cell, winner), comeback=deficit.clip(lower_bound=0)
    )
