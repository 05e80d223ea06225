"""The figures of luck and skill, which a sweep with two policies adds."""

from collections.abc import Mapping

from simkit.runs.request.spec import Cell
from simkit.runs.rows.tallies import FULL, Reducer
from simkit_analysis.comparing.luck_tally import LUCK
from simkit_analysis.stats import series
from simkit_analysis.stats.intervals import UNKNOWN, Estimate
from simkit_analysis.sweeping.measures import Measure

NOTE = (
    "These are about ordinary deals. The share won is the first policy's, and the spread is the "
    "standard deviation of one deal's margin. Skill shows once the "
    "better policy leads 19 times in 20, so the sooner it shows, the more a setting rewards it. "
    "That number is left out where neither policy is shown to be better."
)
NOT_TRAINED = (
    "An earlier release played this, and kept no sums of single deals for its second trainings. "
    "So how often a deal is won, its spread and the deals that show skill can't be had from it."
)

LUCK_MEASURES = (
    Measure("deals_won", "Deals won", "share of deals"),
    Measure("spread", "Spread of a deal's margin", "points"),
    Measure("deals_to_show", "Time for skill to show", "deals"),
    Measure("matches_to_show", "Time for skill to show", "matches"),
)


def reducer_for(cell: Cell) -> Reducer:
    return FULL + LUCK if cell.legs == 2 else FULL


def series_lengths(figures: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """The deals or matches that skill takes to show, from a setting's other figures."""
    found = {}
    if "deals_won" in figures:
        names = "margin", "standardised_margin", "deals_won"
        found["deals_to_show"] = series.deals_to_show(*(figures.get(n, UNKNOWN) for n in names))
    if "win_rate" in figures:
        found["matches_to_show"] = series.matches_to_show(figures["win_rate"])
    return found
