"""The two drawings of a strategy card: its worked example, and its strength by its lines."""

import textwrap
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch
from matplotlib.ticker import MaxNLocator

from simkit_analysis.charts import style
from simkit_analysis.charts.common import margin_curve
from simkit_analysis.discovering.example import MOST_CARDS, Example, signed
from simkit_analysis.stats.intervals import Estimate


def draw_example(axes: Axes, example: Example) -> None:
    """The hand as cards, each with its sum and the numbers of its lines."""
    axes.set(xlim=(-0.5, max(len(example.cards), MOST_CARDS) - 0.5), ylim=(-0.85, 1.45))
    axes.set_axis_off()
    for place, card in enumerate(example.cards):
        raised, edge = 0.12 * card.is_thrown, style.BLUE if card.is_thrown else style.MUTED
        for behind in reversed(range(min(card.copies, 4))):
            corner = place - 0.3 + 0.05 * behind, raised + 0.04 * behind
            outline = {"facecolor": "white", "edgecolor": edge, "linewidth": 1 + card.is_thrown}
            axes.add_patch(FancyBboxPatch(corner, 0.56, 0.95, "round,pad=0.04", **outline))  # type: ignore[arg-type]
        colour = "#c62828" if card.suit in ("♦", "♥") else style.INK
        under = card.suit or (f"×{card.copies}" if card.copies > 1 else "")
        face, size = f"{card.rank}\n{under}".strip(), 13 if len(card.rank) < 3 else 8
        axes.text(
            place - 0.02, raised + 0.47, face, size=size, color=colour, ha="center", va="center"
        )
        axes.text(place, -0.2, signed(card.points), size=11, weight="bold", ha="center", va="top")
        lines = ",".join(map(str, card.lines))
        said = (
            textwrap.fill(f"line{'s' * (len(card.lines) > 1)} {lines}", 11) if lines else "no line"
        )
        axes.text(place, -0.5, said, size=7, color=style.MUTED, ha="center", va="top")
        if card.is_thrown:
            axes.text(place, 1.28, "throw", color=style.BLUE, weight="bold", ha="center")


def draw_curve(axes: Axes, by_size: Mapping[int, Estimate]) -> None:
    """The card's margin by the number of its lines."""
    margin_curve(axes, [*by_size], [*by_size.values()])
    axes.set(xlabel="Lines kept", ylabel="Points a deal")
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
