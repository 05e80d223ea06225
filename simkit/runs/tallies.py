"""The tally that every run makes, and adding up each cell's tallies as its shards come in."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from simkit.counting.measures import BOTH, SCHEMA, merge
from simkit.runs.cell import Cell
from simkit.runs.hooks import Counter, Reducer, Tables

BATCH = 8  # a merge costs much the same for two tallies as for eight


@dataclass(frozen=True)
class Counted:
    """A reducer's `tally` that the runner can also make in play, batch by batch."""

    counters: tuple[Callable[[Cell], Counter], ...]

    def __call__(self, tables: Tables, cell: Cell) -> pl.DataFrame:
        from simkit.runs.workers.batches import batches_of

        if tables["deals"].is_empty():
            return SCHEMA.to_frame()
        counters = [make(cell) for make in self.counters]
        for batch in batches_of(tables):
            for counter in counters:
                counter.add(batch)
        return pl.concat(counter.frame(tables["deals"]["cell"][0]) for counter in counters)


def report_counter(cell: Cell) -> Counter:
    from simkit.runs.counter import ReportCounter  # a report from stored tallies needs no Numba

    return ReportCounter(cell)


FULL = Reducer("report-1", Counted((report_counter,)), merge)
"""All that a report needs to know."""


def owners(cell: Cell) -> tuple[int, ...]:
    """Whose distributions are tallied."""
    return (BOTH,) if cell.pooled else (0, 1)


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
