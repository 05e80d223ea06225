"""The mean and the standard deviation of values that come in clusters, and how sure they are.

Each independent unit gives three sums: of 1, of its values, and of their squares.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import polars as pl

from simkit.errors import InputError
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import UNKNOWN, Estimate, Moments, student_quantile

FEWEST_UNITS = 50
"""Fewer say too little of the rare large values on which a standard deviation rests."""
_UNSEEN = 15
"""What such values, not met in n units, may add to its logarithm, times n."""

_exact = np.frompyfunc(Fraction, 1, 1)
_quick = np.frompyfunc(lambda x: Fraction(x) if x % 1 else int(x), 1, 1)  # as exact

_FEWEST_UNITS = 30


@dataclass(frozen=True, eq=False)
class Powers:
    """Exact sums over units of those three, and of their products with each other."""

    units: int
    sums: Any
    products: Any

    @classmethod
    def of(cls, units: int, sums: Any, products: Any, origin: float = 0) -> "Powers":
        """Build from sums of distances from `origin`, in which large values keep their spread."""
        shift = _quick(origin)
        back = np.array([[1, 0, 0], [shift, 1, 0], [shift**2, 2 * shift, 1]], object)
        return cls(units, _exact(back @ _quick(sums)), _exact(back @ _quick(products) @ back.T))

    def plus(self, other: "Powers") -> "Powers":
        return Powers(
            self.units + other.units, self.sums + other.sums, self.products + other.products
        )

    @property
    def moments(self) -> Moments:
        """The sums that the interval of the mean needs."""
        (base, total, _), products = self.sums, self.products
        return Moments(self.units, total, products[1, 1], products[0, 1], base, products[0, 0])


def standard_deviation(*cells: Powers, units: int) -> Estimate:
    """The standard deviation of values from so many independent `units`, perhaps in bundles.

    Its interval is Student's on the logarithm, with room above for large values not yet seen.
    """
    count, mean, variance = _centre(cells)
    if count < 2:
        return UNKNOWN
    value = math.sqrt(variance * count / (count - 1))
    reach = _reach(cells, _of_variance(mean, variance) / (2 * variance)) if variance else math.inf
    if reach > 100 or units < FEWEST_UNITS:
        return Estimate(value, -math.inf, math.inf)
    above = reach + 2 * min(reach, 1) ** 2 + _UNSEEN / units  # the error is itself understated
    return Estimate(value, value * math.exp(-reach), value * math.exp(above))


def standardised_mean(cell: Powers) -> Estimate:
    """The mean, in standard deviations."""
    _, mean, variance = _centre([cell])
    if not variance:
        return UNKNOWN
    weights = np.array([-mean, 1, 0]) - mean * _of_variance(mean, variance) / (2 * variance)
    value, reach = (number / math.sqrt(variance) for number in (mean, _reach([cell], weights)))
    return Estimate(value, value - reach, value + reach)


def _centre(cells: Sequence[Powers]) -> tuple[Any, Any, Any]:
    """The number of values, their mean and their variance."""
    count, total, squares = (sum(cell.sums[power] for cell in cells) for power in range(3))
    if not count:
        return 0, 0, 0
    return count, total / count, max(squares / count - (total / count) ** 2, 0)


def _of_variance(mean: Any, variance: Any) -> Any:
    """How far each of a unit's three sums moves the variance."""
    return np.array([mean**2 - variance, -2 * mean, 1])


def _reach(cells: Sequence[Powers], weights: Any) -> float:
    """An interval's half-width, by the delta method.

    Cells may share their cards, so their errors are added.
    """
    if any(cell.units < 2 for cell in cells):
        return math.inf
    count, error = sum(cell.sums[0] for cell in cells), 0.0
    for cell in cells:
        scatter = cell.units * (weights @ cell.products @ weights) - (weights @ cell.sums) ** 2
        error += math.sqrt(max(scatter, 0) / ((cell.units - 1) * count**2))
    informed = max(cell.sums[0] ** 2 / cell.products[0, 0] for cell in cells)
    return student_quantile(max(math.ceil(informed) - 1, 1)) * error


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
