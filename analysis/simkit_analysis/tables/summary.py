"""The few figures that `simkit run` prints. They come from the light tally alone."""

from collections.abc import Iterator, Sequence

import polars as pl

from simkit.inputs.messages import counted
from simkit.rules.option import value_text
from simkit.runs.reading.folder import Run
from simkit.runs.request.spec import RunSpec
from simkit_analysis.tables import closure, melds, scores
from simkit_analysis.tables.figures import Figure, figure, tidy
from simkit_analysis.tables.subjects import RunLike, Subject, Subjects, game_title, policy_names


def summary(run: RunLike) -> pl.DataFrame:
    """Scores, bonuses, melds and closure, each with its count and its 95% interval."""
    subjects = Subjects([run])
    return pl.concat([tidy(subjects.each_side, _of_side), tidy(subjects.tables, _of_table)])


def _of_side(side: Subject) -> Iterator[Figure]:
    yield scores.mean_score(side)
    yield from scores.match_wins(side)
    yield from scores.bonuses(side)
    yield figure("red_three_points", "Red three points", "points", side.moments("red_three_points"))
    yield from melds.meld_counts(side)
    yield melds.capture_count(side)


def _of_table(table: Subject) -> Iterator[Figure]:
    yield from closure.endings(table)
    yield closure.mean_turns(table)
    yield from scores.match_totals(table)
    if table.cell.legs == 1 and not table.cell.pooled:
        margins = [table.tallies.margin("score", cell) for cell, _ in table.members]
        yield figure("margin", "Side 0’s margin a deal", "points", margins)


def games(spec: RunSpec) -> str:
    """`Samba for 4`, or only `Samba` if the number of players varies."""
    titles = {game_title(cell.rules) for cell in spec.cells}
    return titles.pop() if len(titles) == 1 else min(titles).rpartition(" for ")[0]


def description(run: Run) -> str:
    """What was played, in a sentence."""
    cell, kind = run.cells[0], run.spec.kind
    played = counted(run.deal_count, "deal")
    if cell.matches:
        played = f"{counted(sum(run.units_played) * cell.legs, 'match', 'matches')} ({played})"
    names = [name for name, _ in policy_names(run.cells)]
    who = f"{names[0]} on both sides" if len(names) == 1 else " against ".join(names)
    if len(names) == 2 and cell.legs == 1:
        who = f"{names[0]} as side 0 against {names[1]}"
    if kind == "sweep":
        who = counted(len(run.cells), "setting")
    elif len(names) > 2:
        who = f"{len(names)} policies in {counted(len(run.cells), 'pairing')}"
    details = [
        f"{name} = {value_text(value)}"
        for name, value in cell.rules.changes().items()
        if all(getattr(other.rules, name) == value for other in run.cells)
    ]
    if cell.handicap:
        details.append(f"with a handicap of {cell.totals[0]:,}")
    elif any(cell.totals):
        details.append(f"from totals of {cell.totals[0]:,} and {cell.totals[1]:,}")
    if cell.legs == 2:
        details.append("the same cards played from both sides")
    return ", ".join([f"{played} of {games(run.spec)}", who, *details, f"seed {cell.seed}."])


def caption(runs: Sequence[Run]) -> str:
    """What a chart of these runs says of itself."""
    return " ".join(f"{description(run)} {shortfall(run)}".strip() for run in runs)


def shortfall(run: Run) -> str:
    """How much of an unfinished run is there, or nothing for a complete one."""
    if run.complete:
        return ""
    legs = run.cells[0].legs
    played, wanted = sum(run.units_played) * legs, sum(run.spec.units) * legs
    goal = "at least " if run.manifest.stopping_rule else ""
    return f"This run is partial: it holds {played:,} of {goal}{wanted:,} {run.spec.counted}."
