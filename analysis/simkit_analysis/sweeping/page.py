"""A sweep's sections of the page."""

from collections.abc import Iterator

import polars as pl

from simkit.runs.reading.folder import Run
from simkit_analysis.report.sections import Chart, PageTable, Section
from simkit_analysis.sweeping import luck
from simkit_analysis.sweeping.charts import sweep_chart
from simkit_analysis.sweeping.measures import Measure
from simkit_analysis.sweeping.result import NOISE_HEADER, NOISE_NOTE, NOISE_TITLE, Sweep
from simkit_analysis.sweeping.wording import findings, headline

_LONG = 12


def sections(run: Run) -> list[Section]:
    sweep = Sweep(run)
    pairing = " against ".join(run.cells[0].names)
    titles = {
        "margin": pairing,
        "luck": f"Luck and skill, for {pairing}",
        "game": "The game",
        "bonuses": "Bonuses",
    }
    method = "Every setting was played on the same seed. Each 95% interval holds on its own."
    blocks: list[str | Chart | PageTable] = [" ".join([method, *sweep.notes])]
    for name, title in titles.items():
        measures = [measure for measure in sweep.measures if measure.topic == name]
        if not measures:
            continue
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
    title = f"What {' and '.join(sweep.varied)} {'changes' if len(sweep.varied) == 1 else 'change'}"
    return [Section(title, blocks, findings(sweep))]


def _charts(sweep: Sweep, name: str, title: str, measures: list[Measure]) -> Iterator[Chart]:
    notes = [luck.NOTE] if name == "luck" else []
    notes += sweep.notes[:1] if sweep.trainings else []
    if len(sweep.varied) == 1:
        figure = sweep_chart(sweep, *(measure.name for measure in measures))
        yield Chart(f"sweep_{name}", title, figure, " ".join(notes), headline(sweep, measures))
        return
    for measure in measures:
        figure, note = sweep_chart(sweep, measure.name), " ".join([_reach(sweep, measure), *notes])
        yield Chart(
            f"sweep_{measure.name}", measure.label, figure, note, headline(sweep, [measure])
        )


def _reach(sweep: Sweep, measure: Measure) -> str:
    value, figures = pl.col("value"), sweep.table.filter(measure=measure.name)
    reach = figures.select(pl.max_horizontal(pl.col("high") - value, value - pl.col("low")).max())
    if reach.item() is None:
        return ""
    words = f"{reach.item():.1%}" if measure.percent else f"{float(f'{reach.item():.2g}'):,g}"
    return f"A ± gives the 95% interval, and none reaches further than {words}."
