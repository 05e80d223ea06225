"""Whether a measure changes over a sweep's settings. Every verdict on that comes from here."""

import math
from typing import Any, NamedTuple

import polars as pl

from simkit_analysis.stats.ranking import pair_claims
from simkit_analysis.stats.sequence import multiplier

_MANY = 10**6  # degrees of freedom, since the intervals already allow for theirs


class Change(NamedTuple):
    """Between the lowest and the highest setting, as rows of the table in the settings' order."""

    before: dict[str, Any]
    after: dict[str, Any]
    is_clear: bool
    spans_all: bool
    """Whether those are the first setting and the last."""

    @property
    def rises(self) -> bool:
        return bool(self.after["value"] > self.before["value"])


def change_of(rows: pl.DataFrame) -> Change | None:
    """From one measure's rows, in order. Among many settings, the gap must be the wider."""
    known = rows.with_row_index("place").drop_nulls("low").sort("value", "place")
    if len(known) < 2:
        return None
    least, most = known.row(0, named=True), known.row(-1, named=True)
    arms = least["high"] - least["value"], most["value"] - most["low"]
    allowance = multiplier(pair_claims(len(known)), _MANY) / multiplier(1, _MANY)
    is_clear = most["value"] - least["value"] > max(sum(arms), allowance * math.hypot(*arms))
    before, after = sorted((least, most), key=lambda row: row["place"])
    return Change(before, after, is_clear, after["place"] - before["place"] == len(rows) - 1)
