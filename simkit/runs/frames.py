"""The kernel's rows as Polars frames."""

from typing import Any

import numpy as np
import polars as pl

from simkit.engine.kernel import MISSING
from simkit.engine.scoring import Score
from simkit.runs.columns import SIDE_COLUMNS, TABLES

_MAY_BE_MISSING = ("out_seat", "opened_turn_0", "opened_turn_1", "suit")


def _column(name: str, values: Any, dtype: pl.DataType) -> pl.Series:
    if isinstance(dtype, pl.Enum):
        return pl.Series(name, values.astype(np.uint8)).cat.to(dtype, strict=False)
    column = pl.Series(name, values.copy())
    return column.set(column == MISSING, None) if name in _MAY_BE_MISSING else column


def _field(rows: Any, name: str) -> Any:
    stem, _, side = name.rpartition("_")
    if stem not in SIDE_COLUMNS:
        return rows[name]
    sides = rows["sides"][:, int(side)]
    return sides["parts"][stem] if stem in Score.__annotations__ else sides[stem]


def frame(table: str, rows: Any, first_deal: int, cell: int) -> pl.DataFrame:
    if table == "deals":
        known = {
            "deal": np.arange(first_deal, first_deal + len(rows)),
            "cell": np.full(len(rows), cell, np.int16),
        }
    else:
        known = {"deal": np.add(rows["deal"], first_deal, dtype=np.int64)}
    return pl.DataFrame(
        [
            _column(name, known[name] if name in known else _field(rows, name), column.dtype)
            for name, column in TABLES[table].items()
        ]
    )
