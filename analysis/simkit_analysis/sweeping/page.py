"""A sweep's sections of the page."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from simkit.runs.reading.folder import Run
from simkit_analysis.report.sections import Chart, PageTable, Section
from simkit_analysis.sweeping.charts import sweep_chart
from simkit_analysis.sweeping.measures import HEADLINES, MEASURES, Measure
from simkit_analysis.sweeping.result import NOISE_HEADER, NOISE_NOTE, NOISE_TITLE, Sweep

NAMES = (
    *("sweep", "sweep_game", "sweep_bonuses", "training_noise"),
    *(f"sweep_{measure.name}" for measure in MEASURES),
)
_LONG = 12


def sections(run: Run) -> list[Section]:
    sweep = Sweep(run)
    first, second = (policy.name for policy in run.cells[0].policies)
    groups: dict[tuple[str, str], list[Measure]] = {}
    for measure in sweep.measures:
        group = "game", "The game"
        if measure.name in ("margin", "win_rate"):
            group = "margin", f"{first} against {second}"
        elif measure.name.endswith("_points"):
            group = "bonuses", "Bonuses"
        groups.setdefault(group, []).append(measure)
    blocks: list[str | Chart | PageTable] = [
        "Every setting was played on the same seed. Each 95% interval holds on its own."
    ]
    for (name, title), measures in groups.items():
        blocks += _charts(sweep, name, title, measures)
        frame = sweep.table.filter(pl.col("measure").is_in([measure.name for measure in measures]))
        header = [*sweep.varied, *(f"{measure.label} ({measure.unit})" for measure in measures)]
        rows = sweep.shown(measures)
        blocks.append(
            PageTable(f"sweep_{name}", title, frame, header, rows, folded=len(rows) > _LONG)
        )
    if rows := sweep.noise_shown():
        frame = sweep.training_noise
        blocks.append(
            PageTable("training_noise", NOISE_TITLE, frame, NOISE_HEADER, rows, NOISE_NOTE)
        )
    blocks.append(PageTable("sweep", "Every setting and measure", sweep.table))
    findings = [_finding(sweep, measure) for measure in sweep.measures if measure.name in HEADLINES]
    title = f"What {' and '.join(sweep.varied)} {'changes' if len(sweep.varied) == 1 else 'change'}"
    return [Section(title, blocks, list(filter(None, findings)))]


def _charts(sweep: Sweep, name: str, title: str, measures: list[Measure]) -> Iterator[Chart]:
    if len(sweep.varied) == 1:
        yield Chart(f"sweep_{name}", title, sweep_chart(sweep, *(m.name for m in measures)))
        return
    for measure in measures:
        figure = sweep_chart(sweep, measure.name)
        yield Chart(f"sweep_{measure.name}", measure.label, figure, _reach(sweep, measure))


def _reach(sweep: Sweep, measure: Measure) -> str:
    value, figures = pl.col("value"), sweep.table.filter(measure=measure.name)
    reach = figures.select(pl.max_horizontal(pl.col("high") - value, value - pl.col("low")).max())
    if reach.item() is None:
        return ""
    words = f"{reach.item():.1%}" if measure.percent else f"{float(f'{reach.item():.2g}'):,g}"
    return f"No interval reaches further than ±{words}."


def _finding(sweep: Sweep, measure: Measure) -> str:
    """The lowest and the highest setting, where their intervals keep them apart."""
    figures = sweep.table.filter(measure=measure.name).drop_nulls("low").sort("value", "cell")
    if len(figures) < 2:
        return ""
    least, most = figures.row(0, named=True), figures.row(-1, named=True)

    def at(row: dict[str, Any]) -> str:
        shown = measure.show(row["value"], row["low"], row["high"])
        return f"{shown} at {sweep.run.spec.labels[row['cell']]}"

    span = f"from {at(least)} to {at(most)}"
    if least["high"] >= most["low"]:
        return f"{measure.label} ({measure.unit}) shows no clear change: it goes {span}."
    return f"{measure.label} ({measure.unit}) goes {span}."
