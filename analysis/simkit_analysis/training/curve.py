"""The learning curve of a training."""

import polars as pl
from matplotlib.figure import Figure

from simkit_analysis.charts import style


@style.styled()
def curve_chart(curve: pl.DataFrame, game: str, opponents: str) -> Figure:
    figure, (axes,) = style.figure(3.2)
    deals, margin, low, high = curve.cast(pl.Float64).to_numpy().T
    axes.axhline(0, color=style.MUTED, linewidth=0.6)
    axes.fill_between(deals, low, high, color=style.BLUE, alpha=0.18, linewidth=0)
    axes.plot(
        deals, margin, color=style.BLUE, marker="o", markersize=3.5 if len(deals) <= 30 else 0
    )
    axes.set_title(f"Learning {game}\nagainst {style.label(opponents, 60, 1)}")
    axes.set(xlabel="Deals of training", ylabel="Points a deal, with 95% band", xlim=(0, None))
    axes.locator_params(axis="x", nbins=6)
    axes.xaxis.set_major_formatter(style.thousands())
    axes.yaxis.set_major_formatter(style.thousands())
    axes.grid(axis="y")
    return figure
