"""The values that a question is about, a batch at a time, and each group's sums over units."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from simkit.errors import InputError
from simkit.expressions.reading import Expression, columns_in, read_condition, read_expression
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_name
from simkit.runs.reading.derived import schema_of
from simkit.runs.reading.folder import Run
from simkit_analysis.stats.paired import Floats
from simkit_analysis.stats.spread import Powers

TABLES = ("deals", "sides", "turns", "matches", "melds", "captures", "discards")
MAX_GROUPS = 200
MAX_GROUPINGS = 8

_LARGEST = 1e60  # its fourth power, summed, is still a float
_BUNDLES = 1021  # a prime, so that a grouping such as `deal % 100` doesn't fall in with them
_POWERS = ("count", "total", "squares")

Key = tuple[Any, ...]


@dataclass(frozen=True)
class Query:
    """A question that has been read, for one run."""

    run: Run
    table: str
    columns: list[str]
    value: Expression
    condition: Expression
    groups: list[Expression]

    @property
    def keys(self) -> dict[str, pl.DataType]:
        """The columns of a batch that together name a row's group."""
        return {f"group_{at}": group.kind for at, group in enumerate(self.groups)}

    def batches(self) -> Iterator[tuple[int, pl.DataFrame]]:
        """A cell's number, and whole units of it as the `keys`, `unit` and the value `y`."""
        keys, seen = self.keys, set()
        for batch in filter(len, self.run.batches(self.table, self.columns)):
            groups = {key: group.expr for key, group in zip(keys, self.groups, strict=True)}
            rows = (
                batch.lazy().filter(self.condition.expr).with_columns(y=self.value.expr, **groups)
            )
            found = rows.select(
                # Adding 0 makes -0 and 0 one group.
                *(pl.col(key) + 0.0 if kind.is_float() else key for key, kind in keys.items()),
                "unit",
                pl.col("y").cast(pl.Float64),
            ).collect()
            distinct = found.lazy().drop_nulls("y").select(*keys).unique()
            seen |= {*distinct.head(MAX_GROUPS + 1).collect().rows()}
            if len(seen) > MAX_GROUPS:
                by = " with ".join(quoted(group.text) for group in self.groups)
                raise InputError(
                    f"{by} makes more than {MAX_GROUPS} groups. Put its values in bands, as in: "
                    "floor(score / 500) * 500"
                )
            yield batch["cell"][0], found


def read_query(
    run: Run, expression: str, of: str | None, where: str | None, by: Sequence[str]
) -> Query:
    """Read a question's expressions against the table that it is about."""
    if os.path.isdir(expression) and not any(
        str(expression).lower() in schema_of(t) for t in TABLES
    ):
        raise InputError(
            f"The expression is missing, since {expression} is a folder. Say what to ask of the "
            "runs, as in: simkit ask DIR DIR2 score"
        )
    if len(by) > MAX_GROUPINGS:
        raise InputError(f"Group by at most {MAX_GROUPINGS} things, not {len(by)}.")
    texts = [text for text in (expression, where, *by) if text is not None]
    named = {name for text in texts for name in columns_in(text)}
    if of:
        table = parse_name(of, TABLES, "table")
    else:
        whole = next((table for table in TABLES if named <= {*schema_of(table)}), None)
        table = whole or max(TABLES, key=lambda table: len(named & {*schema_of(table)}))
    run.batches(table)  # which refuses a table that the run can't give
    schema = schema_of(table)
    value = read_expression(expression, schema)
    if not (value.kind.is_numeric() or value.kind == pl.Boolean):
        raise InputError(
            f"Can't use {quoted(expression)}: it is neither a number nor true or false. "
            "Group by it with --by"
        )
    return Query(
        run,
        table,
        sorted(named & {*schema} | {"cell", "unit"}),
        value,
        read_condition("true" if where is None else where, schema),
        [read_expression(text, schema) for text in by or ["0"]],
    )


@dataclass
class GroupSums:
    """Sums over units, by group and within that by cell.

    Units are also dealt in turn into bundles, alike for all groups and cells. Bundles are
    independent, so they show in a fixed space how groups move together, and how lopsided each is.
    """

    groups: dict[Key, dict[int, Powers]] = field(default_factory=dict)
    left_out: int = 0
    has_negatives: bool = False
    _bundles: dict[Key, Floats] = field(default_factory=dict)
    _origins: dict[Key, float] = field(default_factory=dict)

    def add(self, cell: int, rows: pl.DataFrame) -> None:
        self.left_out += rows["y"].null_count()
        rows = rows.drop_nulls("y")
        if (rows["y"].abs() > _LARGEST).any():
            raise InputError(f"Values beyond {_LARGEST:g} are too large to sum up.")
        self.has_negatives |= (rows["y"] < 0).any()
        for key, own in rows.group_by(rows.drop("unit", "y").columns):
            origin = self._origins.setdefault(key, own["y"][0])
            distance = pl.col("y") - origin
            units = own.group_by("unit", maintain_order=True).agg(
                count=pl.len().cast(pl.Float64), total=distance.sum(), squares=(distance**2).sum()
            )
            powers = np.array([units[name].to_numpy() for name in _POWERS])
            products = np.einsum("iu,ju->ij", powers, powers)
            found = Powers.of(len(units), powers.sum(axis=1), products, origin)
            cells = self.groups.setdefault(key, {})
            cells[cell] = found.plus(cells[cell]) if cell in cells else found
            bundle = units["unit"].to_numpy() % _BUNDLES
            bundles = self._bundles.setdefault(key, np.zeros((len(_POWERS), _BUNDLES)))
            bundles += [np.bincount(bundle, power, _BUNDLES) for power in powers]

    def units(self, key: Key) -> int:
        """The number of units with a row in the group. The cells share their cards."""
        return max(cell.units for cell in self.groups[key].values())

    def lump(self, key: Key) -> float:
        """The third cumulant of the group's mean, over its variance."""
        errors = self._errors(key, of_variance=False)
        return float((errors**3).sum() / (errors @ errors)) if errors @ errors else 0.0

    def correlation(self, keys: Sequence[Key], of_variance: bool) -> Floats:
        """The correlations between the errors of these groups' means, or of their variances."""
        errors = np.array([self.direction(key, of_variance) for key in keys]).reshape(-1, _BUNDLES)
        found: Floats = errors @ errors.T
        np.fill_diagonal(found, 1)
        return found

    def direction(self, key: Key, of_variance: bool) -> Floats:
        """The bundles' errors, scaled so that the product of two is their correlation."""
        errors = self._errors(key, of_variance)
        scaled: Floats = errors / (np.linalg.norm(errors) or 1)
        return scaled

    def _errors(self, key: Key, of_variance: bool) -> Floats:
        """How far each bundle moves the figure."""
        count, total, squares = self._bundles[key] / self._bundles[key][0].sum()
        mean = total.sum()
        sums = squares - 2 * mean * total + mean**2 * count if of_variance else total
        errors: Floats = sums - sums.sum() * count
        return errors

    def over_all_units(self, key: Key, run: Run) -> list[Powers]:
        """A group's sums by cell, counting the units that have no row in it too."""
        played = run.units_played
        return [replace(sums, units=played[cell]) for cell, sums in self.groups[key].items()]
