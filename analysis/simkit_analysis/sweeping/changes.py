"""Whether a measure changes over a sweep's settings. Every verdict on that comes from here."""

from typing import Any, NamedTuple

import polars as pl

from simkit_analysis.stats.intervals import UNKNOWN, Estimate
from simkit_analysis.stats.patterns import pattern_of

Row = dict[str, Any]


class Change(NamedTuple):
    """Between two settings, as rows of the table in the settings' order.

    They are the ends of a trend, or the widest clear gap, or else just the first and the last.
    """

    before: Row
    after: Row
    is_clear: bool
    trend: int
    highest: Row | None
    """The setting that is clearly above all the others."""

    @property
    def rises(self) -> bool:
        return bool(self.after["value"] > self.before["value"])


def change_of(table: pl.DataFrame, is_scale: bool, freedom: int, claims: int) -> Change | None:
    """From one measure's rows, in order. `is_scale` says that they follow one rising number."""
    rows = table.to_dicts()
    known = [at for at, row in enumerate(rows) if row["low"] is not None]
    if len(known) < 2:
        return None
    trend, apart, highest, _ = pattern_of(
        [UNKNOWN if r["low"] is None else Estimate(r["value"], r["low"], r["high"]) for r in rows],
        along=range(len(rows)) if is_scale else None,
        correlation="positive",  # the settings are dealt the same cards
        freedom=freedom,
        claims=claims,
    )
    ends = known[0], known[-1]
    if is_scale and apart and len(rows) == 2:
        trend = apart[1] - apart[0]
    elif trend * (rows[ends[1]]["value"] - rows[ends[0]]["value"]) <= 0:
        trend = 0
    before, after = (rows[at] for at in (sorted(apart) if apart and not trend else ends))
    best = None if highest is None else rows[highest]
    return Change(before, after, bool(trend or apart), trend, best)
