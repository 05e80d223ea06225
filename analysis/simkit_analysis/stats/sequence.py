"""How many standard errors an interval needs, given how many are shown and how play stops.

`claims` intervals are to hold all at once, 95 times in 100. Each gets an equal share of the 5%
(Bonferroni), which is valid however they are correlated.
"""

import math

from simkit_analysis.stats.intervals import LEVEL, student_quantile

# Further out, a normal tail is too thin for a float to turn it into Student's.
_DEEPEST = 6.0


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
