"""The life of a folder that holds a training, a tuning or a game: made, locked, saved, resumed."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import msgspec

from simkit.errors import InputError
from simkit.inputs.text import read_text
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, preset_rules
from simkit.runs.playing.runner import explaining
from simkit.runs.store.files import FolderError, locked, resume_command, write_whole
from simkit.runs.store.policy_copies import write_copies
from simkit.runs.store.writer import DEFAULT_PARENT, check_unused, make_folder

MAX_SAVED_BYTES = 200_000_000
FORMAT = 1


class UnderRules(msgspec.Struct, frozen=True, kw_only=True):
    """Rules as they are stored: a preset, and the options that differ from it."""

    game: str
    players: int
    options: dict[str, Any]

    @property
    def rules(self) -> Rules:
        return preset_rules(self.game, self.players, self.options)


def stored_rules(rules: Rules) -> dict[str, Any]:
    """The fields of an `UnderRules`."""
    return {"game": rules.game, "players": rules.players, "options": rules.changes()}


class Saved(msgspec.Struct, kw_only=True):
    """A JSON file that says what a folder was asked for, and how far that has come."""

    FILE: ClassVar[str]
    format: int = FORMAT

    @property
    def policies(self) -> Sequence[Policy]:
        """Those of which the folder keeps copies."""
        return ()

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
            return msgspec.convert(data, cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise FolderError(f"{path} is damaged: {error}.") from error


S = TypeVar("S", bound=Saved)


@contextmanager
def new_folder(
    out: str | os.PathLike[str] | None, kind: str, game: str, begin: Callable[[], S]
) -> Iterator[tuple[Path, S]]:
    """A locked folder with what `begin` gives. That may take long, so `out` is checked first."""
    folder = None if out is None else Path(out)
    with explaining(folder or DEFAULT_PARENT):
        if folder:
            check_unused(folder)
        saved = begin()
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
        yield saved


def way_on(folder: Path, saved: Saved) -> str:
    trust = " --trust" if _holds_code(saved) else ""
    return f" What was finished is kept. To finish: {resume_command(folder)}{trust}"


def _holds_code(saved: Saved) -> bool:
    return any(policy.runs_user_code for policy in saved.policies)


def refuse_policy_file(out: str | os.PathLike[str] | None, name: str) -> None:
    if out is not None and Path(out).suffix.lower() == ".toml":
        raise InputError(f"--out names a folder, in which the policy is saved as {name}.")


def write_policy(folder: Path, name: str, policy: Policy, network: str, note: str) -> None:
    from simkit.policies.loading import policy_text  # reading a folder needs no Numba

    write_whole(folder, name, policy_text(policy, folder, network, note).encode(errors="replace"))
