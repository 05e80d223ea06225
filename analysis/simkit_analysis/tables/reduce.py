"""Four ways to reduce rows to sums over units. Nothing here knows the game.

A group-by on (unit, key) would do for all of them, but hashing those pairs takes ten times as
long as packing each into one integer and sorting. So NumPy sorts and counts the large tables.
"""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from simkit_analysis.tables.measures import base_of, column_of

Integers = NDArray[np.int64]
Row = tuple[str, int, int, int, int, int]
"""A measure, an owner and a key, with their total, squares and cross-products."""

_OWNERS = 4


class Keyed(NamedTuple):
    """Rows to count. Units are numbered from 0, and `base` holds each one's base."""

    unit: pl.Series
    owner: pl.Series
    key: pl.Series
    base: pl.Series


def totals(units: pl.DataFrame, owner: int, measures: Iterable[str]) -> Iterator[Row]:
    """Measures without a key, from a frame with a row for each unit."""
    deals = units["deals"]
    steady = int(deals[0]) if deals.min() == deals.max() else None
    sums: dict[str, tuple[int, int]] = {}
    for measure in measures:
        y, base = units[column_of(measure)], base_of(measure)
        if y.name not in sums:
            sums[y.name] = int(y.sum()), _dot(y, y)
        total, squares = sums[y.name]
        cross = total * steady if steady and base == "deals" else _dot(y, units[base])
        yield measure, owner, 0, total, squares, cross


def _dot(left: pl.Series, right: pl.Series) -> int:
    return int((left * right).sum())  # `Series.dot` would add up in floats


def counts(measure: str, rows: Keyed) -> Iterable[Row]:
    """How many rows have each key."""
    if rows.key.is_empty():
        return ()
    packed = _Packed(rows)
    alike = packed.codes.rle().struct
    y = alike.field("len").to_numpy().astype(np.float64)
    return packed.add_up(measure, alike.field("value").to_numpy(), y, y * y)


def steps(measure: str, rows: Keyed) -> Iterable[Row]:
    """The steps of "how many rows have at most this key". Running sums give its moments.

    A unit's count rises from k - 1 to k at its k-th lowest row, and its square by 2k - 1.
    """
    if rows.key.is_empty():
        return ()
    packed = _Packed(rows)
    codes = packed.codes.to_numpy()
    sizes = pl.Series(codes >> packed.key_bits).rle().struct.field("len").to_numpy()
    below = np.arange(len(codes)) - np.repeat(np.cumsum(sizes, dtype=np.int64) - sizes, sizes)
    return packed.add_up(measure, codes, np.ones(len(codes)), 2.0 * below + 1)


def ratios(measures: Iterable[str], units: pl.DataFrame) -> Iterator[Row]:
    """Measures on a base with the same key, from one row for each unit, `owner` and `key`."""
    sums = {}
    for measure in measures:
        y, base = pl.col(column_of(measure)).cast(pl.Int128), base_of(measure)
        cross = y * pl.col(base) if base in units.columns else 0 * y
        sums[measure] = [y.sum(), (y * y).sum(), cross.sum()]
    flat = (part.alias(f"{name} {n}") for name in sums for n, part in enumerate(sums[name]))
    for owner, key, *values in units.group_by("owner", "key").agg(flat).iter_rows():
        for place, measure in enumerate(sums):
            total, squares, products = values[3 * place : 3 * place + 3]
            yield measure, owner, key, total, squares, products


def by_unit(column: pl.Series, ends: Integers) -> pl.Series:
    """Sums over the stretches of a column whose last rows are `ends`."""
    running = np.cumsum(column.to_numpy(), dtype=np.int64)[ends]
    running[1:] -= running[:-1].copy()
    return pl.Series(column.name, running)


class _Packed:
    """Rows as sorted integers, in order of unit, owner and key."""

    def __init__(self, rows: Keyed) -> None:
        key, self.base = rows.key.to_numpy(), rows.base.to_numpy()
        self.lowest = int(key.min())
        self.key_bits = (int(key.max()) - self.lowest).bit_length()
        self.slots = _OWNERS << self.key_bits
        width: type[np.signedinteger] = (
            np.int32 if len(self.base) * self.slots < 2**30 else np.int64
        )
        codes = rows.unit.to_numpy().astype(width)
        codes *= _OWNERS
        codes += rows.owner.to_numpy()
        codes <<= self.key_bits
        codes += key
        codes -= self.lowest
        codes.sort()
        self.codes = pl.Series(codes)

    def add_up(
        self, measure: str, codes: Integers, y: NDArray[np.float64], squares: NDArray[np.float64]
    ) -> Iterable[Row]:
        """Sum for each owner and key. A shard's counts are far below 2^53, so floats are exact."""
        slot = np.bitwise_and(codes, self.slots - 1, dtype=np.intp)
        total = np.bincount(slot, y)
        if self.base.min() == self.base.max():
            cross = total * self.base[0]
        else:
            cross = np.bincount(slot, y * self.base[codes // self.slots])
        seen = np.flatnonzero(total)
        owner, key = np.divmod(seen, 1 << self.key_bits)
        sums = (
            column[seen].astype(np.int64) for column in (total, np.bincount(slot, squares), cross)
        )
        columns = (column.tolist() for column in (owner, key + self.lowest, *sums))
        return zip(repeat(measure), *columns)
