"""The chart of a question about a run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from simkit_analysis.charts import style
from simkit_analysis.charts.common import name_rows_with_notes, rows_height
from simkit_analysis.charts.grid import heat_map
from simkit_analysis.tables.numbers import Shown, setting_text

MOST_ROWS = 30
MOST_COLUMNS = 8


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
        axes.set(xlabel=measure, ylabel=style.label(by, max(20, 3 * len(rows))))
        axes.xaxis.set_major_formatter(ticks)
    return figure


@style.styled()
def grid_chart(
    rows: pl.DataFrame,
    shown: list[tuple[str, Shown]],
    measure: str,
    by: Sequence[str],
    is_share: bool,
) -> Figure | None:
    """A heat map for two groupings, if their figures fit into one. Small groups have no colour."""
    if len(by) != 2 or rows.is_empty():
        return None
    keys = rows["group"].struct.unnest()
    down, across = sorted(keys, key=lambda column: -column.n_unique())
    sides, heads = _values(down), _values(across)
    if len(sides) > MOST_ROWS or len(heads) > MOST_COLUMNS:
        return None
    grid = np.full((len(sides), len(heads), 3), np.nan)
    texts = [[""] * len(heads) for _ in sides]
    figures = rows["value", "low", "high", "too_few"].rows()
    for side, head, (*ends, few), (_, text) in zip(down, across, figures, shown, strict=True):
        row, column = sides.index(side), heads.index(head)
        ranged = text.interval if len(heads) <= 4 else text.interval.replace(" to ", " to\n")
        texts[row][column] = f"({text.value})" if few else f"{text.value}\n{ranged}"
        grid[row, column] = np.nan if few else ends
    height = 0.4 if len(heads) <= 4 else 0.52
    figure, (axes,) = style.figure(1.5 + height * len(sides))
    known = grid[np.isfinite(grid)]
    centre = 0.0 if known.min(initial=0) < 0 < known.max(initial=0) else None
    # The colours span the intervals too, so that noise doesn't look like a pattern.
    image = heat_map(
        axes, grid[..., 0], texts, _names(sides), _names(heads), centre=centre, span=grid
    )
    axes.set(xlabel=style.label(across.name, 60), ylabel=style.label(down.name, 8 + 5 * len(sides)))
    figure.colorbar(
        image,
        label=style.label(measure[0].upper() + measure[1:], 60),
        format=style.percent() if is_share else style.thousands(),
        location="top",
        aspect=40,
    ).outline.set_visible(False)
    return figure


def _values(column: pl.Series) -> list[Any]:
    """Numbers rise. Words keep the order in which they come, which may be that of the game."""
    values = column.unique(maintain_order=True)
    return (values if column.dtype == pl.String else values.sort(nulls_last=True)).to_list()


def _names(values: list[Any]) -> list[str]:
    return [style.label("null" if x is None else setting_text(x), 16, 1) for x in values]
