"""The charts of a sweep: curves where one thing is varied, and heat maps where two are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from simkit_analysis.charts import style
from simkit_analysis.charts.common import heat_map
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.paired import Floats
from simkit_analysis.sweeping.measures import Measure
from simkit_analysis.tables.numbers import setting_text

_MOST_ROWS = 24


def sweep_chart(varied: Mapping[str, list[Any]], grids: Mapping[Measure, Floats]) -> Figure:
    """A panel for each measure, or a heat map for the only one if two things are varied.

    A grid has an axis for each thing, and a last one for the value, the low and the high.
    """
    if len(varied) == 2:
        [(measure, grid)] = grids.items()
        return _heat_map(varied, measure, grid)
    [(key, settings)], columns = varied.items(), min(len(grids), 2)
    rows, curves = -(-len(grids) // columns), all(type(x) in (int, float) for x in settings)
    height = 1.9 if curves else 0.9 + 0.22 * len(settings)
    figure, panels = style.figure(0.3 + height * rows, rows, columns, sharey=not curves)
    room = (style.WIDTH - 1) / columns
    for axes, (measure, grid) in zip(panels, grids.items(), strict=False):
        (_curve if curves else _dots)(axes, settings, measure, grid, room)
        axes.set_title(style.label(measure.label, round((11 if curves else 8) * room)))
        if curves and axes in panels[len(grids) - columns :]:
            axes.set_xlabel(style.label(key, 24, 1))
    for axes in panels[len(grids) :]:
        axes.remove()
    return figure


def _curve(axes: Axes, settings: list[Any], measure: Measure, grid: Floats, room: float) -> None:
    x, (value, low, high) = np.array(settings, float), grid.T
    axes.fill_between(x, low, high, color=style.BLUE, alpha=0.18, linewidth=0)
    axes.plot(x, value, color=style.BLUE, marker="o" * (len(x) <= 30), markersize=3.5)
    if len(x) <= 30:
        axes.vlines(x, low, high, color=style.BLUE, linewidth=1)
    axes.locator_params(axis="x", nbins=int(1.3 * room), integer=isinstance(settings[0], int))
    axes.locator_params(axis="y", nbins=4)
    if np.diff(x).min(initial=np.inf) * (5 if np.abs(x).max() < 1000 else room) >= np.ptp(x):
        axes.set_xticks(x)
    if np.isnan(value).any() and np.ptp(x):  # a setting with no figure keeps its place
        axes.set_xlim(x.min() - 0.05 * np.ptp(x), x.max() + 0.05 * np.ptp(x))
    if measure.name.endswith("_to_show"):
        _count_axis(axes, high)
    if measure.signed:
        axes.axhline(0, color=style.MUTED, linewidth=0.6)
    axes.xaxis.set_major_formatter(style.thousands())
    axes.yaxis.set_major_formatter(_ticks(measure))
    axes.set_ylabel(measure.unit)
    axes.grid(axis="y")


def _count_axis(axes: Axes, highs: Floats) -> None:
    """Scale an axis of series' lengths, which may differ by thousands of times."""
    known = highs[np.isfinite(highs)]
    if known.size and known.max() > 30 * known.min():
        axes.set_yscale("log")
        axes.minorticks_off()
    else:
        axes.set_ylim(0, 1.08 * known.max(initial=1))
        axes.locator_params(axis="y", integer=True)


def _dots(axes: Axes, settings: list[Any], measure: Measure, grid: Floats, room: float) -> None:
    """Draw a dot for each of some values that have no order, such as strategies."""
    (value, low, high), places = grid.T, range(len(settings))
    axes.hlines(places, low, high, color=style.BLUE, linewidth=1.4)
    axes.plot(value, places, "o", color=style.BLUE, markersize=3.5)
    if measure.signed:
        axes.axvline(0, color=style.MUTED, linewidth=0.6)
    axes.set_yticks(places, _names(settings))
    axes.locator_params(axis="x", nbins=int(room))
    axes.xaxis.set_major_formatter(_ticks(measure))
    axes.set(xlabel=measure.unit, ylim=(len(value) - 0.5, -0.5))
    axes.grid(axis="x")


def _heat_map(varied: Mapping[str, list[Any]], measure: Measure, grid: Floats) -> Figure:
    # Rows have room for more values than columns have, up to a point.
    fewer, more = sorted(varied, key=lambda key: len(varied[key]))
    down, across = (more, fewer) if len(varied[more]) <= _MOST_ROWS else (fewer, more)
    grid = grid if down == next(iter(varied)) else grid.swapaxes(0, 1)
    gap = " to " if len(varied[across]) <= 3 else " to\n"
    texts = [[_cell_text(measure, Estimate(*cell), gap) for cell in row] for row in grid.tolist()]
    height = 0.25 + 0.15 * len(gap.split("\n"))
    figure, (axes,) = style.figure(1.3 + height * min(len(grid), _MOST_ROWS))
    centre = 0.0 if measure.signed else 0.5 if measure.name in ("win_rate", "deals_won") else None
    rows, columns = _names(varied[down]), _names(varied[across])
    # The colours span the intervals too, so that noise doesn't look like a pattern.
    image = heat_map(axes, grid[..., 0], texts, rows, columns, centre=centre, span=grid)
    axes.set(xlabel=style.label(across), ylabel=style.label(down, 16))
    label = f"{measure.label} ({measure.unit})"
    bar = figure.colorbar(image, label=label, format=_ticks(measure), location="top", aspect=40)
    bar.outline.set_visible(False)
    bar.ax.locator_params(axis="x", nbins=5)
    return figure


def _cell_text(measure: Measure, estimate: Estimate, gap: str) -> str:
    shown = measure.show(estimate)
    return f"{shown.value}\n{shown.interval.replace(' to ', gap)}"


def _ticks(measure: Measure) -> FuncFormatter:
    return style.percent() if measure.percent else style.thousands()


def _names(values: Sequence[object]) -> list[str]:
    return [style.label(setting_text(value), 16, 1) for value in values]
