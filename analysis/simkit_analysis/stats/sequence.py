"""How many standard errors an interval needs, given how many are shown and how play stops."""

import math
from dataclasses import dataclass

from simkit_analysis.stats.intervals import LEVEL, student_quantile

# Further out, a normal tail is too thin for a float to turn it into Student's.
_DEEPEST = 6.0


@dataclass(frozen=True)
class Coverage:
    """The promise that `claims` intervals all hold at once, 95 times in 100.

    Each gets an equal share of the 5% (Bonferroni), which holds however they are correlated.
    With a `horizon` they hold at every number of units too, so play may stop at any time.
    """

    claims: int = 1
    horizon: float | None = None

    def multiplier(self, units: int, freedom: int) -> float:
        """Standard errors in a half-width, where the variance has `freedom` degrees."""
        if freedom < 1:
            return math.inf
        if self.horizon is None:
            return student_quantile(freedom, 1 - (1 - LEVEL) / self.claims)
        # Ville's inequality bounds a sum by a straight line for ever. Of all such lines this is
        # the lowest at the horizon, and there it is lower than any mixture of them.
        detour = (units + self.horizon) / (2 * math.sqrt(units * self.horizon))
        z = multiplier_at_horizon(self.claims) * detour
        near = min(z, _DEEPEST)
        return student_quantile(freedom, math.erf(near / math.sqrt(2))) * z / near


def multiplier_at_horizon(claims: int) -> float:
    """The least that a confidence sequence needs: 2.72 for one claim, where one look needs 1.96."""
    return math.sqrt(2 * math.log(2 * claims / (1 - LEVEL)))
