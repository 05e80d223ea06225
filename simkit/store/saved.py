"""The JSON files that say what a folder was asked for, and how far that has come."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar, cast

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import read_text
from simkit.policies.policy import Policy
from simkit.rules import ruleset
from simkit.rules.ruleset import Rules
from simkit.store.files import FolderError, resume_command, write_whole
from simkit.store.policy_copies import check_parts, copy_in, restore_sources, without_paths

FORMAT = 1
PRODUCT = "canasta-simkit"
MAX_SAVED_BYTES = 200_000_000

T = TypeVar("T")


class Saved(msgspec.Struct, kw_only=True):
    """A file in a folder. Reading it runs nothing."""

    FILE: ClassVar[str]
    PRODUCT: ClassVar[str | None] = None
    """What its key `product` must say, if other programs have files of the same name."""
    format: int = FORMAT

    def check(self) -> None:
        """Refuse values that have the right type, and yet can't have been saved."""

    @classmethod
    def damage(cls, folder: Path) -> AbstractContextManager[None]:
        """Blame the file for any `InputError` from within."""
        return naming(f"{folder / cls.FILE} is damaged")

    def encode(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"

    def save(self, folder: Path) -> None:
        write_whole(folder, self.FILE, self.encode(), sync=True)

    @classmethod
    def upgrade(cls, data: dict[str, Any]) -> Self:
        """Convert the file's JSON, as any release wrote it."""
        return msgspec.convert(data, cls)

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / cls.FILE
        try:
            data = msgspec.json.decode(read_text(path, MAX_SAVED_BYTES))
            number = data.get("format") if isinstance(data, dict) else None
            if not isinstance(number, int) or data.get("product") != cls.PRODUCT:
                raise FolderError(f"{folder} can't be opened: its {cls.FILE} is not {PRODUCT}'s.")
            if number > FORMAT:
                raise FolderError(
                    f"{folder} is in format {number}, which is newer than this release reads "
                    f"(format {FORMAT}). Upgrade {PRODUCT} to open it."
                )
            saved = cls.upgrade(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise FolderError(f"{path} is damaged: {error}.") from error
        with cls.damage(folder):
            saved.check()
        return saved


class Extent(NamedTuple):
    """How much a folder holds, as in 2,000 deals, and whether that is all that was asked for."""

    size: int
    unit: str
    complete: bool


class FolderRecord(Saved):
    """The file that makes a folder one of its kind, and by which it is resumed.

    Its required fields say what was asked for, and those with defaults how far that has come.
    """

    KIND: ClassVar[str]
    """The name of the command that makes it."""
    NOUN: ClassVar[str]
    """What the folder holds, as in "a tuning folder"."""
    COUNTED: ClassVar[str] = "deals"
    """What its progress is told in."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not os.path.isdir(folder):
            cause = f"is a file, not a {cls.NOUN} folder"
            raise FolderError(f"{folder} {cause if os.path.lexists(folder) else 'does not exist'}.")
        if not (folder / cls.FILE).is_file():
            raise FolderError(f"{folder} is not a {cls.NOUN} folder: it has no {cls.FILE}.")
        return super().read(folder)

    @property
    def kind_name(self) -> str:
        return self.KIND

    @property
    def game_name(self) -> str:
        return self.rules.game

    @property
    def counted(self) -> str:
        return self.COUNTED

    @property
    def rules(self) -> Rules:
        """The rules that the record names, itself or in one of its fields."""
        home: Any = next(each for each in (self, *_within(self)) if hasattr(each, "options"))
        return ruleset.stored_rules(home.game, home.players, home.options)

    @property
    def policies(self) -> Sequence[Policy]:
        """The policies in any of the record's fields. The folder keeps copies of their files."""
        return [each for each in _within(self) if isinstance(each, Policy)]

    @property
    def runs_user_code(self) -> bool:
        return any(policy.runs_user_code for policy in self.policies)

    @property
    def compiled(self) -> bool:
        return all(policy.compiled for policy in self.policies)

    @property
    def policy_names(self) -> list[str]:
        return [*dict.fromkeys(policy.name for policy in self.policies)]

    @property
    def asked(self) -> dict[str, object]:
        """All that decides the result, by name. Two records that agree in it are of one request."""
        found: dict[str, object] = {}
        bare = _with_policies(self, without_paths)
        for name in (field.name for field in msgspec.structs.fields(self) if field.required):
            value = getattr(bare, name)
            found |= msgspec.structs.asdict(value) if isinstance(value, Plan) else {name: value}
        found |= msgspec.structs.asdict(self.rules)
        return {name: value for name, value in found.items() if name not in ("command", "options")}

    def extent(self, folder: Path) -> Extent:
        """How far the folder has come. Any damage that is quick to see raises an error."""
        raise NotImplementedError

    def check(self) -> None:
        _ = self.rules

    def encode(self) -> bytes:
        return Saved.encode(_with_policies(self, without_paths))

    def within(self, folder: Path) -> Self:
        """The record with the folder's copies of its policies, so later edits change nothing."""
        return _with_policies(self, lambda policy: copy_in(folder, policy))

    def opened(self, folder: Path, trust: bool) -> Self:
        """The record as its locked folder goes on with it, if its policies may play."""
        if self.runs_user_code and not trust:
            raise InputError(
                f"{folder / self.FILE} holds policy files, which would run with your rights. "
                "If you trust them, add --trust."
            )
        restore_sources(folder, self.policies)
        record = self.within(folder)
        with self.damage(folder):
            for policy in record.policies:
                check_parts(policy)
        return record

    def way_on(self, folder: Path) -> str:
        """What to tell somebody whose work has stopped."""
        trust = " --trust" if self.runs_user_code else ""
        return f" What was played is kept. To finish: {resume_command(folder)}{trust}"


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    """A request as it is stored, with all that decides its outcome and nothing left open."""

    command: str = ""
    game: str
    players: int
    options: dict[str, Any]
    seed: Annotated[int, msgspec.Meta(ge=0)]

    @property
    def rules(self) -> Rules:
        return ruleset.stored_rules(self.game, self.players, self.options)

    @property
    def check_seed(self) -> int:
        """The seed of the deals that the verdict rests on. A search counts its others from it."""
        from numpy.random import SeedSequence  # reading a folder needs no NumPy

        return int(SeedSequence(self.seed).generate_state(1)[0])


class SavedSearch(FolderRecord, kw_only=True):
    """The record of a seeded search, such as a tuning. Each adds its `Plan` and its state."""

    signatures: list[str] = msgspec.field(default_factory=list)
    complete: bool = False

    @property
    def steps(self) -> tuple[int, int, str]:
        """How many are done and how many are wanted, and of what, as in 3, 40, "generations"."""
        raise NotImplementedError

    @classmethod
    def upgrade(cls, data: dict[str, Any]) -> Self:
        saved = msgspec.convert(data, cls)
        if "complete" not in data:
            saved.complete = saved.steps[0] >= saved.steps[1]
        return saved

    def extent(self, folder: Path) -> Extent:
        done, _, unit = self.steps
        return Extent(done, unit, self.complete)


def rules_as_fields(rules: Rules) -> dict[str, Any]:
    """The fields in which a record keeps rules: a preset, and the options that differ from it."""
    return {"game": rules.game, "players": rules.players, "options": rules.stored_options()}


def _within(value: object) -> Iterator[object]:
    """All that a record's fields hold, at any depth of records and tuples."""
    if isinstance(value, msgspec.Struct) and not isinstance(value, Policy):
        value = msgspec.structs.astuple(value)
    for each in value if isinstance(value, tuple) else ():
        yield each
        yield from _within(each)


def _with_policies(value: T, change: Callable[[Policy], Policy]) -> T:
    """A copy in which every policy that `_within` finds is changed."""
    if isinstance(value, Policy):
        return cast(T, change(value))
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value).items()
        return msgspec.structs.replace(value, **{k: _with_policies(v, change) for k, v in fields})
    if isinstance(value, tuple):
        return cast(T, tuple(_with_policies(each, change) for each in value))
    return value
