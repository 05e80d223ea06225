"""The interval of a figure that a user has worked out from a run's rows."""

import math
from typing import Any

import numpy as np
import polars as pl

from simkit.errors import InputError
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import UNKNOWN, Estimate
from simkit_analysis.stats.spread import Powers

_FEWEST_UNITS = 30


def estimate(values: Any, unit: Any = None) -> Estimate:
    """The mean of numbers, or the share of true among conditions, with its 95% interval.

    `values` is a Polars series, an array or a list, in which null and NaN are left out. Rows from
    one deal, match or pair affect each other, so give each row's `unit`, as in the column of that
    name. Without it, every row is taken to be independent. A mean of fewer than 30 units, or of
    values that are all alike, has an endless interval.
    """
    rows = _column(values, "values").to_frame("y")
    if not (rows["y"].dtype.is_numeric() or rows["y"].dtype in (pl.Boolean, pl.Null)):
        raise InputError(f"values must be numbers, or true and false, not {rows['y'].dtype}.")
    units = pl.int_range(len(rows), eager=True) if unit is None else _column(unit, "unit")
    if len(units) != len(rows):
        raise InputError(f"There are {len(rows):,} values, but a unit for {len(units):,}.")
    is_share = rows["y"].dtype == pl.Boolean
    rows = rows.select(pl.col("y").cast(pl.Float64).fill_nan(None), unit=units).drop_nulls("y")
    if rows.is_empty():
        return UNKNOWN
    if not (rows["y"].abs() < 1e60).all():
        raise InputError("values must be finite, and under 1e60.")
    distance = pl.col("y") - (origin := rows["y"][0])
    sums = rows.group_by("unit", maintain_order=True).agg(
        count=pl.len(), total=distance.sum(), squares=(distance**2).sum()
    )
    powers = sums.drop("unit").cast(pl.Float64).to_numpy().T
    moments = Powers.of(len(sums), powers.sum(axis=1), powers @ powers.T, origin).moments
    count, total, _ = powers / powers[0].sum()
    errors = total - total.sum() * count
    lump = float(np.sum(errors**3) / (errors @ errors)) if errors @ errors else 0.0
    found = intervals.share(moments) if is_share else intervals.mean(moments, lump=lump)
    if len(sums) < _FEWEST_UNITS and not is_share:
        found = Estimate(found.value, -math.inf, math.inf)
    return Estimate(*map(float, found))


def _column(given: Any, name: str) -> pl.Series:
    if isinstance(given, pl.DataFrame | pl.LazyFrame | pl.Expr | str) or np.ndim(given) != 1:
        raise InputError(f'{name} must be one column, as in rows["length"], or a list.')
    return given if isinstance(given, pl.Series) else pl.Series(given, strict=False)
