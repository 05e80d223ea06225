"""What the runner takes from its caller, since it knows neither statistics nor terminals."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

import polars as pl

from simkit.runs.request.cell import Cell

if TYPE_CHECKING:
    from simkit.engine.kernel import Batch

Rows = dict[str, pl.DataFrame]
"""Whole units of one cell, as the tables of `columns.TABLES`."""


class Reducer(NamedTuple):
    """Turns rows into tallies that add up the same however the rows were split.

    Both functions are sent to workers, so they must be importable by name.
    """

    name: str
    """Changes whenever the tallies' meaning does, so that old and new are never added up."""
    tally: Callable[[Rows, Cell], pl.DataFrame]
    """May join the tables on `deal`, but not rely on where those numbers start."""
    merge: Callable[[list[pl.DataFrame]], pl.DataFrame]


StoppingRule = Callable[[tuple[int, ...], list[pl.DataFrame]], Sequence[int]]
"""Given each cell's units so far and their tallies, the units to have at the next look.

The run ends when no count grows. The answer must follow from the arguments alone: then the
rows are the same on any number of threads, and after any interruption.
"""

Progress = Callable[[int, int], None]
"""Told the units done and the units wanted, over all cells, as play goes on."""


class Counter(Protocol):
    """Makes one cell's tally from the kernel's batches, so that no rows need be built."""

    def add(self, batch: "Batch") -> None: ...
    def frame(self, number: int) -> pl.DataFrame: ...


def includes(kind: str | None, reducer: Reducer) -> bool:
    """Whether tallies of this kind hold the reducer's. Several kinds are joined with a +."""
    return kind is not None and set(reducer.name.split("+")) <= set(kind.split("+"))
