"""Four ways to reduce rows to sums over units. Nothing here knows the game.

A group-by on (unit, key) would do for all of them, but hashing those pairs takes ten times as
long as packing each into one integer to sort or count. So NumPy does that for the large tables.
"""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from simkit_analysis.tables.measures import base_of, column_of

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Row = tuple[str, int, int, int, int, int]
"""A measure, an owner and a key, with their total, squares and cross-products."""

_DENSE = 4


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
    if packed.size <= _DENSE * len(packed.codes):  # so few keys that every unit can have them all
        grid = np.bincount(packed.codes, minlength=packed.size).reshape(-1, packed.slots)
        total, squares = np.einsum("us->s", grid), np.einsum("us,us->s", grid, grid)
        cross = total * packed.steady if packed.steady else np.einsum("u,us->s", packed.base, grid)
        return packed.unpack(measure, total, squares, cross)
    alike = pl.Series(np.sort(packed.codes)).rle().struct
    y = alike.field("len").to_numpy().astype(np.float64)
    return packed.add_up(measure, alike.field("value").to_numpy(), y, y * y)


def steps(measure: str, rows: Keyed) -> Iterable[Row]:
    """The steps of "how many rows have at most this key". Running sums give its moments.

    A unit's count rises from k - 1 to k at its k-th lowest row, and its square by 2k - 1.
    """
    if rows.key.is_empty():
        return ()
    packed = _Packed(rows)
    codes = np.sort(packed.codes)
    sizes = pl.Series(codes // packed.keys).rle().struct.field("len").to_numpy()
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
    """Rows as integers that sort by unit, owner and key. An owner and a key make a slot."""

    def __init__(self, rows: Keyed) -> None:
        owner, key, self.base = rows.owner.to_numpy(), rows.key.to_numpy(), rows.base.to_numpy()
        self.steady = int(self.base[0]) if self.base.min() == self.base.max() else 0
        self.first_owner, self.first_key = int(owner.min()), int(key.min())
        owners = int(owner.max()) - self.first_owner + 1
        self.keys = int(key.max()) - self.first_key + 1
        self.slots = owners * self.keys
        self.size = len(self.base) * self.slots
        width = np.int32 if self.size < 2**30 else np.int64
        self.codes: Integers = np.multiply(rows.unit.to_numpy(), self.slots, dtype=width)
        self.codes += key
        self.codes -= self.first_key
        if owners > 1:
            self.codes += np.multiply(owner - self.first_owner, self.keys, dtype=width)

    def add_up(self, measure: str, codes: Integers, y: Floats, squares: Floats) -> Iterable[Row]:
        """Sum for each slot. A shard's counts are far below 2^53, so floats are exact."""
        unit = codes // self.slots
        slot = np.subtract(codes, unit * self.slots, dtype=np.intp)
        total = np.bincount(slot, y)
        cross = total * self.steady if self.steady else np.bincount(slot, y * self.base[unit])
        return self.unpack(measure, total, np.bincount(slot, squares), cross)

    def unpack(self, measure: str, *sums: NDArray[np.number]) -> Iterable[Row]:
        seen = np.flatnonzero(sums[0])
        owner, key = np.divmod(seen, self.keys)
        columns = owner + self.first_owner, key + self.first_key, *(part[seen] for part in sums)
        return zip(repeat(measure), *(column.astype(np.int64).tolist() for column in columns))
