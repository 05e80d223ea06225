"""Grids of learnt numbers that lie end to end in one array."""

import math
from collections.abc import Callable
from typing import Any

from simkit.native.lanes import grid_index


class Grids:
    def __init__(self) -> None:
        self.axes: list[dict[str, int]] = [{}]
        """Each grid's axes with their lengths, after the one row that stands for nothing."""

    @property
    def rows(self) -> int:
        return sum(math.prod(grid.values()) for grid in self.axes)

    def add(self, **axes: int) -> Callable[..., Any]:
        """A new grid, as the compiled function from a tuple of coordinates to its row."""
        first = self.rows
        self.axes.append(axes)
        return grid_index(first, list(axes.values()))
