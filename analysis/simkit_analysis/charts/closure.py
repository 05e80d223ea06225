"""Charts of how deals open and end."""

import numpy as np
from matplotlib.figure import Figure

from simkit_analysis.charts import common, style
from simkit_analysis.tables.catalogue import Frames

_TURN = "Turn, counting every player’s"
_ENDINGS = {
    "ended_out": ("Going out", style.BLUE, "white"),
    "ended_stock": ("End of the stock", style.ORANGE, style.INK),
    "ended_stalled": ("Stalled", style.MUTED, "white"),
}


def closure_curve(frames: Frames) -> Figure:
    return common.curves(frames, "closure_curve", "turn", _TURN, "Deals that are over")


def opening_curve(frames: Frames) -> Figure:
    return common.curves(frames, "opening_curve", "turn", _TURN, "Sides that have opened")


def match_lengths(frames: Frames) -> Figure:
    return common.curves(frames, "match_lengths", "deal", "Deals played", "Matches that are over")


def _percentage(share: float) -> str:
    if share < 0.13:  # no room within its bar
        return ""
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def endings(frames: Frames) -> Figure:
    subjects = common.by_subject(frames["closure"])
    figure, (axes,) = style.figure(common.rows_height(subjects))
    left = np.zeros(len(subjects))
    for name, (label, colour, ink) in _ENDINGS.items():
        if name not in frames["closure"]["name"]:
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
