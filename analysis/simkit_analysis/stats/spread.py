"""The mean and the standard deviation of values that come in clusters, and how sure they are.

Each independent unit gives three sums: of 1, of its values, and of their squares.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from simkit_analysis.stats.intervals import UNKNOWN, Estimate, Moments, student_quantile

FEWEST_UNITS = 50
"""Fewer say too little of the rare large values on which a standard deviation rests."""
_UNSEEN = 15
"""What such values, not met in n units, may add to its logarithm, times n."""

_exact = np.frompyfunc(Fraction, 1, 1)


@dataclass(frozen=True, eq=False)
class Powers:
    """Exact sums over units of those three, and of their products with each other."""

    units: int
    sums: Any
    products: Any

    @classmethod
    def of(cls, units: int, sums: Any, products: Any, origin: float = 0) -> "Powers":
        """From the sums of distances from `origin`, in which large values keep their spread."""
        shift = Fraction(origin)
        back = np.array([[1, 0, 0], [shift, 1, 0], [shift**2, 2 * shift, 1]], object)
        return cls(units, back @ _exact(sums), back @ _exact(products) @ back.T)

    def plus(self, other: "Powers") -> "Powers":
        return Powers(
            self.units + other.units, self.sums + other.sums, self.products + other.products
        )

    @property
    def moments(self) -> Moments:
        """For the interval of the mean."""
        (base, total, _), products = self.sums, self.products
        return Moments(self.units, total, products[1, 1], products[0, 1], base, products[0, 0])


def standard_deviation(*cells: Powers, units: int) -> Estimate:
    """Of values from so many independent `units`, which the cells may hold in bundles.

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
    """By the delta method. Cells may share their cards, so their errors are added."""
    if any(cell.units < 2 for cell in cells):
        return math.inf
    count, error = sum(cell.sums[0] for cell in cells), 0.0
    for cell in cells:
        scatter = cell.units * (weights @ cell.products @ weights) - (weights @ cell.sums) ** 2
        error += math.sqrt(max(scatter, 0) / ((cell.units - 1) * count**2))
    informed = max(cell.sums[0] ** 2 / cell.products[0, 0] for cell in cells)
    return student_quantile(max(math.ceil(informed) - 1, 1)) * error
