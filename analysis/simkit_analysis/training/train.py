"""Training `blitz`, `master` or `grandmaster`, under any rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, cast

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.inputs.text import FilePath
from simkit.inputs.values import parse_integer, parse_name, plain_name
from simkit.policies.networks import bytes_of, learner_in, record_of
from simkit.policies.policy import Policy
from simkit.policies.shipped import learner_of
from simkit.rules.ruleset import Rules
from simkit.runs.playing.searches import searching, started
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.cell import Cell
from simkit.runs.request.requests import (
    Execution,
    Policies,
    Progress,
    Request,
    as_function,
    as_list,
)
from simkit.runs.request.spec import check_count
from simkit.store.folder import Folder, reopened
from simkit.store.saved import rules_as_fields
from simkit.strategies.library import BLITZ, GRANDMASTER, LEARNERS, MASTER
from simkit.strategies.master.network import BLOCK, MAX_WIDTH
from simkit_analysis.comparing.entrants import named_apart
from simkit_analysis.policy_file import refuse_policy_file
from simkit_analysis.training.league import MAX_GIVEN
from simkit_analysis.training.plan import (
    SavedTraining,
    TrainingPlan,
)
from simkit_analysis.training.result import Training
from simkit_analysis.training.stages import POLICY_FILE, Trainer, yardsticks_of

LEAGUE, HANDOVER = "league", "handover"
USUAL_DEALS, ADAPTING_BLITZ_DEALS = 500_000, 200_000


@dataclass(frozen=True, kw_only=True)
class TrainRequest(Request[Training]):
    """Train a player and save it in a folder, as `simkit train` does.

    It starts from nothing or from the network of `start`. It plays a league of itself, its past
    selves and scripted players, or only those of `against`, among which `league` may stand.
    So may `handover`, which is itself in deals that the scripted players have begun.
    `kind` is `blitz`, `master` or `grandmaster`. It defaults to that of `start`, or else to
    `master`. `deals` defaults to 500,000, or to 200,000 for adapting `blitz`.
    """

    NAME = "train"
    FLAGS: ClassVar[Mapping[str, str]] = {"start": "--from"}
    start: str | Policy | None = None
    against: Policies = ()
    kind: str | None = None
    deals: int | None = None
    width: int | None = None
    check: int = 10_000

    def carry_out(self) -> Training:
        refuse_policy_file(self.out, POLICY_FILE)
        asked = self.deals, self.width, self.chosen_seed, self.check, self.kind
        plan = plan_for(self.in_force, self.start, as_list(self.against), *asked)
        groups = [LEAGUE] * plan.league + [HANDOVER] * plan.handover
        command = self.command(
            start=plan.start,
            kind=plan.kind,
            against=[*groups, *plan.opponents],
            deals=plan.deals,
            width=None if plan.kind == BLITZ else plan.width,
        )
        record = SavedTraining(plan=msgspec.structs.replace(plan, command=command))
        with started(self.out, record, self.threads) as folder:
            return finish(folder, self.execution)


train = as_function(TrainRequest)


def resume_training(
    folder: FilePath,
    *,
    trust: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Training:
    """Finish a training that was stopped. The result is that of an unbroken one."""
    with reopened(folder, SavedTraining, trust) as opened:
        return finish(opened, Execution(threads, progress=progress))


def finish(folder: Folder[SavedTraining], execution: Execution) -> Training:
    """Train the stages that a folder lacks, and then check the player."""
    _check_plan(plan := folder.record.plan)
    cells = [Cell(plan.rules, (each, each), 0) for each in yardsticks_of(plan)]
    with searching(folder, cells, execution) as pool:
        return Trainer(*folder, pool, execution.progress).finish()


def plan_for(
    rules: Rules,
    start: str | Policy | None,
    against: Sequence[str | Policy],
    deals: int | None,
    width: int | None,
    seed: int,
    check: int = 1,
    kind: str | None = None,
) -> TrainingPlan:
    words = [plain_name(each) if isinstance(each, str) else "" for each in against]
    given = [each for each, w in zip(against, words, strict=True) if w not in (LEAGUE, HANDOVER)]
    first = None if start is None else as_policy(start, rules)
    kind = _kind_of(first) if kind is None else parse_name(kind, LEARNERS, "kind")
    if deals is None:
        deals = ADAPTING_BLITZ_DEALS if first and kind == BLITZ else USUAL_DEALS
    plan = TrainingPlan(
        **rules_as_fields(rules),
        start=first,
        kind=cast(Any, kind),
        league=not against or LEAGUE in words,
        handover=HANDOVER in words,
        opponents=tuple(named_apart([as_policy(each, rules) for each in given])),
        deals=parse_integer(deals),
        width=_width_of(first) if width is None else parse_integer(width),
        check_pairs=parse_integer(check),
        seed=seed,
    )
    _check_plan(plan)
    return plan


def _kind_of(start: Policy | None) -> str:
    if start and start.network and learner_in(bytes_of(start.network)) == BLITZ:
        return BLITZ
    learners = [learner_of(part) for part in start.parts.values()] if start else []
    return GRANDMASTER if GRANDMASTER in learners else MASTER


def _width_of(start: Policy | None) -> int:
    if start and start.network and _kind_of(start) != BLITZ:
        return record_of(start.network).width
    return BLOCK


def _check_plan(plan: TrainingPlan) -> None:
    if plan.start and not plan.start.network:
        raise InputError(
            f"{plan.start.name} has no network to start from. Name blitz, master, "
            f"grandmaster or a {POLICY_FILE}, or train --against it."
        )
    if plan.start and (plan.kind == BLITZ) != (_kind_of(plan.start) == BLITZ):
        raise InputError(
            f"{plan.kind} can't start from {plan.start.name}: blitz learns tables, and the "
            "others a network."
        )
    if plan.kind == BLITZ and (plan.handover or plan.width != BLOCK):
        raise InputError("A width and handover are for networks, and blitz learns tables.")
    widths = range(_width_of(plan.start), MAX_WIDTH + 1, BLOCK)
    if plan.width not in widths:
        raise InputError(f"The width must be {listed(widths)}, not {plan.width}.")
    if not (plan.league or plan.handover or plan.opponents) or len(plan.opponents) > MAX_GIVEN:
        raise InputError(f"A training takes 1 to {MAX_GIVEN} opponents.")
    check_count(plan.deals)
    check_count(plan.check_pairs)
