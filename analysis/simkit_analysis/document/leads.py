"""How far one policy is ahead of another: the one place that decides and says who beats whom."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import polars as pl

from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.paired import win_rate
from simkit_analysis.stats.patterns import above_zero, pattern_of
from simkit_analysis.tables.numbers import Shown, in_words, points_in_words, show

_ENDS = {"margin": "", "value": "", "noise": "", "win_rate": "win_"}
"""What comes before `low` and `high`, where that is not the figure's own name."""


@dataclass(frozen=True)
class Lead:
    """The lead of `a` over `b`. Where matches were played, those decide who is better."""

    a: str
    b: str
    margin: Estimate
    """In points a deal."""
    win_gain: Estimate | None = None
    """The share of matches that `a` wins beyond a half, or beyond the share that `b` wins."""
    part: str = ""
    """Which part of a whole margin this is, if it is one."""

    @property
    def win_rate(self) -> Estimate | None:
        return self.win_gain and win_rate(self.win_gain)

    @property
    def deciding(self) -> Estimate:
        return self.win_gain or self.margin

    @property
    def sign(self) -> int:
        """1 if `a` is clearly better, −1 if `b` is, and 0 if neither is."""
        return (self.deciding.low > 0) - (self.deciding.high < 0)

    def reversed(self) -> Self:
        """The same lead, from the side of `b`."""
        wins = self.win_gain and self.win_gain.times(-1)
        return replace(self, a=self.b, b=self.a, margin=self.margin.times(-1), win_gain=wins)

    def of_leader(self) -> Self:
        """The same lead, from the side that is ahead."""
        return self.reversed() if self.deciding.value < 0 else self

    @property
    def outcome(self) -> str:
        """What `a` does: `beats greedy by 35 points a deal (95% interval 30 to 40)`."""
        verb = ("can't be told apart from", "beats", "loses to")[self.sign]
        if self.sign and not self.win_gain:
            return f"{verb} {self.b} by {points_in_words(self.of_leader().margin, signed=False)}"
        wins = f": it {self.record}" if self.win_gain else ""
        return f"{verb} {self.b}{wins}, with a margin of {points_in_words(self.margin)}"

    @property
    def verdict(self) -> str:
        """A sentence, which starts with the one that is ahead."""
        return f"{self.of_leader().a} {self.of_leader().outcome}."

    @property
    def record(self) -> str:
        """How `a` fares, as in `wins 60% of matches` or `averages +35 points a deal`."""
        if self.win_rate:
            return f"wins {in_words(self.win_rate, 'of matches', percent=True)}"
        return f"averages {points_in_words(self.margin)}"

    @property
    def gain(self) -> str:
        """The lead as a gain, as in `+4% of matches and +35 points a deal`, with intervals."""
        wins = self.win_gain and in_words(self.win_gain, "of matches", percent=True, signed=True)
        return " and ".join(filter(None, [wins, points_in_words(self.margin)]))

    @property
    def headings(self) -> list[str]:
        """The headings of `cells`."""
        return [*(["matches won"] if self.win_gain else []), "points a deal"]

    def cells(self, *, as_gain: bool = False) -> list[Shown]:
        """Any share of matches, and the margin, for a row of a table."""
        wins = self.win_gain if as_gain else self.win_rate
        shares = [show(wins, percent=True, signed=as_gain)] if wins else []
        return [*shares, show(self.margin, signed=True)]


def clear_gains(parts: Sequence[Lead], claims: int = 1) -> tuple[list[Lead], bool]:
    """The one part in which `a` clearly gains most, and True. Or else its largest clear gains."""
    margins = [part.margin for part in parts]
    clear, most = above_zero(margins, claims), pattern_of(margins, claims=claims).highest
    if clear and clear[0] == most:
        return [parts[most]], True
    # Naming a small part beside a larger one that is left out would seem to rank them.
    unclear = [each.value for at, each in enumerate(margins) if at not in clear]
    clear = [at for at in clear if margins[at].value > max(unclear, default=0)] or clear[:1]
    return [parts[at] for at in clear], False


def frame_of(records: Iterable[object], **kinds: Any) -> pl.DataFrame:
    """A frame of these attributes of the records, without those whose kind is false.

    An `Estimate` becomes three columns, as in `spread`, `spread_low` and `spread_high`, which are
    null where the data can't tell.
    """
    records, columns = list(records), []
    for name, kind in kinds.items():
        values = [getattr(record, name) for record in records] if kind else []
        if kind is Estimate:
            start = _ENDS.get(name, f"{name}_")
            for place, end in enumerate((name, f"{start}low", f"{start}high")):
                ends = (estimate.finite()[place] for estimate in values)
                known = [None if x is None or math.isnan(x) else float(x) for x in ends]
                columns.append(pl.Series(end, known, pl.Float64))
        elif kind:
            columns.append(pl.Series(name, values, kind))
    return pl.DataFrame(columns)
