"""Playing a comparison: every pairing on the same cards, and every deal from both sides."""

import logging
import math
import os
import shlex
from collections.abc import Mapping, Sequence

import msgspec
import polars as pl

from simkit.errors import InputError
from simkit.policies.labels import split_label
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, parse_totals
from simkit.runs.playing.runner import play_run
from simkit.runs.reading.folder import Run
from simkit.runs.request.arguments import game_words, rules_in_force, units_asked
from simkit.runs.request.cell import Cell
from simkit.runs.request.limits import MAX_UNITS
from simkit.runs.request.spec import RunSpec, choose_seed
from simkit.runs.rows.hooks import Progress, StoppingRule
from simkit.runs.rows.tallies import FULL, Reducer
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.comparing.design import Design, design_of
from simkit_analysis.comparing.entrants import discards_base, line_up
from simkit_analysis.comparing.luck_tally import LUCK
from simkit_analysis.comparing.pair_tally import PAIRED, PairedSums

DEFAULT_DEALS = 20_000
DEFAULT_CAP = 10_000_000
LEAST_PRECISION = 1e-6
ALL_TALLIES = FULL + PAIRED + LUCK


def compare(
    game: str | os.PathLike[str] | Rules,
    policies: Sequence[str | Policy] = (),
    *,
    discards: bool = False,
    against: str | Policy | None = None,
    why: bool = False,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    deals: int | None = None,
    matches: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    totals: tuple[int, int] = (0, 0),
    handicap: int | None = None,
    compiled: bool = True,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    summary_only: bool = False,
    progress: Progress | None = None,
    command: str | None = None,
    title: str = "",
) -> Comparison:
    """Play policies against each other into a new run folder, as `simkit compare` does.

    `deals` and `matches` count pairs for each pairing. With `precision`, play goes on until every
    margin is known to within that many points a deal, and `deals` is the cap. `totals` belong
    to the sides, and `handicap` is a total that the first policy of each pairing starts with.
    `why` also splits each margin turn by turn.
    """
    units = units_asked(deals, matches, DEFAULT_DEALS if precision is None else DEFAULT_CAP)
    if precision is not None:
        _check_precision(precision, units, matches)
    if why and (matches is not None or handicap):
        raise InputError(
            "--why splits the margin of single deals, so not of matches or with a handicap."
        )
    in_force = rules_in_force(game, players, rules)
    named = [policies] if isinstance(policies, str | Policy) else list(policies)
    field, place = line_up(named, in_force, discards=discards, against=against, compiled=compiled)
    names = tuple(policy.name for policy in field)
    base = discards_base(named) if discards else ""
    base = base if isinstance(base, str) else base.typed
    cap = None if precision is None else units
    design = Design(names, place, precision, cap, why, split_label(base)[1])
    seed, totals = choose_seed(seed), parse_totals(totals)
    if handicap and (any(totals) or (place is None and len(field) > 2)):
        raise InputError("A handicap needs two policies or --against, and goes in place of totals.")
    start = parse_totals((handicap, 0)) if handicap else totals
    cells = tuple(
        Cell(in_force, (field[a], field[b]), seed, 2, matches is not None, start, bool(handicap))
        for a, b in design.pairings
    )
    spec = RunSpec(
        "compare",
        cells,
        (design.goal.first_look if design.goal else units,) * len(cells),
        labels=tuple(f"{names[a]} v {names[b]}" for a, b in design.pairings),
        experiment=msgspec.to_builtins(design),
        title=title,
    )
    if command is None:
        words = ["simkit", "compare", *game_words(in_force, totals)]
        words += [policy if isinstance(policy, str) else policy.typed for policy in named]
        words += ["--discards"] if discards else []
        words += ["--why"] if why else []
        words += ["--title", title] if title else []
        words += [] if place is None else ["--against", field[place].typed]
        words += ["--handicap", str(handicap)] if handicap else []
        words += [] if precision is None else ["--precision", str(precision)]
        command = shlex.join([*words, f"--{spec.counted}", str(units), "--seed", str(seed)])
    run = play_run(
        spec,
        out,
        command=command,
        reducer=ALL_TALLIES,
        summary_only=summary_only,
        stopping=_stopping_rule(design, cells),
        threads=threads,
        scheduler=scheduler,
        progress=progress,
    )
    explain(run, threads, progress)
    return Comparison(run)


def explain(run: Run, threads: int | None, progress: Progress | None) -> None:
    """Split the margins of a comparison that has just been played, if it asks for that."""
    if design_of(run).why:
        from simkit_analysis.comparing.why_split import split_margins

        logging.getLogger("simkit").info("Playing each differing turn both ways.")
        split_margins(run, threads, progress)


def hooks(run: Run) -> tuple[Reducer, StoppingRule | None]:
    """What the runner needs to go on with a stored comparison."""
    return ALL_TALLIES, _stopping_rule(design_of(run), run.cells)


def _stopping_rule(design: Design, cells: Sequence[Cell]) -> StoppingRule | None:
    goal = design.goal
    if goal is None:
        return None

    def next_look(_units: tuple[int, ...], tallies: list[pl.DataFrame]) -> list[int]:
        samples = [PairedSums(*both, goal).margin() for both in zip(tallies, cells, strict=True)]
        return goal.next_look(samples)

    return next_look


def _check_precision(precision: float, cap: int, matches: int | None) -> None:
    if matches is not None:
        raise InputError("A precision is in points a deal, so it goes with deals and not matches.")
    if not LEAST_PRECISION <= precision < math.inf:
        raise InputError(f"The precision must be {LEAST_PRECISION:f} or more, not {precision}.")
    if not isinstance(cap, int) or not 1 <= cap <= MAX_UNITS:
        raise InputError(f"The number of deals must be from 1 to {MAX_UNITS:,}, not {cap}.")
