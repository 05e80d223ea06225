"""The few figures that a sweep gives for every setting, and whether they change between those."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from simkit.counting.measures import BOTH
from simkit.runs.request.spec import Cell
from simkit.runs.rows.tallies import FULL, Reducer
from simkit_analysis.comparing.tallies import LUCK
from simkit_analysis.stats import series
from simkit_analysis.stats.intervals import UNKNOWN, Estimate, Moments, amount, mean, rate, share
from simkit_analysis.stats.patterns import pattern_of
from simkit_analysis.tables.numbers import Shown, show
from simkit_analysis.tables.subjects import Tallies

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


class Measure(NamedTuple):
    """Something that is measured in every setting."""

    name: str
    label: str
    unit: str
    read: Callable[[Tallies, int], Estimate] | None = None
    """None, if the report's tally doesn't hold it."""
    applies: Callable[[Cell], bool] = lambda cell: True

    @property
    def percent(self) -> bool:
        return self.unit.startswith("share")

    @property
    def signed(self) -> bool:
        return self.name in ("margin", "first_advantage")

    @property
    def topic(self) -> str:
        """Measures with one topic share a chart and a table."""
        if self.name in ("margin", "win_rate"):
            return "margin"
        if self.read is None:
            return "luck"
        return "bonuses" if self.name.endswith("_points") else "game"

    def show(self, estimate: Estimate) -> Shown:
        return show(estimate, percent=self.percent, signed=self.signed)

    def subject(self, first: str) -> str:
        """Its name within a sentence, after `the`. `first` is the first policy."""
        if self.name in ("margin", "win_rate"):
            return f"{self.name.replace('_', ' ')} of {first}"
        if self.name == "closure_rate":
            return "share of deals that end by going out"
        if self.name == "deals_won":
            return f"share of deals won by {first}"
        words = self.label.removeprefix("The ").lower()
        return f"points from {words}" if self.topic == "bonuses" else words


def _of_table(
    estimate: Callable[[Moments], Estimate], measure: str
) -> Callable[[Tallies, int], Estimate]:
    return lambda tallies, cell: estimate(tallies.moments(measure, cell))


def _of_a_side(
    estimate: Callable[[Moments], Estimate], measure: str, bonus: str = ""
) -> Callable[[Tallies, int], Estimate]:
    def read(tallies: Tallies, cell: int) -> Estimate:
        points = getattr(tallies.cells[cell].rules, bonus) if bonus else 1
        found = estimate(tallies.moments(measure, cell, BOTH))
        return found.times(points) if points else Estimate(0.0, 0.0, 0.0)

    return read


def _margin(tallies: Tallies, cell: int) -> Estimate:
    first, second = tallies.cells[cell].policies
    if first.parts == second.parts:  # the two legs cancel for certain
        return Estimate(0.0, 0.0, 0.0)
    return mean(tallies.margin("score", cell))


_SIDE, _DEALS = "points a side a deal", "share of deals"
MEASURES = (
    Measure(
        "margin",
        "The first policy's margin",
        "points a deal",
        _margin,
        lambda cell: cell.legs == 2,
    ),
    Measure(
        "win_rate",
        "The first policy's win rate",
        "share of matches",
        lambda tallies, cell: share(tallies.moments("wins/matches", cell, 0)),
        lambda cell: cell.legs == 2 and cell.matches,
    ),
    Measure("closure_rate", "Closure by going out", _DEALS, _of_table(share, "ended_out")),
    Measure("turns", "Length of a deal", "turns", _of_table(amount, "turns")),
    Measure("score", "Score", _SIDE, _of_a_side(mean, "score")),
    Measure(
        "first_advantage",
        "The first player's advantage",
        "points a deal",
        _of_table(mean, "first_margin"),
    ),
    Measure("clean_points", "Clean canastas", _SIDE, _of_a_side(rate, "clean", "clean_bonus")),
    Measure("dirty_points", "Dirty canastas", _SIDE, _of_a_side(rate, "dirty", "dirty_bonus")),
    Measure(
        "samba_points",
        "Sambas",
        _SIDE,
        _of_a_side(rate, "sambas", "samba_bonus"),
        lambda cell: cell.rules.runs and cell.rules.samba_bonus > 0,
    ),
    Measure(
        "wild_canasta_points",
        "Wild canastas",
        _SIDE,
        _of_a_side(rate, "wild_canastas", "wild_bonus"),
        lambda cell: cell.rules.wild_melds and cell.rules.wild_bonus > 0,
    ),
    Measure("going_out_points", "Going out", _SIDE, _of_a_side(rate, "out", "going_out_bonus")),
    Measure(
        "concealed_points",
        "Going out concealed",
        _SIDE,
        _of_a_side(rate, "concealed", "concealed_bonus"),
        lambda cell: cell.rules.concealed_bonus > 0,
    ),
    Measure("red_three_points", "Red threes", _SIDE, _of_a_side(mean, "red_three_points")),
    Measure("captures", "Piles captured", "piles a side a deal", _of_a_side(rate, "captures")),
    Measure(
        "match_length",
        "Length of a match",
        "deals",
        _of_table(amount, "deals/matches"),
        lambda cell: cell.matches,
    ),
)
HEADLINES: tuple[str, ...] = (
    "margin",
    "win_rate",
    "closure_rate",
    "turns",
    "score",
    "first_advantage",
)
HEADLINES += ("match_length",)
"""The measures that the terminal prints and the page's findings tell."""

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


class AtSetting(NamedTuple):
    """A measure at one setting."""

    setting: str
    estimate: Estimate


class Trend(NamedTuple):
    """How a measure differs between two settings, which are in their own order.

    They are the ends of a slope, or the widest clear gap, or else just the first and the last.
    """

    before: AtSetting
    after: AtSetting
    is_clear: bool
    slope: int
    highest: AtSetting | None
    """The setting that is clearly above all the others."""

    @property
    def rises(self) -> bool:
        return self.after.estimate.value > self.before.estimate.value


def trend_of(
    figures: Sequence[AtSetting], is_scale: bool, freedom: int, claims: int
) -> Trend | None:
    """How a figure changes over the settings, which follow one rising number if `is_scale`."""
    known = [figure for figure in figures if math.isfinite(figure.estimate.reach)]
    if len(known) < 2:
        return None
    slope, apart, highest, _ = pattern_of(
        [figure.estimate if figure in known else UNKNOWN for figure in figures],
        along=range(len(figures)) if is_scale else None,
        correlation="positive",  # the settings are dealt the same cards
        freedom=freedom,
        claims=claims,
    )
    before, after = known[0], known[-1]
    if is_scale and apart and len(figures) == 2:
        slope = apart[1] - apart[0]
    elif slope * (after.estimate.value - before.estimate.value) <= 0:
        slope = 0
    if apart and not slope:
        before, after = (figures[at] for at in sorted(apart))
    best = None if highest is None else figures[highest]
    return Trend(before, after, bool(slope or apart), slope, best)
