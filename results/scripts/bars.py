"""The chart that sets the games side by side."""

import polars as pl
from matplotlib.figure import Figure

from results.scripts.study import ESTIMATE, GAMES
from simkit_analysis.charts import style


@style.styled()
def bars(frame: pl.DataFrame, title: str, axis: str) -> Figure:
    """A panel for each `game`, and in it a bar with its interval for each `label`."""
    labels = frame["label"].unique(maintain_order=True).to_list()
    figure, panels = style.figure(1.3 + 0.3 * len(labels), 1, len(GAMES), sharex=True, sharey=True)
    figure.set_figwidth(1.45 * style.WIDTH)
    for game, axes in zip(GAMES, panels, strict=True):
        rows = frame.filter(game=game)
        for label, value, low, high in rows.select("label", *ESTIMATE).rows():
            place = labels.index(label)
            axes.barh(place, value, 0.66, color=style.BLUE if value > 0 else style.VERMILION)
            axes.hlines(place, low, high, color=style.INK, linewidth=1)
            text = f"{round(value):+,} ±{max(high - value, 1):.0f}".replace("-", "−")
            at = (max(high, 0), place)
            axes.annotate(text, at, (4, 0), textcoords="offset points", va="center", size=8.5)
        axes.axvline(0, color=style.MUTED, linewidth=0.6)
        axes.set_title(game, loc="center", size=11)
        axes.locator_params(axis="x", nbins=5)
        axes.xaxis.set_major_formatter(style.thousands())
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
    left, right = min([0, *frame["low"]]), max([0, *frame["high"]])
    panels[0].set_xlim(left - 0.03 * (right - left), right + 0.34 * (right - left))
    panels[0].set_yticks(range(len(labels)), labels)
    panels[0].set_ylim(len(labels) - 0.5, -0.5)
    figure.suptitle(title, x=0.01, ha="left", weight="bold", size=12)
    figure.supxlabel(axis, size=9.5, color=style.MUTED)
    return figure
