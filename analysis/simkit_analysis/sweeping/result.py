"""What a sweep's deals say: the same few figures for every setting."""

import math
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import msgspec
import polars as pl

from simkit.errors import InputError
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.store.files import FolderError
from simkit.runs.store.manifest import MANIFEST
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.sweeping.measures import MEASURES, Measure
from simkit_analysis.tables import FULL, Tallies
from simkit_analysis.tables.numbers import Shown, setting_text, show

NOISE_TITLE = "How much of a difference is the training's own noise"
NOISE_HEADER = ["measure", "highest less lowest", "between two trainings", "the change is"]
NOISE_NOTE = (
    "Each setting was trained twice. The gap between the two is their root mean square over the "
    "settings, with its 95% interval, and includes the luck of the cards."
)
_CLEAR = 2  # a span counts if it is this many times the most that the noise may be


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
        self.measures = [measure for measure in MEASURES if any(map(measure.applies, spec.cells))]

    def __repr__(self) -> str:
        return f"<Sweep {self.run.path}: {' and '.join(self.varied)}>"

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each setting and measure. Each 95% interval holds on its own."""
        settings = pl.DataFrame(self.run.spec.settings, infer_schema_length=None)
        schema = pl.Schema(
            {"cell": pl.Int64(), "measure": pl.String(), "unit": pl.String()}
            | dict.fromkeys(("value", "low", "high"), pl.Float64())
            | {"deals": pl.Int64()}
        )
        figures = pl.DataFrame(list(self._rows()), schema, orient="row")
        # A user's parameter may be named like one of the columns.
        settings = settings.rename(dict(zip(self.varied, self.columns, strict=True)))
        return settings[figures["cell"]].hstack(figures.select(pl.exclude("cell"), "cell"))

    @cached_property
    def training_noise(self) -> pl.DataFrame:
        """After `retrain`, a row for each measure: its `span` over the settings, and the typical
        `noise` between two trainings for one setting, with a 95% interval."""
        from scipy.special import chdtri

        try:
            twins = msgspec.convert(
                self.run.spec.experiment.get("twins", []), list[dict[str, float]]
            )
        except msgspec.ValidationError as error:
            raise FolderError(f"{self.run.path / MANIFEST} is damaged: {error}.") from error
        rows = []
        for measure in self.measures:
            values = dict(self.table.filter(measure=measure.name)["cell", "value"].rows())
            pairs = ((values.get(cell), twin.get(measure.name)) for cell, twin in enumerate(twins))
            gaps = [(a - b) ** 2 for a, b in pairs if a is not None and b is not None]
            if gaps:
                freedoms = len(gaps), *chdtri(len(gaps), [0.025, 0.975])
                noise = (math.sqrt(sum(gaps) / freedom) for freedom in freedoms)
                rows.append((measure.name, max(values.values()) - min(values.values()), *noise))
        figures = dict.fromkeys(("span", "noise", "low", "high"), pl.Float64())
        return pl.DataFrame(rows, {"measure": pl.String(), **figures}, orient="row")

    def noise_shown(self) -> list[list[str | Shown]]:
        """The same in words, under `NOISE_HEADER`."""
        known, rows = {measure.name: measure for measure in self.measures}, []
        for name, span, *noise in self.training_noise.rows():
            measure = known[name]
            gap = show(Estimate(*noise), percent=measure.percent, digits=3)
            reading = "beyond the noise" if span > _CLEAR * noise[-1] else "within the noise"
            spanned = f"{span:.1%}" if measure.percent else f"{float(f'{span:.3g}'):,g}"
            row: list[str | Shown] = [measure.label, Shown(spanned), gap, reading]
            rows.append(row)
        return rows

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
            found = {
                name: ends for name, *ends in figures["measure", "value", "low", "high"].rows()
            }
            row: list[str | Shown] = list(map(setting_text, self.run.spec.settings[cell].values()))
            row += [(m.brief if brief else m.show)(*found[m.name]) for m in measures]
            rows.append(row)
        return rows

    def _rows(self) -> Iterator[tuple[object, ...]]:
        for cell, tally in self.run.tallies(FULL).items():
            tallies = Tallies(tally, self.run.cells)
            for measure in self.measures:
                estimate = measure.read(tallies, cell)
                yield cell, measure.name, measure.unit, *estimate.finite(), tallies.deals(cell)
