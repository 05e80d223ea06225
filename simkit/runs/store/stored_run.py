"""What a run folder says of itself: what it was asked to hold, and which shards it has."""

from dataclasses import dataclass
from pathlib import Path

from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import RunSpec
from simkit.runs.store.manifest import Manifest
from simkit.runs.store.shards import Shard


@dataclass(frozen=True, repr=False, eq=False)
class StoredRun:
    path: Path
    manifest: Manifest
    spec: RunSpec
    shards: tuple[Shard, ...]

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.spec.cells

    @property
    def complete(self) -> bool:
        return self.manifest.complete

    @property
    def summary_only(self) -> bool:
        return self.manifest.summary_only

    @property
    def deal_count(self) -> int:
        return sum(shard.deals for shard in self.shards)

    @property
    def units_played(self) -> tuple[int, ...]:
        """For each cell. In a partial run these fall short of `spec.units`."""
        units = [0] * len(self.cells)
        for shard in self.shards:
            units[shard.cell] += shard.stop - shard.start
        return tuple(units)
