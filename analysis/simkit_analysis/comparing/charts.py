"""The charts of a comparison."""

from collections.abc import Collection, Sequence
from itertools import groupby

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simkit_analysis.charts import style
from simkit_analysis.charts.common import name_rows_with_notes
from simkit_analysis.charts.grid import heat_map
from simkit_analysis.comparing import wording
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.tables.numbers import margin_shown

MOST_PANELS = 6
_NAME_WIDTH, _NAME_LINES = 22, 3


def _names(names: Sequence[str]) -> list[str]:
    return [style.label(name, _NAME_WIDTH, _NAME_LINES) for name in names]


def _height(labels: Sequence[str]) -> float:
    """Of a row for each."""
    lines = max(len(label.splitlines()) for label in labels)
    return len(labels) * max(0.34, 0.06 + 0.16 * lines)


def _pick_out(axes: Axes, names: Sequence[str], own: Collection[str]) -> None:
    for name, label in zip(names, axes.get_yticklabels(), strict=True):
        if name in own:
            label.set(color=style.VERMILION, weight="bold")


@style.styled()
def ranking_chart(comparison: Comparison) -> Figure:
    """Each policy's rating with its interval, tier by tier."""
    ranking, won = comparison.ranking, comparison.run.spec.matches
    names, own = ranking["policy"].to_list(), wording.own(comparison)
    colours = [style.VERMILION if name in own else style.BLUE for name in names]
    figure, (axes,) = style.figure(0.9 + _height(_names(names)))
    ends = ranking["win_rate", "win_low", "win_high"] if won else ranking["margin", "low", "high"]
    value, low, high = ends.to_numpy().T
    axes.axvline(0.5 if won else 0, color=style.MUTED, linewidth=0.6)
    axes.hlines(range(len(ranking)), low, high, color=colours, linewidth=2.2)
    axes.scatter(value, range(len(ranking)), 22, "white", edgecolors=colours, zorder=3)
    top = -0.5
    for tier, members in groupby(ranking["tier"]):
        bottom = top + len(list(members))
        if tier % 2:
            axes.axhspan(top, bottom, color=style.FAINT, alpha=0.55, linewidth=0, zorder=0)
        top = bottom
    notes = [f"tier {row['tier']}   {margin_shown(row)[0]}" for row in ranking.to_dicts()]
    name_rows_with_notes(axes, _names(names), notes)
    _pick_out(axes, names, own)
    axes.xaxis.set_major_formatter(style.percent() if won else style.thousands())
    measure = "Share of matches won" if won else "Points a deal"
    others = comparison.against or ("the others" if len(ranking) > 2 else "the other")
    axes.set_xlabel(style.label(f"{measure} against {others}", 42, 3))
    return figure


@style.styled()
def payoff_chart(comparison: Comparison) -> Figure:
    """How each policy did against each other one."""
    names, found = comparison.ranking["policy"].to_list(), wording.payoffs(comparison)
    won = comparison.run.spec.matches
    even = 0.5 if won else 0.0
    values = np.array([[even + found.get((a, b), (np.nan,))[0] for b in names] for a in names])
    texts = [
        [wording.payoff_text(comparison, *found[a, b]) if (a, b) in found else "" for b in names]
        for a in names
    ]
    places = [str(place) for place in range(1, len(names) + 1)]
    rows = [f"{name}  {place}" for name, place in zip(_names(names), places, strict=True)]
    figure, (axes,) = style.figure(1.3 + _height(rows))
    image = heat_map(axes, values, texts, rows, places, centre=even)
    _pick_out(axes, names, wording.own(comparison))
    axes.set_xlabel("Opponent, by its number at the left")
    figure.colorbar(
        image,
        label="Share of matches won" if won else "Points a deal",
        format=style.percent() if won else style.thousands(),
        location="top",
        aspect=40,
    ).outline.set_visible(False)
    return figure


@style.styled()
def bars_chart(labels: Sequence[str], parts: pl.DataFrame, policy: str) -> Figure:
    """Parts of a margin, each with its interval."""
    value, low, high = parts["margin", "low", "high"].to_numpy().T
    figure, (axes,) = style.figure(0.9 + _height(labels))
    colours = [style.BLUE if points >= 0 else style.VERMILION for points in value]
    axes.barh(range(len(labels)), value, color=colours, height=0.62)
    axes.hlines(range(len(labels)), low, high, color=style.INK, linewidth=1)
    axes.axvline(0, color=style.MUTED, linewidth=0.6)
    name_rows_with_notes(axes, labels, [str(margin_shown(row)[0]) for row in parts.to_dicts()])
    axes.xaxis.set_major_formatter(style.thousands())
    axes.set_xlabel(style.label(f"Points a deal in favour of {policy}", 42, 3))
    return figure


@style.styled()
def differences_chart(comparison: Comparison) -> Figure:
    """How much better the best entry does than each other one."""
    rows = wording.leading_differences(comparison)
    figure = bars_chart(_names(rows["b"].to_list()), rows, rows["a"][0])
    _pick_out(figure.axes[0], rows["b"].to_list(), wording.own(comparison))
    return figure


@style.styled()
def parts_chart(comparison: Comparison) -> Figure:
    """Where the margin comes from: bars for one pairing, and a heat map for a field."""
    parts = wording.rated_parts(comparison)
    labels = parts["part"].unique(maintain_order=True).to_list()
    policies = parts["policy"].unique(maintain_order=True).to_list()
    if len(policies) == 1:
        return bars_chart(labels, parts, policies[0])
    values = parts["margin"].to_numpy().reshape(len(policies), len(labels))
    texts = [[wording.whole_points(points) for points in row] for row in values]
    rows = _names(policies)
    figure, (axes,) = style.figure(1.5 + _height(rows))
    image = heat_map(axes, values, texts, rows, labels, centre=0)
    _pick_out(axes, policies, wording.own(comparison))
    axes.set_xticks(range(len(labels)), [style.label(name, 9, 3) for name in labels], rotation=0)
    axes.tick_params(axis="x", labelsize=8 if len(labels) < 8 else 7)
    figure.colorbar(
        image, label="Points a deal", format=style.thousands(), location="top", aspect=40
    ).outline.set_visible(False)
    return figure


@style.styled()
def progress_chart(comparison: Comparison) -> Figure:
    """The margins of the leading pairings as their deals accumulated."""
    order = comparison.ranking["policy"].to_list()
    pairings = sorted(
        comparison.pairs["a", "b"].rows(), key=lambda pair: sorted(map(order.index, pair))
    )[:MOST_PANELS]
    columns = min(len(pairings), 2)
    rows = -(-len(pairings) // columns)
    figure, panels = style.figure(0.9 + 1.9 * rows, rows, columns)
    for axes, (a, b) in zip(panels, pairings, strict=False):
        so_far = comparison.history.filter(a=a, b=b)
        so_far = so_far.filter(so_far["deals"] * 100 >= so_far["deals"][-1])
        value, low, high = so_far["margin", "low", "high"].to_numpy().T
        if comparison.against is None and order.index(b) < order.index(a):
            a, b, value, low, high = b, a, -value, -high, -low
        deals = so_far["deals"].to_numpy()
        axes.axhline(0, color=style.MUTED, linewidth=0.6)
        axes.fill_between(deals, low, high, color=style.BLUE, alpha=0.18, linewidth=0)
        axes.plot(deals, value, color=style.BLUE, marker="o", markersize=3, markevery=[-1])
        # The first intervals would flatten all that follows.
        if (reach := 6 * (high[-1] - low[-1]) / 2) > 0:
            axes.set_ylim(value[-1] - reach, value[-1] + reach)
        axes.set_xlim(0, 1.03 * deals[-1])
        axes.locator_params(axis="x", nbins=6 - columns, integer=True)
        width = 60 // columns
        axes.set_title(f"{style.label(a, width, 1)}\nagainst {style.label(b, width - 8, 1)}")
        axes.xaxis.set_major_formatter(style.thousands())
        axes.yaxis.set_major_formatter(style.thousands())
        axes.grid(axis="y")
    for axes in panels[len(pairings) :]:
        axes.remove()
    figure.supxlabel("Deals played by the pairing", size=9.5, color=style.MUTED)
    figure.supylabel("Points a deal", size=9.5, color=style.MUTED)
    return figure
