"""What a sweep finds, in words."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from simkit.inputs.messages import listed
from simkit_analysis.sweeping.changes import Change, change_of
from simkit_analysis.sweeping.measures import HEADLINES, Measure
from simkit_analysis.sweeping.result import Sweep
from simkit_analysis.tables.summary import in_game

_FIRST = "The first policy's "
_TOLD = (*HEADLINES, "deals_won", "deals_to_show", "matches_to_show")


def findings(sweep: Sweep) -> list[str]:
    """Each main measure's lowest and highest setting, always in the order of the settings."""
    sentences = []
    for measure in sweep.measures:
        if measure.name in _TOLD and (change := _change(sweep, measure)):
            before, after = (_at(sweep, measure, row) for row in (change.before, change.after))
            verb = "shows no clear change: it goes"
            if change.is_clear:
                verb = "rises" if change.rises else "falls"
            what = _subject(sweep, measure)
            unit = "" if measure.percent else f" ({measure.unit})"
            sentences.append(f"T{what[1:]}{unit} {verb} from {before} to {after}.")
    return sentences


def headline(sweep: Sweep, measures: Sequence[Measure]) -> str:
    """For a chart of these measures: of the first that clearly changes."""
    varied, where = listed(sweep.varied, "and"), in_game([sweep.run])
    changes = [(measure, change) for measure in measures if (change := _change(sweep, measure))]
    for measure, change in changes:
        if not change.is_clear:
            continue
        what = _subject(sweep, measure)
        if change.spans_all and len(sweep.varied) == 1 and sweep.is_numeric(varied):
            return f"Raising {varied} {'raises' if change.rises else 'lowers'} {what}{where}"
        highest = change.after if change.rises else change.before
        return f"{sweep.run.spec.labels[highest['cell']]} gives the highest {what[4:]}{where}"
    what = _subject(sweep, measures[0]) if len(measures) == 1 else "these figures"
    return f"Changing {varied} makes no clear difference to {what}{where}" if changes else ""


def _change(sweep: Sweep, measure: Measure) -> Change | None:
    order = [
        pl.col(column) if sweep.is_numeric(key) else pl.col("cell").min().over(column)
        for key, column in zip(sweep.varied, sweep.columns, strict=True)
    ]
    return change_of(sweep.table.filter(measure=measure.name).sort(order))


def _subject(sweep: Sweep, measure: Measure) -> str:
    """It starts with `the `."""
    first, label = sweep.run.cells[0].policies[0].name, measure.label
    if label.startswith(_FIRST):
        return f"the {label.removeprefix(_FIRST)} of {first}"
    if measure.name == "deals_won":
        return f"the share of deals won by {first}"
    words = label.removeprefix("The ").lower()
    return f"the points from {words}" if measure.name.endswith("_points") else f"the {words}"


def _at(sweep: Sweep, measure: Measure, row: dict[str, Any]) -> str:
    shown = measure.show(row["value"], row["low"], row["high"])
    return f"{shown} at {sweep.run.spec.labels[row['cell']]}"
