"""The charts of a sweep: curves where one thing is varied, and heat maps where two are."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from numpy.typing import NDArray

from simkit.inputs.values import parse_name
from simkit_analysis.charts import style
from simkit_analysis.charts.grid import heat_map
from simkit_analysis.sweeping.measures import Measure
from simkit_analysis.sweeping.result import Sweep
from simkit_analysis.tables.numbers import setting_text

_MOST_ROWS = 24


@style.styled()
def sweep_chart(sweep: Sweep, *measures: str) -> Figure:
    """A panel for each of the measures named, or for all of them."""
    known = {measure.name: measure for measure in sweep.measures}
    chosen = [known[parse_name(name, known, "measure")] for name in measures or known]
    if len(sweep.varied) == 1:
        columns = min(len(chosen), 2)
        rows = -(-len(chosen) // columns)
        [key] = sweep.varied
        curves = sweep.is_numeric(key)
        height = 2.2 if curves else 0.9 + 0.22 * len(sweep.values(key))
        figure, panels = style.figure(0.4 + height * rows, rows, columns, sharey=not curves)
        for axes, measure in zip(panels, chosen, strict=False):
            (_curve if curves else _dots)(axes, sweep, measure, 5.6 / columns)
        for axes in panels[len(chosen) :]:
            axes.remove()
        return figure
    rows = min(len(sweep.values(_down(sweep))), _MOST_ROWS)
    figure, panels = style.figure(len(chosen) * (1.3 + 0.34 * rows), len(chosen))
    for axes, measure in zip(panels, chosen, strict=True):
        _heat_map(figure, axes, sweep, measure)
    return figure


def _curve(axes: Axes, sweep: Sweep, measure: Measure, room: float) -> None:
    [key] = sweep.varied
    settings = sweep.values(key)
    x, (value, low, high) = np.array(settings, float), _grid(sweep, measure, [key])
    axes.fill_between(x, low, high, color=style.BLUE, alpha=0.18, linewidth=0)
    axes.plot(x, value, color=style.BLUE)
    if len(x) <= 30:
        axes.vlines(x, low, high, color=style.BLUE, linewidth=1)
        axes.plot(x, value, "o", color=style.BLUE, markersize=3.5)
    axes.locator_params(axis="x", nbins=int(1.5 * room), integer=isinstance(settings[0], int))
    if np.diff(x).min(initial=np.inf) * (5 if np.abs(x).max() < 1000 else 3) >= np.ptp(x):
        axes.set_xticks(x)
    if np.isnan(value).any() and np.ptp(x):  # a setting with no figure keeps its place
        axes.set_xlim(x.min() - 0.05 * np.ptp(x), x.max() + 0.05 * np.ptp(x))
    if measure.name.endswith("_to_show"):
        _count_axis(axes, high)
    if measure.signed:
        axes.axhline(0, color=style.MUTED, linewidth=0.6)
    axes.xaxis.set_major_formatter(style.thousands())
    axes.yaxis.set_major_formatter(_ticks(measure))
    axes.set(title=measure.label, xlabel=style.label(key, 30, 1), ylabel=measure.unit)
    axes.grid(axis="y")


def _count_axis(axes: Axes, highs: NDArray[np.float64]) -> None:
    """A series can take thousands of times as long at one setting as at another."""
    known = highs[np.isfinite(highs)]
    if known.size and known.max() > 30 * known.min():
        axes.set_yscale("log")
        axes.minorticks_off()
    else:
        axes.set_ylim(0, 1.08 * known.max(initial=1))
        axes.locator_params(axis="y", integer=True)


def _dots(axes: Axes, sweep: Sweep, measure: Measure, room: float) -> None:
    """For values that have no order, such as strategies."""
    [key] = sweep.varied
    value, low, high = _grid(sweep, measure, [key])
    places = range(len(value))
    axes.hlines(places, low, high, color=style.BLUE, linewidth=1.4)
    axes.plot(value, places, "o", color=style.BLUE, markersize=3.5)
    if measure.signed:
        axes.axvline(0, color=style.MUTED, linewidth=0.6)
    axes.set_yticks(places, _names(sweep.values(key)))
    axes.locator_params(axis="x", nbins=int(room) + 1)
    axes.xaxis.set_major_formatter(_ticks(measure))
    axes.set(title=measure.label, xlabel=measure.unit, ylim=(len(value) - 0.5, -0.5))
    axes.grid(axis="x")


def _heat_map(figure: Figure, axes: Axes, sweep: Sweep, measure: Measure) -> None:
    down = _down(sweep)
    [across] = (key for key in sweep.varied if key != down)
    grid = _grid(sweep, measure, [down, across])
    texts = [[_cell_text(measure, *cell) for cell in row] for row in np.moveaxis(grid, 0, -1)]
    centre = 0.0 if measure.signed else 0.5 if measure.name in ("win_rate", "deals_won") else None
    rows, columns = _names(sweep.values(down)), _names(sweep.values(across))
    # The colours span the intervals too, so that noise doesn't look like a pattern.
    image = heat_map(axes, grid[0], texts, rows, columns, centre=centre, span=grid)
    axes.set(title=measure.label, xlabel=style.label(across), ylabel=style.label(down, 16))
    bar = figure.colorbar(
        image, label=style.label(measure.unit, 16), format=_ticks(measure), pad=0.02
    )
    bar.outline.set_visible(False)


def _down(sweep: Sweep) -> str:
    """What the rows stand for. They have room for more values than columns have, up to a point."""
    fewer, more = sorted(sweep.varied, key=lambda key: len(sweep.values(key)))
    return more if len(sweep.values(more)) <= _MOST_ROWS else fewer


def _grid(sweep: Sweep, measure: Measure, keys: Sequence[str]) -> NDArray[np.float64]:
    """The value, low and high of every setting, and NaN for those not played."""
    axes = [sweep.values(key) for key in keys]
    grid = np.full((*map(len, axes), 3), np.nan)
    figures = sweep.table.filter(measure=measure.name)["cell", "value", "low", "high"]
    for cell, *ends in figures.rows():
        setting = sweep.run.spec.settings[cell]
        place = tuple(values.index(setting[key]) for key, values in zip(keys, axes, strict=True))
        grid[place] = np.array(ends, float)
    return np.moveaxis(grid, -1, 0)


def _cell_text(measure: Measure, value: float, low: float, high: float) -> str:
    if np.isnan(value):
        return ""
    bounds = (None, None) if np.isnan(low) else (low, high)
    return measure.brief(value, *bounds).replace(" ", "\n")


def _ticks(measure: Measure) -> FuncFormatter:
    return style.percent() if measure.percent else style.thousands()


def _names(values: Sequence[object]) -> list[str]:
    return [style.label(setting_text(value), 16, 1) for value in values]
