"""Exact medians in flat memory, by reading the rows a few times.

The interval is Woodruff's: that of the share of the values below the median, turned into values.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from simkit_analysis.asking.question import GroupSums, Query
from simkit_analysis.stats.intervals import Estimate, standard_error, student_quantile
from simkit_analysis.stats.paired import Floats

MAX_BINS = 4096


class Histogram:
    """Counts of the values from `least` to `most`.

    Neighbouring bins join once there are too many.
    """

    def __init__(self, least: float = -math.inf, most: float = math.inf) -> None:
        self._least, self._most, self._dropped_bits = least, most, 0
        self.lows = self.highs = np.zeros(0)
        self.counts = np.zeros(0, np.int64)

    def add(self, values: Floats) -> None:
        within = values[(self._least <= values) & (values <= self._most)] + 0.0
        new, counts = np.unique(within, return_counts=True)
        if not len(new):
            return
        lows = np.append(self.lows, new)
        order = np.argsort(lows)
        lows = lows[order]
        while True:
            # Floats that begin with the same bits are neighbours, whatever their size.
            bins = lows.view(np.int64) >> self._dropped_bits
            starts = np.flatnonzero(np.append(True, bins[1:] != bins[:-1]))
            if len(starts) <= MAX_BINS:
                break
            self._dropped_bits += 1
        self.lows = lows[starts]
        self.highs = np.maximum.reduceat(np.append(self.highs, new)[order], starts)
        self.counts = np.add.reduceat(np.append(self.counts, counts)[order], starts)

    def bin_of(self, rank: int) -> tuple[float, float, int]:
        """The ends of the bin with the value of this rank, from 0, and its rank in the bin."""
        reached = self.counts.cumsum()
        at = int(np.searchsorted(reached, rank, "right"))
        return float(self.lows[at]), float(self.highs[at]), rank - int(self.counts[:at].sum())

    def middle_step(self) -> float:
        """The wider of the gaps on either side of the bin that has the median."""
        at = int(np.searchsorted(self.counts.cumsum(), self.counts.sum() / 2))
        return float((self.lows[1:] - self.highs[:-1])[max(at - 1, 0) : at + 1].max(initial=0))

    def halving_value(self) -> float:
        """The value that comes nearest to having half of them at or under it."""
        reached = self.counts.cumsum()
        return float(self.highs[np.abs(2 * reached - reached[-1]).argmin()])


def medians(
    query: Query,
) -> tuple[dict[Any, Estimate], dict[Any, Estimate], GroupSums, dict[Any, float]]:
    """Each group's median, to show and to compare.

    With them come the sums of whether a value is in its lower half, and the steps between values.
    Ties can leave an interval no width at one level and a whole step at the next. So the one to
    compare, which will be stretched, reaches at least half as far as one of twice the errors.
    """
    histograms: dict[Any, Histogram] = {}
    for key, values in _values(query):
        histograms.setdefault(key, Histogram()).add(values)
    lower = _lower_halves(query, histograms)
    ranks = {key: _ranks(query, lower, key) for key in histograms}
    found = _at_ranks(query, histograms, ranks)
    estimates, to_compare = {}, {}
    for key, six in ranks.items():
        lowest, low, before, after, high, highest = (found.get((key, at), math.inf) for at in six)
        value = (before + after) / 2
        estimates[key] = to_compare[key] = Estimate(value, -math.inf, math.inf)
        if math.isfinite(low + high):
            estimates[key] = Estimate(value, low, high)
        if math.isfinite(lowest + highest):
            ends = min(low, (value + lowest) / 2), max(high, (value + highest) / 2)
            to_compare[key] = Estimate(value, *ends)
    return estimates, to_compare, lower, {key: h.middle_step() for key, h in histograms.items()}


def _values(query: Query) -> Iterator[tuple[Any, Floats]]:
    for _, rows in query.batches():
        for key, own in rows.drop_nulls("y").group_by(*query.keys):
            yield key, own["y"].to_numpy()


def _lower_halves(query: Query, histograms: Mapping[Any, Histogram]) -> GroupSums:
    middles = pl.DataFrame(
        [(*key, each.halving_value()) for key, each in histograms.items()],
        query.keys | {"middle": pl.Float64()},
        orient="row",
    )
    sums = GroupSums()
    for cell, rows in query.batches():
        beside = rows.join(middles, on=[*query.keys], how="left", nulls_equal=True)
        lower = (pl.col("y") <= pl.col("middle")).cast(pl.Float64)
        sums.add(cell, beside.with_columns(y=lower).drop("middle"))
    return sums


def _ranks(query: Query, lower: GroupSums, key: Any) -> tuple[int, ...]:
    """The rising ranks of the two middle values, the interval's ends, and twice their reach."""
    cells = [each.moments for each in lower.over_all_units(key, query.run)]
    count, units = int(sum(c.base for c in cells)), lower.units(key)
    share, error = sum(cell.total for cell in cells) / count, standard_error(*cells)
    # As many independent values would give this error. Where nothing varied, a unit is one.
    trials = share * (1 - share) / error**2 if error else units
    reach = student_quantile(max(units - 1, 1)) * count / (2 * math.sqrt(trials))
    return (
        *(math.floor((count - 1) / 2 - times * reach) for times in (2, 1)),
        (count - 1) // 2,
        count // 2,
        *(math.ceil((count - 1) / 2 + times * reach) for times in (1, 2)),
    )


def _at_ranks(
    query: Query, histograms: Mapping[Any, Histogram], ranks: Mapping[Any, tuple[int, ...]]
) -> dict[tuple[Any, int], float]:
    """The values of those ranks that exist. A bin of several values is read again, more finely."""
    bins = {
        (key, rank): histograms[key].bin_of(rank)
        for key, wanted in ranks.items()
        for rank in wanted
        if 0 <= rank < histograms[key].counts.sum()
    }
    while finer := {at: Histogram(low, high) for at, (low, high, _) in bins.items() if low < high}:
        for key, values in _values(query):
            for rank in set(ranks[key]):
                if (key, rank) in finer:
                    finer[key, rank].add(values)
        bins |= {at: histogram.bin_of(bins[at][2]) for at, histogram in finer.items()}
    return {at: value for at, (value, _, _) in bins.items()}
