"""Each group's sums over units. The rows of one unit are not independent."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from simkit.errors import InputError
from simkit.runs.reading.folder import Run
from simkit_analysis.stats.spread import Powers

_LARGEST = 1e60  # its fourth power, summed, is still a float


@dataclass
class GroupSums:
    """By group, and within that by cell."""

    groups: dict[Any, dict[int, Powers]] = field(default_factory=dict)
    left_out: int = 0

    def add(self, cell: int, rows: pl.DataFrame) -> None:
        self.left_out += rows["y"].null_count()
        rows = rows.drop_nulls("y")
        if (rows["y"].abs() > _LARGEST).any():
            raise InputError(f"Values beyond {_LARGEST:g} are too large to sum up.")
        for key, origin, units, *numbers in _summed(rows).rows():
            found = Powers.of(units, numbers[:3], np.reshape(numbers[3:], (3, 3)), origin)
            cells = self.groups.setdefault(key, {})
            cells[cell] = found.plus(cells[cell]) if cell in cells else found

    def over_all_units(self, key: Any, run: Run) -> list[Powers]:
        """A unit with no row in the group was drawn too."""
        played = run.units_played
        return [replace(sums, units=played[cell]) for cell, sums in self.groups[key].items()]


def _summed(rows: pl.DataFrame) -> pl.DataFrame:
    distance, powers = pl.col("y") - pl.col("origin"), ("count", "total", "squares")
    return (
        rows.lazy()
        .with_columns(origin=pl.col("y").first().over("group"))
        .group_by("group", "origin", "unit")
        .agg(count=pl.len().cast(pl.Float64), total=distance.sum(), squares=(distance**2).sum())
        .group_by("group", "origin")
        .agg(
            pl.len(),
            pl.sum(*powers),
            *((pl.col(a) * pl.col(b)).sum().alias(a + b) for a, b in product(powers, powers)),
        )
        .collect()
    )
