"""Every chart by its name, which is also the name of its PNG and SVG files."""

from collections.abc import Callable
from typing import NamedTuple

from matplotlib.figure import Figure

from simkit_analysis.charts import closure, melds, scores, style
from simkit_analysis.tables.catalogue import Frames

MOST_SUBJECTS = 24


class Entry(NamedTuple):
    title: str
    table: str
    """The table that has its figures and their intervals."""
    draw: Callable[[Frames], Figure]


CHARTS = {
    "score_parts": Entry("What a score is made of", "score_parts", scores.score_parts),
    "group_shapes": Entry(
        "A side’s groups, by rank and length", "group_shapes", melds.group_shapes
    ),
    "run_spans": Entry("A side’s runs, by lowest card and length", "run_spans", melds.run_spans),
    "wild_melds": Entry("A side’s wild melds, by length", "wild_melds", melds.wild_melds),
    "endings": Entry("How deals end", "closure", closure.endings),
    "closure_curve": Entry("When deals end", "closure_curve", closure.closure_curve),
    "opening_curve": Entry("When sides open", "opening_curve", closure.opening_curve),
    "capture_sizes": Entry("A side’s captures, by size", "capture_sizes", melds.capture_sizes),
    "score_spread": Entry("How scores spread", "score_bands", scores.score_spread),
    "starting_hands": Entry(
        "What a starting hand is worth", "starting_hands", scores.starting_hands
    ),
    "match_lengths": Entry("When matches end", "match_lengths", closure.match_lengths),
    "leads": Entry("What a lead is worth", "leads", scores.leads),
}


def draw(name: str, frames: Frames) -> Figure | None:
    """A chart, unless it would show nothing or too many subjects to read."""
    entry = CHARTS[name]
    if not 1 <= frames.pooled(entry.table)["subject"].n_unique() <= MOST_SUBJECTS:
        return None
    with style.styled():
        return entry.draw(frames)
