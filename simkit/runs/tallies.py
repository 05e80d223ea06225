"""Adding up each cell's tallies as its shards come in."""

from collections import defaultdict

import polars as pl

from simkit.runs.hooks import Reducer

BATCH = 8  # a merge costs much the same for two tallies as for eight


class RunningTallies:
    def __init__(self, reducer: Reducer) -> None:
        self.reducer = reducer
        self._parts: dict[int, list[pl.DataFrame]] = defaultdict(list)

    def add(self, cell: int, tally: pl.DataFrame) -> None:
        parts = self._parts[cell]
        parts.append(tally)
        if len(parts) >= BATCH:
            parts[:] = [self.reducer.merge(parts)]

    def by_cell(self) -> dict[int, pl.DataFrame]:
        return {cell: self.reducer.merge(parts) for cell, parts in sorted(self._parts.items())}
