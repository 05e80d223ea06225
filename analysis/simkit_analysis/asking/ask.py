"""The mean, share, spread or median of any expression over a run's rows."""

import math
import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from simkit.inputs.messages import counted
from simkit.inputs.values import parse_name
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.store.files import inside, write_whole
from simkit_analysis.asking.medians import medians
from simkit_analysis.asking.question import Question, read_question
from simkit_analysis.asking.sums import GroupSums
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.spread import standard_deviation
from simkit_analysis.tables.caveats import caveats, of_one_training
from simkit_analysis.tables.numbers import Shown, setting_text, show
from simkit_analysis.tables.summary import caption, shortfall

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STATS = {"mean": "mean", "sd": "standard deviation", "median": "median"}
FEW_UNITS = 30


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
    stat: str = "mean"

    @property
    def question(self) -> str:
        what = f"Over {self.of}, the {STATS[self.stat]} of"
        what = f"The share of {self.of} with" if self.is_share else what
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
        }
        found = [note for note, holds in notes.items() if holds]
        found += filter(None, [shortfall(self.run), of_one_training([self.run])])
        return [*found, *caveats(self.run.cells)]

    def shown(self) -> list[tuple[str, Shown]]:
        """Each group's name and figure, in words."""
        return [
            (
                "all" if self.by is None else "null" if group is None else setting_text(group),
                show(Estimate.of_finite(*figure), percent=self.is_share),
            )
            for group, *figure in self.rows["group", "value", "low", "high"].rows()
        ]

    def chart(self, title: str = "") -> "Figure":
        """Headed with its finding, or with `title`."""
        from simkit_analysis.asking.chart import answer_chart
        from simkit_analysis.charts.style import captioned

        figure = answer_chart(self.rows, self.shown(), self._measure, self.by or "", self.is_share)
        about = [f"{self.question}.", caption([self.run]), "Lines are 95% intervals."]
        if self.rows["too_few"].any():
            about.append("A hollow point is too small a group to trust.")
        captioned(figure, title or self._finding, " ".join([*about, of_one_training([self.run])]))
        return figure

    @property
    def _measure(self) -> str:
        what = f"share of {self.of} with" if self.is_share else f"{STATS[self.stat]} of"
        return f"{what} {self.expression}"

    @property
    def _finding(self) -> str:
        shown, what = self.shown(), f"The {self._measure}"
        sure = self.rows.with_row_index().filter(~pl.col("too_few")).drop_nulls("low").sort("value")
        if self.by is None and shown:
            return f"{what} is {shown[0][1]}" + (f" where {self.where}" if self.where else "")
        if len(sure) < 2:
            return self.question
        if sure["high"][0] >= sure["low"][-1]:
            return f"{what} shows no clear change with {self.by}"
        (least, _), (most, _) = shown[sure["index"][0]], shown[sure["index"][-1]]
        return f"{what} is highest where {self.by} is {most}, and lowest where it is {least}"

    def save(self, out: str | os.PathLike[str] | None = None, *, title: str = "") -> Path:
        """Write the chart as PNG and SVG and the table as CSV, and return the PNG's path."""
        from simkit_analysis.report import files

        folder = inside(self.run.path, "answers") if out is None else Path(out)
        words = re.sub(r"\W+", "-", f"{self.expression} {self.by or ''}", flags=re.ASCII)
        stem = f"{words.strip('-')[:50]}-{zlib.crc32(ascii(self.question).encode()):08x}"
        folder.mkdir(parents=True, exist_ok=True)
        for suffix, data in (
            files.images(self.chart(title)) | {"csv": files.csv(self.rows)}
        ).items():
            write_whole(folder, f"{stem}.{suffix}", data)
        return folder / f"{stem}.png"


def ask(
    run: Run | str | os.PathLike[str],
    expression: str,
    *,
    of: str | None = None,
    where: str | None = None,
    by: str | None = None,
    stat: str = "mean",
    trust: bool = False,
) -> Answer:
    """The mean of a number or the share of a condition, as `simkit ask` gives it.

    `stat` may be `sd` or `median` instead. `of` is by default the first of `deals`, `sides`,
    `turns` and `matches` that has all the columns named. `turns`, and all of a summary-only run,
    are played again, so `trust` must allow any policy files that the folder keeps.
    """
    run = run if isinstance(run, Run) else open_run(run)
    stat = parse_name(stat, STATS, "statistic")
    question = read_question(
        replace(run, trusted=True) if trust else run, expression, of, where, by
    )
    is_share = stat == "mean" and question.value.kind == pl.Boolean
    if stat == "median":
        estimates, sums = medians(question)
    else:
        estimates, sums = _from_sums(question, stat, is_share)
    kind = question.group.kind
    order = kind.categories.to_list() if isinstance(kind, pl.Enum) else []
    keys = sorted(estimates, key=lambda k: (k is None, order.index(k) if k in order else k))
    rows = _rows({key: estimates[key] for key in keys}, sums, is_share)
    rows.insert_column(0, _names(keys if by else [None] * len(keys)))
    return Answer(run, expression, question.table, where, by, is_share, rows, sums.left_out, stat)


def _from_sums(
    question: Question, stat: str, is_share: bool
) -> tuple[dict[Any, Estimate], GroupSums]:
    sums, estimates = GroupSums(), {}
    for cell, rows in question.batches():
        sums.add(cell, rows)
    for key in sums.groups:
        cells = sums.over_all_units(key, question.run)
        if stat == "sd":
            estimates[key] = standard_deviation(*cells)
        else:
            interval = intervals.share if is_share else intervals.mean
            estimates[key] = interval(*(cell.moments for cell in cells))
    return estimates, sums


def _rows(estimates: Mapping[Any, Estimate], sums: GroupSums, is_share: bool) -> pl.DataFrame:
    rows = []
    for key, estimate in estimates.items():
        cells = sums.groups[key].values()
        units = max(cell.units for cell in cells)  # the cells share their cards
        value, low, high = (None if end is None else float(end) for end in estimate.finite())
        if units < FEW_UNITS and not is_share:  # so few may be far from normal
            low = high = None
        elif low is not None and high is not None and abs(low) >= 2**53:  # digits have been lost
            low, high = low - math.ulp(low), high + math.ulp(high)
        count = int(sum(cell.moments.base for cell in cells))
        rows.append((value, low, high, count, units, units < FEW_UNITS))
    figures = dict.fromkeys(("value", "low", "high"), pl.Float64())
    counts = {"count": pl.Int64(), "units": pl.Int64(), "too_few": pl.Boolean()}
    return pl.DataFrame(rows, figures | counts, orient="row")


def _names(keys: list[Any]) -> pl.Series:
    known = [key for key in keys if key is not None]
    if all(isinstance(key, float) and key.is_integer() and abs(key) < 2**53 for key in known):
        keys = [None if key is None else int(key) for key in keys]
    return pl.Series("group", keys)
