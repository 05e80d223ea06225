"""What a sweep's deals say: the same few figures for every setting."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations, product
from statistics import variance
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.request.caveats import caveats, warn_of_caveats
from simkit.runs.rows.tallies import FULL
from simkit.store.files import FolderError
from simkit.store.manifest import MANIFEST
from simkit_analysis.comparing.tallies import NOT_KEPT, knows_luck
from simkit_analysis.document.blocks import (
    Block,
    Chart,
    DataTable,
    Document,
    Section,
    SmallPrint,
    TableRow,
)
from simkit_analysis.document.result import Result
from simkit_analysis.stats.intervals import UNKNOWN, Estimate
from simkit_analysis.stats.paired import Floats
from simkit_analysis.stats.patterns import MANY, above_zero
from simkit_analysis.sweeping.figures import (
    Figures,
    further_values,
    retraining_of,
    stored_figures,
    trained_apart,
    with_noise,
)
from simkit_analysis.sweeping.measures import (
    HEADLINES,
    LUCK_MEASURES,
    MEASURES,
    NOT_TRAINED,
    NOTE,
    AtSetting,
    Measure,
    Trend,
    series_lengths,
    trend_of,
)
from simkit_analysis.tables.numbers import Shown, setting_text, show
from simkit_analysis.tables.subjects import Tallies
from simkit_analysis.tables.summary import caption, games, in_game

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Sweep(Result):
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

    @cached_property
    def _stored(self) -> dict[int, Figures]:
        return stored_figures(self.run)

    @cached_property
    def _figures(self) -> dict[int, Figures]:
        """The figures of each cell that has been played."""
        found = self._stored
        if self.trainings:
            found = with_noise(found, self._retraining, self.run)
        return {cell: figures | series_lengths(figures) for cell, figures in found.items()}

    def _rows(self) -> Iterator[tuple[object, ...]]:
        for cell, tally in self.run.tallies(FULL).items():
            deals = Tallies(tally, self.run.cells).deals(cell)
            for measure in self.measures:
                estimate = self._figures[cell].get(measure.name, UNKNOWN)
                yield cell, measure.name, measure.unit, *estimate.finite(), deals

    def _in_order(self, name: str, key: str = "") -> list[AtSetting]:
        """A figure at every combination of the values, whether it has been played or not.

        With the `key` of one of two things, it is at each of its values, averaged over the other's.
        """
        spec = self.run.spec
        found = {
            tuple(setting.values()): AtSetting(label, self._figures.get(n, {}).get(name, UNKNOWN))
            for n, (setting, label) in enumerate(zip(spec.settings, spec.labels, strict=True))
        }
        combinations = product(*map(self.values, self.varied))
        each = [found.get(values, AtSetting("", UNKNOWN)) for values in combinations]
        if not key or len(self.varied) == 1:
            return each
        grid = np.reshape([at.estimate for at in each], (-1, len(self.values(self.varied[1])), 3))
        # The settings may share their cards. The mean of the ends holds however they move together.
        means = grid.mean(axis=1 - self.varied.index(key)).tolist()
        labels = (f"{key}={setting_text(value)}" for value in self.values(key))
        return [
            AtSetting(label, Estimate(*mean)) for label, mean in zip(labels, means, strict=True)
        ]

    def _trend(self, name: str, claims: int, key: str = "") -> Trend | None:
        """How a figure differs between the settings, as one of so many that are looked at."""
        freedom = min(max(min(filter(None, self.run.units_played), default=0) - 1, 1), MANY)
        if further := len(self._retraining.further):
            freedom = further * trained_apart(self._stored, self._retraining, self.run)
        along = [key] if key else self.varied
        is_scale = len(along) == 1 and self.is_numeric(along[0])
        return trend_of(
            self._in_order(name, key), is_scale, freedom, claims * (len(self.varied) if key else 1)
        )

    def _change(self, measure: Measure, key: str = "") -> Trend | None:
        """How a measure differs between the settings, allowing for the others of its topic."""
        return self._trend(measure.name, sum(m.topic == measure.topic for m in self.measures), key)

    def _fields(self) -> dict[str, Any]:
        run, notes = self.run, [*self.notes, *caveats(self.run.cells)]
        data = {"varied": self.columns, "rows": self.table, "deals": run.deal_count}
        data |= {"seed": run.spec.seed, "folder": run.path, "notes": notes, "report": None}
        noise = ("training_noise", "trainings") if self.trainings else ()
        return data | {key: getattr(self, key) for key in noise}

    def document(self) -> Document:
        run, main = self.run, [measure for measure in self.measures if measure.name in HEADLINES]
        title = "Each setting, with 95% intervals. Scores and margins are in points a deal."
        method = "Every setting was played on the same seed. Each 95% interval holds on its own."
        blocks: list[Block] = [
            *self._averages(main),
            self._table("sweep", title, main, self.table),
            *self._topic("margin", " against ".join(run.cells[0].names)),
            *self._topic("luck", "Luck and skill"),
            *self._topic("game", "The game"),
            partial(self._topic, "bonuses", "Bonuses"),
            *self._noise(),
            lambda: [SmallPrint(method)],
        ]
        changes = f"What {listed(self.varied, 'and')} change{'s' * (len(self.varied) == 1)}"
        return Document(
            f"{games(run.spec)}: a sweep",
            findings=[*self._findings()],
            blocks=[Section(changes, blocks)],
            closing=f"{run.deal_count:,} deals. Seed {run.spec.seed}, saved in {run.path}",
            notes=[*self.notes, *caveats(run.cells)],
            caption=caption([run]),
        )

    def _findings(self) -> Iterator[str]:
        """What each varied thing does by itself, to skill and to the main measures."""
        main = [measure for measure in self.measures if measure.name in HEADLINES]
        for key in self.varied:
            yield from self._skill(key)
            trends = {measure: trend for measure in main if (trend := self._change(measure, key))}
            if len(self.varied) == 2:
                yield from self._own_effect(key, trends)
                continue
            for measure, trend in trends.items():
                before, after = (f"{measure.show(at.estimate)} at {at.setting}" for at in trend[:2])
                what = self._subject(measure) + ("" if measure.percent else f" ({measure.unit})")
                if trend.is_clear:
                    verb = "rises" if trend.rises else "falls"
                    yield f"The {what} {verb} from {before} to {after}."
            if level := [f"the {self._subject(m)}" for m in trends if not trends[m].is_clear]:
                yield f"There is no clear change in {listed(level, 'or')}."

    def _own_effect(self, key: str, trends: dict[Measure, Trend]) -> Iterator[str]:
        """What one of two things does, on average over the values of the other."""
        moved = {
            verb: [
                f"the {self._subject(m)}"
                for m, t in trends.items()
                if t.is_clear and t.slope == slope
            ]
            for slope, verb in ((1, "raises"), (-1, "lowers"), (0, "changes"))
        }
        said = [f"{verb} {listed(what, 'and')}" for verb, what in moved.items() if what]
        if trends:
            start = f"By itself, {'raising' if self.is_numeric(key) else 'changing'} {key}"
            yield f"{start} {', and '.join(said) or 'has no clear effect on the main figures'}."

    def _averages(self, measures: Sequence[Measure]) -> Iterator[DataTable]:
        """The figures behind `_own_effect`."""
        for key, other in permutations(self.varied, 2):
            columns = [
                [m.show(at.estimate) for at in self._in_order(m.name, key)] for m in measures
            ]
            rows: list[TableRow] = [
                *zip(map(setting_text, self.values(key)), *columns, strict=True)
            ]
            header = [key, *(measure.name.replace("_", " ") for measure in measures)]
            yield DataTable(f"By {key}, on average over the values of {other}", header, rows)

    def _skill(self, key: str) -> Iterator[str]:
        """Whether it rewards skill, which is the margin measured in spreads of a deal's margin."""
        name, policies = "standardised_margin", self.run.cells[0].policies
        is_rule = hasattr(self.run.cells[0].rules, key)
        if not (is_rule and (trend := self._trend(name, 1, key))):
            return
        margins = [at.estimate for at in self._in_order(name, key)]
        ahead = [bool(above_zero([each.times(sign) for each in margins])) for sign in (1, -1)]
        if all(ahead):
            yield f"Which policy is better depends on {key}, so no setting rewards skill as such."
        elif not any(ahead):
            yield f"Neither policy is clearly better, so this can't tell if {key} rewards skill."
        elif not trend.is_clear:
            yield f"No value of {key} clearly rewards skill more than another."
        else:
            sign, better = (1, policies[0].name) if ahead[0] else (-1, policies[1].name)
            less, more = sorted(trend[:2], key=lambda at: sign * at.estimate.value)
            most, least = (show(at.estimate.times(sign), percent=True) for at in (more, less))
            yield (
                f"{more.setting} rewards skill more than {less.setting}: the margin of {better} "
                f"is {most} of a deal's usual swing, against {least}."
            )

    def _headline(self, measures: Sequence[Measure]) -> str:
        """A chart's title: the first of these measures that clearly changes, or the question."""
        varied, where = listed(self.varied, "and"), in_game([self.run])
        for measure in measures:
            if not ((trend := self._change(measure)) and trend.is_clear):
                continue
            what = f"{self._subject(measure)}{where}"
            if trend.slope:
                return f"Raising {varied} {'raises' if trend.slope > 0 else 'lowers'} the {what}"
            if trend.highest:
                return f"{trend.highest.setting} gives the highest {what}"
            less, more = (trend.before, trend.after)[:: 1 if trend.rises else -1]
            return f"The {what} is higher at {more.setting} than at {less.setting}"
        what = f"the {self._subject(measures[0])}" if len(measures) == 1 else "these figures"
        return f"{'Does' if len(self.varied) == 1 else 'Do'} {varied} change {what}{where}?"

    def _subject(self, measure: Measure) -> str:
        return measure.subject(self.run.cells[0].names[0])

    def _table(
        self, name: str, title: str, measures: Sequence[Measure], frame: pl.DataFrame
    ) -> DataTable:
        rows: list[TableRow] = [
            (
                *map(setting_text, self.run.spec.settings[cell].values()),
                *(measure.show(figures.get(measure.name, UNKNOWN)) for measure in measures),
            )
            for cell, figures in self._figures.items()
        ]
        header = [*self.varied, *(measure.name.replace("_", " ") for measure in measures)]
        return DataTable(title, header, rows, "", name, frame, folded=True)

    def _topic(self, topic: str, title: str) -> Iterator[Block]:
        """The charts of the measures of a topic, and their table."""
        if not (measures := [measure for measure in self.measures if measure.topic == topic]):
            return
        note = " ".join(self.notes[: bool(self.trainings)])
        panels = {topic: measures} if len(self.varied) == 1 else {m.name: [m] for m in measures}
        charts = [
            Chart(f"sweep_{name}", self._headline(own), partial(_draw, *self._grids(own)), note)
            for name, own in panels.items()
        ]
        frame = self.table.filter(pl.col("measure").is_in([measure.name for measure in measures]))
        table = self._table(f"sweep_{topic}", f"{title}: the figures", measures, frame)
        units = "; ".join(f"{m.name.replace('_', ' ')}: {m.unit}" for m in measures)
        table = replace(table, note=NOTE if topic == "luck" else f"The units are {units}.")
        yield charts[0]
        if charts[1:]:
            yield Section(f"{title}: the other charts", charts[1:], folded=True)
        yield table if topic == "luck" else lambda: [table]

    def _grids(
        self, measures: Sequence[Measure]
    ) -> tuple[dict[str, list[Any]], dict[Measure, Floats]]:
        """The values that were tried, and each measure's estimates at them."""
        varied = {key: self.values(key) for key in self.varied}

        def grid(measure: Measure) -> Floats:
            ends = np.array([at.estimate.finite() for at in self._in_order(measure.name)], float)
            return ends.reshape(*map(len, varied.values()), 3)

        return varied, {measure: grid(measure) for measure in measures}

    def _noise(self) -> Iterator[DataTable]:
        if not self.trainings:
            return
        known, rows = {measure.name: measure for measure in self.measures}, list[TableRow]()
        for name, span, *noise in self.training_noise.rows():
            measure, trend = known[name], self._change(known[name])
            gap = show(Estimate(*noise), percent=measure.percent, digits=3)
            spanned = f"{span:.1%}" if measure.percent else f"{float(f'{span:.3g}'):,g}"
            side = "beyond" if trend and trend.is_clear else "within"
            rows.append((measure.label, Shown(spanned), gap, f"{side} the noise"))
        yield DataTable(
            "How much of a difference is the training's own noise",
            ["measure", "highest less lowest", "between two trainings", "the change is"],
            rows,
            "The gap between two trainings is a root mean square over the settings, with its 95% "
            "interval, and includes the luck of the cards.",
            "training_noise",
            self.training_noise,
        )


def _draw(varied: dict[str, list[Any]], grids: dict[Measure, Floats]) -> "Figure":
    from simkit_analysis.sweeping.charts import sweep_chart

    return sweep_chart(varied, grids)
