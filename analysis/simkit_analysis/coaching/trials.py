"""Turns played on in any number of worlds, in the memory of a few thousand."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from simkit.judging.choices import TurnChoice
from simkit.judging.judge import Figures, Judge, RolloutValues
from simkit.runs.workers.jobs import Threads
from simkit.runs.workers.pool import result_of

LAP = 4096
"""World n is averaged into item n, counted round and round. So an item keeps to one version."""
BATCH = 128  # worlds for a thread at a time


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
