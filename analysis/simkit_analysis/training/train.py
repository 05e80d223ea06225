"""Training `blitz`, `master` or `grandmaster`: stages of practice, then a check on fresh cards."""

import io
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, cast

import msgspec
import numpy as np

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.inputs.text import FilePath, read_bytes
from simkit.inputs.values import parse_integer, parse_name, plain_name
from simkit.policies import load_policy
from simkit.policies.networks import (
    bytes_of,
    decode,
    learner_in,
    open_network,
    playing_with,
    record_of,
)
from simkit.policies.policy import TRAINED_FILE, Policy
from simkit.policies.shipped import learner_of
from simkit.rules.ruleset import Rules
from simkit.runs.playing.searches import searching, started
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.requests import (
    Execution,
    Policies,
    Progress,
    Request,
    as_function,
    as_list,
)
from simkit.runs.request.spec import Cell, check_count
from simkit.runs.workers.jobs import Threads
from simkit.store.files import FolderError, inside, remove, write_whole
from simkit.store.folder import Folder, reopened
from simkit.store.saved import rules_as_fields
from simkit.strategies.library import BLITZ, GRANDMASTER, LEARNERS, MASTER
from simkit.strategies.master.network import BLOCK, MAX_WIDTH
from simkit_analysis.comparing.entrants import named_apart
from simkit_analysis.comparing.pairings import play_pairings
from simkit_analysis.document.leads import Lead
from simkit_analysis.policy_file import PolicyFile, refuse_policy_file
from simkit_analysis.stats.paired import Sample, weighted_sum
from simkit_analysis.tables.numbers import points_in_words
from simkit_analysis.tables.subjects import game_title
from simkit_analysis.training.league import MAX_GIVEN, League, past_selves_after, stage_ready
from simkit_analysis.training.plan import CurvePoint, SavedTraining, TrainingPlan
from simkit_analysis.training.result import Training, verdict_of

POLICY_FILE, NETWORK_FILE, STATE_FILE, CURVE_FILE = (
    TRAINED_FILE,
    "trained.net",
    "state.npz",
    "curve.png",
)
MAX_STATE_BYTES = 200_000_000
CURVE_SHARE = 0.02  # pairs played for the curve, for each deal of a stage
MIN_CURVE_PAIRS = 100

log = logging.getLogger("simkit")

GROUPS = LEAGUE, HANDOVER, ITSELF = "league", "handover", "itself"


def yardsticks_of(plan: TrainingPlan) -> list[Policy]:
    """Whom it is measured against: its opponents or else `expert`, and the player it began as."""
    usual = [] if plan.opponents else [load_policy("expert", plan.rules)]
    known = [policy.parts for policy in plan.opponents]
    start = [plan.start] if plan.start and plan.start.parts not in known else []
    return named_apart([*usual, *plan.opponents, *start])


class Trainer:
    """Goes on from wherever the saved state of a locked folder stops."""

    def __init__(
        self, folder: Path, saved: SavedTraining, threads: Threads, progress: Progress | None
    ) -> None:
        self._folder, self._saved, self._threads = folder, saved, threads
        self._plan = saved.plan
        self._progress = progress or (lambda done, wanted: None)
        self._yardsticks = yardsticks_of(self._plan)
        self._file = PolicyFile(folder, POLICY_FILE, self._plan.command)
        learner = load_policy(self._plan.kind, self._plan.rules)
        for stage in range(len(saved.curve) + 1):
            self._file.claim(learner, NETWORK_FILE, self._note_after(stage))

    def finish(self) -> Training:
        plan, curve, state = self._plan, self._saved.curve, inside(self._folder, STATE_FILE)
        if len(curve) < len(plan.stage_starts) or state.exists():
            league = stage_ready(plan, self._threads)
            del curve[_restore(league, state, len(curve)) :]
            while len(curve) < len(plan.stage_starts):
                self._train_stage(league)
            remove(self._folder, STATE_FILE)
        return self._check()

    def _train_stage(self, league: League) -> None:
        plan, curve = self._plan, self._saved.curve
        data = league.train_stage(
            len(curve), self._threads, lambda done: self._progress(done, plan.deals)
        )
        deals = self._deals_after(len(curve))
        policy = self._save(data, self._note_after(len(curve)))
        pairs = max(round(CURVE_SHARE * plan.stage_starts.step), MIN_CURVE_PAIRS)
        margins = self._margins(policy, pairs, plan.check_seed + 1)
        margin = weighted_sum(margins, [1 / len(margins)] * len(margins))
        curve.append(CurvePoint(deals, *margin.finite()))
        self._saved.save(self._folder)
        write_whole(self._folder, STATE_FILE, _state_of(league, len(curve)), sync=True)
        log.info("After %s deals: %s", f"{deals:,}", points_in_words(margin))

    def _deals_after(self, stage: int) -> int:
        return min((stage + 1) * self._plan.stage_starts.step, self._plan.deals)

    def _note_after(self, stage: int) -> str:
        deals = self._deals_after(stage)
        return f"After {deals:,} of {self._plan.deals:,} deals, and not yet checked."

    def _margins(self, policy: Policy, pairs: int, seed: int) -> list[Sample]:
        cells = [Cell(self._plan.rules, (policy, other), seed, 2) for other in self._yardsticks]
        return [sums.margin() for sums in play_pairings(cells, pairs, self._threads.count)]

    def _save(self, data: bytes, note: str) -> Policy:
        network = self._folder / NETWORK_FILE
        policy = playing_with(data, self._plan.rules, path=str(network.absolute()))
        write_whole(self._folder, NETWORK_FILE, data, sync=True)
        self._file.write(policy, NETWORK_FILE, note)
        return msgspec.structs.replace(policy, name=str(self._file.path))

    def _check(self) -> Training:
        from simkit_analysis.document.images import headed, image

        plan, folder = self._plan, self._folder
        data = bytes_of(open_network(inside(folder, NETWORK_FILE)))
        policy = playing_with(data, plan.rules, "trained")
        samples = self._margins(policy, plan.check_pairs, plan.check_seed)
        leads = [
            Lead("trained", other.name, sample.interval())
            for other, sample in zip(self._yardsticks, samples, strict=True)
        ]
        training = Training(
            self._save(data, verdict_of(leads)),
            self._file.path,
            folder / CURVE_FILE,
            plan.seed,
            plan.check_seed,
            game_title(plan.rules),
            leads,
            self._saved.curve,
        )
        write_whole(folder, CURVE_FILE, image(headed(training.curve_chart(), "")[0], "png"))
        return training


def _state_of(league: League, stages: int) -> bytes:
    past = {f"past_{n}": np.frombuffer(data, np.uint8) for n, data in enumerate(league.past)}
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, stages=stages, **league.learner.state, **past)
    return buffer.getvalue()


def _restore(league: League, path: Path, recorded: int) -> int:
    """Put any saved state back into the league, and return how many stages are done."""
    if not path.exists():
        return 0
    data = read_bytes(path, MAX_STATE_BYTES)
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as saved:
            if not 0 < (stages := int(saved["stages"])) <= recorded:
                raise ValueError("it doesn't fit the curve")
            for name, array in league.learner.state.items():
                np.copyto(array, saved[name].reshape(array.shape), casting="no")
                if not np.isfinite(array).all():
                    raise ValueError(f"{name} holds what is no number")
            league.past = [saved[f"past_{n}"].tobytes() for n in range(past_selves_after(stages))]
        for network in league.past:
            decode(network)
    except Exception as error:  # zipfile, its unpackers and NumPy's parser each have their own
        raise FolderError(
            f"{path} is damaged ({error}). Delete it to start the training again, or start a new "
            f"one with --from {path.with_name(POLICY_FILE)}"
        ) from error
    return stages


@dataclass(frozen=True, kw_only=True)
class TrainRequest(Request[Training]):
    """Train a player and save it in a folder, as `simkit train` does.

    It starts from nothing or from the network of `start`. It plays a league of itself, its past
    selves and scripted players, or only those of `against`, among which `league` may stand.
    So may `itself`, and `handover`, which is itself in deals that the scripted players have begun.
    `kind` is `blitz`, `master` or `grandmaster`. It defaults to that of `start`, or else to
    `master`.
    """

    NAME = "train"
    FLAGS: ClassVar[Mapping[str, str]] = {"start": "--from"}
    start: str | Policy | None = None
    against: Policies = ()
    kind: str | None = None
    deals: int = defaults.TRAIN_DEALS
    width: int | None = None
    check: int = defaults.TRAIN_CHECK

    def carry_out(self) -> Training:
        refuse_policy_file(self.out, POLICY_FILE)
        asked = self.deals, self.width, self.chosen_seed, self.check, self.kind
        plan = plan_for(self.in_force, self.start, as_list(self.against), *asked)
        groups = [LEAGUE] * plan.league + [HANDOVER] * plan.handover + [ITSELF] * plan.itself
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
    given = [each for each, w in zip(against, words, strict=True) if w not in GROUPS]
    first = None if start is None else as_policy(start, rules)
    kind = _kind_of(first) if kind is None else parse_name(kind, LEARNERS, "kind")
    plan = TrainingPlan(
        **rules_as_fields(rules),
        start=first,
        kind=cast(Any, kind),
        league=not against or LEAGUE in words,
        handover=HANDOVER in words,
        itself=ITSELF in words,
        opponents=tuple(named_apart([as_policy(each, rules) for each in given])),
        deals=defaults.TRAIN_DEALS if deals is None else parse_integer(deals),
        width=_width_of(first) if width is None else parse_integer(width),
        check_pairs=parse_integer(check),
        seed=seed,
    )
    _check_plan(plan)
    return plan


def _kind_of(start: Policy | None) -> str:
    if not start:
        return defaults.TRAIN_KIND
    if start.network and learner_in(bytes_of(start.network)) == BLITZ:
        return BLITZ
    learners = [learner_of(part) for part in start.parts.values()]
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
    if not (plan.plays_itself or plan.opponents) or len(plan.opponents) > MAX_GIVEN:
        raise InputError(f"A training takes 1 to {MAX_GIVEN} opponents.")
    check_count(plan.deals)
    check_count(plan.check_pairs)
