"""What a sweep's deals say: the same few figures for every setting."""

import math
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import variance
from typing import Any

import polars as pl

from simkit.errors import InputError
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.request.caveats import warn_of_caveats
from simkit.runs.rows.tallies import FULL
from simkit.runs.store.manifest import MANIFEST
from simkit.store.files import FolderError
from simkit_analysis.comparing.luck_tally import NOT_KEPT, knows_luck
from simkit_analysis.stats.intervals import UNKNOWN, Estimate
from simkit_analysis.stats.patterns import MANY
from simkit_analysis.sweeping.changes import Change, change_of
from simkit_analysis.sweeping.figures import (
    Figures,
    further_values,
    retraining_of,
    stored_figures,
    trained_apart,
    with_noise,
)
from simkit_analysis.sweeping.luck import LUCK_MEASURES, NOT_TRAINED, series_lengths
from simkit_analysis.sweeping.measures import MEASURES, Measure
from simkit_analysis.tables.numbers import Shown, setting_text, show
from simkit_analysis.tables.tallies import Tallies

NOISE_TITLE = "How much of a difference is the training's own noise"
NOISE_HEADER = ["measure", "highest less lowest", "between two trainings", "the change is"]
NOISE_NOTE = (
    "The gap between two trainings is a root mean square over the settings, with its 95% "
    "interval, and includes the luck of the cards."
)


class Sweep:
    """The result of `sweep`, or of a sweep's folder, finished or not."""

    def __init__(self, run: Run | str | os.PathLike[str]) -> None:
        self.run = run if isinstance(run, Run) else open_run(run)
        spec = self.run.spec
        if spec.kind != "sweep":
            raise InputError(f"{self.run.path} holds a {spec.kind}, not a sweep.")
        self.varied = tuple(spec.settings[0])
        if len(self.varied) not in (1, 2) or {tuple(s) for s in spec.settings} != {self.varied}:
            raise FolderError(f"{self.run.path / MANIFEST} is damaged: its settings form no grid.")
        self._retraining = retraining_of(self.run)
        self.measures = [measure for measure in MEASURES if any(map(measure.applies, spec.cells))]
        if spec.cells[0].legs == 2:
            of_deals = not self._lacks_luck
            self.measures += [
                measure
                for measure in LUCK_MEASURES
                if (spec.matches if measure.name == "matches_to_show" else of_deals)
            ]

    def __repr__(self) -> str:
        return f"<Sweep {self.run.path}: {' and '.join(self.varied)}>"

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each setting and measure. Each 95% interval holds on its own, and after
        `retrain` it holds the noise between trainings too."""
        warn_of_caveats(self.run.cells)
        settings = pl.DataFrame(self.run.spec.settings, infer_schema_length=None)
        schema = pl.Schema(
            {"cell": pl.Int64(), "measure": pl.String(), "unit": pl.String()}
            | dict.fromkeys(("value", "low", "high"), pl.Float64())
            | {"deals": pl.Int64()}
        )
        figures = pl.DataFrame(list(self._rows()), schema, orient="row").fill_nan(None)
        # A user's parameter may be named like one of the columns.
        settings = settings.rename(dict(zip(self.varied, self.columns, strict=True)))
        return settings[figures["cell"]].hstack(figures.select(pl.exclude("cell"), "cell"))

    @cached_property
    def training_noise(self) -> pl.DataFrame:
        """After `retrain`, a row for each measure: its `span` over the settings, and the typical
        `noise` between two trainings for one setting, with a 95% interval."""
        from scipy.special import chdtri

        rows = []
        for measure in self.measures:
            others = further_values(self._stored, self._retraining, measure.name)
            if others:
                own = [[self._stored[c][measure.name].value, *rest] for c, rest in others.items()]
                freedom = sum(map(len, others.values()))
                squares = sum(2 * variance(each) * (len(each) - 1) for each in own)
                freedoms = freedom, *chdtri(freedom, [0.025, 0.975])
                values = self.table.filter(measure=measure.name)["value"].drop_nulls().to_list()
                noise = (math.sqrt(squares / each) for each in freedoms)
                rows.append((measure.name, max(values) - min(values), *noise))
        figures = dict.fromkeys(("span", "noise", "low", "high"), pl.Float64())
        return pl.DataFrame(rows, {"measure": pl.String(), **figures}, orient="row")

    def change(self, measure: Measure) -> Change | None:
        """How it differs between the settings, allowing for the other measures of its topic."""
        order = [
            pl.col(column) if self.is_numeric(key) else pl.col("cell").min().over(column)
            for key, column in zip(self.varied, self.columns, strict=True)
        ]
        freedom = min(max(min(filter(None, self.run.units_played), default=0) - 1, 1), MANY)
        if further := len(self._retraining.further):
            freedom = further * trained_apart(self._stored, self._retraining, self.run)
        return change_of(
            self.table.filter(measure=measure.name).sort(order),
            len(self.varied) == 1 and self.is_numeric(self.varied[0]),
            freedom,
            sum(other.topic == measure.topic for other in self.measures),
        )

    def noise_shown(self) -> list[list[str | Shown]]:
        """The same in words, under `NOISE_HEADER`."""
        known, rows = {measure.name: measure for measure in self.measures}, []
        for name, span, *noise in self.training_noise.rows():
            measure = known[name]
            gap = show(Estimate(*noise), percent=measure.percent, digits=3)
            change = self.change(measure)
            reading = "beyond the noise" if change and change.is_clear else "within the noise"
            spanned = f"{span:.1%}" if measure.percent else f"{float(f'{span:.3g}'):,g}"
            row: list[str | Shown] = [measure.label, Shown(spanned), gap, reading]
            rows.append(row)
        return rows

    @property
    def trainings(self) -> int:
        """How many times a player was trained for each setting."""
        return len(self._retraining.further) + 1 if self._retraining.retrain else 0

    @property
    def notes(self) -> list[str]:
        """What a reader must know about the figures."""
        notes = []
        if self.trainings:
            whose = "their average" if self._retraining.averaged else "the first one's"
            notes.append(
                f"Each setting was trained {self.trainings} times. A figure is {whose}, and its "
                "95% interval holds the noise between trainings."
            )
        if self.run.cells[0].legs == 2 and self._lacks_luck:
            notes.append(NOT_TRAINED if knows_luck(self.run) else NOT_KEPT)
        return notes

    @property
    def _lacks_luck(self) -> bool:
        return not (self._retraining.averaged and knows_luck(self.run))

    @property
    def columns(self) -> list[str]:
        """The columns of `table` that hold what is varied."""
        taken = ("cell", "measure", "unit", "value", "low", "high", "deals")
        return [f"policy.{key}" if key in taken else key for key in self.varied]

    def values(self, key: str) -> list[Any]:
        """The values that were tried for something varied: rising, if they are numbers."""
        values = list(dict.fromkeys(setting[key] for setting in self.run.spec.settings))
        return sorted(values) if self.is_numeric(key) else values

    def is_numeric(self, key: str) -> bool:
        return all(type(setting[key]) in (int, float) for setting in self.run.spec.settings)

    def shown(self, measures: Sequence[Measure], brief: bool = False) -> list[list[str | Shown]]:
        """A row for each setting that has been played: its values, then these measures in words."""
        rows = []
        for (cell,), figures in self.table.group_by("cell", maintain_order=True):
            figures = figures.with_columns(pl.col("value").fill_null(math.nan))
            found = {
                name: ends for name, *ends in figures["measure", "value", "low", "high"].rows()
            }
            row: list[str | Shown] = list(map(setting_text, self.run.spec.settings[cell].values()))
            row += [(m.brief if brief else m.show)(*found[m.name]) for m in measures]
            rows.append(row)
        return rows

    @cached_property
    def _stored(self) -> dict[int, Figures]:
        return stored_figures(self.run)

    def _rows(self) -> Iterator[tuple[object, ...]]:
        found = self._stored
        if self.trainings:
            found = with_noise(found, self._retraining, self.run)
        for cell, tally in self.run.tallies(FULL).items():
            figures = found[cell] | series_lengths(found[cell])
            deals = Tallies(tally, self.run.cells).deals(cell)
            for measure in self.measures:
                estimate = figures.get(measure.name, UNKNOWN)
                yield cell, measure.name, measure.unit, *estimate.finite(), deals
