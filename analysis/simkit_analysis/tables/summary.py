"""A run in brief: the few figures that `simkit run` prints, and the words that describe it."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from simkit.inputs.messages import counted, listed
from simkit.rules.option import value_text
from simkit.rules.presets import preset
from simkit.runs.reading.folder import Run
from simkit.runs.request.caveats import caveat, warn_of_caveats
from simkit.runs.request.spec import RunSpec
from simkit_analysis.tables import closure, melds, scores
from simkit_analysis.tables.figures import Figure, figure, tidy
from simkit_analysis.tables.names import key_to_names, short_names
from simkit_analysis.tables.subjects import RunLike, Subject, Subjects, game_title, policy_names

_MOST_LETTERS_OF_NAMES = 60


def is_retrained(run: Run) -> bool:
    return "retrain" in run.spec.experiment


def of_one_training(runs: Iterable[Run]) -> str:
    """The note on a retrained sweep's stored deals, which only its first trainings played."""
    if not any(map(is_retrained, runs)):
        return ""
    return "These figures are those of one training, without the noise between trainings."


def summary(run: RunLike, *others: RunLike) -> pl.DataFrame:
    """Scores, bonuses, melds and closure, each with its count and its 95% interval.

    The column `run` tells several runs apart.
    """
    subjects = Subjects([run, *others])
    warn_of_caveats(cell for each in subjects.runs for cell in each.cells)
    return pl.concat([tidy(subjects.each_side, _of_side), tidy(subjects.tables, _of_table)])


def _of_side(side: Subject) -> Iterator[Figure]:
    yield scores.mean_score(side)
    yield from scores.match_wins(side)
    yield from scores.bonuses(side)
    red_threes = side.moments("red_three_points")
    yield figure("red_three_points", "Red three points", "points", red_threes, signed=True)
    yield from melds.meld_counts(side)
    yield melds.capture_count(side)


def _of_table(table: Subject) -> Iterator[Figure]:
    yield from closure.endings(table)
    yield closure.mean_turns(table)
    yield from scores.match_totals(table)
    if table.cell.legs == 1 and not table.cell.pooled:
        margins = [table.tallies.margin("score", cell) for cell, _ in table.members]
        yield figure("margin", "Side 0’s margin a deal", "points", margins, signed=True)


def games(spec: RunSpec) -> str:
    """The title of a run's game: `Samba for 4`, or `Samba` if the number of players varies."""
    titles = {game_title(cell.rules) for cell in spec.cells}
    return titles.pop() if len(titles) == 1 else min(titles).rpartition(" for ")[0]


def in_game(runs: Sequence[Run]) -> str:
    """The end of a finding, such as ` in Manzana`, or nothing if the runs are of several games."""
    titles = {preset(run.cells[0].rules.game).title for run in runs}
    return f" in {titles.pop().removeprefix('Canasta ')}" if len(titles) == 1 else ""


def description(run: Run) -> str:
    """What was played, and by whom."""
    cell = run.cells[0]
    played = counted(run.deal_count, "deal")
    if cell.matches:
        played = f"{counted(sum(run.units_played) * cell.legs, 'match', 'matches')} ({played})"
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
    words = [f"{played} of {games(run.spec)}", _who(run), *details, f"seed {cell.seed}."]
    return " ".join(filter(None, [", ".join(words), what_is_shared(run)]))


def _who(run: Run) -> str:
    is_sweep = run.spec.kind == "sweep"
    named = policy_names(run.cells[:1] if is_sweep else run.cells)
    names = [name for name, _ in named]
    if len(names) > 2:
        who = listed(short_names(named).values(), "and")
        who = who if len(who) <= _MOST_LETTERS_OF_NAMES else f"{len(names)} policies"
        return f"played by {who} in {counted(len(run.cells), 'pairing')}"
    who = f"{names[0]} on both sides" if len(names) == 1 else " against ".join(names)
    if len(names) == 2 and run.cells[0].legs == 1:
        who = f"{names[0]} as side 0 against {names[1]}"
    if not is_sweep:
        return who
    retrained = ", retrained" if is_retrained(run) else ""
    varied = listed(run.spec.settings[0] if run.spec.settings else (), "and")
    return f"{who}{retrained} at {counted(len(run.cells), 'setting')}{varied and f' of {varied}'}"


def what_is_shared(run: Run) -> str:
    """What the names of a field leave unsaid."""
    named = policy_names(run.cells)
    if run.spec.kind != "compare" or len(named) <= 2:
        return ""
    base = run.spec.experiment.get("discards_of")
    shared = f"Every discard goes with the take and play of {base}." if base else ""
    return " ".join(filter(None, [shared, key_to_names(named)]))


def caption(runs: Sequence[Run]) -> str:
    """What a chart of these runs says of itself."""
    said = [text for run in runs for text in (description(run), shortfall(run))]
    return " ".join(filter(None, [*said, caveat(cell for run in runs for cell in run.cells)]))


def shortfall(run: Run) -> str:
    """How much of an unfinished run is there, or nothing for a complete one."""
    if run.complete:
        return ""
    legs = run.cells[0].legs
    played, wanted = sum(run.units_played) * legs, sum(run.spec.units) * legs
    goal = "at least " if run.manifest.stopping_rule else ""
    return f"This run is partial: it holds {played:,} of {goal}{wanted:,} {run.spec.counted}."
