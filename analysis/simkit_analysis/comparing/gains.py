"""In which parts of a margin a policy clearly gains."""

import polars as pl

from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import above_zero, pattern_of


def gains_of(parts: pl.DataFrame, for_first: bool, claims: int = 1) -> tuple[pl.DataFrame, bool]:
    """The one part in which it clearly gains most, and True. Or else its largest clear gains.

    The margins are the first policy's, so those of the second are their opposites.
    """
    estimates = [
        Estimate.of_finite(*row).times(1 if for_first else -1)
        for row in parts["margin", "low", "high"].rows()
    ]
    clear, most = above_zero(estimates, claims), pattern_of(estimates, claims=claims).highest
    if clear and clear[0] == most:
        return parts[clear[:1]], True
    # Naming a small part beside a larger one that is left out would seem to rank them.
    unclear = [each.value for at, each in enumerate(estimates) if at not in clear]
    clear = [at for at in clear if estimates[at].value > max(unclear, default=0)] or clear[:1]
    return (parts[clear] if clear else parts.clear()), False
