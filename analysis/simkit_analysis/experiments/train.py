"""Training a network for `master`, under any rules."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.inputs.values import parse_integer, plain_name
from simkit.policies.networks import record_of
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.cell import Cell
from simkit.runs.hooks import Progress
from simkit.runs.runner import explaining
from simkit.runs.signatures import sign
from simkit.runs.single import as_policy, game_words, rules_in_force
from simkit.runs.spec import check_numbers, choose_seed
from simkit.runs.store.files import locked
from simkit.runs.store.policy_copies import write_copies
from simkit.runs.store.writer import DEFAULT_PARENT, check_unused, make_folder
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.strategies.master.network import BLOCK, MAX_WIDTH
from simkit_analysis.experiments.league import MAX_GIVEN
from simkit_analysis.experiments.lineup import named_apart
from simkit_analysis.experiments.records import check_trust, way_on
from simkit_analysis.experiments.training import (
    POLICY_FILE,
    Trainer,
    Training,
    in_folder,
    yardsticks_of,
)
from simkit_analysis.experiments.training_record import (
    RECORD,
    Course,
    TrainingRecord,
    read_training,
    write_training,
)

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
) -> Training:
    """Train a player and save it in a new folder, as `simkit train` does.

    It starts from nothing or from the network of `start`. It plays a league of itself, its past
    selves and scripted players, or only those of `against`, among which `league` may stand.
    So may `handover`, which is itself in deals that the scripted players have begun.
    """
    in_force = rules_in_force(game, players, rules)
    named = [against] if isinstance(against, str | Policy) else list(against)
    course = course_for(in_force, start, named, deals, width, choose_seed(seed), check)
    course = msgspec.structs.replace(
        course, command=_command(course) if command is None else command
    )
    folder = None if out is None else Path(out)
    if folder and folder.suffix.lower() == ".toml":
        raise InputError(f"--out names a folder, in which the policy is saved as {POLICY_FILE}.")
    with local_threads(threads, ()) as pool:
        with explaining(folder or DEFAULT_PARENT):
            if folder:
                check_unused(folder)
            record = TrainingRecord(course=course, signatures=_signatures(course, pool))
            folder = make_folder(folder, "train", course.game)
        with explaining(folder, advice=way_on(folder, course.policies)), locked(folder):
            check_unused(folder)
            write_copies(folder, course.policies)
            write_training(folder, record)
            return Trainer(folder, record, pool, progress).finish()


def resume_training(
    folder: str | os.PathLike[str],
    *,
    trust: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Training:
    """Finish a training that was stopped. The result is that of an unbroken one."""
    path = Path(folder)
    policies = read_training(path).course.policies
    with (
        explaining(path, advice=way_on(path, policies)),
        locked(path),
        local_threads(threads, ()) as pool,
    ):
        record = read_training(path)
        check_trust(path / RECORD, record.course.policies, trust)
        course = in_folder(path, record.course)
        _check_course(course)
        if _signatures(course, pool) != record.signatures:
            raise InputError(
                f"The play of the engine or of a policy has changed since {path} was begun. "
                f"Start a new training with --from {path / POLICY_FILE}."
            )
        return Trainer(path, record, pool, progress).finish()


def course_for(
    rules: Rules,
    start: str | Policy | None,
    against: Sequence[str | Policy],
    deals: int,
    width: int | None,
    seed: int,
    check: int = 1,
) -> Course:
    words = [plain_name(each) if isinstance(each, str) else "" for each in against]
    given = [each for each, w in zip(against, words, strict=True) if w not in (LEAGUE, HANDOVER)]
    first = None if start is None else as_policy(start, rules)
    course = Course(
        command="",
        game=rules.game,
        players=rules.players,
        options=rules.changes(),
        start=first,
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


def _width_of(start: Policy | None) -> int:
    return record_of(start.network).width if start and start.network else BLOCK


def _check_course(course: Course) -> None:
    if course.start and not course.start.network:
        raise InputError(
            f"{course.start.name} has no network to start from. Name master or a {POLICY_FILE}, "
            "or train --against it."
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
    return sign([Cell(course.rules, (each, each), 0) for each in yardsticks_of(course)], threads)


def _command(course: Course) -> str:
    words = ["simkit", "train", *game_words(course.rules, (0, 0))]
    words += ["--from", course.start.name] if course.start else []
    groups = [LEAGUE] * course.league + [HANDOVER] * course.handover
    for name in [*groups, *(policy.name for policy in course.opponents)]:
        words += ["--against", name]
    for flag, value in {"deals": course.deals, "width": course.width, "seed": course.seed}.items():
        words += [f"--{flag}", str(value)]
    return shlex.join(words)
