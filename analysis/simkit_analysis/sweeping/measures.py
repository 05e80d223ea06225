"""The few figures that a sweep gives for every setting."""

from collections.abc import Callable
from typing import NamedTuple

from simkit.counting.measures import BOTH
from simkit.runs.request.spec import Cell
from simkit_analysis.stats.intervals import Estimate, Moments, amount, mean, rate, share
from simkit_analysis.tables.numbers import Shown, show
from simkit_analysis.tables.subjects import Tallies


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
