"""What the runner takes from its caller, since it knows neither statistics nor terminals."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

import polars as pl

if TYPE_CHECKING:
    from simkit.engine.kernel import Batch

Rows = dict[str, pl.DataFrame]
"""Whole units of one cell, as the tables of `columns.TABLES`."""


StoppingRule = Callable[[tuple[int, ...], list[pl.DataFrame]], Sequence[int]]
"""Given each cell's units so far and their tallies, the units to have at the next look.

The run ends when no count grows. The answer must follow from the arguments alone: then the
rows are the same on any number of threads, and after any interruption.
"""


class Counter(Protocol):
    """Makes one cell's tally from the kernel's batches, so that no rows need be built."""

    def add(self, batch: "Batch") -> None: ...
    def frame(self, number: int) -> pl.DataFrame: ...
