"""Each setting's figures, from its deals and from its other trainings.

Intervals hold the noise between trainings, as well as the luck of the cards.
A few trainings say little about one setting's noise, so the settings are pooled. Their noise is
taken to be in proportion to their luck, which lets a figure's scale differ between them.
"""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import Annotated

import msgspec
import polars as pl

from simkit.runs.reading.folder import Run
from simkit.runs.request.spec import Cell
from simkit.runs.rows.tallies import FULL
from simkit.store.files import FolderError
from simkit.store.manifest import MANIFEST
from simkit_analysis.comparing.tallies import Luck, luck_by_cell
from simkit_analysis.stats.intervals import Estimate, student_quantile
from simkit_analysis.sweeping.measures import LUCK_MEASURES, MEASURES
from simkit_analysis.tables.subjects import Tallies

FEWEST_TRAININGS, MOST_TRAININGS = 2, 50

Figures = dict[str, Estimate]
Values = dict[str, float]

_SHARES = {measure.name for measure in (*MEASURES, *LUCK_MEASURES) if measure.percent}
_OF_EITHER_SIGN = {measure.name for measure in MEASURES if measure.signed}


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


_OF_EITHER_SIGN |= {"score", "red_three_points", "standardised_margin"}


class Retraining(msgspec.Struct, frozen=True, omit_defaults=True):
    """A retrained sweep's `experiment`. The stored deals are the first training's."""

    retrain: int | None = None
    trainings: Annotated[int, msgspec.Meta(ge=FEWEST_TRAININGS, le=MOST_TRAININGS)] | None = None
    """None in an older folder, which keeps only the first training's networks."""
    starts: list[str] = []
    """The digests of the networks that the trainings start from."""
    networks: list[str] = []
    """The digests of those that are trained so far: all of one player's, and then the next's."""
    units: int = 0
    """How many the further trainings have played. At 0 the cells still have untrained players."""
    further: list[list[Values]] = msgspec.field(default=[], name="others")
    """For each further training, each setting's figures."""
    averaged: bool = True
    """Whether a figure is the trainings' average, or else the first one's."""


def retraining_of(run: Run) -> Retraining:
    stored = run.spec.experiment
    if twins := stored.get("twins"):  # as release 0.2.0 kept its one further training
        stored = stored | {"others": [twins], "averaged": False}
    try:
        retraining = msgspec.convert(stored, Retraining)
    except msgspec.ValidationError as error:
        raise FolderError(f"{run.path / MANIFEST} is damaged: {error}.") from error
    if any(len(training) != len(run.cells) for training in retraining.further):
        raise FolderError(f"{run.path / MANIFEST} is damaged: its trainings don't fit its cells.")
    return retraining


def figures_of(tally: pl.DataFrame, cells: Sequence[Cell], cell: int, luck: Luck | None) -> Figures:
    tallies = Tallies(tally, cells)
    found = {
        m.name: m.read(tallies, cell) for m in MEASURES if m.read and any(map(m.applies, cells))
    }
    return found | (luck._asdict() if luck else {})


def stored_figures(run: Run) -> dict[int, Figures]:
    """The stored deals' figures, for each cell that has been played."""
    luck = luck_by_cell(run) if run.cells[0].legs == 2 else {}
    tallies = run.tallies(FULL).items()
    return {cell: figures_of(tally, run.cells, cell, luck.get(cell)) for cell, tally in tallies}


def further_values(
    stored: dict[int, Figures], retraining: Retraining, name: str
) -> dict[int, list[float]]:
    """A figure in the further trainings, by cell, where every training has it."""
    return {
        cell: [training[cell][name] for training in retraining.further]
        for cell, figures in stored.items()
        if name in figures
        and math.isfinite(figures[name].value)
        and retraining.further
        and all(name in training[cell] for training in retraining.further)
    }


def trained_apart(stored: dict[int, Figures], retraining: Retraining, run: Run) -> int:
    """Settings that share their players, or whose rule changed no deal, tell the noise once."""
    plays = {repr([training[cell] for training in retraining.further]) for cell in stored}
    return min(len({run.cells[cell].rules for cell in stored}), len(plays))


def with_noise(stored: dict[int, Figures], retraining: Retraining, run: Run) -> dict[int, Figures]:
    """The figures whose noise between trainings is known, with that in their intervals."""
    found: dict[int, Figures] = {cell: {} for cell in stored}
    apart = trained_apart(stored, retraining, run)
    for name in next(iter(stored.values()), {}):
        others = further_values(stored, retraining, name)
        firsts = [stored[cell][name] for cell in others]
        estimates = across_trainings(firsts, [*others.values()], apart, retraining.averaged)
        for cell, estimate in zip(others, estimates, strict=True):
            found[cell][name] = _possible(name, estimate)
    return found


def _possible(name: str, estimate: Estimate) -> Estimate:
    if name in _OF_EITHER_SIGN or not math.isfinite(estimate.reach):
        return estimate
    most = 1.0 if name in _SHARES else math.inf
    return Estimate(estimate.value, max(estimate.low, 0.0), min(estimate.high, most))
