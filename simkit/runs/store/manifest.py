"""`manifest.json`: what a run folder was asked to hold, readable without running anything."""

from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from simkit.errors import InputError
from simkit.policies.policy import NetworkFile, Part, Policy
from simkit.rules.ruleset import stored_rules, unnamed_changes
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import Kind, RunSpec
from simkit.store.files import FolderError, inside, write_whole
from simkit.store.policy_copies import network_in, source_digests, sources_folder, text_digest
from simkit.version import __version__

FORMAT = 1
MANIFEST = "manifest.json"
PRODUCT = "canasta-simkit"
MAX_MANIFEST_BYTES = 50_000_000


class StoredPart(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    parameters: dict[str, bool | int | float] = {}
    files: dict[str, str] = {}
    """The SHA-256 of each of the user's files, by its path within `folder`."""
    folder: str = ""
    """Where in the run folder those files are."""
    network: NetworkFile | None = None


class StoredPolicy(msgspec.Struct, frozen=True):
    name: str
    take: StoredPart
    play: StoredPart
    discard: StoredPart
    compiled: bool = True
    stands_for: str = ""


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


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    product: str = PRODUCT
    kind: Kind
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
    experiment: dict[str, Any] = {}
    title: str = ""
    cells: tuple[StoredCell, ...]

    @property
    def summary_only(self) -> bool:
        return self.tallies is not None

    def with_units(self, units: tuple[int, ...]) -> "Manifest":
        pairs = zip(self.cells, units, strict=True)
        cells = tuple(msgspec.structs.replace(cell, units=count) for cell, count in pairs)
        return msgspec.structs.replace(self, cells=cells, complete=False)


def describe(
    spec: RunSpec, signatures: list[str], command: str, tallies: str | None, stopping_rule: bool
) -> Manifest:
    """The manifest of a run that is about to start."""
    cells = []
    for number, cell in enumerate(spec.cells):
        options = msgspec.to_builtins(cell.rules)
        first, second = map(_stored_policy, cell.policies)
        cells.append(
            StoredCell(
                game=options.pop("game"),
                players=options.pop("players"),
                rules=options,
                policies=(first, second),
                totals=cell.totals,
                handicap=cell.handicap,
                units=spec.units[number],
                signature=signatures[number],
                label=spec.labels[number] if spec.labels else "",
                settings=spec.settings[number] if spec.settings else {},
            )
        )
    return Manifest(
        kind=spec.kind,
        command=command.encode(errors="replace").decode(),
        seed=spec.seed,
        legs=spec.cells[0].legs,
        matches=spec.matches,
        stopping_rule=stopping_rule,
        tallies=tallies,
        versions=_versions(),
        experiment=spec.experiment,
        title=spec.title.encode(errors="replace").decode(),
        cells=tuple(cells),
    )


def write_manifest(folder: Path, manifest: Manifest) -> None:
    text = msgspec.json.format(msgspec.json.encode(manifest), indent=2)
    write_whole(folder, MANIFEST, text + b"\n", sync=True)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        if not folder.is_dir():
            cause = "is a file, not a run folder" if folder.exists() else "does not exist"
            raise FolderError(f"{folder} {cause}.")
        if not path.is_file():
            raise FolderError(f"{folder} is not a run folder: it has no {MANIFEST}.")
        if path.stat().st_size > MAX_MANIFEST_BYTES:
            raise FolderError(f"{folder} is not a run folder: its {MANIFEST} is far too large.")
        data = msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        number = data.get("format") if isinstance(data, dict) else None
        if not isinstance(number, int) or data.get("product") != PRODUCT:
            raise FolderError(f"{folder} is not a run folder: its {MANIFEST} is not {PRODUCT}'s.")
        if number > FORMAT:
            raise FolderError(
                f"{folder} is in format {number}, which is newer than this release reads "
                f"(format {FORMAT}). Upgrade {PRODUCT} to open it."
            )
        return _with_every_option(msgspec.convert(data, Manifest))
    except OSError as error:
        raise FolderError(f"Can't read {path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise FolderError(f"{path} is damaged: {error}.") from error


def _with_every_option(manifest: Manifest) -> Manifest:
    """Name the options that a preset has set since, so that the command still gives this run."""
    cells, command = [], manifest.command
    for cell in manifest.cells:
        unnamed = {k: v for k, v in unnamed_changes(cell.game).items() if k not in cell.rules}
        cells.append(msgspec.structs.replace(cell, rules=cell.rules | unnamed))
        for flag in (f" --rule {name}={value}" for name, value in unnamed.items()):
            command += flag if command and flag not in command else ""
    return msgspec.structs.replace(manifest, cells=tuple(cells), command=command)


def stored_spec(folder: Path, manifest: Manifest) -> RunSpec:
    """The spec that a manifest describes. The users' files are read as text, never run."""
    try:
        return RunSpec(
            kind=manifest.kind,
            cells=tuple(_cell(folder, manifest, cell) for cell in manifest.cells),
            units=tuple(cell.units for cell in manifest.cells),
            labels=tuple(cell.label for cell in manifest.cells),
            settings=tuple(cell.settings for cell in manifest.cells),
            experiment=manifest.experiment,
            title=manifest.title,
        )
    except InputError as error:
        raise FolderError(f"{folder / MANIFEST} can't be used. {error}") from error


def policy_files(manifest: Manifest, spec: RunSpec) -> dict[str, bool]:
    """Each user's file that the folder names, and whether it still is what it was."""
    return {
        f"{kept.folder}/{name}": text_digest(part.sources[name]) == digest
        for stored, cell in zip(manifest.cells, spec.cells, strict=True)
        for before, policy in zip(stored.policies, cell.policies, strict=True)
        for role, part in policy.parts.items()
        for kept in [getattr(before, role)]
        for name, digest in kept.files.items()
    }


def _cell(folder: Path, manifest: Manifest, stored: StoredCell) -> Cell:
    first, second = (
        Policy(
            policy.name,
            _part(folder, policy.take),
            _part(folder, policy.play),
            _part(folder, policy.discard),
            policy.compiled,
            policy.stands_for,
        )
        for policy in stored.policies
    )
    rules = stored_rules(stored.game, stored.players, stored.rules)
    return Cell(
        rules,
        (first, second),
        manifest.seed,
        manifest.legs,
        manifest.matches,
        stored.totals,
        stored.handicap,
    )


def _part(folder: Path, stored: StoredPart) -> Part:
    network = network_in(folder, stored.network)
    if not stored.files:
        return Part(stored.name, stored.parameters, network=network)
    if stored.name not in stored.files:
        raise InputError(f"The policy file {stored.name!r} is not among its own files.")
    sources = {}
    for name in stored.files:
        if PurePosixPath(name).is_absolute() or ".." in name.replace("\\", "/").split("/"):
            raise InputError(f"The policy file {name!r} leads out of the folder.")
        path = inside(folder, f"{stored.folder}/{name}")
        # A lost or altered file stops play, through `policy_files`, but never a report.
        sources[name] = path.read_bytes().decode(errors="replace") if path.is_file() else ""
    home = str((folder / stored.folder).absolute())
    return Part(stored.name, stored.parameters, sources, home, network)


def _stored_policy(policy: Policy) -> StoredPolicy:
    take, play, discard = map(_stored_part, policy.parts.values())
    return StoredPolicy(policy.name, take, play, discard, policy.compiled, policy.stands_for)


def _stored_part(part: Part) -> StoredPart:
    network = part.network and msgspec.structs.replace(part.network, path="")
    return StoredPart(
        part.name, part.parameters, source_digests(part), sources_folder(part), network
    )


def _versions() -> dict[str, str]:
    import platform
    from importlib.metadata import version

    libraries = {library: version(library) for library in ("numba", "numpy", "polars")}
    return {PRODUCT: __version__, "python": platform.python_version()} | libraries
