"""Training a network for `master` or `grandmaster`, under any rules."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.inputs.values import parse_integer, parse_name, plain_name
from simkit.policies.networks import record_of
from simkit.policies.policy import Policy
from simkit.policies.shipped import learner_of
from simkit.rules.ruleset import Rules
from simkit.runs.reading.signatures import sign, sign_own_code
from simkit.runs.request.arguments import as_policy, game_words, rules_in_force
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import check_numbers, choose_seed
from simkit.runs.rows.hooks import Progress
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.strategies.library import GRANDMASTER, LEARNERS, MASTER
from simkit.strategies.master.network import BLOCK, MAX_WIDTH
from simkit_analysis.comparing.entrants import named_apart
from simkit_analysis.saving import (
    is_same_play,
    new_folder,
    refuse_policy_file,
    reopened,
    stored_rules,
)
from simkit_analysis.training.course import (
    Course,
    SavedTraining,
)
from simkit_analysis.training.league import MAX_GIVEN
from simkit_analysis.training.result import Training
from simkit_analysis.training.stages import POLICY_FILE, Trainer, in_folder, yardsticks_of

DEFAULT_DEALS = 500_000
DEFAULT_CHECK = 10_000
LEAGUE, HANDOVER = "league", "handover"


def train(
    game: str | os.PathLike[str] | Rules,
    *,
    start: str | Policy | None = None,
    against: Sequence[str | Policy] = (),
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    deals: int = DEFAULT_DEALS,
    width: int | None = None,
    check: int = DEFAULT_CHECK,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    command: str | None = None,
    kind: str | None = None,
) -> Training:
    """Train a player and save it in a new folder, as `simkit train` does.

    It starts from nothing or from the network of `start`. It plays a league of itself, its past
    selves and scripted players, or only those of `against`, among which `league` may stand.
    So may `handover`, which is itself in deals that the scripted players have begun.
    `kind` is `master` or `grandmaster`. It defaults to that of `start`, or else to `master`.
    """
    in_force = rules_in_force(game, players, rules)
    named = [against] if isinstance(against, str | Policy) else list(against)
    course = course_for(in_force, start, named, deals, width, choose_seed(seed), check, kind)
    course = msgspec.structs.replace(
        course, command=_command(course) if command is None else command
    )
    refuse_policy_file(out, POLICY_FILE)
    with local_threads(threads, ()) as pool:

        def begin() -> SavedTraining:
            return SavedTraining(course=course, signatures=_signatures(course, pool))

        with new_folder(out, "train", course.game, begin) as (folder, saved):
            return Trainer(folder, saved, pool, progress).finish()


def resume_training(
    folder: str | os.PathLike[str],
    *,
    trust: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Training:
    """Finish a training that was stopped. The result is that of an unbroken one."""
    path = Path(folder)
    with reopened(path, SavedTraining, trust) as saved, local_threads(threads, ()) as pool:
        course = in_folder(path, saved.course)
        _check_course(course)
        if not is_same_play(_signatures(course, pool), saved.signatures):
            raise InputError(
                f"The play of the engine or of a policy has changed since {path} was begun. "
                f"Start a new training with --from {path / POLICY_FILE}."
            )
        return Trainer(path, saved, pool, progress).finish()


def course_for(
    rules: Rules,
    start: str | Policy | None,
    against: Sequence[str | Policy],
    deals: int,
    width: int | None,
    seed: int,
    check: int = 1,
    kind: str | None = None,
) -> Course:
    words = [plain_name(each) if isinstance(each, str) else "" for each in against]
    given = [each for each, w in zip(against, words, strict=True) if w not in (LEAGUE, HANDOVER)]
    first = None if start is None else as_policy(start, rules)
    course = Course(
        command="",
        **stored_rules(rules),
        start=first,
        kind=cast(Any, _kind_of(first) if kind is None else parse_name(kind, LEARNERS, "kind")),
        league=not against or LEAGUE in words,
        handover=HANDOVER in words,
        opponents=tuple(named_apart([as_policy(each, rules) for each in given])),
        deals=parse_integer(deals),
        width=_width_of(first) if width is None else parse_integer(width),
        check_pairs=parse_integer(check),
        seed=seed,
    )
    _check_course(course)
    return course


def _kind_of(start: Policy | None) -> str:
    learners = [learner_of(part) for part in start.parts.values()] if start else []
    return GRANDMASTER if GRANDMASTER in learners else MASTER


def _width_of(start: Policy | None) -> int:
    return record_of(start.network).width if start and start.network else BLOCK


def _check_course(course: Course) -> None:
    if course.start and not course.start.network:
        raise InputError(
            f"{course.start.name} has no network to start from. Name master, grandmaster or a "
            f"{POLICY_FILE}, or train --against it."
        )
    widths = range(_width_of(course.start), MAX_WIDTH + 1, BLOCK)
    if course.width not in widths:
        raise InputError(f"The width must be {listed(widths)}, not {course.width}.")
    if (
        not (course.league or course.handover or course.opponents)
        or len(course.opponents) > MAX_GIVEN
    ):
        raise InputError(f"A training takes 1 to {MAX_GIVEN} opponents.")
    cell = Cell(course.rules, (as_policy("club", course.rules),) * 2, course.seed)
    check_numbers(cell, course.deals, course.check_pairs)


def _signatures(course: Course, threads: Threads) -> list[str]:
    cells = [Cell(course.rules, (each, each), 0) for each in yardsticks_of(course)]
    return sign(cells, threads) + sign_own_code(cells, threads)


def _command(course: Course) -> str:
    words = ["simkit", "train", *game_words(course.rules, (0, 0))]
    words += ["--from", course.start.typed] if course.start else []
    words += ["--kind", course.kind] if course.kind != _kind_of(course.start) else []
    groups = [
        name for name, is_in in ((LEAGUE, course.league), (HANDOVER, course.handover)) if is_in
    ]
    for name in [*groups, *(policy.typed for policy in course.opponents)]:
        words += ["--against", name]
    for flag, value in {"deals": course.deals, "width": course.width, "seed": course.seed}.items():
        words += [f"--{flag}", str(value)]
    return shlex.join(words)
