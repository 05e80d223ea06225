"""Every table by its name, which is also the name of its CSV file."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import polars as pl

from simkit_analysis.tables import closure, melds, scores
from simkit_analysis.tables.figures import Figure, tidy
from simkit_analysis.tables.subjects import Subject, Subjects


class Entry(NamedTuple):
    title: str
    subjects: Literal["tables", "sides", "each_side"]
    figures: Callable[[Subject], Iterable[Figure]]


TABLES = {
    "score_parts": Entry("Points a deal, by part", "each_side", scores.score_parts),
    "score_shares": Entry("Each part’s share of the score", "each_side", scores.score_shares),
    "bonuses": Entry("How often a side earns each bonus", "each_side", scores.all_bonuses),
    "red_threes": Entry("A side’s red threes, by number", "sides", scores.red_threes),
    "melds": Entry("A side’s melds", "each_side", melds.melds),
    "meld_lengths": Entry("Melds a deal, by length", "sides", melds.meld_lengths),
    "group_ranks": Entry("Groups a deal, by rank", "sides", melds.group_ranks),
    "group_wilds": Entry("Groups a deal, by wilds", "sides", melds.group_wilds),
    "group_shapes": Entry("Groups a deal, by rank and length", "sides", melds.group_shapes),
    "run_suits": Entry("Runs a deal, by suit", "sides", melds.run_suits),
    "run_spans": Entry("Runs a deal, by span", "sides", melds.run_spans),
    "wild_melds": Entry("Wild melds a deal, by length", "sides", melds.wild_melds),
    "closure": Entry("Endings and length", "tables", closure.closure),
    "deal_lengths": Entry("Turns in a deal", "tables", closure.deal_lengths),
    "closure_curve": Entry("Deals over by each turn", "tables", closure.closure_curve),
    "going_out": Entry("Who goes out", "tables", closure.going_out),
    "openings": Entry("When a side opens", "sides", closure.openings),
    "opening_minimums": Entry("Openings, by minimum", "sides", closure.opening_minimums),
    "opening_curve": Entry("Sides open by each turn", "sides", closure.opening_curve),
    "captures": Entry("A side’s captures", "each_side", melds.captures),
    "capture_sizes": Entry("Captures a deal, by size", "sides", melds.capture_sizes),
    "scores": Entry("A side’s score in one deal", "each_side", scores.scores),
    "score_bands": Entry("Scores in bands", "sides", scores.score_bands),
    "first_player": Entry("The side that moves first", "tables", scores.first_player),
    "starting_hands": Entry(
        "A side’s margin, by its starting hand", "sides", scores.starting_hands
    ),
    "matches": Entry("The length of a match", "tables", scores.matches),
    "match_wins": Entry("Who wins", "each_side", scores.match_wins),
    "match_lengths": Entry("Matches over by each deal", "tables", scores.match_lengths),
    "leads": Entry("Matches won from a lead of so many points", "sides", scores.leads),
}


class Frames(dict[str, pl.DataFrame]):
    """The tables of some subjects, each made when it is first asked for."""

    def __init__(self, subjects: Subjects) -> None:
        super().__init__()
        self.subjects = subjects

    def __missing__(self, name: str) -> pl.DataFrame:
        self[name] = tidy(self.subjects_of(name), TABLES[name].figures)
        return self[name]

    def subjects_of(self, name: str) -> list[Subject]:
        subjects: list[Subject] = getattr(self.subjects, TABLES[name].subjects)
        return subjects

    def pooled(self, name: str) -> pl.DataFrame:
        """A table without the single sides of a policy that plays itself."""
        if TABLES[name].subjects != "each_side":
            return self[name]
        return self[name].filter(pl.col("subject").is_in([s.label for s in self.subjects.sides]))
