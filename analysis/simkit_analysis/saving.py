"""The life of a folder that holds a training, a tuning or a game: made, locked, saved, resumed."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import read_text
from simkit.policies.policy import Policy
from simkit.rules import ruleset
from simkit.rules.ruleset import Rules
from simkit.runs.store.stopping import explaining
from simkit.runs.store.writer import DEFAULT_PARENT, check_unused, make_folder
from simkit.store.files import FolderError, locked, resume_command, write_whole
from simkit.store.policy_copies import write_copies

MAX_SAVED_BYTES = 200_000_000
FORMAT = 1


class UnderRules(msgspec.Struct, frozen=True, kw_only=True):
    """Rules as they are stored: a preset, and the options that differ from it."""

    game: str
    players: int
    options: dict[str, Any]

    @property
    def rules(self) -> Rules:
        return ruleset.stored_rules(self.game, self.players, self.options)


def stored_rules(rules: Rules) -> dict[str, Any]:
    """The fields of an `UnderRules`."""
    return {"game": rules.game, "players": rules.players, "options": rules.stored_options()}


class Saved(msgspec.Struct, kw_only=True):
    """A JSON file that says what a folder was asked for, and how far that has come."""

    FILE: ClassVar[str]
    format: int = FORMAT

    @property
    def policies(self) -> Sequence[Policy]:
        """Those of which the folder keeps copies."""
        return ()

    @property
    def rules(self) -> Rules:
        """Those that the policies play under. A kind that has its own folder must give them."""
        raise NotImplementedError

    def check(self) -> None:
        """Refuse values that have the right type, and yet can't have been saved."""

    @classmethod
    def damage(cls, folder: Path) -> AbstractContextManager[None]:
        """Blame the file for any `InputError` from within."""
        return naming(f"{folder / cls.FILE} is damaged")

    def save(self, folder: Path) -> None:
        write_whole(folder, self.FILE, msgspec.json.encode(self) + b"\n", sync=True)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Reading it runs nothing."""
        path = folder / cls.FILE
        try:
            data = msgspec.json.decode(read_text(path, MAX_SAVED_BYTES))
            if isinstance(data, dict) and data.get("format") != FORMAT:
                raise FolderError(f"{path} is not in format {FORMAT}, which this release reads.")
            saved = msgspec.convert(data, cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise FolderError(f"{path} is damaged: {error}.") from error
        with cls.damage(folder):
            saved.check()
        return saved


S = TypeVar("S", bound=Saved)


@contextmanager
def new_folder(
    out: str | os.PathLike[str] | None, kind: str, game: str, begin: Callable[[], S]
) -> Iterator[tuple[Path, S]]:
    """A locked folder with what `begin` gives. That may take long, so `out` is checked first."""
    from simkit.runs.playing.first_check import check_policies  # reading a folder needs no Numba

    folder = None if out is None else Path(out)
    with explaining(folder or DEFAULT_PARENT):
        if folder:
            check_unused(folder)
        saved = begin()
        check_policies(saved.policies, saved.rules)
        folder = make_folder(folder, kind, game)
    with explaining(folder, advice=way_on(folder, saved)), locked(folder):
        check_unused(folder)  # another command may have taken it meanwhile
        write_copies(folder, saved.policies)
        saved.save(folder)
        yield folder, saved


@contextmanager
def reopened(folder: Path, kind: type[S], trust: bool) -> Iterator[S]:
    """Lock a folder, and give what it holds by then."""
    with explaining(folder, advice=way_on(folder, kind.read(folder))), locked(folder):
        saved = kind.read(folder)
        if _holds_code(saved) and not trust:
            raise InputError(
                f"{folder / kind.FILE} holds policy files, which would run with your rights. "
                "If you trust them, add --trust."
            )
        with kind.damage(folder):
            for policy in saved.policies:
                _check_policy(policy)
        yield saved


def _check_policy(policy: Policy) -> None:
    from simkit.policies.functions import declared  # reading a folder needs no Numba
    from simkit.policies.shipped import learner_of

    for role, part in policy.parts.items():
        if part.sources:
            if part.name not in part.sources:
                raise InputError(f"it lacks the text of {part.name}")
            continue
        if learner_of(part) and not part.network:
            raise InputError(f"the {role} of {policy.name} has no network")
        for name, parameter in declared(role, part).items():
            with naming(name):
                parameter.parse(part.parameters.get(name, parameter.default))


def is_same_play(now: Sequence[str], then: Sequence[str]) -> bool:
    """Whether the signatures agree. Those of the users' own code come last, if a folder has any."""
    return bool(then) and now[: len(then)] == then


def way_on(folder: Path, saved: Saved) -> str:
    trust = " --trust" if _holds_code(saved) else ""
    return f" What was finished is kept. To finish: {resume_command(folder)}{trust}"


def _holds_code(saved: Saved) -> bool:
    return any(policy.runs_user_code for policy in saved.policies)


def refuse_policy_file(out: str | os.PathLike[str] | None, name: str) -> None:
    if out is not None and Path(out).suffix.lower() == ".toml":
        raise InputError(f"--out names a folder, in which the policy is saved as {name}.")
