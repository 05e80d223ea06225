"""Whether a measure changes over a sweep's settings, and how that is said."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simkit_analysis.stats.intervals import UNKNOWN, Estimate
from simkit_analysis.stats.patterns import pattern_of


class AtSetting(NamedTuple):
    """A measure at one setting."""

    setting: str
    estimate: Estimate


class Trend(NamedTuple):
    """How a measure differs between two settings, which are in their own order.

    They are the ends of a slope, or the widest clear gap, or else just the first and the last.
    """

    before: AtSetting
    after: AtSetting
    is_clear: bool
    slope: int
    highest: AtSetting | None
    """The setting that is clearly above all the others."""

    @property
    def rises(self) -> bool:
        return self.after.estimate.value > self.before.estimate.value


def trend_of(
    figures: Sequence[AtSetting], is_scale: bool, freedom: int, claims: int
) -> Trend | None:
    """How a figure changes over the settings, which follow one rising number if `is_scale`."""
    known = [figure for figure in figures if math.isfinite(figure.estimate.reach)]
    if len(known) < 2:
        return None
    slope, apart, highest, _ = pattern_of(
        [figure.estimate if figure in known else UNKNOWN for figure in figures],
        along=range(len(figures)) if is_scale else None,
        correlation="positive",  # the settings are dealt the same cards
        freedom=freedom,
        claims=claims,
    )
    before, after = known[0], known[-1]
    if is_scale and apart and len(figures) == 2:
        slope = apart[1] - apart[0]
    elif slope * (after.estimate.value - before.estimate.value) <= 0:
        slope = 0
    if apart and not slope:
        before, after = (figures[at] for at in sorted(apart))
    best = None if highest is None else figures[highest]
    return Trend(before, after, bool(slope or apart), slope, best)
