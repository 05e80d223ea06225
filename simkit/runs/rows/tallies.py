"""The tally that every run makes, and adding up each cell's tallies as its shards come in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import polars as pl

from simkit.counting.measures import BOTH, KEYS, SCHEMA, merge
from simkit.runs.request.spec import Cell
from simkit.store.columns import Rows

if TYPE_CHECKING:
    from simkit.engine.kernel import Batch

BATCH = 8  # a merge costs much the same for two tallies as for eight


class Counter(Protocol):
    """Makes one cell's tally from the kernel's batches, so that no rows need be built."""

    def add(self, batch: "Batch") -> None: ...
    def frame(self, number: int) -> pl.DataFrame: ...


@dataclass(frozen=True)
class Reducer:
    """Counts deals into a tally, which adds up the same however the deals were split."""

    counters: dict[str, Callable[[Cell], Counter]]
    """By a name that changes whenever their meaning does. Workers must be able to import them."""

    def __add__(self, other: "Reducer") -> "Reducer":
        return Reducer(self.counters | other.counters)

    @property
    def name(self) -> str:
        return "+".join(self.counters)

    def within(self, name: str) -> "Reducer":
        """The counters that also belong to the reducer of that name."""
        return Reducer({key: make for key, make in self.counters.items() if key in name.split("+")})

    def is_within(self, name: str) -> bool:
        return self.within(name) == self

    def tally(self, tables: Rows, cell: Cell) -> pl.DataFrame:
        """Count stored rows, as the runner counts fresh deals."""
        from simkit.runs.rows.frames import batches_of

        if tables["deals"].is_empty():
            return SCHEMA.to_frame()
        counters = [make(cell) for make in self.counters.values()]
        for batch in batches_of(tables):
            for counter in counters:
                counter.add(batch)
        return pl.concat(counter.frame(tables["deals"]["cell"][0]) for counter in counters)


def report_counter(cell: Cell) -> Counter:
    from simkit.runs.rows.counter import ReportCounter

    return ReportCounter(cell)


FULL = Reducer({"report-1": report_counter})
"""All that a report needs to know."""


def owners(cell: Cell) -> tuple[int, ...]:
    """Whose distributions are tallied."""
    return (BOTH,) if cell.pooled else (0, 1)


class RunningTallies:
    """Adds up each cell's tallies. Only the latest cell's wait to be merged, to save memory."""

    def __init__(self) -> None:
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
            first, *others = earlier + self._waiting
            self._merged[self._cell] = merge([first, *others]) if others else first.sort(KEYS)
            self._waiting = []
