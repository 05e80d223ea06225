"""What each of the common charts shows, in a line that can head it, if that is clear."""

from typing import Any

import polars as pl

from simkit.inputs.messages import listed
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import above_zero, pattern_of
from simkit_analysis.tables.catalogue import Frames
from simkit_analysis.tables.caveats import of_one_training
from simkit_analysis.tables.figures import estimate_of, shown
from simkit_analysis.tables.summary import in_game

_FIGURES = {
    "score_parts": ("scores", "score", "A side scores {} points a deal"),
    "group_shapes": ("melds", "groups", "A side ends a deal with {} groups"),
    "run_spans": ("melds", "runs", "A side ends a deal with {} runs"),
    "wild_melds": ("bonuses", "wild_canastas", "A side makes {} wild canastas a deal"),
    "endings": ("closure", "ended_out", "Somebody goes out in {} of deals"),
    "closure_curve": ("closure", "turns", "A deal lasts {} turns"),
    "opening_curve": ("openings", "opening_turn", "A side opens after {} turns"),
    "capture_sizes": ("captures", "size", "A captured pile holds {} cards"),
    "score_spread": ("scores", "percentile_50", "The median score is {} points"),
    "match_lengths": ("matches", "match_length", "A match lasts {} deals"),
}
"""By chart: the table, the figure, and the words for it."""


def headline(chart: str, frames: Frames) -> str:
    """Nothing, if the run has no figure that could head the chart."""
    runs = frames.subjects.runs
    if of_one_training(runs):
        return ""
    if chart == "starting_hands":
        return _of_starting_hands(frames[chart], any(run.spec.matches for run in runs))
    if chart == "leads":
        return _of_leads(frames[chart])
    if chart not in _FIGURES:
        return ""
    table, name, form = _FIGURES[chart]
    rows = frames.pooled(table).filter(name=name)
    found = rows.drop_nulls("value").to_dicts()
    if len(found) == 1:
        return form.format(shown(found[0])) + in_game(runs) + _whose(found[0], rows)
    if not (apart := pattern_of([*map(estimate_of, found)]).apart):
        return ""
    less, more = (found[at] for at in apart)
    higher = f"{form.format(shown(more))} for {more['subject']}"
    return f"{higher}, and {shown(less)} for {less['subject']}"


def _of_starting_hands(hands: pl.DataFrame, of_matches: bool) -> str:
    panels = hands.filter(subject=hands["subject"][0]).partition_by("dealt")
    trends = {
        rows["dealt"][0].lower(): pattern_of(
            [*map(estimate_of, rows.to_dicts())],
            along=rows["number"].to_list(),
            sizes=rows["of"].to_list(),
            correlation="any" if of_matches else "two sides",
            claims=len(panels),
        ).trend
        for rows in panels
    }
    said = [
        f"{verb} with the {listed(kinds, 'and')}"
        for sign, verb in ((1, "rises"), (-1, "falls"))
        if (kinds := [kind for kind, trend in trends.items() if trend == sign])
    ]
    whose = _whose(hands.row(0, named=True), hands)
    return f"A side’s margin {' dealt, and '.join(said)} dealt{whose}" if said else ""


def _of_leads(leads: pl.DataFrame) -> str:
    row = leads.filter(subject=leads["subject"][0]).row(-1, named=True)
    value, low, high = estimate_of(row)
    if not above_zero([Estimate(value - 0.5, low - 0.5, high - 0.5)]):
        return ""
    return f"A lead of {row['figure']} wins {shown(row)} of matches{_whose(row, leads)}"


def _whose(row: dict[str, Any], among: pl.DataFrame) -> str:
    return f", for {row['subject']}" if among["subject"].n_unique() > 1 else ""
