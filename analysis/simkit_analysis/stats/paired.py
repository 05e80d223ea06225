"""The margin of a pairing, and of any weighted sum of pairings that were dealt the same cards.

`claims` intervals are to hold all at once, 95 times in 100. Each gets an equal share of the 5%
(Bonferroni), which is valid however they are correlated.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from simkit_analysis.stats.intervals import (
    LEVEL,
    Estimate,
    Moments,
    standard_error,
    student_quantile,
)

# Further out, a normal tail is too thin for a float to turn it into Student's.
_DEEPEST = 6.0

Floats = NDArray[np.float64]

BUNDLES = 256
"""Unit u is also summed into bundle u % BUNDLES. Bundles are independent of each other and hold
the same cards in every cell, so they show how cells move together, in a fixed space."""


def multiplier(claims: int, freedom: int, progress: float | None = None) -> float:
    """Standard errors in a half-width, where the variance has `freedom` degrees.

    With `progress`, the units played as a share of a horizon, this is a confidence sequence: it
    holds at every number of units at once, so play may stop at any time.
    """
    if freedom < 1:
        return math.inf
    if progress is None:
        return student_quantile(freedom, 1 - (1 - LEVEL) / claims)
    # Ville's inequality bounds a sum by a straight line for ever. Of all such lines this is the
    # lowest at the horizon, and there it is lower than any mixture of them.
    z = multiplier_at_horizon(claims) * (1 + progress) / (2 * math.sqrt(progress))
    near = min(z, _DEEPEST)
    return student_quantile(freedom, math.erf(near / math.sqrt(2))) * z / near


def multiplier_at_horizon(claims: int) -> float:
    """The least that a confidence sequence needs: 2.72 for one claim, where one look needs 1.96."""
    return math.sqrt(2 * math.log(2 * claims / (1 - LEVEL)))


@dataclass(frozen=True, eq=False)
class Sample:
    """Independent units, each a total on a base: points on deals, or wins on matches."""

    moments: Moments
    bundles: Floats
    """The totals (row 0) and bases (row 1) of each bundle."""
    swing: float
    """How far one deal or match that goes differently may move its unit. 0: none can."""
    horizon: float | None = None
    """If play may stop early, the number of units at which the interval should be narrowest."""

    @property
    def units(self) -> int:
        return self.moments.units

    @property
    def mean(self) -> float:
        return self.moments.total / self.moments.base

    @cached_property
    def variance(self) -> float:
        """The variance of the mean."""
        return (standard_error(self.moments) or 0.0) ** 2

    def interval(self, claims: int = 1) -> Estimate:
        """One of `claims` intervals that hold all at once."""
        return weighted_sum([self], [1], claims)

    def units_needed(self, precision: float, claims: int) -> float:
        """The fewest units at which a confidence sequence can be within ±`precision`."""
        scale = multiplier_at_horizon(claims) ** 2 / precision
        seen = scale * self.variance * self.units / (2 * precision)
        unseen = scale * self.swing * math.sqrt(_doubt(self.variance, [(1, self)]))
        return seen + math.hypot(seen, unseen)


def weighted_sum(
    samples: Sequence[Sample], weights: Floats | Sequence[float], claims: int = 1
) -> Estimate:
    """The weighted sum of the samples' means, with an interval that allows for shared cards."""
    terms = [(float(w), sample) for w, sample in zip(weights, samples, strict=True) if w]
    mean = math.fsum(w * sample.mean for w, sample in terms) + 0.0
    terms = [(w, sample) for w, sample in terms if sample.swing]
    if not terms:
        return Estimate(mean, mean, mean)
    freedom = min(sample.units for _, sample in terms) - 1
    if freedom < 1:
        return Estimate(mean, -math.inf, math.inf)
    if len(terms) == 1:
        variance = terms[0][0] ** 2 * terms[0][1].variance
    else:
        freedom = min(freedom, BUNDLES - 1)
        errors = sum(w * (s.bundles[0] - s.mean * s.bundles[1]) / s.moments.base for w, s in terms)
        variance = float(np.square(errors).sum()) * (freedom + 1) / freedom
    shares = [sample.units / sample.horizon for _, sample in terms if sample.horizon]
    z = multiplier(claims, freedom, max(shares, key=lambda s: abs(math.log(s)), default=None))
    unseen = sum((z * w * sample.swing / sample.units) ** 2 for w, sample in terms)
    reach = z * math.sqrt(variance + unseen * _doubt(variance, terms))
    return Estimate(mean, mean - reach, mean + reach)


def win_rate(lead: Estimate) -> Estimate:
    """The share of matches won, from the lead over an even share."""
    return Estimate(*(min(max(0.5 + end, 0.0), 1.0) for end in lead))


def _doubt(variance: float, terms: Sequence[tuple[float, Sample]]) -> float:
    """How far to allow, from 0 to 1, for differences that the units have just not met yet.

    Near twins part ways on rare deals, so their variance can look like zero. As Wilson's interval
    does, allow for z² such deals. The allowance is nil once units spread by half a swing.
    """
    usual = sum((w * sample.swing / 2) ** 2 / sample.units for w, sample in terms)
    return max(0.0, 1 - variance / usual) if usual else 0.0
