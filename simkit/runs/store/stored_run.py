"""What a run folder says of itself: what it was asked to hold, and which shards it has."""

from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import RunSpec
from simkit.runs.store.manifest import Manifest
from simkit.runs.store.shards import TALLIES, Shard, read_table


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
        """For each cell. In a partial run these fall short of `spec.units`."""
        units = [0] * len(self.cells)
        for shard in self.shards:
            units[shard.cell] += shard.stop - shard.start
        return tuple(units)
