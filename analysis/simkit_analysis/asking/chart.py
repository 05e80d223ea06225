"""The chart of a question about a run."""

import polars as pl
from matplotlib.figure import Figure

from simkit_analysis.charts import style
from simkit_analysis.charts.common import name_rows_with_notes, rows_height
from simkit_analysis.tables.numbers import Shown

MOST_ROWS = 30


@style.styled()
def answer_chart(
    rows: pl.DataFrame, shown: list[tuple[str, Shown]], measure: str, by: str, is_share: bool
) -> Figure:
    """A row for each group, or a curve if the groups are many numbers. Small groups are hollow."""
    value, low, high = rows["value", "low", "high"].cast(pl.Float64).to_numpy().T
    faces = ["white" if few else style.BLUE for few in rows["too_few"]]
    ticks = style.percent() if is_share else style.thousands()
    measure = style.label(measure[0].upper() + measure[1:], 40)
    if len(rows) > MOST_ROWS and rows["group"].dtype.is_numeric():
        figure, (axes,) = style.figure(3.4)
        places = rows["group"].cast(pl.Float64).to_numpy()
        axes.vlines(places, low, high, color=style.BLUE, linewidth=1)
        axes.scatter(places, value, 12, faces, edgecolors=style.BLUE, zorder=3)
        axes.set(xlabel=style.label(by, 60), ylabel=measure)
        axes.xaxis.set_major_formatter(style.thousands())
        axes.yaxis.set_major_formatter(ticks)
        axes.grid(axis="y")
    else:
        figure, (axes,) = style.figure(0.3 + rows_height([name for name, _ in shown] or [""]))
        axes.hlines(range(len(rows)), low, high, color=style.BLUE, linewidth=1.6)
        axes.scatter(value, range(len(rows)), 22, faces or None, edgecolors=style.BLUE, zorder=3)
        names = [style.label(name, 24) for name, _ in shown] or [""]
        name_rows_with_notes(axes, names, [str(figure) for _, figure in shown])
        axes.set(xlabel=measure, ylabel=style.label(by, 20))
        axes.xaxis.set_major_formatter(ticks)
    return figure
