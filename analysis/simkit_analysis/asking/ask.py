"""The mean, share, spread or median of any expression over a run's rows."""

import math
import os
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from simkit.inputs.messages import counted, listed
from simkit.inputs.values import parse_name
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.request.caveats import caveats, warn_of_caveats
from simkit.store.files import inside, write_whole
from simkit_analysis.asking.medians import medians
from simkit_analysis.asking.question import Question, read_question
from simkit_analysis.asking.sums import GroupSums, Key
from simkit_analysis.document.blocks import Chart, DataTable, Document, TableRow
from simkit_analysis.document.result import Result
from simkit_analysis.stats import intervals, spread
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import Pattern, pattern_of
from simkit_analysis.tables.caveats import of_one_training
from simkit_analysis.tables.numbers import Shown, setting_text, show
from simkit_analysis.tables.sharing import shareable
from simkit_analysis.tables.summary import caption, shortfall

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STATS = {"mean": "mean", "sd": "standard deviation", "median": "median"}
MOST_NAMED = 12
"""Among more groups, the two that lie furthest apart owe too much to luck to be named."""
FEWEST_UNITS = {"mean": 30, "sd": spread.FEWEST_UNITS, "median": 30}


@dataclass(frozen=True)
class Answer(Result):
    """The result of `ask`."""

    run: Run
    expression: str
    of: str
    where: str | None
    by: str | tuple[str, ...] | None
    is_share: bool
    rows: pl.DataFrame
    """For each `group`: `value`, its 95% interval from `low` to `high`, the `count` of rows, the
    independent `units` that they come from, and whether those are `too_few` to trust.
    With several groupings, `group` is a struct with a field for each."""
    left_out: int
    """Rows that met the condition but had no value, such as after a division by zero."""
    stat: str = "mean"
    _pattern: Pattern = field(default_factory=Pattern, repr=False)

    @property
    def groupings(self) -> tuple[str, ...]:
        return (self.by,) if isinstance(self.by, str) else self.by or ()

    @property
    def question(self) -> str:
        what = f"Over {self.of}, the {STATS[self.stat]} of"
        what = f"The share of {self.of} with" if self.is_share else what
        where = f", where {self.where}" if self.where else ""
        by = f", by {listed(self.groupings, 'and')}" if self.by else ""
        return f"{what} {self.expression}{where}{by}"

    @property
    def title(self) -> str:
        """What the figures clearly show, or else the question."""
        if not (finding := self._finding):
            return self.question
        start = f"Among {self.of} where {self.where}, the" if self.where else "The"
        return f"{start} {self._measure} {finding}"

    @property
    def notes(self) -> list[str]:
        """What limits the meaning of the figures."""
        fewest = FEWEST_UNITS[self.stat]
        small = self.rows["units"] < fewest
        notes = {
            "No row meets that condition." if self.where else "The run has no rows yet.": (
                self.rows.is_empty() and not self.left_out
            ),
            f"A group from fewer than {fewest} independent {self.run.spec.counted} is too small "
            "to trust.": small.any(),
            "A group whose values hardly vary has too few exceptions for an interval. The share "
            "of a condition, such as x > 0, always has one.": (self.rows["too_few"] & ~small).any(),
            f"Left out for having no value, as after a division by zero: "
            f"{counted(self.left_out, 'row')}.": self.left_out,
            "All the pairings or settings are taken together, unless you part them by `cell`.": len(
                self.run.cells
            )
            > 1,
        }
        found = [note for note, holds in notes.items() if holds]
        found += filter(None, [shortfall(self.run), of_one_training([self.run])])
        return [*found, *caveats(self.run.cells)]

    def names(self) -> list[tuple[str, ...]]:
        """Each group's value for each grouping, in words."""
        if self.by is None:
            return [("all",)] * len(self.rows)
        keys = self._flat.select(pl.nth(range(len(self.groupings)))).rows()
        return [tuple("null" if x is None else setting_text(x) for x in key) for key in keys]

    def shown(self) -> list[tuple[str, Shown]]:
        """Each group's name and figure, in words."""
        figures = self.rows["value", "low", "high"].rows()
        return [
            (", ".join(names), show(Estimate.of_finite(*figure), percent=self.is_share))
            for names, figure in zip(self.names(), figures, strict=True)
        ]

    def chart(self, title: str = "") -> "Figure":
        """Headed with its own `title`, or with this one."""
        from simkit_analysis.document.page import headed

        return headed(self._chart(title), caption(shareable([self.run])))[0]

    def document(self) -> Document:
        about = caption(shareable([self.run]))
        return Document(self.question, blocks=[self._chart()], notes=self.notes, caption=about)

    def _fields(self) -> dict[str, Any]:
        rows = self.rows.to_dicts()
        if len(self.groupings) > 1:
            rows = [row | {"group": [*row["group"].values()]} for row in rows]
        keys = ("question", "of", "stat", "is_share", "left_out", "notes", "title")
        return {key: getattr(self, key) for key in keys} | {"rows": rows, "report": None}

    def _chart(self, title: str = "") -> Chart:
        rows: list[TableRow] = [
            (*names, Shown(text.value), text.interval, Shown(f"{count:,}"), "too few" * too_few)
            for names, (_, text), (count, too_few) in zip(
                self.names(), self.shown(), self.rows["count", "too_few"].rows(), strict=True
            )
        ]
        what = "share" if self.is_share else self.stat
        header = [*(self.groupings or [""]), what, "95% interval", self.of, ""]
        few = "A hollow point, or a figure in brackets, rests on too few to trust."
        note = f"{few * self.rows['too_few'].any()} {of_one_training([self.run])}".strip()
        finding = title or (self.title if self._finding else "")
        table = DataTable(self.question, header, rows)
        return Chart("answer", self.question, self._draw, note, finding, table)

    def _draw(self) -> "Figure":
        from simkit_analysis.asking.chart import answer_chart, grid_chart

        drawn = self.rows, self.shown(), self._measure
        grid = grid_chart(*drawn, self.groupings, self.is_share)
        return grid or answer_chart(*drawn, ", ".join(self.groupings), self.is_share)

    @property
    def _flat(self) -> pl.DataFrame:
        """With a column for each grouping."""
        return self.rows.unnest("group") if len(self.groupings) > 1 else self.rows

    @property
    def _measure(self) -> str:
        what = f"share of {self.of} with" if self.is_share else f"{STATS[self.stat]} of"
        return f"{what} {self.expression}"

    @property
    def _finding(self) -> str:
        if self.by is None:
            return "" if self.rows["too_few"].all() else f"is {self.shown()[0][1]}"
        trend, apart, highest, lowest = self._pattern
        if trend:
            return f"{'rises' if trend > 0 else 'falls'} with {self.by}"
        if apart is None:
            return ""
        places = [
            " and ".join(f"{by} is {name}" for by, name in zip(self.groupings, names, strict=True))
            for names in self.names()
        ]
        ends = {"highest": highest, "lowest": lowest}
        clear = [f"{end} where {places[at]}" for end, at in ends.items() if at is not None]
        if clear and len(places) > 2:
            return f"is {', and '.join(clear)}"
        if len(places) > MOST_NAMED and len(self.groupings) == 1:
            return f"varies with {self.by}"
        return f"is higher where {places[apart[1]]} than where {places[apart[0]]}"

    def save(self, out: str | os.PathLike[str] | None = None, *, title: str = "") -> Path:
        """Write the chart as PNG and SVG and the table as CSV, and return the PNG's path."""
        from simkit_analysis.document import files

        folder = inside(self.run.path, "answers") if out is None else Path(out)
        words = re.sub(r"\W+", "-", " ".join([self.expression, *self.groupings]), flags=re.ASCII)
        stem = f"{words.strip('-')[:50]}-{zlib.crc32(ascii(self.question).encode()):08x}"
        folder.mkdir(parents=True, exist_ok=True)
        for suffix, data in (
            files.images(self.chart(title)) | {"csv": files.csv(self._flat)}
        ).items():
            write_whole(folder, f"{stem}.{suffix}", data)
        return folder / f"{stem}.png"


def ask(
    run: Run | str | os.PathLike[str],
    expression: str,
    *,
    of: str | None = None,
    where: str | None = None,
    by: str | Sequence[str] | None = None,
    stat: str = "mean",
    trust: bool = False,
) -> Answer:
    """The mean of a number or the share of a condition, as `simkit ask` gives it.

    `stat` may be `sd` or `median` instead, and `by` may list several things. `of` is by default
    the first of `deals`, `sides`, `turns` and `matches` that has all the columns named. `turns`,
    and all of a summary-only run, are played again, so `trust` must allow any policy files that
    the folder keeps.
    """
    run = run if isinstance(run, Run) else open_run(run)
    stat = parse_name(stat, STATS, "statistic")
    groupings = (by,) if isinstance(by, str) else tuple(dict.fromkeys(by or ()))
    question = read_question(
        replace(run, trusted=True) if trust else run, expression, of, where, groupings
    )
    is_share = stat == "mean" and question.value.kind == pl.Boolean
    if stat == "median":
        estimates, to_compare, sums = medians(question)
    else:
        estimates, sums = _from_sums(question, stat, is_share)
        to_compare = estimates
    keys = _in_order([*estimates], question)
    rows = _rows({key: estimates[key] for key in keys}, sums, stat, is_share)
    rows.insert_column(0, _groups(keys, groupings))
    by = groupings[0] if len(groupings) == 1 else groupings or None
    warn_of_caveats(run.cells)
    pattern = _pattern(rows, {key: to_compare[key] for key in keys}, sums, stat)
    return Answer(
        run, expression, question.table, where, by, is_share, rows, sums.left_out, stat, pattern
    )


def _from_sums(
    question: Question, stat: str, is_share: bool
) -> tuple[dict[Key, Estimate], GroupSums]:
    sums, estimates = GroupSums(), {}
    for cell, rows in question.batches():
        sums.add(cell, rows)
    for key in sums.groups:
        cells = sums.over_all_units(key, question.run)
        moments = [cell.moments for cell in cells]
        if stat == "sd":
            estimates[key] = spread.standard_deviation(*cells, units=sums.units(key))
        elif is_share:
            estimates[key] = intervals.share(*moments)
        else:
            estimates[key] = intervals.mean(*moments, lump=sums.lump(key))
            if question.value.text.isidentifier() and not sums.has_negatives:  # a count
                estimates[key] = intervals.at_least_zero(estimates[key])
    return estimates, sums


def _in_order(keys: list[Key], question: Question) -> list[Key]:
    frame = pl.DataFrame(keys, question.keys, orient="row")
    order = frame.select(pl.arg_sort_by(frame.columns, nulls_last=True)).to_series()
    return [keys[at] for at in order]


def _rows(
    estimates: Mapping[Key, Estimate], sums: GroupSums, stat: str, is_share: bool
) -> pl.DataFrame:
    rows = []
    for key, estimate in estimates.items():
        units = sums.units(key)
        if stat == "mean" and abs(estimate.value) >= 2**53:  # digits have been lost
            estimate = _blurred(estimate)
        value, low, high = (None if end is None else float(end) for end in estimate.finite())
        too_few = units < FEWEST_UNITS[stat] or low is None
        if too_few and not is_share:  # so few may be far from normal
            low = high = None
        count = int(sum(cell.moments.base for cell in sums.groups[key].values()))
        rows.append((value, low, high, count, units, too_few))
    figures = dict.fromkeys(("value", "low", "high"), pl.Float64())
    counts = {"count": pl.Int64(), "units": pl.Int64(), "too_few": pl.Boolean()}
    return pl.DataFrame(rows, figures | counts, orient="row")


def _blurred(estimate: Estimate) -> Estimate:
    """Values this large may seem alike only because their differences were rounded away."""
    value, low, high = estimate if math.isfinite(estimate.reach) else [estimate.value] * 3
    return Estimate(value, low - math.ulp(low), high + math.ulp(high))


def _pattern(
    rows: pl.DataFrame, estimates: Mapping[Key, Estimate], sums: GroupSums, stat: str
) -> Pattern:
    return pattern_of(
        [
            Estimate(estimate.value, -math.inf, math.inf) if too_few else estimate
            for estimate, too_few in zip(estimates.values(), rows["too_few"], strict=True)
        ],
        along=rows["group"].to_list() if rows["group"].dtype.is_numeric() else None,
        sizes=rows["count"].to_list(),
        correlation=sums.correlation([*estimates], of_variance=stat == "sd"),
        freedom=min(rows.filter(~pl.col("too_few"))["units"], default=2) - 1,
    )


def _groups(keys: list[Key], groupings: Sequence[str]) -> pl.Series:
    columns = {by: _tidied([key[at] for key in keys]) for at, by in enumerate(groupings)}
    if len(columns) > 1:
        return pl.DataFrame(columns).to_struct("group")
    return pl.Series("group", next(iter(columns.values()), [None] * len(keys)))


def _tidied(values: list[Any]) -> list[Any]:
    """Whole numbers, if all of them are."""
    known = [value for value in values if value is not None]
    if all(isinstance(x, float) and x.is_integer() and abs(x) < 2**53 for x in known):
        return [None if value is None else int(value) for value in values]
    return values
