"""What a set of estimates clearly shows. Every finding about groups is decided here.

If the groups don't truly differ, anything at all is found one time in twenty at most, however many
they are. For that, all the claims that could be made share the 5% (Bonferroni).
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.paired import Floats, multiplier
from simkit_analysis.stats.ranking import pair_claims

Correlation = Floats | Literal["any", "positive", "two sides"]
"""Of the groups' errors: a matrix, or else what is known of it, of which the worst is assumed.
With `two sides`, no independent unit has a part in more than two groups."""

MANY = 10**6
"""Degrees of freedom that are as good as endless."""
# Near twins part ways too seldom for a measured correlation to be trusted all the way to 1.
_LEAST_VARIANCE = 0.01
_ROUNDING = 1e-12


class Pattern(NamedTuple):
    """Groups go by their places in the list. All is empty if nothing is clear."""

    trend: int = 0
    """1 if the figure rises along the groups, and -1 if it falls."""
    apart: tuple[int, int] | None = None
    """Of the pairs that clearly differ, the one with the widest gap, lower group first."""
    highest: int | None = None
    """The group that is clearly above every other."""
    lowest: int | None = None


def pattern_of(
    estimates: Sequence[Estimate],
    *,
    along: Sequence[float] | None = None,
    sizes: Sequence[float] | None = None,
    correlation: Correlation = "any",
    freedom: int = MANY,
    claims: int = 1,
) -> Pattern:
    """Find what the groups' 95% intervals clearly show.

    A group without one is no part of any finding. A trend is looked for `along` these numbers, with
    the groups weighted by their `sizes`. `claims` is the number of such sets from which a finding
    may be picked.
    """
    known = [at for at, estimate in enumerate(estimates) if np.isfinite(estimate.reach)]
    if len(known) < 2:
        return Pattern()
    if not isinstance(correlation, str):
        correlation = correlation[np.ix_(known, known)]
    groups = _Groups(np.array([estimates[at] for at in known], float), correlation, freedom)
    places = np.array(along, float)[known] if along else np.full(len(known), np.nan)
    has_line = np.isfinite(places).sum() > 2
    claims *= 2 if has_line else 1
    above = groups.above(claims * pair_claims(len(known)))
    trend = 0
    if has_line:
        weights = np.array(sizes, float)[known] if sizes else np.ones(len(known))
        trend = _trend(groups, places, weights, above, claims)
    if not above.any():
        return Pattern(trend)
    gaps = np.where(above, np.subtract.outer(groups.values, groups.values), 0)
    upper, lower = divmod(int(gaps.argmax()), len(known))
    # Once the groups are known to differ, a leader has only its own rivals to be set against.
    leads = groups.above(claims * (len(known) - 1))

    def extreme(beats: Floats, sign: int) -> int | None:
        best = int(beats.sum(axis=1).argmax())
        value = sign * estimates[known[best]].value
        others = (each for at, each in enumerate(estimates) if at != known[best])
        is_clear = beats[best].sum() == len(known) - 1
        return known[best] if is_clear and all(value > sign * e.value for e in others) else None

    return Pattern(trend, (known[lower], known[upper]), extreme(leads, 1), extreme(leads.T, -1))


def above_zero(estimates: Sequence[Estimate], claims: int = 1) -> list[int]:
    """The places of those that are clearly positive, allowing for their number, largest first."""
    stretch = _stretch(claims * max(len(estimates), 1), MANY)
    clear = [at for at, (value, low, _) in enumerate(estimates) if value > stretch * (value - low)]
    return sorted(clear, key=lambda at: -estimates[at].value)


class _Groups:
    def __init__(self, estimates: Floats, correlation: Correlation, freedom: int) -> None:
        value, low, high = estimates.T
        self.values = value - value[0]
        self._down, self._up = value - low, high - value
        self._rounding = _ROUNDING * np.abs(value).max()
        self._correlation, self._freedom = correlation, freedom

    def above(self, claims: int) -> Floats:
        """1 where the row's group is clearly above the column's."""
        known = self._correlation
        linked = (0.0 if known == "positive" else -1.0) if isinstance(known, str) else known
        apart = np.add.outer(self._down**2, self._up**2)
        variance = apart - 2 * linked * np.outer(self._down, self._up)
        reach = np.sqrt(np.maximum(variance, _LEAST_VARIANCE * apart))
        gaps = np.subtract.outer(self.values, self.values)
        clear: Floats = 1.0 * (gaps > _stretch(claims, self._freedom) * reach + self._rounding)
        return clear

    def is_positive(self, weights: Floats, claims: int) -> bool:
        """Whether the sum with these weights, which add up to 0, is clearly above 0."""
        arms = weights * np.where(weights > 0, self._down, self._up)
        if not isinstance(self._correlation, str):
            variance = max(arms @ self._correlation @ arms, _LEAST_VARIANCE * arms @ arms)
        elif self._correlation == "positive":
            variance = arms[arms > 0].sum() ** 2 + arms[arms < 0].sum() ** 2
        elif self._correlation == "two sides":
            variance = 2 * arms @ arms
        else:
            variance = np.abs(arms).sum() ** 2
        reach = _stretch(claims, self._freedom) * np.sqrt(variance)
        return bool(weights @ self.values > reach + self._rounding * np.abs(weights).sum())


def _trend(groups: _Groups, places: Floats, sizes: Floats, above: Floats, claims: int) -> int:
    """The sign of a clear slope, unless a pair of groups or half of them clearly go against it."""

    def slope(among: Floats) -> Floats:
        # By size and not by error: where values are lopsided, a low error goes with a low mean.
        weights, known = sizes * among, np.nan_to_num(places)
        found: Floats = weights * (known - weights @ known / weights.sum())
        return found

    middle = np.nanmedian(places)
    halves = [slope(half.astype(float)) for half in (places <= middle, places >= middle)]
    for sign in (1, -1):
        if groups.is_positive(sign * slope(np.isfinite(places).astype(float)), claims):
            turns = above[sign * np.subtract.outer(places, places) < 0].any()
            bends = any(groups.is_positive(-sign * half, claims) for half in halves)
            return 0 if turns or bends else sign
    return 0


def _stretch(claims: int, freedom: int) -> float:
    """How much further than a 95% interval one of so many must reach."""
    return multiplier(claims, freedom) / multiplier(1, freedom)
