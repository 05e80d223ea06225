"""How long a series must be for the better player to lead at its end, 19 times in 20."""

import math
from bisect import bisect_left
from statistics import NormalDist

from simkit_analysis.stats.intervals import UNKNOWN, Estimate

SURE = 0.95
_LONGEST = 10**17


def deals_to_show(margin: Estimate, standardised: Estimate, won: Estimate) -> Estimate:
    """How many deals it takes for the better player to lead, 19 times in 20.

    A sum of several margins is taken to be normal. It is unknown unless one player is better.
    """
    if margin.high < 0:
        margin, standardised, won = margin.times(-1), standardised.times(-1), complement(won)
    if not (margin.low > 0 and standardised.value > 0):
        return UNKNOWN
    if standardised.low <= 0:  # the margin is only just clear, and then the spread hardly matters
        standardised = standardised._replace(low=standardised.value * margin.low / margin.value)

    def needed(lead: float, share: float) -> int:
        return 1 if share >= SURE else max(math.ceil((NormalDist().inv_cdf(SURE) / lead) ** 2), 2)

    usual, most, fewest = map(needed, standardised, won)
    return Estimate(usual, fewest, most)


def matches_to_show(won: Estimate) -> Estimate:
    """How many matches it takes to lead, from the share won.

    The number is odd, since a tie is no lead.
    """
    from scipy.special import betainc

    won = complement(won) if won.high < 0.5 else won
    if not won.low > 0.5:
        return UNKNOWN

    def needed(share: float) -> int:
        # This is the chance of winning at least so many of twice that less one.
        to_win = bisect_left(range(_LONGEST), SURE, lo=1, key=lambda n: betainc(n, n, share))
        return 2 * to_win - 1

    usual, most, fewest = map(needed, won)
    return Estimate(usual, fewest, most)


def complement(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.high, 1 - share.low)
