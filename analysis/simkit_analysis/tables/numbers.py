"""Estimates as text, with no more digits than their intervals support."""

import math
from functools import partial
from typing import NamedTuple

from simkit_analysis.stats.intervals import Estimate

_MOST_DECIMALS = 6


class Shown(NamedTuple):
    """An estimate in words: `1,250` and `1,190 to 1,310`."""

    value: str
    interval: str = ""
    basis: str = ""
    """What it rests on: `310 in 1,000`."""

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value

    def with_noun(self, one: str, many: str = "") -> str:
        """The estimate with what it counts: `45.9 turns (44.6 to 47.3)`."""
        noun = one if self.value == "1" else many or f"{one}s"
        return f"{self.value} {noun} ({self.interval})".removesuffix(" (no interval)")


def show(
    estimate: Estimate, *, percent: bool = False, signed: bool = False, digits: int = 5
) -> Shown:
    """Round to where the interval's ends still differ. `percent` takes fractions.

    If that takes more than `digits` significant digits, the ends are rounded outwards instead.
    """
    if math.isnan(estimate.value):
        return Shown("–")
    value, low, high = (number * (100 if percent else 1) for number in estimate)
    suffix = "%" if percent else ""
    write = partial(_written, signed=signed)
    if not math.isfinite(high - low):
        return Shown(write(value, 0 if float(value).is_integer() else 1) + suffix, "no interval")
    decimals = _decimals((high - low) / 3)
    if not percent and all(float(number).is_integer() for number in estimate):
        decimals = 0
    size = min(abs(value), abs(100 - value)) if percent else abs(value)
    if size and (most := _decimals(size / 10 ** (digits - 1))) < decimals:
        decimals, scale = most, 10**most
        low, high = math.floor(low * scale) / scale, math.ceil(high * scale) / scale
    ends = f"{write(low, decimals)} to {write(high, decimals)}"
    return Shown(write(value, decimals) + suffix, ends)


def _decimals(step: float) -> int:
    """Enough decimals to show a difference of this size."""
    return min(max(math.ceil(-math.log10(step)), 0), _MOST_DECIMALS) if step else 0


def with_interval(
    value: float,
    low: float | None,
    high: float | None,
    *,
    percent: bool = False,
    signed: bool = False,
) -> str:
    """An estimate as the reports write it: `97.5% (97.2 to 97.8)`. `percent` takes fractions."""
    return str(show(Estimate.of_finite(value, low, high), percent=percent, signed=signed))


def in_words(interval: Estimate, unit: str, *, percent: bool = False, signed: bool = False) -> str:
    """An estimate within a sentence: `35 points a deal (95% interval 30 to 40)`."""
    shown = show(interval, percent=percent, signed=signed)
    if interval.finite()[1] is None:
        return f"{shown.value} {unit} (too little play for an interval)"
    return f"{shown.value} {unit} (95% interval {shown.interval}{'%' if percent else ''})"


def setting_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def points_in_words(margin: Estimate, *, signed: bool = True) -> str:
    return in_words(margin, "points a deal", signed=signed)


def plus_minus(
    value: float, reach: float, decimals: int = 0, *, percent: bool = False, signed: bool = False
) -> str:
    """A figure as in `12.3% ± 0.4`, with fixed decimals, so that a column of them lines up."""
    scale, unit = (100, "%") if percent else (1, "")
    return f"{_written(scale * value, decimals, signed)}{unit} ± {scale * reach:,.{decimals}f}"


def _written(number: float, decimals: int, signed: bool) -> str:
    rounded = round(number, decimals) + 0.0
    return f"{rounded:{'+' if signed and rounded else ''},.{decimals}f}".replace("-", "−")
