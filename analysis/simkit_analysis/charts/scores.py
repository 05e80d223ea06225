"""Charts of how deals come out: their scores, their endings, and what a lead is worth."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from simkit.counting.measures import SCORE_BAND
from simkit_analysis.charts import common, style

_ENDINGS = {
    "ended_out": ("Going out", style.BLUE, "white"),
    "ended_stock": ("End of the stock", style.ORANGE, style.INK),
    "ended_stalled": ("Stalled", style.MUTED, "white"),
}
_PART_COLOURS = {
    "table_points": "#b4bcc6",
    "clean": style.BLUE,
    "dirty": style.SKY,
    "sambas": style.GREEN,
    "wild_canastas": "#f0d442",
    "out": style.ORANGE,
    "concealed": style.PURPLE,
    "red_three_points": style.VERMILION,
    "hand_points": style.MUTED,
    "score": style.INK,
}


def score_parts(frame: pl.DataFrame) -> Figure:
    return _waterfall(frame) if frame["subject"].n_unique() == 1 else _stacks(frame)


def _waterfall(frame: pl.DataFrame) -> Figure:
    """Draw each part from where the one above it ends, so that they arrive at the score."""
    figure, (axes,) = style.figure(0.6 + 0.31 * len(frame))
    reached = 0.0
    for place, row in enumerate(frame.iter_rows(named=True)):
        start = 0.0 if row["name"] == "score" else reached
        reached = start + row["value"]
        axes.barh(place, row["value"], 0.62, left=start, color=_PART_COLOURS[row["name"]])
        if place < len(frame) - 1:
            axes.vlines(reached, place - 0.31, place + 1.31, color=style.MUTED, linewidth=0.6)
        right = max(start, reached)
        if row["low"] is not None:
            low, high = start + row["low"], start + row["high"]
            axes.hlines(place, low, high, color=style.INK, linewidth=1)
            right = max(right, high)
        text = f"{round(row['value']):,}".replace("-", "−")
        axes.annotate(text, (right, place), (5, 0), textcoords="offset points", va="center")
    axes.use_sticky_edges = False
    low, high = min(axes.dataLim.x0, 0), max(axes.dataLim.x1, 1)
    axes.set_xlim(low, high + 0.18 * (high - low))
    axes.axvline(0, color=style.MUTED, linewidth=0.6)
    common.name_rows(axes, frame["figure"].to_list())
    common.points_axis(axes, "Points a deal, for one side")
    return figure


def _stacks(frame: pl.DataFrame) -> Figure:
    subjects = common.by_subject(frame)
    figure, (axes,) = style.figure(common.rows_height(subjects))
    places = np.arange(len(subjects))
    gains, losses = np.zeros(len(subjects)), np.zeros(len(subjects))
    for name, colour in _PART_COLOURS.items():
        rows = frame.filter(name=name)
        if name == "score" or rows.is_empty():
            continue
        points = np.array([part.filter(name=name)["value"].sum() for part in subjects.values()])
        left = np.where(points < 0, losses, gains)
        axes.barh(places, points, 0.62, left=left, color=colour, label=rows["figure"][0])
        gains, losses = gains + np.maximum(points, 0), losses + np.minimum(points, 0)
    score = frame.filter(name="score")
    axes.hlines(places, score["low"].to_numpy(), score["high"].to_numpy(), color=style.INK)
    axes.plot(score["value"], places, "D", color=style.INK, mec="white", ms=6, label="Score")
    axes.axvline(0, color=style.INK, linewidth=0.6)
    axes.use_sticky_edges = False
    axes.grid(axis="x")
    common.name_rows(axes, list(subjects))
    common.points_axis(axes, "Points a deal, for one side")
    common.legend(figure, axes)
    return figure


def score_spread(frame: pl.DataFrame) -> Figure:
    subjects = common.series(frame.filter(name="score_band"))
    if len(subjects) > common.MOST_OVERLAID:
        return _boxes(frame)
    figure, (axes,) = style.figure(2.9)
    ends = []
    for part, look in subjects:
        starts, width = part["lowest"].to_numpy(), SCORE_BAND
        edges = np.arange(starts[0], starts[-1] + 2 * width, width)
        value, low, high = np.zeros((3, len(edges) - 1))
        for heights, column in ((value, "value"), (low, "low"), (high, "high")):
            heights[(starts - starts[0]) // width] = part[column]
        axes.stairs(value, edges, linewidth=1.4, **look)
        axes.stairs(high, edges, baseline=low, fill=True, color=look["color"], alpha=0.2)
        if len(subjects) == 1:
            axes.stairs(value, edges, fill=True, color=look["color"], alpha=0.1)
        reached = np.cumsum(value) / value.sum()
        first, last = np.searchsorted(reached, [0.0005, 0.999])
        ends += [edges[first] - width, edges[last] + 2 * width]
    axes.set(xlim=(min(ends), max(ends)), ylabel=f"Share of scores, per {SCORE_BAND} points")
    axes.set_ylim(bottom=0)
    common.points_axis(axes, "A side’s score in one deal, in points")
    common.share_axis(axes)
    common.legend(figure, axes)
    return figure


def _boxes(frame: pl.DataFrame) -> Figure:
    subjects = common.by_subject(frame)
    figure, (axes,) = style.figure(common.rows_height(subjects))
    places = np.arange(len(subjects))
    at = {n: frame.filter(name=f"percentile_{n}")["value"].to_numpy() for n in (5, 25, 50, 75, 95)}
    axes.hlines(places, at[5], at[95], color=style.MUTED, linewidth=1, label="90% of scores")
    axes.hlines(places, at[25], at[75], color=style.BLUE, linewidth=9, label="The middle half")
    axes.plot(at[50], places, "o", color="white", mec=style.INK, ms=5.5, label="Median")
    axes.grid(axis="x")
    common.name_rows(axes, list(subjects))
    common.points_axis(axes, "A side’s score in one deal, in points")
    common.legend(figure, axes)
    return figure


def leads(frame: pl.DataFrame) -> Figure:
    figure, (axes,) = style.figure(2.9)
    subjects = common.series(frame)
    for part, look in subjects:
        middle = part["lead"] + part["width"] / 2
        axes.plot(middle, part["value"], marker="o", ms=3.5, **look)
        if len(subjects) <= common.MOST_OVERLAID:
            axes.vlines(middle, part["low"], part["high"], color=look["color"], linewidth=0.8)
    axes.axhline(0.5, color=style.MUTED, linewidth=0.6)
    axes.set(ylabel="Matches won by the leader", ylim=(0, 1.03))
    axes.set_xlim(left=0)
    common.points_axis(axes, "Lead before a deal, in points")
    common.share_axis(axes)
    common.legend(figure, axes)
    return figure


def starting_hands(frame: pl.DataFrame) -> Figure:
    kinds = frame["dealt"].unique(maintain_order=True).to_list()
    rows = -(-len(kinds) // 3)
    figure, panels = style.figure(0.5 + 1.9 * rows, rows, 3, sharey=True)
    for axes, kind in zip(panels, kinds, strict=False):
        axes.axhline(0, color=style.MUTED, linewidth=0.6)
        for part, look in common.series(frame):
            figures = part.filter(dealt=kind)["number", "value", "low", "high"].cast(pl.Float64)
            number, value, low, high = figures.to_numpy().T
            axes.plot(number, value, marker="o", markersize=3, **look)
            axes.vlines(number, low, high, color=look["color"], linewidth=1)
        axes.set_xlabel(style.label(f"{kind} dealt", 16))
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.yaxis.set_major_formatter(style.thousands())
        axes.grid(axis="y")
    for axes in panels[::3]:
        axes.set_ylabel("Margin, in points")
    for axes in panels[len(kinds) :]:
        axes.remove()
    common.legend(figure, panels[0])
    return figure


def _percentage(share: float) -> str:
    if share < 0.13:  # no room within its bar
        return ""
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def endings(frame: pl.DataFrame) -> Figure:
    subjects = common.by_subject(frame)
    figure, (axes,) = style.figure(common.rows_height(subjects))
    left = np.zeros(len(subjects))
    for name, (label, colour, ink) in _ENDINGS.items():
        if name not in frame["name"]:
            continue
        shares = np.array([part.filter(name=name)["value"].sum() for part in subjects.values()])
        bars = axes.barh(range(len(shares)), shares, 0.66, left=left, color=colour, label=label)
        texts = [_percentage(share) for share in shares]
        axes.bar_label(bars, texts, label_type="center", color=ink)
        left += shares
    common.name_rows(axes, list(subjects))
    if len(subjects) == 1:
        axes.set_yticks([])
    axes.set(xlim=(0, 1), xlabel="Share of deals")
    axes.xaxis.set_major_formatter(style.percent())
    common.legend(figure, axes)
    return figure
