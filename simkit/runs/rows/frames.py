"""The kernel's batches as Polars frames, and stored rows as batches again, to be counted."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl

from simkit.cards import CAPTURE_WAYS
from simkit.engine.columns import MISSING
from simkit.engine.kernel import WILD_MELD, Batch
from simkit.errors import InputError
from simkit.rules.ruleset import MAX_MATCH_DEALS
from simkit.runs.request.limits import MAX_UNITS
from simkit.store.columns import SIDE_COLUMNS, TABLES, Rows, decoded

SPARE_ROOM = 1.1

_OWNED = {"melds": ("groups", "runs", "wild_melds"), "captures": ("captures",)}
_HIGHEST = {
    ("deals", "leg"): 1,
    ("deals", "unit"): MAX_UNITS,
    ("melds", "side"): 1,
    ("melds", "kind"): WILD_MELD,
    ("captures", "side"): 1,
    ("captures", "by"): len(CAPTURE_WAYS) - 1,
}


class _TableColumns:
    """One table's columns, gathered from each filling of the batch."""

    def __init__(self, batch: Batch, table: str) -> None:
        self._source, self._columns, self._rows = getattr(batch, table), TABLES[table], 0
        self._from = arrays_of(batch, table)
        self._to = {name: np.empty(0, values.dtype) for name, values in self._from.items()}

    def gather(self, share: float) -> None:
        """Copy the batch's rows. `share` of the work is done, which tells the room to make."""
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


def batches_of(tables: Rows) -> Iterator[Batch]:
    """One batch, filled again and again with whole units of these rows."""
    batch = Batch.new()
    codes = {table: {column.name: _codes(column) for column in tables[table]} for table in TABLES}
    deals = codes["deals"]
    starts = np.append(np.flatnonzero(np.diff(deals["unit"], prepend=-1)), len(deals["unit"]))
    rows_before = {"deals": starts}
    for table, names in _OWNED.items():
        counts = np.array([deals[f"{name}_{side}"] for name in names for side in (0, 1)])
        rows_before[table] = np.append(0, counts.sum(axis=0).cumsum())[starts]
        _require(counts.min() >= 0 and rows_before[table][-1] == tables[table].height)
    for (table, name), highest in _HIGHEST.items():
        _require(((codes[table][name] >= 0) & (codes[table][name] <= highest)).all())
    places = np.arange(starts[-1]) - starts[:-1].repeat(np.diff(starts))
    _require(((deals["index"] >= 0) & (deals["index"] <= places)).all())
    _require(places.max() < 2 * MAX_MATCH_DEALS)

    columns, unit = {table: arrays_of(batch, table) for table in TABLES}, 0
    while unit < len(starts) - 1:
        stop = min(
            int(np.searchsorted(before, before[unit] + len(columns[table]["deal"]), "right")) - 1
            for table, before in rows_before.items()
        )
        _require(stop > unit)
        for table, before in rows_before.items():
            rows = getattr(batch, table).rows = before[stop] - before[unit]
            for name, values in columns[table].items():
                values[:rows] = codes[table][name][before[unit] : before[stop]]
        yield batch
        unit = stop


def _require(holds: object) -> None:
    """Refuse rows that don't fit, since they may be anybody's and compiled code checks no index."""
    if not holds:
        raise InputError(
            "The deals, melds and captures don't fit together, so they can't be counted."
        )


def _codes(column: pl.Series) -> Any:
    codes = column.to_physical()
    return (codes.cast(pl.Int64).fill_null(MISSING) if codes.has_nulls() else codes).to_numpy()
