"""Advice on a position: the sensible turns, ranked by playing each out in the same worlds."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.positions.choices import Choice, Chooser
from simkit.positions.writing import position_text
from simkit.runs.pool import count_threads
from simkit.runs.spec import choose_seed
from simkit_analysis.experiments.position_sources import find_position
from simkit_analysis.stats.intervals import LEVEL, student_quantile

WORLDS = 8000
MIN_WORLDS, MAX_WORLDS = 100, 10_000_000
FINALISTS = 6
BATCH = 500


class RankedTurn(msgspec.Struct, frozen=True):
    """`points` is our score less theirs at the end of the deal, and `cost` is against the best."""

    text: str
    take: str | None
    discard: str | None
    points: float
    low: float
    high: float
    cost: float
    cost_low: float
    cost_high: float
    too_close: bool


class Advice(msgspec.Struct, frozen=True):
    """`position` is the text of a position file, and `considered` counts the turns screened."""

    verdict: str
    turns: list[RankedTurn]
    position: str
    considered: int
    worlds: int
    seed: int


def advise(
    source: FilePath,
    *,
    deal: int | None = None,
    turn: int | None = None,
    drawn: bool = False,
    worlds: int = WORLDS,
    seed: int | None = None,
    threads: int | None = None,
    trust: bool = False,
) -> Advice:
    """Rank the turns of a position file, or of a `turn` of a `deal` in a run folder or a log."""
    if not MIN_WORLDS <= worlds <= MAX_WORLDS:
        raise InputError(f"worlds must be from {MIN_WORLDS} to {MAX_WORLDS:,}, not {worlds:,}")
    seed = choose_seed(seed)
    position, rules = find_position(source, deal, turn, drawn, trust)
    chooser = Chooser(position, rules)
    choices = finalists = chooser.choices()
    pool = ThreadPoolExecutor(count_threads(threads), thread_name_prefix="simkit")

    def margins(choices: list[Choice], first: int, count: int) -> NDArray[np.int64]:
        def play(choice: Choice, start: int) -> NDArray[np.int64]:
            return chooser.margins(choice, seed, first + start, min(BATCH, count - start))

        starts = range(0, count, BATCH)
        batches = [[pool.submit(play, choice, start) for start in starts] for choice in choices]
        return np.array([np.concatenate([batch.result() for batch in row]) for row in batches])

    try:
        # Screening uses worlds of its own, so that its luck is no part of the figures.
        first, sums = worlds, np.zeros(len(choices))
        while len(finalists) > FINALISTS:
            count = max(worlds * 2 // len(finalists), MIN_WORLDS // 2)
            sums = sums + margins(finalists, first, count).sum(axis=1)
            first += count
            kept = _survivors(finalists, sums)
            finalists, sums = [finalists[number] for number in kept], sums[kept]
        turns = _ranked(finalists, margins(finalists, 0, worlds))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    text = position_text(position, rules)
    return Advice(_verdict(turns), turns, text, len(choices), worlds, seed)


def _survivors(choices: list[Choice], sums: NDArray[Any]) -> list[int]:
    """The better half, and the best turn of each take, which a player will want to see."""
    order = np.argsort(-sums, kind="stable").tolist()
    leaders = {choices[number].take: number for number in reversed(order)}.values()
    order.sort(key=lambda number: number not in leaders)
    return list(order[: max(len(order) // 2, FINALISTS)])


def _interval(values: NDArray[np.int64], level: float) -> tuple[float, float, float]:
    mean, error = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
    half = student_quantile(len(values) - 1, level) * error
    return mean, mean - half, mean + half


def _ranked(choices: list[Choice], margins: NDArray[np.int64]) -> list[RankedTurn]:
    """The best is picked by the data, so the costs' intervals hold for all pairs at once."""
    level = 1 - (1 - LEVEL) / max(math.comb(len(choices), 2), 1)
    order = np.argsort(-margins.sum(axis=1), kind="stable")
    turns = []
    for number in order:
        choice = choices[number]
        cost = _interval(margins[order[0]] - margins[number], level)
        too_close = bool(number != order[0] and cost[1] <= 0)
        points = _interval(margins[number], LEVEL)
        turns.append(
            RankedTurn(choice.text, choice.take, choice.discard, *points, *cost, too_close)
        )
    return turns


def _verdict(turns: list[RankedTurn]) -> str:
    best, *others = turns
    if not others:
        return f"There is only one turn: {best.text}."
    if close := [turn for turn in others if turn.too_close]:
        rivals = "another" if len(close) == 1 else f"{len(close)} others"
        return f"Too close to call. The best tried is to {best.text}, but {rivals} may be as good."
    second = others[0]
    return (
        f"The best turn is to {best.text}. The next best costs {second.cost:,.0f} points "
        f"({second.cost_low:,.0f} to {second.cost_high:,.0f})."
    )
