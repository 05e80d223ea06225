"""Intervals that hold the noise between trainings, as well as the luck of the cards.

A few trainings say little about one setting's noise, so the settings are pooled. Their noise is
taken to be in proportion to their luck, which lets a figure's scale differ between them.
"""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from simkit_analysis.stats.intervals import Estimate, student_quantile


def across_trainings(
    firsts: Sequence[Estimate], others: Sequence[Sequence[float]], apart: int, averaged: bool
) -> list[Estimate]:
    """Each setting's estimate, from its first training's and from its other trainings' values.

    `apart` settings had trainings of their own. The value is their mean, or else the first's.
    """
    values = [[first.value, *rest] for first, rest in zip(firsts, others, strict=True)]
    ratios = [
        variance(own) / first.reach**2
        for first, own in zip(firsts, values, strict=True)
        if 0 < first.reach < math.inf
    ]
    found = []
    for first, own in zip(firsts, values, strict=True):
        value, count = (fmean(own), len(own)) if averaged else (first.value, 1)
        if not math.isfinite(first.reach):
            found.append(first._replace(value=value))
            continue
        noise, pooled = variance(own), 1
        if first.reach:
            noise, pooled = fmean(ratios) * first.reach**2, min(apart, len(ratios))
        reach = student_quantile(pooled * (len(own) - 1)) * math.sqrt(noise / count)
        # All the trainings play the same cards, so more of them don't lessen that luck.
        below, above = (math.hypot(reach, end - first.value) for end in (first.low, first.high))
        found.append(Estimate(value, value - below, value + above))
    return found
