"""The margin of a pairing, and of any weighted sum of pairings that were dealt the same cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simkit_analysis.stats.intervals import Estimate, Moments, standard_error
from simkit_analysis.stats.sequence import Coverage, multiplier_at_horizon

Floats = NDArray[np.float64]

BUNDLES = 256
"""Unit u is also summed into bundle u % BUNDLES. Bundles are independent of each other and hold
the same cards in every cell, so they show how cells move together, in a fixed space."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Independent units, each a total on a base: points on deals, or wins on matches."""

    moments: Moments
    bundles: Floats
    """The totals (row 0) and bases (row 1) of each bundle."""
    swing: float
    """How far one deal or match that goes differently may move its unit."""

    @property
    def mean(self) -> float:
        return self.moments.total / self.moments.base

    @property
    def deviation(self) -> float:
        """The standard deviation of one unit, on the scale of the mean."""
        return (standard_error(self.moments) or 0.0) * math.sqrt(self.moments.units)

    def interval(self, coverage: Coverage) -> Estimate:
        units = self.moments.units
        multiplier = coverage.multiplier(units, units - 1)
        return _interval(self.mean, self.deviation, self.swing, units, multiplier)

    def units_needed(self, precision: float, claims: int) -> float:
        """The fewest units at which a confidence sequence can be within ±`precision`."""
        scale = multiplier_at_horizon(claims) ** 2 / precision
        seen = scale * self.deviation**2 / (2 * precision)
        return seen + math.hypot(seen, scale * math.sqrt(_unseen(self.deviation, self.swing)))


def weighted_sum(
    samples: Sequence[Sample], weights: Floats | Sequence[float], coverage: Coverage
) -> Estimate:
    """The weighted sum of the samples' means, with an interval that allows for shared cards."""
    terms = [(float(w), sample) for w, sample in zip(weights, samples, strict=True) if w]
    if not terms:
        return Estimate(0.0, 0.0, 0.0)
    if len(terms) == 1:
        return terms[0][1].interval(coverage).times(terms[0][0])
    errors = sum(w * (s.bundles[0] - s.mean * s.bundles[1]) / s.moments.base for w, s in terms)
    units = min(sample.moments.units for _, sample in terms)
    bundles = min(units, BUNDLES)
    variance = float(np.square(errors).sum()) * bundles / max(bundles - 1, 1)
    return _interval(
        math.fsum(w * sample.mean for w, sample in terms),
        math.sqrt(variance * units),
        math.hypot(*(w * sample.swing for w, sample in terms)),
        units,
        coverage.multiplier(units, bundles - 1),
    )


def win_rate(lead: Estimate) -> Estimate:
    """From the lead over an even share of the matches."""
    return Estimate(*(min(max(0.5 + end, 0.0), 1.0) for end in lead))


def _interval(
    mean: float, deviation: float, swing: float, units: int, multiplier: float
) -> Estimate:
    if not swing and not deviation:
        return Estimate(mean, mean, mean)
    if math.isinf(multiplier):
        return Estimate(mean, -math.inf, math.inf)
    squares = units * deviation**2 + multiplier**2 * _unseen(deviation, swing)
    reach = multiplier * math.sqrt(squares) / units
    return Estimate(mean, mean - reach, mean + reach)


def _unseen(deviation: float, swing: float) -> float:
    """The square of a difference that the units may just not have met yet.

    Near twins part ways on rare deals, so their variance can look like zero. As Wilson's interval
    does, allow for multiplier² such deals. The allowance is nil once units spread by half a swing.
    """
    return max(0.0, swing**2 - 4 * deviation**2)
