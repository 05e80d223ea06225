"""What a sweep finds, in words."""

from collections.abc import Sequence
from typing import Any

from simkit.inputs.messages import listed
from simkit_analysis.sweeping.measures import HEADLINES, Measure
from simkit_analysis.sweeping.result import Sweep
from simkit_analysis.tables.summary import in_game

_FIRST = "The first policy's "
_TOLD = (*HEADLINES, "deals_won", "deals_to_show", "matches_to_show")


def findings(sweep: Sweep) -> list[str]:
    """Each main measure at two settings, which are always in their own order."""
    sentences = []
    for measure in sweep.measures:
        if measure.name in _TOLD and (change := sweep.change(measure)):
            before, after = (_at(sweep, measure, row) for row in (change.before, change.after))
            verb = "shows no clear change: it goes"
            if change.is_clear:
                verb = "rises" if change.rises else "falls"
            what = _subject(sweep, measure)
            unit = "" if measure.percent else f" ({measure.unit})"
            sentences.append(f"T{what[1:]}{unit} {verb} from {before} to {after}.")
    return sentences


def headline(sweep: Sweep, measures: Sequence[Measure]) -> str:
    """For a chart of these measures: of the first that clearly changes, or else the question."""
    varied, where, labels = listed(sweep.varied, "and"), in_game([sweep.run]), sweep.run.spec.labels
    for measure in measures:
        if not ((change := sweep.change(measure)) and change.is_clear):
            continue
        what = _subject(sweep, measure)
        if change.trend:
            return f"Raising {varied} {'raises' if change.trend > 0 else 'lowers'} {what}{where}"
        if change.highest:
            return f"{labels[change.highest['cell']]} gives the highest {what[4:]}{where}"
        less, more = sorted((change.before, change.after), key=lambda row: row["value"])
        return (
            f"T{what[1:]}{where} is higher at {labels[more['cell']]} than at {labels[less['cell']]}"
        )
    what = _subject(sweep, measures[0]) if len(measures) == 1 else "these figures"
    return f"{'Does' if len(sweep.varied) == 1 else 'Do'} {varied} change {what}{where}?"


def _subject(sweep: Sweep, measure: Measure) -> str:
    """It starts with `the `."""
    first, label = sweep.run.cells[0].names[0], measure.label
    if label.startswith(_FIRST):
        return f"the {label.removeprefix(_FIRST)} of {first}"
    if measure.name == "deals_won":
        return f"the share of deals won by {first}"
    words = label.removeprefix("The ").lower()
    return f"the points from {words}" if measure.name.endswith("_points") else f"the {words}"


def _at(sweep: Sweep, measure: Measure, row: dict[str, Any]) -> str:
    shown = measure.show(row["value"], row["low"], row["high"])
    return f"{shown} at {sweep.run.spec.labels[row['cell']]}"
