"""What advice and reviews share: rolling turns out, dropping poor ones by halves, and intervals."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from simkit.errors import InputError
from simkit.judging.choices import TurnChoice
from simkit.judging.judge import Figures, Judge, RolloutValues
from simkit.runs.workers.jobs import Threads
from simkit.runs.workers.pool import result_of
from simkit_analysis.stats.intervals import LEVEL, Estimate, student_quantile
from simkit_analysis.stats.paired import Floats

LAP = 4096
"""The most items in a turn's figures.

World n is averaged into item n, counted round and round, so an item keeps to one version.
"""
BATCH = 128  # worlds for a thread at a time

MIN_WORLDS, MAX_WORLDS = 100, 10_000_000
FEWEST_SCREENED = 24  # worlds for each turn in a round
TRUNCATION_ERROR = 0.1
"""How far the truncated values typically put a gap off, as a share of their own spread."""
TIE_BREAK = 1e-9  # the chance that a point counts for, where the match is sure either way


def roll_out(
    judge: Judge,
    choices: Sequence[TurnChoice],
    first: int,
    worlds: int,
    in_full: bool,
    pool: Threads | None = None,
) -> list[Figures]:
    """Roll each choice out in the same worlds, on the `pool` or else on this thread."""
    size = min(worlds, LAP)
    sums: list[Any] = [0] * len(choices)
    counts = np.zeros(size)
    for start in range(first, first + worlds, LAP):
        stop = min(start + LAP, first + worlds)
        spans = [(at, min(BATCH, stop - at)) for at in range(start, stop, BATCH)]
        jobs = [[partial(judge.outcomes, c, *span, in_full) for span in spans] for c in choices]
        counts[: stop - start] += 1
        for number, outcomes in enumerate(_done(jobs, pool)):
            figures = judge.figures(np.concatenate(outcomes))
            columns = [*figures.points[:2], *figures.wins[:2], *figures.events.values()]
            sums[number] = sums[number] + np.pad(columns, ((0, 0), (0, size - (stop - start))))
    return [
        Figures(
            RolloutValues(truncated, end, worlds / size),
            RolloutValues(truncated_wins, wins, worlds / size),
            dict(zip(figures.events, events, strict=True)),
        )
        for truncated, end, truncated_wins, wins, *events in (each / counts for each in sums)
    ]


def _done(jobs: Sequence[Sequence[Callable[[], Any]]], pool: Threads | None) -> Iterable[list[Any]]:
    if pool is None:
        return ([job() for job in row] for row in jobs)
    futures = [[pool.submit(job) for job in row] for row in jobs]
    return ([result_of(future) for future in row] for row in futures)


def check_worlds(worlds: int) -> None:
    if not MIN_WORLDS <= worlds <= MAX_WORLDS:
        raise InputError(f"worlds must be from {MIN_WORLDS} to {MAX_WORLDS:,}, not {worlds:,}")


def wins_outright(choice: TurnChoice, figures: Figures) -> bool:
    """Whether a turn ends the deal, and with it wins the match in every world."""
    return choice.goes_out and bool(figures.wins.end.min() == 1)


def _screening_value(choice: TurnChoice, figures: Figures, by_points: bool) -> float:
    """A turn's mean truncated value, which is good enough for dropping poor turns."""
    points = float(figures.points.truncated.mean())
    if by_points:
        return points
    # A few worlds can't tell a sure win from a likely one, so that is put first.
    return (
        float(figures.wins.truncated.mean()) + TIE_BREAK * points + wins_outright(choice, figures)
    )


def screened(
    judge: Judge,
    choices: Sequence[TurnChoice],
    keep: int,
    worlds: int,
    by_points: bool,
    pool: Threads | None = None,
) -> list[TurnChoice]:
    """The best few, best first, and among them the best of each take if there is room.

    It uses the worlds from number `worlds` up, so that its luck is no part of any figure.
    """
    first, left, sums = worlds, list(choices), np.zeros(len(choices))
    while len(left) > keep:
        count = max(worlds // len(left), FEWEST_SCREENED)
        found = zip(left, roll_out(judge, left, first, count, False, pool), strict=True)
        sums = sums + count * np.array([_screening_value(*each, by_points) for each in found])
        first += count
        order = np.argsort(-sums, kind="stable").tolist()
        leaders = {left[number].take: number for number in reversed(order)}.values()
        order.sort(key=lambda number: number not in leaders)
        kept = order[: max(len(order) // 2, keep)]
        left, sums = [left[number] for number in kept], sums[kept]
    return left


def over_worlds(values: Floats, level: float = LEVEL) -> Estimate:
    """The mean of a value for each world. One that is the same in all is exact."""
    if values.min() == values.max():
        return Estimate(*[float(values[0])] * 3)
    mean, error = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
    half = student_quantile(len(values) - 1, level) * error
    return Estimate(mean, mean - half, mean + half)


def gap_between(one: RolloutValues, other: RolloutValues, level: float = LEVEL) -> Estimate:
    """The gap between two turns, from their truncated values and from the deals' ends.

    So the truncated gap is corrected by the ends, as far as there are enough worlds to tell.
    """
    gap = one.less(other)
    errors, worlds = gap.end - gap.truncated, len(gap.truncated)
    noise, error = float(errors.var(ddof=1)) / worlds, float(errors.mean())
    if not noise:
        return over_worlds(gap.end, level)
    spread = float(gap.truncated.var(ddof=1))
    # An error far beyond the usual shows a position that the advisor misjudges.
    doubt = max(
        TRUNCATION_ERROR**2 * max(spread, noise * worlds / 50) * gap.worlds_each,
        error**2 - 2 * noise,
    )
    trust = doubt / (doubt + noise)
    value = float(gap.truncated.mean()) + trust * error
    half = student_quantile(worlds - 1, level) * math.sqrt(spread / worlds + trust * noise)
    return Estimate(value, value - half, value + half)


def summed(estimates: Sequence[Estimate]) -> Estimate:
    """The sum of independent estimates."""
    value = math.fsum(each.value for each in estimates)
    reach = math.hypot(*(each.reach for each in estimates))
    return Estimate(value, value - reach, value + reach)
