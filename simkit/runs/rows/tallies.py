"""The tally that every run makes, and adding up each cell's tallies as its shards come in."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from simkit.counting.measures import BOTH, SCHEMA, merge
from simkit.runs.request.cell import Cell
from simkit.runs.rows.columns import widened
from simkit.runs.rows.hooks import Counter, Reducer, Rows

BATCH = 8  # a merge costs much the same for two tallies as for eight


@dataclass(frozen=True)
class Counted:
    """A reducer's `tally` that the runner can also make in play, batch by batch."""

    counters: tuple[Callable[[Cell], Counter], ...]

    def __call__(self, tables: Rows, cell: Cell) -> pl.DataFrame:
        from simkit.runs.rows.batches import batches_of

        if tables["deals"].is_empty():
            return SCHEMA.to_frame()
        counters = [make(cell) for make in self.counters]
        for batch in batches_of(tables):
            for counter in counters:
                counter.add(batch)
        return pl.concat(counter.frame(tables["deals"]["cell"][0]) for counter in counters)


def report_counter(cell: Cell) -> Counter:
    from simkit.runs.rows.counter import ReportCounter

    return ReportCounter(cell)


FULL = Reducer("report-1", Counted((report_counter,)), merge)
"""All that a report needs to know."""


def tally_rows(reducer: Reducer, tables: Rows, cell: Cell) -> pl.DataFrame:
    """Tally some rows. A reducer that is not counted in the kernel's types gets 64-bit integers."""
    if not isinstance(reducer.tally, Counted):
        tables = {name: widened(rows) for name, rows in tables.items()}
    return reducer.tally(tables, cell)


def owners(cell: Cell) -> tuple[int, ...]:
    """Whose distributions are tallied."""
    return (BOTH,) if cell.pooled else (0, 1)


class RunningTallies:
    """Only the latest cell has tallies that wait to be merged, since a run may have many cells."""

    def __init__(self, reducer: Reducer) -> None:
        self.reducer = reducer
        self._merged: dict[int, pl.DataFrame] = {}
        self._cell, self._waiting = 0, list[pl.DataFrame]()

    def add(self, cell: int, tally: pl.DataFrame) -> None:
        if cell != self._cell or len(self._waiting) >= BATCH:
            self._merge()
        self._cell = cell
        self._waiting.append(tally)

    def by_cell(self) -> dict[int, pl.DataFrame]:
        self._merge()
        return dict(sorted(self._merged.items()))

    def _merge(self) -> None:
        if self._waiting:
            earlier = [self._merged[self._cell]] if self._cell in self._merged else []
            self._merged[self._cell] = self.reducer.merge(earlier + self._waiting)
            self._waiting = []
