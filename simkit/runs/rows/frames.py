"""The kernel's columns as Polars frames."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from simkit.engine.kernel import MISSING, Batch
from simkit.runs.rows.columns import SIDE_COLUMNS, TABLES, stored_schema

SPARE_ROOM = 1.1
_MAY_BE_MISSING = ("out_seat", "opened_turn_0", "opened_turn_1")


class _Rows:
    """One table's columns, gathered from each filling of the batch."""

    def __init__(self, source: Any, columns: pl.Schema) -> None:
        self._source, self._columns, self._rows = source, columns, 0
        self._from = {name: _values(source, name) for name in columns if name != "cell"}
        self._to = {
            name: np.empty(0, np.int16 if columns[name] == pl.Int16 else values.dtype)
            for name, values in self._from.items()
        }

    def gather(self, share: float) -> None:
        """`share` of the work is done, which tells how much room all the rows will need."""
        start, rows = self._rows, self._source.rows
        stop = self._rows = start + rows
        if stop > len(self._to["deal"]):
            room = stop if share == 1 else max(stop, int(SPARE_ROOM * stop / share))
            # One block, since the system is slow to hand out many small ones afresh.
            columns = [(name, old.dtype, (room,)) for name, old in self._to.items()]
            block = np.empty((), np.dtype(columns, align=True))
            for name, old in self._to.items():
                self._to[name] = block[name]
                self._to[name][:start] = old[:start]
        for name, values in self._from.items():
            self._to[name][start:stop] = values[:rows]

    def frame(self, cell: int) -> pl.DataFrame:
        def values(name: str) -> Any:
            if name == "cell":
                return np.full(self._rows, cell, np.int16)
            return self._to[name][: self._rows]

        columns = self._columns.items()
        return pl.DataFrame([_series(name, values(name), kind) for name, kind in columns])


def _values(columns: Any, name: str) -> Any:
    stem, _, side = name.rpartition("_")
    if stem in SIDE_COLUMNS:
        return getattr(columns.sides[int(side)], stem)
    return getattr(columns, name)


def _series(name: str, values: Any, dtype: pl.DataType) -> pl.Series:
    if isinstance(dtype, pl.Enum):
        return pl.DataFrame({name: values}).select(_named(dtype).alias(name)).to_series()
    series = pl.Series(name, values)
    return series.set(pl.Series(values == MISSING), None) if name in _MAY_BE_MISSING else series


@functools.cache
def _named(kinds: pl.Enum) -> pl.Expr:
    """A choice for each kind is several times as quick as converting the codes with `cat.to`."""
    column = pl.lit(None, kinds)
    for code, kind in enumerate(kinds.categories):
        column = pl.when(pl.first() == code).then(pl.lit(kind, kinds)).otherwise(column)
    return column


def frames(
    batch: Batch,
    fillings: Iterable[float],
    cell: int,
    wanted: Iterable[str] = TABLES,
    every_column: bool = True,
) -> dict[str, pl.DataFrame]:
    """The tables of all that `batch` holds at each of its `fillings`, each the share now done."""
    tables = {
        table: _Rows(getattr(batch, table), stored_schema(table, every_column)) for table in wanted
    }
    for share in fillings:
        for rows in tables.values():
            rows.gather(share)
    return {table: rows.frame(cell) for table, rows in tables.items()}


def columns_of(source: Any, table: str) -> dict[str, Any]:
    return {name: _values(source, name) for name in TABLES[table] if name != "cell"}


def deal_columns(batch: Batch) -> dict[str, Any]:
    """NumPy windows on a batch's deals, with `MISSING` for null and codes for words."""
    rows = batch.deals.rows
    return {name: values[:rows] for name, values in columns_of(batch.deals, "deals").items()}
