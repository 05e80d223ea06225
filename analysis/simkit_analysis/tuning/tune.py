"""Tuning a policy's parameters against a pool of opponents."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from fnmatch import fnmatchcase

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.inputs.values import parse_name
from simkit.policies import parameters_of
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.playing.searches import searching, started
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.limits import MAX_CELLS
from simkit.runs.request.requests import (
    Execution,
    PlayRequest,
    Policies,
    Progress,
    as_function,
    as_list,
)
from simkit.runs.request.spec import check_numbers
from simkit.store.folder import Folder, reopened
from simkit_analysis.comparing.entrants import named_apart
from simkit_analysis.policy_file import refuse_policy_file
from simkit_analysis.tuning.generations import POLICY_FILE, Tuner, cells_of
from simkit_analysis.tuning.plan import MAX_GENERATIONS, MAX_POPULATION, SavedTuning, TuningPlan
from simkit_analysis.tuning.result import Tuning


@dataclass(frozen=True)
class TuneRequest(PlayRequest[Tuning]):
    """Search for better parameters and save them in a folder, as `simkit tune` does.

    Each candidate plays `deals` or `matches` pairs against each opponent, and the result plays
    `check` fresh pairs. `only` holds names of parameters, or patterns such as `risk_*`.
    """

    NAME, DEALS = "tune", defaults.TUNE_DEALS
    policy: str | Policy
    _: KW_ONLY
    against: Policies = ()
    only: Sequence[str] = ()
    generations: int = defaults.TUNE_GENERATIONS
    population: int | None = None
    step: float = defaults.TUNE_STEP
    check: int | None = None

    def carry_out(self) -> Tuning:
        refuse_policy_file(self.out, POLICY_FILE)
        start = as_policy(self.policy, self.in_force)
        opponents = _pool(start, as_list(self.against), self.in_force)
        parameters = _chosen(start, [self.only] if isinstance(self.only, str) else self.only)
        population = self.population
        if population is None:  # the usual size for CMA-ES
            population = 4 + int(3 * math.log(len(parameters)))
        check = self.check
        if check is None:
            is_usual = self.deals is None and self.matches is None
            check = defaults.TUNE_CHECK if is_usual else defaults.TUNE_CHECK_FACTOR * self.units
        plan = TuningPlan(
            **self.plan_fields(policy=start, against=opponents, population=population, check=check),
            totals=self.starting_totals,
            policy=start,
            opponents=tuple(named_apart(opponents)),
            parameters=parameters,
            matches=self.matches is not None,
            pairs=self.units,
            check_pairs=check,
            generations=self.generations,
            population=population,
            step=self.step,
        )
        _check(plan)
        with started(self.out, SavedTuning(plan=plan), self.threads) as folder:
            return finish(folder, self.execution)


tune = as_function(TuneRequest)


def resume_tuning(
    folder: FilePath,
    *,
    trust: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Finish a tuning that was stopped. The result is that of an unbroken one."""
    with reopened(folder, SavedTuning, trust) as opened:
        return finish(opened, Execution(threads, progress=progress))


def finish(folder: Folder[SavedTuning], execution: Execution) -> Tuning:
    """Play the generations that a tuning lacks, and then its check."""
    plan = folder.record.plan
    with SavedTuning.damage(folder.path):
        _check(plan)
    with searching(folder, cells_of(plan, [plan.policy], plan.seed), execution):
        return Tuner(*folder, execution.threads, execution.progress).finish()


def _chosen(policy: Policy, only: Sequence[str]) -> tuple[str, ...]:
    free = [name for name, p in parameters_of(policy).items() if p.low < p.high]
    if not free:
        raise InputError(f"{policy.name} has no parameters to tune.")
    chosen: set[str] = set()
    for pattern in filter(None, (piece.strip() for text in only for piece in text.split(","))):
        found = [name for name in free if fnmatchcase(name, pattern)]
        chosen.update(found or [parse_name(pattern, free, "parameter")])
    return tuple(name for name in free if name in chosen or not chosen)


def _pool(start: Policy, against: Sequence[str | Policy], rules: Rules) -> list[Policy]:
    if against:
        return [as_policy(opponent, rules) for opponent in against]
    usual = [as_policy(name, rules) for name in defaults.TUNE_OPPONENTS]
    return [start, *(opponent for opponent in usual if opponent.parts != start.parts)]


def _check(plan: TuningPlan) -> None:
    for what, value, low, high in (
        ("generations", plan.generations, 1, MAX_GENERATIONS),
        ("population", plan.population, 4, MAX_POPULATION),
        ("step", plan.step, 0.001, 1),
        ("population times the opponents", plan.population * len(plan.opponents), 4, MAX_CELLS),
    ):
        if not low <= value <= high:
            raise InputError(f"The {what} must be from {low:,} to {high:,}, not {value:,}.")
    if unknown := set(plan.parameters) - set(parameters_of(plan.policy)):
        raise InputError(f"{plan.policy.name} has no parameter {min(unknown)}.")
    cell = cells_of(plan, [plan.policy], plan.seed)[0]
    check_numbers(cell, plan.pairs, plan.check_pairs)
