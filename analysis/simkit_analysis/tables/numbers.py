"""Estimates as text, with no more digits than their intervals support."""

import math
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


def show(estimate: Estimate, *, percent: bool = False, signed: bool = False) -> Shown:
    """Round to where the interval's ends still differ. `percent` takes fractions."""
    value, low, high = estimate
    if math.isnan(value):
        return Shown("–")
    scale, suffix = (100, "%") if percent else (1, "")

    def write(number: float, decimals: int) -> str:
        rounded = round(number * scale, decimals) + 0.0
        return f"{rounded:{'+' if signed and rounded else ''},.{decimals}f}".replace("-", "−")

    if not math.isfinite(high - low):
        whole = float(value * scale).is_integer()
        return Shown(write(value, 0 if whole else 1) + suffix, "no interval")
    width = (high - low) * scale
    decimals = min(max(math.ceil(-math.log10(width / 3)), 0), _MOST_DECIMALS) if width else 0
    if not percent and all(float(number).is_integer() for number in estimate):
        decimals = 0
    ends = f"{write(low, decimals)} to {write(high, decimals)}"
    return Shown(write(value, decimals) + suffix, ends)


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 deal`, `2,000 deals`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
