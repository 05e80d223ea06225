"""`manifest.json`: what a run folder was asked to hold, readable without running anything."""

import shlex
from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, Self

import msgspec
from msgspec.structs import asdict, replace

from simkit.errors import InputError
from simkit.inputs.shells import words_without
from simkit.policies.policy import ROLES, NetworkFile, Part, Policy
from simkit.rules.ruleset import OPTIONS, stored_rules, unnamed_changes
from simkit.store.columns import TABLES
from simkit.store.files import FolderError, inside
from simkit.store.kinds import RunKind
from simkit.store.policy_copies import (
    network_in,
    source_digests,
    sources_folder,
    text_digest,
    without_paths,
)
from simkit.store.saved import PRODUCT, Extent, FolderRecord
from simkit.store.shards import (
    INDEX,
    TALLIES,
    Shard,
    check_sizes,
    damaged,
    gaps,
    listed_shards,
)

MANIFEST = "manifest.json"
ONLY_REPORT = "Its deals can't be played again here, but `simkit report` works."


class StoredPart(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    parameters: dict[str, bool | int | float] = {}
    files: dict[str, str] = {}
    """The SHA-256 of each of the user's files, by its path within `folder`."""
    folder: str = ""
    """Where in the run folder those files are."""
    network: NetworkFile | None = None
    conditions: tuple[str, ...] = ()

    @classmethod
    def of(cls, part: Part) -> Self:
        fields: dict[str, Any] = asdict(part) | {
            "files": source_digests(part),
            "folder": sources_folder(part),
        }
        del fields["sources"]
        return cls(**fields)

    def loaded(self, folder: Path) -> Part:
        """The part, with the folder's copies of its files, which are read as text and not run."""
        fields: dict[str, Any] = asdict(self) | {"network": network_in(folder, self.network)}
        if not fields.pop("files"):
            return Part(**fields)
        if self.name not in self.files:
            raise InputError(f"The policy file {self.name!r} is not among its own files.")
        sources = {}
        for name in self.files:
            if PurePosixPath(name).is_absolute() or ".." in name.replace("\\", "/").split("/"):
                raise InputError(f"The policy file {name!r} leads out of the folder.")
            path = inside(folder, f"{self.folder}/{name}")
            # A lost or altered file stops play, through `check_trusted`, but never a report.
            sources[name] = path.read_bytes().decode(errors="replace") if path.is_file() else ""
        home = str((folder / self.folder).absolute())
        return replace(Part(**fields), sources=sources, folder=home)


class StoredPolicy(msgspec.Struct, frozen=True):
    name: str
    take: StoredPart
    play: StoredPart
    discard: StoredPart
    compiled: bool = True
    stands_for: str = ""

    @classmethod
    def of(cls, policy: Policy) -> Self:
        take, play, discard = map(StoredPart.of, without_paths(policy).parts.values())
        return cls(policy.name, take, play, discard, policy.compiled, policy.stands_for)

    @property
    def parts(self) -> tuple[StoredPart, StoredPart, StoredPart]:
        return self.take, self.play, self.discard

    def loaded(self, folder: Path) -> Policy:
        take, play, discard = (part.loaded(folder) for part in self.parts)
        return Policy(self.name, take, play, discard, self.compiled, self.stands_for)


class StoredCell(msgspec.Struct, frozen=True):
    game: str
    players: int
    rules: dict[str, Any]
    """Every option. One that a later release adds takes its value from the game's preset."""
    policies: tuple[StoredPolicy, StoredPolicy]
    totals: tuple[int, int]
    units: int
    signature: str
    label: str = ""
    settings: dict[str, Any] = {}
    handicap: bool = False


class Manifest(FolderRecord, kw_only=True):
    FILE, NOUN, PRODUCT = MANIFEST, "run", PRODUCT
    product: str
    kind: RunKind
    complete: bool = False
    command: str
    seed: int
    legs: int
    matches: bool
    stopping_rule: bool = False
    """Whether a stopping rule decides how many units the cells get."""
    tallies: str | None = None
    """The name of the reducer whose tallies the folder keeps in place of rows, if it does."""
    versions: dict[str, str]
    experiment: dict[str, Any] = msgspec.field(default_factory=dict)
    title: str = ""
    cells: tuple[StoredCell, ...]

    @property
    def summary_only(self) -> bool:
        return self.tallies is not None

    @property
    def _policies(self) -> list[StoredPolicy]:
        return [policy for cell in self.cells for policy in cell.policies]

    @property
    def kind_name(self) -> str:
        return self.kind

    @property
    def counted(self) -> str:
        return "pairs" if self.legs == 2 else "matches" if self.matches else "deals"

    @property
    def game_name(self) -> str:
        return self.cells[0].game

    @property
    def runs_user_code(self) -> bool:
        return any(part.files for policy in self._policies for part in policy.parts)

    @property
    def compiled(self) -> bool:
        return all(policy.compiled for policy in self._policies)

    @property
    def policy_names(self) -> list[str]:
        return [*dict.fromkeys(policy.name for policy in self._policies)]

    @property
    def asked(self) -> dict[str, object]:
        cells, experiment = self.cells, self.experiment
        policies = self._policies
        if "retrain" in experiment:  # its cells get other networks as it goes
            policies = list(map(_without_networks, policies))
        is_open = self.stopping_rule
        units = experiment.get("cap") if is_open else cells[0].units
        rules = [asdict(stored_rules(cell.game, cell.players, cell.rules)) for cell in cells]
        return {
            "the command": self.kind,
            "game": self.game_name,
            "seed": self.seed,
            "deals": None if self.matches else units,
            "matches": units if self.matches else None,
            "precision": experiment.get("precision") if is_open else None,
            "policies": [*{msgspec.json.encode(policy): policy for policy in policies}.values()],
            "settings" if self.kind == "sweep" else "pairings": [cell.label for cell in cells],
            **{
                name: [*dict.fromkeys(each[name] for each in rules)]
                for name in ("players", *OPTIONS)
            },
            "totals": cells[0].totals,
            "handicap": cells[0].handicap,
            "summary only": self.summary_only,
            "title": self.title,
            **{name: experiment.get(name) or None for name in ("why", "retrain", "trainings")},
            **{name: experiment[name] for name in ("against", "starts") if name in experiment},
        }

    def check(self) -> None:
        if not self.cells:
            raise InputError("it has no cells")

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n"

    @classmethod
    def upgrade(cls, data: dict[str, Any]) -> Self:
        """Name what has a new default since, so that the command still gives this run."""
        manifest, cells = msgspec.convert(data, cls), []
        added = [_unnamed_policy(manifest)]
        for cell in manifest.cells:
            unnamed = {k: v for k, v in _unnamed_changes(cell.game).items() if k not in cell.rules}
            cells.append(replace(cell, rules=cell.rules | unnamed))
            added += (f" --rule {name}={value}" for name, value in unnamed.items())
        command = manifest.command and manifest.command + "".join(dict.fromkeys(added))
        return replace(manifest, cells=tuple(cells), command=command)

    def opened(self, folder: Path, trust: bool) -> Self:
        self.check_trusted(folder, [policy.loaded(folder) for policy in self._policies], trust)
        return self

    def check_trusted(self, folder: Path, loaded: Iterable[Policy], trust: bool) -> None:
        """Refuse to go near the code in a folder unless asked to, and unless it is unchanged."""
        files = {
            f"{kept.folder}/{name}": text_digest(part.sources[name]) == digest
            for stored, policy in zip(self._policies, loaded, strict=True)
            for kept, part in zip(stored.parts, policy.parts.values(), strict=True)
            for name, digest in kept.files.items()
        }
        if files and not trust:
            raise InputError(
                f"{folder} was played with code of its own, which would run with your rights: "
                f"{', '.join(files)}. If you trust those files, add --trust."
            )
        if changed := [name for name, intact in files.items() if not intact]:
            raise InputError(
                f"A policy's file in {folder} is missing or has changed since the run: "
                f"{', '.join(changed)}. {ONLY_REPORT}"
            )

    def shards(self, folder: Path) -> list[Shard]:
        """The folder's shards in order, less any that make no sense for this run."""
        listed = listed_shards(folder)
        if others := {shard.seed for shard in listed} - {None, self.seed}:
            raise FolderError(
                f"{folder} is damaged: it holds deals of seed {min(others)}, "  # type: ignore[type-var]
                f"but its {MANIFEST} names seed {self.seed}."
            )
        tables = {TALLIES} if self.summary_only else set(TABLES)
        for table in tables:
            inside(folder, table)
        shards, reached = [], (0, 0)
        for shard in listed:
            if (
                reached <= shard.place
                and shard.cell < len(self.cells)
                and 0 <= shard.start < shard.stop <= self.cells[shard.cell].units
                and set(shard.files) == tables
                and (self.matches or shard.deals == (shard.stop - shard.start) * self.legs)
            ):
                shards.append(shard)
                reached = shard.end
        return shards

    def check_present(self, folder: Path, shards: list[Shard]) -> None:
        """Refuse a folder that lacks files, or that is complete and yet lacks units."""
        if self.complete and (missing := gaps(shards, tuple(cell.units for cell in self.cells))):
            cell, start, stop = missing[0]
            raise damaged(folder, f"{INDEX} lacks units {start:,} to {stop - 1:,} of cell {cell}")
        for shard in shards:
            check_sizes(folder, shard)

    def extent(self, folder: Path) -> Extent:
        shards = self.shards(folder)
        if self.complete:  # or else a writer may be replacing its files
            self.check_present(folder, shards)
        return Extent(sum(shard.deals for shard in shards), "deals", self.complete)

    def with_cells(self, **columns: Iterable[object]) -> Self:
        """The manifest of an unfinished run, with a new value of some field in each cell."""
        [(name, values)] = columns.items()
        cells = (replace(c, **{name: v}) for c, v in zip(self.cells, values, strict=True))
        return replace(self, cells=tuple(cells), complete=False)

    def extended(self, folder: Path, deals: int | None, matches: int | None) -> Self:
        """The manifest with so many units in every cell, and with no stopping rule."""
        word = "matches" if self.matches else "deals"
        count, other = (matches, deals) if self.matches else (deals, matches)
        if count is None or other is not None:
            raise InputError(f"{folder} counts {word}: extend it with --{word}.")
        if count < (most := max(cell.units for cell in self.cells)):
            raise InputError(
                f"{folder} is already a run of {most:,} {word}, and can only grow. "
                f"--{word} is the new total, not a number to add."
            )
        if count > most and self.experiment.keys() & {"retrain", "trainings"} == {"retrain"}:
            raise InputError(
                f"{folder} can't be extended, since the release that played it kept only the first "
                f"training's networks. Start a new sweep with more {word}."
            )
        words = words_without(self.command, "--deals", "--matches", "--precision")
        return replace(
            self.with_cells(units=[count] * len(self.cells)),
            stopping_rule=False,
            command=shlex.join(words and [*words, f"--{word}", str(count)]),
        )


_unnamed_changes = cache(unnamed_changes)


def _without_networks(policy: StoredPolicy) -> StoredPolicy:
    parts: dict[str, Any] = {role: replace(getattr(policy, role), network=None) for role in ROLES}
    return replace(policy, **parts)


def _unnamed_policy(manifest: Manifest) -> str:
    """The words that name `club` in a command of 0.3.0 or before, which could leave it out."""
    flags = {word.partition("=")[0] for word in words_without(manifest.command)}
    if manifest.kind != "compare":
        return "" if flags & {"--policy", "--retrain"} else " --policy club"
    is_club = manifest.experiment.get("discards_of", "club") == "club"
    others = words_without(manifest.command, "--against", "--out", "--title")
    is_named = any(word.rpartition("=")[2] == "club" for word in others)
    return " club" if "--discards" in flags and is_club and not is_named else ""
