"""A figure is one estimate with its count. Every table is a tidy frame of them."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate, Moments
from simkit_analysis.tables.numbers import Shown, show
from simkit_analysis.tables.subjects import Subject

SHARE, RATE = "share", "per deal"
QUANTILES = {
    5: "5th percentile",
    25: "Lower quartile",
    50: "Median",
    75: "Upper quartile",
    95: "95th percentile",
}

_WHO = ("run", "setting", "policy", "side", "subject")
_NUMBERS = pl.Schema(
    {"unit": pl.String()}
    | dict.fromkeys(("value", "low", "high"), pl.Float64())
    | dict.fromkeys(("count", "of"), pl.Int64())
)


class Figure(NamedTuple):
    name: str
    """For programs."""
    label: str
    """For people."""
    unit: str
    estimate: Estimate
    count: int  # type: ignore[assignment]
    """The sum above the fraction bar: events, or points."""
    of: int
    """The sum below it: deals, matches or melds."""
    keys: Mapping[str, int | str] = {}

    def at(self, **keys: int | str) -> "Figure":
        return self._replace(keys=keys)

    def times(self, points: int) -> "Figure":
        """What these events are worth."""
        worth = self.estimate.times(points)
        return self._replace(unit="points", estimate=worth, count=self.count * points)


def figure(
    name: str, label: str, unit: str, cells: Sequence[Moments], *, signed: bool = False
) -> Figure:
    """A share, a rate, or for any other unit a mean, which only if `signed` can be below zero."""
    of_others = intervals.mean if signed else intervals.amount
    interval = {SHARE: intervals.share, RATE: intervals.rate}.get(unit, of_others)
    total, base = sum(cell.total for cell in cells), sum(cell.base for cell in cells)
    return Figure(name, label, unit, interval(*cells), total, base)


def rates(subject: Subject, measure: str) -> Iterator[tuple[int, Figure]]:
    """Each key at which a measure was seen, with its events a deal, which have no label yet."""
    for key in subject.keys(measure):
        yield key, figure(measure, "", RATE, subject.moments(measure, key))


def curve(subject: Subject, measure: str, name: str, key: str) -> Iterator[Figure]:
    """The share at or under each value that a measure tallied in steps has taken."""
    at_most = subject.at_most(measure)
    for value in subject.keys(measure):
        label = f"{name.replace('_', ' ').capitalize()} {value:,}"
        yield figure(name, label, SHARE, at_most(value)).at(**{key: value})


def quantiles(subject: Subject, measure: str, unit: str) -> Iterator[Figure]:
    """The least values that so many percent don't exceed.

    An interval holds the values at which the share's own interval covers that percentage.
    """
    seen, at_most = subject.keys(measure), subject.at_most(measure)
    values, reach = [seen[0] - 1, *seen], [-math.inf, *seen, math.inf]
    base = sum(cell.base for cell in at_most(0))

    def count(value: int) -> int:
        return sum(cell.total for cell in at_most(value))

    def share(value: int) -> Estimate:
        return intervals.share(*at_most(value))

    for percent, label in QUANTILES.items():
        place = bisect_left(values, percent * base, key=lambda value: 100 * count(value))
        low = bisect_left(values, percent / 100, hi=place, key=lambda value: share(value).high)
        high = bisect_left(values, percent / 100, lo=place, key=lambda value: share(value).low)
        estimate = Estimate(reach[place], reach[low], reach[high])
        yield Figure(f"percentile_{percent}", label, unit, estimate, count(values[place]), base)


def tidy(
    subjects: Iterable[Subject], figures: Callable[[Subject], Iterable[Figure]]
) -> pl.DataFrame:
    """A row for each figure of each subject. What the data can't tell is null."""
    found = [(subject, figure) for subject in subjects for figure in figures(subject)]
    keys = {key: type(value) for _, figure in found for key, value in figure.keys.items()}
    rows = [
        (
            *(who.run, who.setting, who.policy, who.side, who.label, figure.name, figure.label),
            *(figure.keys.get(key) for key in keys),
            figure.unit,
            *(number if math.isfinite(number) else None for number in figure.estimate),
            *(figure.count, figure.of),
        )
        for who, figure in found
    ]
    schema: dict[str, Any] = dict.fromkeys((*_WHO, "name", "figure"), str) | keys | dict(_NUMBERS)
    return pl.DataFrame(rows, schema, orient="row")


def estimate_of(row: Mapping[str, Any]) -> Estimate:
    """The estimate in a row of a tidy frame."""
    missing = zip(("value", "low", "high"), intervals.UNKNOWN, strict=True)
    return Estimate(*(unknown if row[name] is None else row[name] for name, unknown in missing))


def shown(row: Mapping[str, Any], digits: int = 5) -> Shown:
    """A row of a tidy frame, in words."""
    text = show(estimate_of(row), percent=row["unit"] == SHARE, digits=digits)
    counted = row["unit"] in (SHARE, RATE) and not row["name"].endswith("_of_score")
    events = f"{row['count']:,} in " if counted else ""
    return text._replace(basis=f"{events}{row['of']:,}" if counted or row["unit"] != SHARE else "")
