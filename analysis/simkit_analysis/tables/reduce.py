"""Four ways to reduce rows to sums over units. Nothing here knows the game.

Keyed rows have the columns `unit` (from 0, dense), `owner` and `key`. `base` holds each
unit's base. Hashing (unit, key) pairs costs several times more than sorting them packed
into one integer, so the large tables go through `counts`.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from simkit_analysis.tables.measures import base_of, column_of

WIDE = pl.Int128
_RESULT = pl.Schema(
    {"measure": pl.String(), "owner": pl.Int8(), "key": pl.Int64()}
    | dict.fromkeys(("total", "squares", "cross"), WIDE())
)


def totals(units: pl.DataFrame, owner: int, measures: Iterable[str]) -> pl.DataFrame:
    """Measures without a key, from a frame with a row for each unit."""
    deals = units["deals"]
    steady = int(deals[0]) if deals.min() == deals.max() else None
    sums: dict[str, tuple[int, int]] = {}
    rows = []
    for measure in measures:
        y, base = units[column_of(measure)], base_of(measure)
        if y.name not in sums:
            sums[y.name] = int(y.sum()), _dot(y, y)
        total, squares = sums[y.name]
        cross = total * steady if steady and base == "deals" else _dot(y, units[base])
        rows.append((measure, owner, 0, total, squares, cross))
    return pl.DataFrame(rows, _RESULT, orient="row")


def _dot(left: pl.Series, right: pl.Series) -> int:
    return int((left * right).sum())


def counts(measure: str, rows: pl.DataFrame, base: pl.Series) -> pl.DataFrame:
    """How many rows have each key."""
    if rows.is_empty():
        return _RESULT.to_frame()
    packing = _Packing(rows)
    runs = packing.codes.rle().struct.unnest()
    code, y = pl.col("value"), pl.col("len")
    if base.min() == base.max():
        runs = runs.group_by(slot=packing.slot(code)).agg(
            total=y.cast(pl.Int64).sum(), squares=(y.cast(pl.Int64) * y).sum()
        )
        return packing.unpack(measure, runs.with_columns(cross=pl.col("total") * int(base[0])))
    y = y.cast(pl.Int64)
    runs = runs.with_columns(x=pl.lit(base).gather(packing.unit(code)))
    sums = runs.group_by(slot=packing.slot(code)).agg(
        total=y.sum(), squares=(y * y).sum(), cross=(y * pl.col("x")).sum()
    )
    return packing.unpack(measure, sums)


def steps(measure: str, rows: pl.DataFrame, base: pl.Series) -> pl.DataFrame:
    """The steps of "how many rows have at most this key". Running sums give its moments.

    A unit's count rises from k - 1 to k at its k-th lowest row, and its square by 2k - 1.
    """
    if rows.is_empty():
        return _RESULT.to_frame()
    packing = _Packing(rows)
    code, row = pl.col("code"), pl.int_range(pl.len())
    holder = code // packing.keys
    below = row - pl.when(holder.ne_missing(holder.shift())).then(row).forward_fill()
    sums = (
        packing.codes.to_frame("code")
        .select(slot=packing.slot(code), below=below, x=pl.lit(base).gather(packing.unit(code)))
        .group_by("slot")
        .agg(total=pl.len(), squares=(2 * pl.col("below") + 1).sum(), cross=pl.col("x").sum())
    )
    return packing.unpack(measure, sums)


def ratios(measures: Iterable[str], units: pl.DataFrame) -> pl.DataFrame:
    """Measures on a base with the same key, from one row for each unit, owner and key."""
    units = units.with_columns(pl.exclude("unit", "owner", "key").cast(WIDE))
    frames = []
    for measure in measures:
        y, base = pl.col(column_of(measure)), base_of(measure)
        x = pl.col(base) if base in units.columns else y
        sums = units.group_by("owner", "key").agg(
            total=y.sum(), squares=(y * y).sum(), cross=(y * x).sum()
        )
        frames.append(_finish(measure, sums))
    return pl.concat(frames)


class _Packing:
    """Rows as sorted integers, in order of unit, owner and key."""

    def __init__(self, rows: pl.DataFrame) -> None:
        key, unit = rows["key"].to_numpy(), rows["unit"].to_numpy()
        self.lowest = int(key.min())
        self.keys = 1 << (int(key.max()) - self.lowest).bit_length()
        self.slots = 4 * self.keys
        codes = unit.astype(np.int32 if (int(unit.max()) + 1) * self.slots < 2**31 else np.int64)
        codes *= 4
        codes += rows["owner"].to_numpy()
        codes *= self.keys
        codes += key
        codes -= self.lowest
        codes.sort()
        self.codes = pl.Series(codes)

    def slot(self, code: pl.Expr) -> pl.Expr:
        return code & (self.slots - 1)

    def unit(self, code: pl.Expr) -> pl.Expr:
        return code // self.slots

    def unpack(self, measure: str, sums: pl.DataFrame) -> pl.DataFrame:
        slot = pl.col("slot")
        sums = sums.with_columns(owner=slot // self.keys, key=slot % self.keys + self.lowest)
        return _finish(measure, sums)


def _finish(measure: str, sums: pl.DataFrame) -> pl.DataFrame:
    return sums.with_columns(measure=pl.lit(measure)).select(_RESULT.names()).cast(_RESULT)
