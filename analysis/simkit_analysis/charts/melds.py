"""Charts of melds and captures."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from simkit.cards import FOUR, RANK_NAMES
from simkit_analysis.charts import common, style

_SHORTEST, _LONGEST = 3, 10
_PER = 100
_FEWEST_BARS = 5


def shapes(frame: pl.DataFrame, highest: int, x_label: str, melds: str) -> Figure:
    """A heat map for each subject of its melds, by their length and a rank up to `highest`."""
    ranks = range(min(FOUR, *frame["rank"]), highest + 1)
    longest = max(frame["length"])
    lengths = range(_SHORTEST, min(longest, _LONGEST) + 1)
    grids = {}
    for name, part in common.by_subject(frame).items():
        grids[name] = np.zeros((len(lengths), len(ranks)))
        row = np.minimum(part["length"].to_numpy(), _LONGEST) - _SHORTEST
        column = part["rank"].to_numpy() - ranks[0]
        np.add.at(grids[name], (row, column), _PER * part["value"].to_numpy())
    columns = 1 if len(grids) <= 3 else 2
    rows, titled = -(-len(grids) // columns), len(common.all_subjects(frame)) > 1
    panel = len(lengths) * (0.3 if columns == 1 else 0.15) + 0.3 / columns**2
    if titled:
        panel += 0.25
    if columns > 1 and max(map(len, grids)) > 18:  # a title may take two lines
        panel += 0.17
    figure, panels = style.figure(max(rows * panel + 0.4, 1.9), rows, columns)
    norm = Normalize(0, max(grid.max() for grid in grids.values()))
    names = [f"{length}+" if length == _LONGEST < longest else str(length) for length in lengths]
    for place, (axes, (name, grid)) in enumerate(zip(panels, grids.items(), strict=False)):
        mesh = _heat_map(axes, grid, norm, numbers=columns == 1)
        axes.set(xticks=[], yticks=[])
        if columns == 1 or place >= len(grids) - columns:
            axes.set_xticks(np.arange(len(ranks)) + 0.5, [RANK_NAMES[rank] for rank in ranks])
        if place >= len(grids) - columns:
            axes.set_xlabel(x_label)
        if place % columns == 0:
            axes.set_yticks(np.arange(len(lengths)) + 0.5, names)
            axes.set_ylabel("Cards")
        axes.tick_params(labelsize=9.5 if columns == 1 else 7.5)
        if titled:
            axes.set_title(style.label(name, 42, 1) if columns == 1 else style.label(name, 18))
    for unused in panels[len(grids) :]:
        unused.set_axis_off()
    _colour_bar(figure, mesh, f"{melds} in {_PER} deals")
    return figure


def _colour_bar(figure: Figure, mesh: QuadMesh, label: str) -> None:
    shrink = min(1, 2.4 / figure.get_figheight())
    bar = figure.colorbar(mesh, ax=figure.axes, label=label, shrink=shrink, aspect=18, pad=0.02)
    bar.ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    bar.ax.spines[:].set_visible(False)


def _heat_map(axes: Axes, grid: NDArray[np.float64], norm: Normalize, numbers: bool) -> QuadMesh:
    seen = np.ma.masked_equal(grid, 0)
    mesh = axes.pcolormesh(seen, cmap=style.SEQUENTIAL, norm=norm, edgecolors="white", linewidth=1)
    for row, column in np.argwhere(grid) if numbers else ():
        value = grid[row, column]
        text = "<0.1" if value < 0.05 else f"{value:.{int(value < 9.95)}f}"
        colour = "white" if norm(value) > 0.55 else style.INK
        written = axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", c=colour)
        written.set(size=8, in_layout=False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return mesh


def bars(frame: pl.DataFrame, key: str, x_label: str, events: str, first: int = 1) -> Figure:
    """How many events a hundred deals have at each value of `key`, from `first` on."""
    subjects = common.by_subject(frame)
    grid = np.zeros((len(subjects), max(_FEWEST_BARS, *(frame[key] - first + 1))))
    for values, part in zip(grid, subjects.values(), strict=True):
        values[part[key].to_numpy() - first] = _PER * part["value"].to_numpy()
    # Stop short of the few largest values, which would squeeze all the others.
    usual = (np.searchsorted(np.cumsum(row), 0.995 * row.sum()) + 1 for row in grid)
    end = max(min(grid.shape[1], 2 * _FEWEST_BARS), *usual)
    sizes, amount = np.arange(first, first + end), f"{events} in {_PER} deals"
    if len(subjects) > common.MOST_OVERLAID:
        figure, (axes,) = style.figure(common.rows_height(subjects))
        seen = np.ma.masked_equal(grid[:, :end], 0)
        mesh = axes.pcolormesh(sizes, range(len(grid)), seen, cmap=style.SEQUENTIAL, vmin=0)
        _colour_bar(figure, mesh, amount)
        common.name_rows(axes, list(subjects))
    else:
        figure, (axes,) = style.figure(2.7)
        for number, (part, look) in enumerate(common.series(frame)):
            if len(subjects) == 1:
                axes.bar(sizes, grid[number, :end], 0.8, color=look["color"])
            else:
                axes.plot(sizes, grid[number, :end], marker="o", ms=2.5, **look)
            colour = style.INK if len(subjects) == 1 else look["color"]
            low, high = _PER * part["low"].to_numpy(), _PER * part["high"].to_numpy()
            axes.vlines(part[key], low, high, color=colour, linewidth=0.8)
        axes.set(ylabel=amount, ylim=(0, None))
        axes.grid(axis="y")
        common.legend(figure, axes)
    axes.set_xlim(first - 0.5, first + end - 0.5)
    common.points_axis(axes, x_label)
    return figure
