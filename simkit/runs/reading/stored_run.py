"""What a run folder says of itself: what it was asked to hold, and which shards it has."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec
import polars as pl

from simkit.errors import InputError
from simkit.rules.ruleset import stored_rules
from simkit.runs.request.spec import Cell, RunSpec
from simkit.store.files import FolderError
from simkit.store.manifest import MANIFEST, Manifest, StoredCell, StoredPolicy
from simkit.store.saved import PRODUCT
from simkit.store.shards import TALLIES, Shard, read_table
from simkit.version import __version__


@dataclass(frozen=True, repr=False, eq=False)
class StoredRun:
    path: Path
    manifest: Manifest
    spec: RunSpec
    shards: tuple[Shard, ...]
    _read: dict[tuple[int, int], pl.DataFrame] = field(default_factory=dict, kw_only=True)

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.spec.cells

    @property
    def complete(self) -> bool:
        return self.manifest.complete

    @property
    def summary_only(self) -> bool:
        return self.manifest.summary_only

    def tally_of(self, shard: Shard) -> pl.DataFrame:
        """What a summary-only folder keeps of a shard."""
        known = self._read.get(shard.place)
        return read_table(self.path, shard, TALLIES) if known is None else known

    @property
    def deal_count(self) -> int:
        return sum(shard.deals for shard in self.shards)

    @property
    def units_played(self) -> tuple[int, ...]:
        """The units that each cell has. In a partial run these fall short of `spec.units`."""
        units = [0] * len(self.cells)
        for shard in self.shards:
            units[shard.cell] += shard.stop - shard.start
        return tuple(units)


def describe(spec: RunSpec, command: str, tallies: str | None, stopping_rule: bool) -> Manifest:
    """The manifest of a run that is about to start. Its cells have no signatures yet."""
    cells = []
    for number, cell in enumerate(spec.cells):
        options = msgspec.to_builtins(cell.rules)
        first, second = map(StoredPolicy.of, cell.policies)
        cells.append(
            StoredCell(
                game=options.pop("game"),
                players=options.pop("players"),
                rules=options,
                policies=(first, second),
                totals=cell.totals,
                handicap=cell.handicap,
                units=spec.units[number],
                signature="",
                label=spec.labels[number] if spec.labels else "",
                settings=spec.settings[number] if spec.settings else {},
            )
        )
    return Manifest(
        product=PRODUCT,
        kind=spec.kind,
        command=command.encode(errors="replace").decode(),
        seed=spec.seed,
        legs=spec.cells[0].legs,
        matches=spec.matches,
        stopping_rule=stopping_rule,
        tallies=tallies,
        versions=dict(_versions()),
        experiment=spec.experiment,
        title=spec.title.encode(errors="replace").decode(),
        cells=tuple(cells),
    )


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


def _cell(folder: Path, manifest: Manifest, stored: StoredCell) -> Cell:
    first, second = (policy.loaded(folder) for policy in stored.policies)
    rules = stored_rules(stored.game, stored.players, stored.rules)
    unit = manifest.seed, manifest.legs, manifest.matches
    return Cell(rules, (first, second), *unit, stored.totals, stored.handicap)


@cache
def _versions() -> dict[str, str]:
    import platform
    from importlib.metadata import version

    libraries = {library: version(library) for library in ("numba", "numpy", "polars")}
    return {PRODUCT: __version__, "python": platform.python_version()} | libraries
