"""The mean or share of any expression over a run's deals, sides or turns."""

import math
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import counted, quoted
from simkit.inputs.values import parse_name
from simkit.runs.reading.expressions import (
    Expression,
    columns_in,
    read_condition,
    read_expression,
)
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.rows.columns import schema
from simkit.runs.store.files import inside, write_whole
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate, Moments
from simkit_analysis.tables.caveats import caveats
from simkit_analysis.tables.numbers import Shown, setting_text, show
from simkit_analysis.tables.summary import caption, shortfall

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLES = ("deals", "sides", "turns")
MAX_GROUPS = 200
FEW_UNITS = 30
_SUMS = ("total", "squares", "cross", "base", "base_squares")


@dataclass(frozen=True)
class Answer:
    """The result of `ask`."""

    run: Run
    expression: str
    of: str
    where: str | None
    by: str | None
    is_share: bool
    rows: pl.DataFrame
    """For each `group`: `value`, its 95% interval from `low` to `high`, the `count` of rows, the
    independent `units` that they come from, and whether those are `too_few` to trust."""
    left_out: int
    """Rows that met the condition but had no value, such as after a division by zero."""

    @property
    def question(self) -> str:
        what = f"The share of {self.of} with" if self.is_share else f"Over {self.of}, the mean of"
        where = f", where {self.where}" if self.where else ""
        return f"{what} {self.expression}{where}{f', by {self.by}' if self.by else ''}"

    @property
    def notes(self) -> list[str]:
        """What limits the meaning of the figures."""
        notes = {
            "No row meets that condition." if self.where else "The run has no rows yet.": (
                self.rows.is_empty() and not self.left_out
            ),
            f"A group from fewer than {FEW_UNITS} independent {self.run.spec.counted} is too small "
            "to trust.": self.rows["too_few"].any(),
            f"Left out for having no value, as after a division by zero: "
            f"{counted(self.left_out, 'row')}.": self.left_out,
            "All the pairings or settings are taken together, unless you part them by `cell`.": len(
                self.run.cells
            )
            > 1,
            shortfall(self.run): not self.run.complete,
        }
        return [*(note for note, holds in notes.items() if holds), *caveats(self.run.cells)]

    def shown(self) -> list[tuple[str, Shown]]:
        """Each group's name and figure, in words."""
        return [
            (
                "all" if self.by is None else "null" if group is None else setting_text(group),
                show(Estimate.of_finite(*figure), percent=self.is_share),
            )
            for group, *figure in self.rows["group", "value", "low", "high"].rows()
        ]

    def chart(self) -> "Figure":
        from simkit_analysis.asking.chart import answer_chart
        from simkit_analysis.charts.style import captioned

        figure = answer_chart(
            self.rows, self.shown(), self.expression, self.by or "", self.is_share
        )
        about = f"{caption([self.run])} 95% intervals."
        if self.rows["too_few"].any():
            about += " A hollow point is too small a group to trust."
        captioned(figure, self.question, about)
        return figure

    def save(self, out: str | os.PathLike[str] | None = None) -> Path:
        """Write the chart as PNG and SVG and the table as CSV, and return the PNG's path."""
        from simkit_analysis.report import files

        folder = inside(self.run.path, "answers") if out is None else Path(out)
        words = re.sub(r"\W+", "-", f"{self.expression} {self.by or ''}", flags=re.ASCII)
        stem = f"{words.strip('-')[:50]}-{zlib.crc32(ascii(self.question).encode()):08x}"
        folder.mkdir(parents=True, exist_ok=True)
        for suffix, data in (files.images(self.chart()) | {"csv": files.csv(self.rows)}).items():
            write_whole(folder, f"{stem}.{suffix}", data)
        return folder / f"{stem}.png"


def ask(
    run: Run | str | os.PathLike[str],
    expression: str,
    *,
    of: str | None = None,
    where: str | None = None,
    by: str | None = None,
    trust: bool = False,
) -> Answer:
    """The mean of a number or the share of a condition, as `simkit ask` gives it.

    `of` is by default the first of `deals`, `sides` and `turns` that has all the columns named.
    `turns` are played again, so `trust` must allow any policy files that the folder keeps.
    """
    run = run if isinstance(run, Run) else open_run(run)
    named = {
        name for text in (expression, where, by) if text is not None for name in columns_in(text)
    }
    table = (
        parse_name(of, TABLES, "table")
        if of
        else max(TABLES, key=lambda t: len(named & {*_schema(t)}))
    )
    columns = _schema(table)
    value = read_expression(expression, columns, row_by_row=True)
    condition = read_condition("true" if where is None else where, columns, row_by_row=True)
    group = read_expression("0" if by is None else by, columns, row_by_row=True)
    kind = value.kind
    if not (kind.is_numeric() or kind == pl.Boolean):
        raise InputError(
            f"Can't use {quoted(expression)}: it is neither a number nor true or false. "
            "Group by it with --by"
        )

    sums: dict[Any, dict[int, list[Fraction]]] = defaultdict(dict)
    left_out, order = 0, []
    for batch in _batches(run, table, sorted(named & {*columns} | {"cell", "unit"}), trust):
        cell = batch["cell"][0]
        found = _summed(batch, value, condition, group)
        if isinstance(found["group"].dtype, pl.Enum):
            order = found["group"].dtype.categories.to_list()
        left_out += int(found["missing"].sum())
        found = found.filter(pl.col("base") > 0).head(MAX_GROUPS + 1)
        for key, origin, *new in found["group", "origin", *_SUMS, "units"].rows():
            if not all(map(math.isfinite, new)):
                raise InputError(f"The values of {quoted(expression)} are too large to average.")
            old = sums[key].get(cell, [Fraction()] * len(new))
            sums[key][cell] = [a + b for a, b in zip(old, _from_zero(origin, new), strict=True)]
        if len(sums) > MAX_GROUPS:
            raise InputError(
                f"{quoted(by)} makes more than {MAX_GROUPS} groups. Put its values in bands, as "
                "in: floor(score / 500) * 500"
            )
    keys = sorted(sums, key=lambda key: (key is None, order.index(key) if key in order else key))
    rows = _rows(
        keys if by else [None] * len(keys), [sums[key] for key in keys], run, kind == pl.Boolean
    )
    return Answer(run, expression, table, where, by, kind == pl.Boolean, rows, left_out)


def _from_zero(origin: float, sums: list[float]) -> list[Fraction]:
    """Exact sums of values, from those of their distances from `origin`."""
    shift, total, squares, cross, base, base_squares, units = map(Fraction, (origin, *sums))
    squares += 2 * shift * cross + shift**2 * base_squares
    return [total + shift * base, squares, cross + shift * base_squares, base, base_squares, units]


def _schema(table: str) -> pl.Schema:
    if table == "deals":
        return schema(table)
    from simkit.runs.reading.derived import derived_schema

    return derived_schema(table)


def _batches(run: Run, table: str, columns: Sequence[str], trust: bool) -> Iterator[pl.DataFrame]:
    return (replace(run, trusted=True) if trust else run).batches(table, columns)


def _summed(
    batch: pl.DataFrame, value: Expression, condition: Expression, group: Expression
) -> pl.DataFrame:
    """By group, the sums over units that an interval needs. Rows of a unit are not independent.

    Values are measured from the group's first, or the squares of large ones would lose the spread.
    """
    rows = group.add_to(
        value.add_to(condition.add_to(batch.lazy(), "met").filter("met"), "y"), "group"
    )
    y, x, key = pl.col("y"), pl.col("x"), pl.col("group")
    rows = rows.with_columns(y.cast(pl.Float64))
    if rows.collect_schema()["group"].is_float():
        rows = rows.with_columns(key + 0.0)
    rows = rows.with_columns(origin=y.first(ignore_nulls=True).over("group"))
    units = rows.group_by("group", "origin", "unit").agg(
        y=(y - pl.col("origin")).sum(), x=y.count().cast(pl.Float64), missing=y.null_count()
    )
    sums = dict(
        zip(_SUMS, (y.sum(), (y * y).sum(), (x * y).sum(), x.sum(), (x * x).sum()), strict=True)
    )
    groups = units.group_by("group", "origin")
    return groups.agg(pl.sum("missing"), units=(x > 0).sum(), **sums).collect()


def _rows(
    keys: list[Any], groups: list[dict[int, list[Any]]], run: Run, is_share: bool
) -> pl.DataFrame:
    if all(
        key is None or (isinstance(key, float) and key.is_integer() and abs(key) < 2**53)
        for key in keys
    ):
        keys = [None if key is None else int(key) for key in keys]
    rows = []
    for cells in groups:
        moments = [Moments(run.units_played[cell], *sums[:-1]) for cell, sums in cells.items()]
        units = int(max(sums[-1] for sums in cells.values()))  # the cells share their cards
        estimate = (intervals.share if is_share else intervals.mean)(*moments)
        value, low, high = (None if end is None else float(end) for end in estimate.finite())
        if units < FEW_UNITS and not is_share:  # so few may be far from normal
            low = high = None
        elif low is not None and high is not None and abs(low) >= 2**53:  # digits have been lost
            low, high = low - math.ulp(low), high + math.ulp(high)
        rows.append((value, low, high, int(sum(m.base for m in moments)), units, units < FEW_UNITS))
    figures = dict.fromkeys(("value", "low", "high"), pl.Float64())
    counts = {"count": pl.Int64(), "units": pl.Int64(), "too_few": pl.Boolean()}
    frame = pl.DataFrame(rows, figures | counts, orient="row")
    return frame.insert_column(0, pl.Series("group", keys))
