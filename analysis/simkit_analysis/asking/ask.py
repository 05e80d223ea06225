"""The mean, share, spread or median of any expression over the rows of a run, or of two."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.values import parse_name
from simkit.runs.request.caveats import warn_of_caveats
from simkit_analysis.asking.answer import FEWEST_UNITS, STATS, Answer, Difference
from simkit_analysis.asking.medians import medians
from simkit_analysis.asking.question import GroupSums, Key, Query, read_query
from simkit_analysis.asking.words import worded
from simkit_analysis.stats import intervals, spread
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import Pattern, pattern_of
from simkit_analysis.tables.subjects import RunLike, opened

_UNSEEN_UNITS = 4
"""Near twins part ways seldom, so a paired interval allows for so many more units that differ."""


class _Measured(NamedTuple):
    """One run's answer, with what it takes to set it against another's."""

    answer: Answer
    estimates: dict[Key, Estimate]
    """In the order of the answer's rows."""
    sums: GroupSums
    steps: Mapping[Key, float]
    """For a median, how far it jumps to the next value."""


def ask(
    run: RunLike | Sequence[RunLike],
    expression: str,
    *,
    of: str | None = None,
    where: str | None = None,
    by: str | Sequence[str] | None = None,
    stat: str = defaults.ASK_STAT,
    trust: bool = False,
) -> Answer:
    """The mean of a number or the share of a condition, as `simkit ask` gives it.

    For a list of two runs, the figure is the first's less the second's, and `answers` has each
    one's own. `stat` may be `sd` or `median` instead, and `by` may list several things. `of` is
    by default the first table that has all the columns named. `turns`, `discards` and all of a
    summary-only run are played again, so `trust` must allow any policy files that a folder keeps.
    """
    given = run if isinstance(run, Sequence) and not isinstance(run, str | os.PathLike) else [run]
    if len(given) not in (1, 2):
        raise InputError(f"Ask about one run or two, not {len(given)}.")
    runs = [replace(each, trusted=True) if trust else each for each in opened(given)]
    stat = parse_name(stat, STATS, "statistic")
    groupings = (by,) if isinstance(by, str) else tuple(dict.fromkeys(by or ()))
    queries = [read_query(each, expression, of, where, groupings) for each in runs]
    first, *others = (_measure(query, where, groupings, stat) for query in queries)
    warn_of_caveats(cell for each in runs for cell in each.cells)
    return _difference(first, others[0], queries[0]) if others else first.answer


def _measure(query: Query, where: str | None, groupings: tuple[str, ...], stat: str) -> _Measured:
    is_share = stat == "mean" and query.value.kind == pl.Boolean
    if stat == "median":
        estimates, to_compare, sums, steps = medians(query)
    else:
        estimates, sums = _from_sums(query, stat, is_share)
        to_compare, steps = estimates, {}
    keys = _in_order([*estimates], query)
    rows = _rows({key: estimates[key] for key in keys}, sums, stat, is_share)
    rows.insert_column(0, _groups(keys, groupings))
    to_compare = {key: to_compare[key] for key in keys}
    is_scale = all(worded(text, query.table).column != "cell" for text in groupings)
    by = groupings[0] if len(groupings) == 1 else groupings or None
    pattern = _pattern(rows, to_compare, sums, stat, is_scale)
    asked = query.run, query.value.text, query.table, where, by
    answer = Answer(*asked, is_share, rows, sums.left_out, stat, pattern)
    return _Measured(answer, to_compare, sums, steps)


def _difference(one: _Measured, other: _Measured, query: Query) -> Difference:
    """Two runs side by side, for each group that either has."""
    first, second = one.answer, other.answer
    paired = not {c.seed for c in first.run.cells}.isdisjoint(c.seed for c in second.run.cells)
    keys = _in_order([*(one.estimates | other.estimates)], query)
    own = []
    for each in (one, other):
        places = {key: place for place, key in enumerate(each.estimates)}
        picked = pl.Series([places.get(key) for key in keys], dtype=pl.Int64)
        own.append(each.answer.rows.drop("group").select(pl.all().gather(picked)))
    too_few = own[0]["too_few"].fill_null(True) | own[1]["too_few"].fill_null(True)
    ends = [
        (None, None) if few else _less(one, other, key, paired)[1:]
        for key, few in zip(keys, too_few, strict=True)
    ]
    rows = pl.DataFrame(ends, dict.fromkeys(("low", "high"), pl.Float64), orient="row").select(
        _groups(keys, first.groupings),
        own[0]["value"] - own[1]["value"],
        "low",
        "high",
        too_few,
        *(column.alias(f"{column.name}_{n}") for n, each in enumerate(own, 1) for column in each),
    )
    asked = first.run, first.expression, first.of, first.where, first.by, first.is_share
    left_out = first.left_out + second.left_out
    return Difference(*asked, rows, left_out, first.stat, answers=(first, second), paired=paired)


def _less(one: _Measured, other: _Measured, key: Key, paired: bool) -> Estimate:
    """One run's figure for a group less the other's."""
    first, second = one.estimates[key], other.estimates[key]
    apart = intervals.difference(first, second)
    if not paired:
        return apart
    of_variance, units = one.answer.stat == "sd", min(one.sums.units(key), other.sums.units(key))
    correlation = one.sums.direction(key, of_variance) @ other.sums.direction(key, of_variance)
    value, low, high = intervals.difference(
        first, second, float(correlation) - _UNSEEN_UNITS / units
    )
    step = max(one.steps.get(key, 0), other.steps.get(key, 0))  # shared luck can't undo a jump
    return Estimate(
        value, min(low, max(low - step, apart.low)), max(high, min(high + step, apart.high))
    )


def _from_sums(query: Query, stat: str, is_share: bool) -> tuple[dict[Key, Estimate], GroupSums]:
    sums, estimates = GroupSums(), {}
    for cell, rows in query.batches():
        sums.add(cell, rows)
    for key in sums.groups:
        cells = sums.over_all_units(key, query.run)
        moments = [cell.moments for cell in cells]
        if stat == "sd":
            estimates[key] = spread.standard_deviation(*cells, units=sums.units(key))
        elif is_share:
            estimates[key] = intervals.share(*moments)
        else:
            lump = sums.lump(key)
            estimates[key] = intervals.mean(*moments, lump=lump, either_way=sums.has_negatives)
            if query.value.text.isidentifier() and not sums.has_negatives:  # a count
                estimates[key] = intervals.at_least_zero(estimates[key])
    return estimates, sums


def _in_order(keys: list[Key], query: Query) -> list[Key]:
    frame = pl.DataFrame(keys, query.keys, orient="row")
    order = frame.select(pl.arg_sort_by(frame.columns, nulls_last=True)).to_series()
    return [keys[at] for at in order]


def _rows(
    estimates: Mapping[Key, Estimate], sums: GroupSums, stat: str, is_share: bool
) -> pl.DataFrame:
    rows = []
    for key, estimate in estimates.items():
        units = sums.units(key)
        if stat == "mean" and abs(estimate.value) >= 2**53:  # digits have been lost
            estimate = _blurred(estimate)
        value, low, high = (None if end is None else float(end) for end in estimate.finite())
        too_few = units < FEWEST_UNITS[stat] or low is None
        if too_few and not is_share:  # so few may be far from normal
            low = high = None
        count = int(sum(cell.moments.base for cell in sums.groups[key].values()))
        rows.append((value, low, high, count, units, too_few))
    figures = dict.fromkeys(("value", "low", "high"), pl.Float64())
    counts = {"count": pl.Int64(), "units": pl.Int64(), "too_few": pl.Boolean()}
    return pl.DataFrame(rows, figures | counts, orient="row")


def _blurred(estimate: Estimate) -> Estimate:
    """Widen an interval by a float's last digit, since rounding makes huge values seem alike."""
    value, low, high = estimate if math.isfinite(estimate.reach) else [estimate.value] * 3
    return Estimate(value, low - math.ulp(low), high + math.ulp(high))


def _pattern(
    rows: pl.DataFrame,
    estimates: Mapping[Key, Estimate],
    sums: GroupSums,
    stat: str,
    is_scale: bool,
) -> Pattern:
    return pattern_of(
        [
            Estimate(estimate.value, -math.inf, math.inf) if too_few else estimate
            for estimate, too_few in zip(estimates.values(), rows["too_few"], strict=True)
        ],
        along=rows["group"].to_list() if is_scale and rows["group"].dtype.is_numeric() else None,
        sizes=rows["count"].to_list(),
        correlation=sums.correlation([*estimates], of_variance=stat == "sd"),
        freedom=min(rows.filter(~pl.col("too_few"))["units"], default=2) - 1,
    )


def _groups(keys: list[Key], groupings: Sequence[str]) -> pl.Series:
    columns = {by: _tidied([key[at] for key in keys]) for at, by in enumerate(groupings)}
    if len(columns) > 1:
        return pl.DataFrame(columns).to_struct("group")
    return pl.Series("group", next(iter(columns.values()), [None] * len(keys)))


def _tidied(values: list[Any]) -> list[Any]:
    """The values as whole numbers, if all of them are."""
    known = [value for value in values if value is not None]
    if all(isinstance(x, float) and x.is_integer() and abs(x) < 2**53 for x in known):
        return [None if value is None else int(value) for value in values]
    return values
