"""The kernel's columns as Polars frames."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from simkit.engine.kernel import Batch
from simkit.store.columns import SIDE_COLUMNS, TABLES, decoded

SPARE_ROOM = 1.1


class _TableColumns:
    """One table's columns, gathered from each filling of the batch."""

    def __init__(self, batch: Batch, table: str) -> None:
        self._source, self._columns, self._rows = getattr(batch, table), TABLES[table], 0
        self._from = arrays_of(batch, table)
        self._to = {name: np.empty(0, values.dtype) for name, values in self._from.items()}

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

    def frame(self) -> pl.DataFrame:
        columns = self._columns.items()
        return pl.DataFrame([decoded(n, c, self._to[n][: self._rows]) for n, c in columns])


def frames(
    batch: Batch, shares: Iterable[float], cell: int, wanted: Iterable[str] = TABLES
) -> dict[str, pl.DataFrame]:
    """The tables of all that `batch` holds at each of its `shares`, each the share now done."""
    arrays_of(batch, "deals")["cell"][:] = cell
    tables = {table: _TableColumns(batch, table) for table in wanted}
    for share in shares:
        for rows in tables.values():
            rows.gather(share)
    return {table: rows.frame() for table, rows in tables.items()}


def arrays_of(batch: Batch, table: str) -> dict[str, Any]:
    """NumPy windows on the whole of a batch's columns for a table."""
    source = getattr(batch, table)
    twins = {
        f"{name}_{side}": getattr(batch.deals.sides[side], name)
        for name in SIDE_COLUMNS
        for side in (0, 1)
    }
    return {n: twins[n] if n in twins else getattr(source, n) for n in TABLES[table]}


def deal_columns(batch: Batch) -> dict[str, Any]:
    """NumPy windows on a batch's deals, with `MISSING` for null and codes for words."""
    rows = batch.deals.rows
    return {name: values[:rows] for name, values in arrays_of(batch, "deals").items()}
