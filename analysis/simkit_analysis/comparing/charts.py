"""The charts of a comparison. Each imports Matplotlib only when it is drawn."""

import math
import textwrap
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from simkit_analysis.document.leads import Lead
from simkit_analysis.stats.paired import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_PANELS = 6


def whole_points(lead: Lead) -> str:
    return f"{points:+,}".replace("-", "−") if (points := round(lead.margin.value)) else "0"


def ranking(ratings: Sequence[Lead], tiers: Sequence[int], own: Collection[str]) -> "Figure":
    """Each policy's rating with its interval, tier by tier."""
    from simkit_analysis.charts import style

    names, won = [rating.a for rating in ratings], bool(ratings[0].win_rate)
    figure, axes = _rows(names, own, [str(rating.cells()[0]) for rating in ratings])
    colours = [style.VERMILION if name in own else style.BLUE for name in names]
    value, low, high = _ends([rating.win_rate or rating.margin for rating in ratings])
    axes.axvline(0.5 if won else 0, color=style.MUTED, linewidth=0.6)
    axes.hlines(range(len(names)), low, high, color=colours, linewidth=2.2)
    axes.scatter(value, range(len(names)), 22, "white", edgecolors=colours, zorder=3)
    top = -0.5
    for tier, members in groupby(tiers):
        bottom = top + len(list(members))
        if tier % 2:
            axes.axhspan(top, bottom, color=style.FAINT, alpha=0.55, linewidth=0, zorder=0)
        top = bottom
    axes.xaxis.set_major_formatter(style.percent() if won else style.thousands())
    measure = "Share of matches won" if won else "Points a deal"
    axes.set_xlabel(style.label(f"{measure} against {ratings[0].b}", 38, 3))
    return figure


def bars(labels: Sequence[str], leads: Sequence[Lead], own: Collection[str] = ()) -> "Figure":
    """Margins of one policy, each with its interval."""
    from simkit_analysis.charts import style

    figure, axes = _rows(labels, own, [str(lead.cells()[-1]) for lead in leads])
    value, low, high = _ends([lead.margin for lead in leads])
    colours = [style.BLUE if points >= 0 else style.VERMILION for points in value]
    axes.barh(range(len(labels)), value, color=colours, height=0.62)
    axes.hlines(range(len(labels)), low, high, color=style.INK, linewidth=1)
    axes.axvline(0, color=style.MUTED, linewidth=0.6)
    axes.xaxis.set_major_formatter(style.thousands())
    axes.set_xlabel(style.label(f"Points a deal in favour of {leads[0].a}", 38, 3))
    return figure


def payoffs(
    names: Sequence[str],
    grid: Sequence[Sequence[Lead | None]],
    texts: Sequence[Sequence[str]],
    own: Collection[str],
) -> "Figure":
    """How each policy did against each other one."""
    figure, axes = _heat_map(names, grid, texts, own, [str(n + 1) for n in range(len(names))], True)
    axes.set_xlabel("Opponent, by its number at the left")
    return figure


def parts(grid: Sequence[Sequence[Lead]], own: Collection[str]) -> "Figure":
    """Where each policy's margin comes from."""
    texts = [[whole_points(lead) for lead in row] for row in grid]
    labels = [textwrap.fill(lead.part, 10) for lead in grid[0]]
    figure, _ = _heat_map([row[0].a for row in grid], grid, texts, own, labels, False)
    figure.set_figheight(figure.get_figheight() + 0.4)
    return figure


def progress(histories: Sequence[Mapping[int, Lead]]) -> "Figure":
    """The margins of some pairings, by the number of deals so far."""
    from simkit_analysis.charts import style
    from simkit_analysis.charts.common import margin_curve

    columns = min(len(histories), 2)
    rows = -(-len(histories) // columns)
    figure, panels = style.figure(0.7 + 1.8 * rows, rows, columns)
    for axes, history in zip(panels, histories, strict=False):
        deals = [count for count in history if 100 * count >= max(history)]
        margin_curve(axes, deals, [history[n].margin for n in deals], markersize=3, markevery=[-1])
        last, width = history[deals[-1]], 44 // columns
        if 0 < (reach := 6 * last.margin.reach) < math.inf:  # the first intervals would flatten it
            axes.set_ylim(last.margin.value - reach, last.margin.value + reach)
        axes.set_xlim(0, 1.03 * deals[-1])
        axes.locator_params(axis="x", nbins=7 - 2 * columns, integer=True)
        axes.locator_params(axis="y", nbins=4)
        axes.set_title(f"{style.label(last.a, width, 1)}\nv {style.label(last.b, width - 2, 1)}")
    for axes in panels[len(histories) :]:
        axes.remove()
    figure.supxlabel("Deals played by the pairing", size=9.5, color=style.MUTED)
    figure.supylabel("Points a deal", size=9.5, color=style.MUTED)
    return figure


def _ends(estimates: Sequence[tuple[float, float, float]]) -> Floats:
    """The values, the lows and the highs, with NaN for an end that is unknown."""
    ends = np.array(estimates, float).T
    ends[np.isinf(ends)] = np.nan
    return ends


def _named(names: Sequence[str], above: float) -> tuple["Figure", "Axes", list[str]]:
    """A figure that is high enough for a row for each name, and the names as labels."""
    from simkit_analysis.charts import style

    labels = [style.label(name, 16, 3) for name in names]
    lines = max(len(label.splitlines()) for label in labels)
    figure, (axes,) = style.figure(above + len(labels) * max(0.28, 0.06 + 0.16 * lines))
    return figure, axes, labels


def _pick_out(axes: "Axes", names: Sequence[str], own: Collection[str]) -> None:
    from simkit_analysis.charts import style

    for name, label in zip(names, axes.get_yticklabels() if own else (), strict=False):
        if name in own:
            label.set(color=style.VERMILION, weight="bold")


def _rows(names: Sequence[str], own: Collection[str], notes: list[str]) -> tuple["Figure", "Axes"]:
    from simkit_analysis.charts.common import name_rows_with_notes

    figure, axes, labels = _named(names, 0.8)
    name_rows_with_notes(axes, labels, notes)
    _pick_out(axes, names, own)
    return figure, axes


def _heat_map(
    names: Sequence[str],
    grid: Sequence[Sequence[Lead | None]],
    texts: Sequence[Sequence[str]],
    own: Collection[str],
    columns: Sequence[str],
    numbered: bool,
) -> tuple["Figure", "Axes"]:
    from simkit_analysis.charts import style
    from simkit_analysis.charts.common import heat_map

    won = any(lead and lead.win_rate for lead in grid[0])
    values = [[(x.win_rate or x.margin).value if x else np.nan for x in row] for row in grid]
    figure, axes, labels = _named(names, 1.3)
    rows = [f"{label}  {n}" for n, label in enumerate(labels, 1)] if numbered else labels
    image = heat_map(axes, np.array(values), texts, rows, columns, centre=0.5 if won else 0)
    _pick_out(axes, names, own)
    figure.colorbar(
        image,
        label="Share of matches won" if won else "Points a deal",
        format=style.percent() if won else style.thousands(),
        location="top",
        aspect=40,
    ).outline.set_visible(False)
    return figure, axes
