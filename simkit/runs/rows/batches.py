"""Stored rows put back into the kernel's batches, so that they are counted as fresh deals are."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from simkit.cards import CAPTURE_WAYS
from simkit.engine.columns import MISSING
from simkit.engine.kernel import WILD_MELD, Batch
from simkit.errors import InputError
from simkit.rules.ruleset import MAX_MATCH_DEALS
from simkit.runs.request.limits import MAX_UNITS
from simkit.runs.rows.frames import arrays_of
from simkit.store.columns import TABLES, Rows

_OWNED = {"melds": ("groups", "runs", "wild_melds"), "captures": ("captures",)}
_HIGHEST = {
    ("deals", "leg"): 1,
    ("deals", "unit"): MAX_UNITS,
    ("melds", "side"): 1,
    ("melds", "kind"): WILD_MELD,
    ("captures", "side"): 1,
    ("captures", "by"): len(CAPTURE_WAYS) - 1,
}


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
    """The rows may be anybody's, and compiled code checks no index."""
    if not holds:
        raise InputError(
            "The deals, melds and captures don't fit together, so they can't be counted."
        )


def _codes(column: pl.Series) -> Any:
    codes = column.to_physical()
    return (codes.cast(pl.Int64).fill_null(MISSING) if codes.has_nulls() else codes).to_numpy()
