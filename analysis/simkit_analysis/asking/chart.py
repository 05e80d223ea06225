"""The chart of a question: a row for each group, a curve over many numbers, or a heat map."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from simkit_analysis.charts import style
from simkit_analysis.charts.common import heat_map, legend, name_rows_with_notes, rows_height
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.numbers import Shown

MOST_ROWS = 16
MOST_COLUMNS = 8
"""Of a heat map that has room for its figures."""


class GroupAxis(NamedTuple):
    """A grouping, with each group's value and name."""

    label: str
    values: pl.Series
    names: list[str]
    is_scale: bool
    """Whether numbers among its values are amounts, and not codes."""


class Points(NamedTuple):
    """A figure for each group."""

    label: str
    estimates: list[Estimate]
    too_few: list[bool]
    is_share: bool

    @property
    def ticks(self) -> FuncFormatter:
        return style.percent() if self.is_share else style.thousands()


def answer_chart(
    by: Sequence[GroupAxis], points: Points, shown: Sequence[Shown], runs: Mapping[str, Points] = {}
) -> Figure:
    """Draw `points`. If they are a difference, the `runs` have a panel before theirs."""
    if len(by) == 2:
        return _grid(by, points, shown, is_difference=bool(runs))
    if (
        len(by) == 1
        and len(shown) > MOST_ROWS
        and by[0].is_scale
        and by[0].values.dtype.is_numeric()
    ):
        return _curves(by[0], points, runs)
    names = [", ".join(each) for each in zip(*(axis.names for axis in by), strict=True)] or [""]
    height = 0.5 + rows_height(names)
    figure, panels = style.figure(height, 1, 1 + bool(runs), sharey=True)
    _panels(figure, panels, np.arange(len(names), dtype=float), points, runs, across=True)
    labels = [style.label(name, 18 if runs else 24) for name in names]
    if runs:
        panels[0].tick_params(axis="y", length=0)
        panels[0].spines["left"].set_visible(False)
    notes = [f"{text.value}\n{text.interval}" if runs else str(text) for text in shown]
    name_rows_with_notes(panels[-1], labels, notes)
    if runs:
        figure.set_figheight(figure.get_figheight() + 0.08 * len(names))
        panels[-1].locator_params(axis="x", nbins=3)
    heading = style.label("; ".join(axis.label for axis in by), 44)
    panels[0].set_title(heading, color=style.MUTED, weight="normal")
    return figure


def _curves(by: GroupAxis, points: Points, runs: Mapping[str, Points]) -> Figure:
    """Draw the groups along a scale. One that has no value stands apart at the right."""
    figure, panels = style.figure(4.6 if runs else 3.4, 1 + bool(runs), sharex=True)
    places = by.values.cast(pl.Float64).to_numpy()
    least, most = np.nanmin(places), np.nanmax(places)
    apart = most + 0.12 * (most - least)
    _panels(figure, panels, np.nan_to_num(places, nan=apart), points, runs, across=False)
    locator = MaxNLocator(7, integer=by.values.dtype.is_integer(), steps=[1, 2, 5, 10])
    ticks = [tick for tick in locator.tick_values(least, most) if least <= tick <= most]
    names = {tick: style.thousands()(tick) for tick in ticks}
    if by.values.has_nulls():
        names[apart] = by.names[-1]
    panels[-1].set_xticks(list(names), list(names.values()))
    panels[-1].set_xlabel(style.label(by.label, 60))
    return figure


def _panels(
    figure: Figure,
    panels: list[Axes],
    places: Any,
    points: Points,
    runs: Mapping[str, Points],
    across: bool,
) -> None:
    step = np.diff(places).min() if len(places) > 1 else 1
    for number, (name, own) in enumerate(runs.items()):
        beside = places + 0.3 * step * (number - 0.5)
        _points(panels[0], beside, own, style.COLOURS[number], across, name)
    _points(panels[-1], places, points, style.INK if runs else style.BLUE, across)
    if runs:
        (panels[-1].axvline if across else panels[-1].axhline)(0, color=style.MUTED, linewidth=0.6)
        legend(figure, panels[0])


def _points(
    axes: Axes, places: Any, points: Points, colour: str, across: bool, name: str = ""
) -> None:
    """Draw points with intervals, `across` the axes or up them. Small groups are hollow."""
    ends = np.array(points.estimates, float)
    value, low, high = np.where(np.isfinite(ends), ends, np.nan).T
    (axes.hlines if across else axes.vlines)(places, low, high, color=colour, linewidth=1.3)
    x, y = (value, places) if across else (places, value)
    faces = ["white" if few else colour for few in points.too_few]
    axes.scatter(x, y, 22 if across else 13, faces, edgecolors=colour, zorder=3)
    if name:  # Matplotlib leaves out of a legend whatever starts with an underscore
        axes.plot([], [], "o", color=colour, ms=5, label="\N{ZERO WIDTH SPACE}" + style.label(name))
    axis = axes.xaxis if across else axes.yaxis
    is_alone = len(axes.figure.axes) == 1
    axis.set_label_text(style.label(points.label, 40 if is_alone else 26, 3))
    axis.set_major_formatter(points.ticks)
    axis.set_major_locator(MaxNLocator(5 if is_alone else 4, steps=[1, 2, 5, 10]))
    axis.grid(True)


def _grid(
    by: Sequence[GroupAxis], points: Points, shown: Sequence[Shown], is_difference: bool
) -> Figure:
    """A heat map for two groupings. Small groups have no colour."""
    down, across = sorted(by, key=lambda axis: -axis.values.n_unique())
    sides, heads = _names(down), _names(across)
    has_room, lines = len(heads) <= MOST_COLUMNS, 2 if len(heads) <= 4 else 3
    if len(heads) <= 3 and len(sides) > MOST_ROWS:
        lines = 1
    grid = np.full((len(sides), len(heads), 3), np.nan)
    texts = [[""] * len(heads) for _ in sides]
    cells = zip(down.names, across.names, points.estimates, points.too_few, shown, strict=True)
    for side, head, estimate, few, text in cells:
        row, column = sides.index(side), heads.index(head)
        texts[row][column] = has_room * (f"({text.value})" if few else _in_lines(text, lines))
        grid[row, column] = np.nan if few else estimate
    height = {1: 0.2, 2: 0.4, 3: 0.52}[lines] if has_room else 0.17
    figure, (axes,) = style.figure(1.5 + height * len(sides))
    known = grid[np.isfinite(grid)]
    centre = 0.0 if is_difference or known.min(initial=0) < 0 < known.max(initial=0) else None
    rows, columns = ([style.label(name, 20, 1) for name in each] for each in (sides, heads))
    # The colours span the intervals too, so that noise doesn't look like a pattern.
    image = heat_map(axes, grid[..., 0], texts, rows, columns, centre=centre, span=grid)
    room = max(16, round(12 * height * len(sides)))
    axes.set(xlabel=style.label(across.label, 60), ylabel=style.label(down.label, room, 3))
    label = style.label(points.label, 60) + "\nThe table has the intervals." * (not has_room)
    bar = figure.colorbar(image, label=label, format=points.ticks, location="top", aspect=40)
    bar.outline.set_visible(False)
    return figure


def _in_lines(text: Shown, lines: int) -> str:
    interval = text.interval.replace(" to ", " to\n") if lines == 3 else text.interval
    return str(text) if lines == 1 else f"{text.value}\n{interval}"


def _names(axis: GroupAxis) -> list[str]:
    """A grouping's names, once each. Numbers rise, and words keep the order of the game."""
    groups = pl.DataFrame({"value": axis.values, "name": axis.names}).unique(maintain_order=True)
    if axis.values.dtype != pl.String:
        groups = groups.sort("value", nulls_last=True)
    return groups["name"].to_list()
