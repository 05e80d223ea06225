"""The one chart of every study: bars with their intervals, and a panel for each game."""

import polars as pl
from matplotlib.figure import Figure

from results.scripts.study import ESTIMATE

INK, MUTED = "#1f2328", "#636c76"
COLOURS = ("#0072b2", "#56b4e9", "#e69f00")  # Okabe and Ito's, for colour-blind readers too


def bars(
    frame: pl.DataFrame, title: str, axis: str, signed: bool = True, digits: int = 0
) -> Figure:
    """It has a row for each `label`, and in it a bar for each `player`."""
    labels, players, games = (
        frame[key].unique(maintain_order=True).to_list() for key in ("label", "player", "game")
    )
    height = 1.6 + (0.1 + 0.2 * len(players)) * len(labels)
    figure = Figure((9.6, height), dpi=150, layout="constrained")
    panels = figure.subplots(1, len(games), sharex=True, sharey=True, squeeze=False)[0]
    thick = 0.75 / len(players)
    for game, axes in zip(games, panels, strict=True):
        for label, player, value, low, high in (
            frame.filter(game=game).select("label", "player", *ESTIMATE).rows()
        ):
            number = players.index(player)
            place = labels.index(label) + (number + 0.5 - len(players) / 2) * thick
            colour = COLOURS[-1 if number and number == len(players) - 1 else number]
            axes.barh(place, value, 0.9 * thick, color=colour, label=player)
            axes.hlines(place, low, high, color=INK, linewidth=1)
            reach, form = max(high - value, 10**-digits), f",.{digits}f"
            text = f"{value:{'+' if signed else ''}z{form}} ±{reach:{form}}".replace("-", "−")
            axes.annotate(
                text,
                (max(high, 0), place),
                (4, 0),
                textcoords="offset points",
                va="center",
                size=8.5,
            )
        axes.axvline(0, color=MUTED, linewidth=0.6)
        axes.set_title(game, size=11, weight="bold")
        axes.locator_params(axis="x", nbins=5 if len(games) < 3 else 3)
        axes.spines[["left", "top", "right"]].set_visible(False)
        axes.tick_params(labelsize=9.5, left=False)
    left, right = min([0, *frame["low"]]), max([0, *frame["high"]])
    panels[0].set_xlim(
        left - 0.03 * (right - left), right + 0.16 * max(len(games), 2) * (right - left)
    )
    panels[0].set_yticks(range(len(labels)), labels)
    panels[0].set_ylim(len(labels) - 0.5, -0.5)
    if len(players) > 1:
        handles, names = panels[0].get_legend_handles_labels()
        keys = dict(zip(names, handles, strict=True))
        figure.legend(keys.values(), keys, loc="outside upper right", ncols=3, frameon=False)
    figure.suptitle(title, x=0.01, ha="left", weight="bold", size=12)
    figure.supxlabel(f"{axis}, with 95% intervals", size=9.5, color=MUTED)
    return figure
