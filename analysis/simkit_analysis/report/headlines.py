"""What each of the common charts shows, in a line that can head it."""

from typing import Any

import polars as pl

from simkit.inputs.messages import counted
from simkit_analysis.tables.catalogue import Frames
from simkit_analysis.tables.caveats import of_one_training
from simkit_analysis.tables.figures import shown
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
        return _of_starting_hands(frames[chart])
    if chart == "leads":
        return _of_leads(frames[chart])
    if chart not in _FIGURES:
        return ""
    table, name, form = _FIGURES[chart]
    rows = frames.pooled(table).filter(name=name)
    found = rows.drop_nulls("value").sort("value", maintain_order=True).to_dicts()
    if not found:
        return ""
    least, most = found[0], found[-1]
    if len(found) == 1:
        return form.format(shown(most)) + in_game(runs) + _whose(most, rows)
    highest = f"{form.format(shown(most))} for {most['subject']}"
    return f"{highest}, and {shown(least)} for {least['subject']}"


def _of_starting_hands(hands: pl.DataFrame) -> str:
    rows = hands.filter(name="dealt_wilds", subject=hands["subject"][0]).to_dicts()
    if len(rows) < 2:
        return ""
    fewest, most = rows[0], rows[-1]
    return (
        f"The margin is {shown(fewest)} with {counted(fewest['number'], 'wild')} dealt, and "
        f"{shown(most)} with {most['number']}{_whose(most, hands)}"
    )


def _of_leads(leads: pl.DataFrame) -> str:
    row = leads.filter(subject=leads["subject"][0]).row(-1, named=True)
    return f"A lead of {row['figure']} wins {shown(row)} of matches{_whose(row, leads)}"


def _whose(row: dict[str, Any], among: pl.DataFrame) -> str:
    return f", for {row['subject']}" if among["subject"].n_unique() > 1 else ""
