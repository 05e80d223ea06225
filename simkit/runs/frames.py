"""The kernel's columns as Polars frames."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from simkit.engine.kernel import MISSING, Batch
from simkit.runs.columns import SIDE_COLUMNS, TABLES

_MAY_BE_MISSING = ("out_seat", "opened_turn_0", "opened_turn_1")


def _values(columns: Any, name: str, cell: int) -> Any:
    stem, _, side = name.rpartition("_")
    if stem in SIDE_COLUMNS:
        return getattr(columns.sides[int(side)], stem)
    return np.full(len(columns.deal), cell, np.int16) if name == "cell" else getattr(columns, name)


def _series(name: str, values: Any, dtype: pl.DataType) -> pl.Series:
    if isinstance(dtype, pl.Enum):
        return pl.Series(name, values.view(np.uint8)).cat.to(dtype, strict=False)
    series = pl.Series(name, values)
    return series.set(pl.Series(values == MISSING), None) if name in _MAY_BE_MISSING else series


def frames(batch: Batch, fillings: Iterable[None], cell: int) -> dict[str, pl.DataFrame]:
    """The tables of all that `batch` holds at each of its `fillings`."""
    columns = {
        table: {name: (_values(getattr(batch, table), name, cell), list[Any]()) for name in names}
        for table, names in TABLES.items()
    }
    for _ in fillings:
        for table, named in columns.items():
            rows = getattr(batch, table).rows
            for values, pieces in named.values():
                pieces.append(values[:rows].copy())
    return {
        table: pl.DataFrame(
            [
                _series(name, np.concatenate(pieces), TABLES[table][name].dtype)
                for name, (_, pieces) in named.items()
            ]
        )
        for table, named in columns.items()
    }
