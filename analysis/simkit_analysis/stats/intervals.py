"""Intervals for ratios of sums over independent units.

Every figure is a ratio: clean canastas to deals, wins to matches, finished melds to melds.
A unit (a deal, a pair or a match) adds to both sums, and only units are independent, so the
error comes from how far each unit lies from the common ratio.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

LEVEL = 0.95
_ENOUGH_EVENTS = 25  # Cochran's rule: Student's interval needs 25 units for each squared skewness
_UNDERSTATED = 2  # a sample whose mean falls short has missed its largest events


class Moments(NamedTuple):
    """Exact sums over units of a quantity `y` and of its base `x`. The figure is Σy / Σx."""

    units: int = 0
    total: int = 0
    """Σy"""
    squares: int = 0
    """Σy²"""
    cross: int = 0
    """Σxy"""
    base: int = 0
    """Σx"""
    base_squares: int = 0
    """Σx²"""

    def plus(self, other: "Moments") -> "Moments":
        """The sums over these units and other, independent ones."""
        return Moments(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def times(self, factor: int) -> "Moments":
        """The sums of `factor * y`."""
        return self._replace(
            total=self.total * factor, squares=self.squares * factor**2, cross=self.cross * factor
        )

    def complement(self) -> "Moments":
        """The sums of `x - y`."""
        return self._replace(
            total=self.base - self.total,
            squares=self.base_squares - 2 * self.cross + self.squares,
            cross=self.base_squares - self.cross,
        )


class Estimate(NamedTuple):
    """A figure with its interval, which is endless if the data can't bound it."""

    value: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        return (self.high - self.low) / 2

    def times(self, factor: float) -> "Estimate":
        value, low, high = (factor * number + 0.0 for number in self)
        return Estimate(value, min(low, high), max(low, high))

    def finite(self) -> tuple[float, float | None, float | None]:
        """The three numbers, with None for endless bounds, as tables and JSON have them."""
        return self if math.isfinite(self.reach) else (self.value, None, None)

    @classmethod
    def of_finite(cls, value: float, low: float | None, high: float | None) -> "Estimate":
        return cls(value, -math.inf if low is None else low, math.inf if high is None else high)


UNKNOWN = Estimate(math.nan, -math.inf, math.inf)
"""A ratio with nothing below the bar, such as the size of captures where there were none."""


@cache
def student_quantile(freedom: int, level: float = LEVEL) -> float:
    """How many standard errors a two-sided interval reaches out, by Student's t.

    SciPy has this too, but importing it would take a tenth of a small report's time.
    """
    if freedom < 1:
        return math.nan
    if freedom > 200:  # a series that is good to six digits here
        z = _normal_quantile(level)
        terms = (
            z,
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return math.fsum(term / freedom**power for power, term in enumerate(terms))
    steps = range(2**52)
    step = math.pi / 2 / len(steps)
    angle = step * bisect_left(steps, level, key=lambda n: _student_level(freedom, step * n))
    return math.sqrt(freedom) * math.tan(angle)


def _student_level(freedom: int, angle: float) -> float:
    """The chance that Student's t is within ±√freedom × tan(angle), which is a finite sum."""
    odd, cosine, total = freedom % 2, math.cos(angle), 0.0
    term = math.sin(angle) * cosine**odd
    for k in range(1 + odd, freedom, 2):
        total, term = total + term, term * cosine * cosine * k / (k + 1)
    return (angle + total) * 2 / math.pi if odd else total


def standard_error(*cells: Moments) -> float | None:
    """The standard error of Σy / Σx, or None with fewer than two units.

    Several cells may have been dealt the same cards, so their errors are added as if they
    moved together. That is an upper bound whatever their correlation.
    """
    total, base = sum(cell.total for cell in cells), sum(cell.base for cell in cells)
    if base == 0 or any(cell.units < 2 for cell in cells):
        return None
    spread = 0.0
    for cell in cells:
        # Whole numbers up to the last step: floats would cancel to noise in a long run.
        residual = base * cell.total - total * cell.base
        squares = base**2 * cell.squares - 2 * base * total * cell.cross
        squares += total**2 * cell.base_squares
        spread += math.sqrt(
            max(cell.units * squares - residual**2, 0) / ((cell.units - 1) * base**4)
        )
    return spread


def mean(
    *cells: Moments, level: float = LEVEL, lump: float = 0.0, either_way: bool = False
) -> Estimate:
    """An average of points, turns or cards, with Student's interval.

    Values that are all alike give none, since nothing shows how large a rare exception would be.
    `lump` is the average's third cumulant over its variance, which is what one rare event adds
    to it. If it rests on few such events, the interval reaches further on their side.
    With `either_way` it does so on both, since gains may be as rare and as large as losses.
    """
    total, base, units = _sums(cells)
    if base == 0:
        return UNKNOWN
    value, error = total / base, standard_error(*cells)
    informed = min(units, _units_with_base(cells))
    if not error or informed < 2:
        return Estimate(value, -math.inf, math.inf)
    z = student_quantile(informed - 1, level)
    low, high = value - z * error, value + z * error
    if error**2 < _ENOUGH_EVENTS * lump**2:
        step = _UNDERSTATED * lump
        events = (error / step) ** 2
        far = step * (_poisson(events, z)[1] - events)
        ends = low, high, value + far, value - far * either_way
        low, high = min(ends), max(ends)
    return Estimate(value, low, high)


def amount(*cells: Moments) -> Estimate:
    """The mean of what is never negative. Sums hold no skewness, so it is given a count's."""
    total, base, _ = _sums(cells)
    error = standard_error(*cells)
    return at_least_zero(mean(*cells, lump=error**2 * base / total if error and total else 0))


def difference(one: Estimate, other: Estimate, correlation: float = 0.0) -> Estimate:
    """One figure less another, whose errors have this correlation.

    Each end is made from the arms that point its way (Zou and Donner's MOVER).
    """

    def reach(first: float, second: float) -> float:
        return math.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0))

    value = one.value - other.value
    if not math.isfinite(one.reach + other.reach):
        return Estimate(value, -math.inf, math.inf)
    low = value - reach(one.value - one.low, other.high - other.value)
    return Estimate(value, low, value + reach(one.high - one.value, other.value - other.low))


def at_least_zero(estimate: Estimate) -> Estimate:
    return estimate._replace(low=0.0) if -math.inf < estimate.low < 0 else estimate


def share(*cells: Moments, level: float = LEVEL) -> Estimate:
    """A fraction from 0 to 1: Wilson's interval, with a continuity correction.

    It is taken on the number of independent trials that would give the observed error (Korn and
    Graubard), and never more than there were. Where nothing varied, a unit is one trial.
    """
    total, base, units = _sums(cells)
    if base == 0:
        return UNKNOWN
    value, error = total / base, standard_error(*cells)
    z = _normal_quantile(level)
    trials = float(min(units, _units_with_base(cells)))
    if error:
        trials = min(value * (1 - value) / error**2, base)
        if any(cell.base_squares > cell.base for cell in cells):  # the clustering is estimated
            trials *= (z / student_quantile(units - 1, level)) ** 2

    def bound(sign: int) -> float:
        near = value + sign / (2 * trials)
        if not 0 < near < 1:
            return float(near >= 1)
        reach = z * math.sqrt(near * (1 - near) / trials + (z / (2 * trials)) ** 2)
        return (near + z**2 / (2 * trials) + sign * reach) / (1 + z**2 / trials)

    return Estimate(value, min(bound(-1), value), max(bound(1), value))


def rate(*cells: Moments, level: float = LEVEL) -> Estimate:
    """Events a deal: a Poisson score interval, scaled to the observed spread.

    It never reaches below zero, and it stays open above an event that was never seen.
    """
    total, base, units = _sums(cells)
    if base == 0:
        return UNKNOWN
    value, error = total / base, standard_error(*cells)
    if error is None:
        return Estimate(value, -math.inf, math.inf)
    # What one independent event adds to the rate. Unseen events may come a unit at a time.
    step = error**2 / value if error else 1 / units
    low, high = _poisson(value / step, student_quantile(units - 1, level))
    return Estimate(value, min(step * low, value), step * high)


def _poisson(events: float, z: float) -> tuple[float, float]:
    """The score interval of a number of events, with a continuity correction."""
    low, high = (
        (math.sqrt(max(events + sign / 2, 0) + z**2 / 4) + sign * z / 2) ** 2 for sign in (-1, 1)
    )
    return low, high


def _sums(cells: Sequence[Moments]) -> tuple[int, int, int]:
    """Σy, Σx and the number of independent units, which the cells share."""
    units = max((cell.units for cell in cells), default=0)
    return sum(cell.total for cell in cells), sum(cell.base for cell in cells), units


def _units_with_base(cells: Sequence[Moments]) -> int:
    """How many units the base effectively rests on (Kish): few, if few units had any."""
    return max(-(-(cell.base**2) // cell.base_squares) for cell in cells if cell.base_squares)


@cache
def _normal_quantile(level: float) -> float:
    from statistics import NormalDist  # `simkit rules` would wait for it

    return NormalDist().inv_cdf((1 + level) / 2)
