"""Tuning a policy's parameters against a pool of opponents."""

import math
import os
import shlex
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from simkit.errors import InputError
from simkit.inputs.values import parse_name
from simkit.policies import parameters_of
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, parse_totals
from simkit.runs.reading.signatures import sign, sign_own_code
from simkit.runs.request.arguments import as_policy, game_words, rules_in_force, units_asked
from simkit.runs.request.limits import MAX_CELLS
from simkit.runs.request.spec import check_numbers, choose_seed
from simkit.runs.rows.hooks import Progress
from simkit.runs.workers.jobs import local_threads
from simkit.store.policy_copies import restore_copies
from simkit_analysis.comparing.entrants import named_apart
from simkit_analysis.saving import (
    is_same_play,
    new_folder,
    refuse_policy_file,
    reopened,
    stored_rules,
)
from simkit_analysis.tuning.generations import POLICY_FILE, Tuner, cells_of
from simkit_analysis.tuning.plan import (
    MAX_GENERATIONS,
    MAX_POPULATION,
    Plan,
    SavedTuning,
    plan_in,
)
from simkit_analysis.tuning.result import Tuning

DEFAULT_DEALS = 2_000
DEFAULT_GENERATIONS = 40
DEFAULT_STEP = 0.15
CHECK_FACTOR = 25
USUAL_OPPONENTS = ("club", "greedy")


def tune(
    game: str | os.PathLike[str] | Rules,
    policy: str | Policy,
    *,
    against: Sequence[str | Policy] = (),
    only: Sequence[str] = (),
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    deals: int | None = None,
    matches: int | None = None,
    generations: int = DEFAULT_GENERATIONS,
    population: int | None = None,
    step: float = DEFAULT_STEP,
    check: int | None = None,
    seed: int | None = None,
    totals: tuple[int, int] = (0, 0),
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    command: str | None = None,
) -> Tuning:
    """Search for better parameters and save them in a new folder, as `simkit tune` does.

    Each candidate plays `deals` or `matches` pairs against each opponent, and the result plays
    `check` fresh pairs. `only` holds names of parameters, or patterns such as `risk_*`.
    """
    units = units_asked(deals, matches, DEFAULT_DEALS)
    in_force = rules_in_force(game, players, rules)
    start = as_policy(policy, in_force)
    parameters = _chosen(start, [only] if isinstance(only, str) else only)
    if population is None:  # twice the usual size, since scores are noisy
        population = 2 * (4 + int(3 * math.log(len(parameters))))
    plan = Plan(
        command="",
        **stored_rules(in_force),
        totals=parse_totals(totals),
        policy=start,
        opponents=_pool(start, [against] if isinstance(against, str) else against, in_force),
        parameters=parameters,
        matches=matches is not None,
        units=units,
        check_units=CHECK_FACTOR * units if check is None else check,
        generations=generations,
        population=population,
        step=step,
        seed=choose_seed(seed),
    )
    _check(plan)
    plan = msgspec.structs.replace(plan, command=_command(plan) if command is None else command)
    refuse_policy_file(out, POLICY_FILE)

    def begin() -> SavedTuning:
        return SavedTuning(plan=plan, signatures=_signatures(plan, threads))

    with new_folder(out, "tune", plan.game, begin) as (folder, saved):
        return Tuner(folder, saved, threads, progress).finish()


def resume_tuning(
    folder: str | os.PathLike[str],
    *,
    trust: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Finish a tuning that was stopped. The result is that of an unbroken one."""
    path = Path(folder)
    with reopened(path, SavedTuning, trust) as saved:
        _check(saved.plan)
        restore_copies(path, saved.policies)  # a folder of format 1 may have none
        plan = plan_in(path, saved.plan)
        known = set(parameters_of(plan.policy))
        if not known.issuperset(plan.parameters) or not is_same_play(
            _signatures(plan, threads), saved.signatures
        ):
            raise InputError(
                f"The play of the engine or of a policy has changed since {path} was begun. "
                f"Start a new tuning from {path / POLICY_FILE}."
            )
        return Tuner(path, saved, threads, progress).finish()


def _chosen(policy: Policy, only: Sequence[str]) -> tuple[str, ...]:
    free = [name for name, p in parameters_of(policy).items() if p.low < p.high]
    if not free:
        raise InputError(f"{policy.name} has no parameters to tune.")
    chosen: set[str] = set()
    for pattern in filter(None, (piece.strip() for text in only for piece in text.split(","))):
        found = [name for name in free if fnmatchcase(name, pattern)]
        chosen.update(found or [parse_name(pattern, free, "parameter")])
    return tuple(name for name in free if name in chosen or not chosen)


def _pool(start: Policy, against: Sequence[str | Policy], rules: Rules) -> tuple[Policy, ...]:
    if against:
        return tuple(named_apart([as_policy(opponent, rules) for opponent in against]))
    usual = [as_policy(name, rules) for name in USUAL_OPPONENTS]
    return start, *(opponent for opponent in usual if opponent.parts != start.parts)


def _check(plan: Plan) -> None:
    for what, value, low, high in (
        ("generations", plan.generations, 1, MAX_GENERATIONS),
        ("population", plan.population, 4, MAX_POPULATION),
        ("step", plan.step, 0.001, 1),
        ("population times the opponents", plan.population * len(plan.opponents), 4, MAX_CELLS),
    ):
        if not low <= value <= high:
            raise InputError(f"The {what} must be from {low:,} to {high:,}, not {value:,}.")
    cell = cells_of(plan, [plan.policy], plan.seed)[0]
    check_numbers(cell, plan.units, plan.check_units)


def _signatures(plan: Plan, threads: int | None) -> list[str]:
    cells = tuple(cells_of(plan, [plan.policy], plan.seed))
    with local_threads(threads, cells) as pool:
        return sign(cells, pool) + sign_own_code(cells, pool)


def _command(plan: Plan) -> str:
    words = ["simkit", "tune", *game_words(plan.rules, plan.totals), plan.policy.typed]
    for opponent in plan.opponents:
        words += ["--against", opponent.typed]
    for flag, value in {
        "only": ",".join(plan.parameters),
        "matches" if plan.matches else "deals": plan.units,
        "generations": plan.generations,
        "population": plan.population,
        "step": plan.step,
        "check": plan.check_units,
        "seed": plan.seed,
    }.items():
        words += [f"--{flag}", str(value)]
    return shlex.join(words)
