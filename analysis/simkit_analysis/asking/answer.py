"""What `ask` returns: its figures, and how they are put into words, a table and a chart."""

import os
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import counted, listed
from simkit.runs.reading.folder import Run
from simkit.runs.request.caveats import caveats
from simkit.store.files import inside, write_whole
from simkit_analysis.asking.words import Worded, group_names, worded
from simkit_analysis.document.blocks import Chart, DataTable, Document, TableRow
from simkit_analysis.document.result import Result
from simkit_analysis.stats import spread
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import Pattern, above_zero
from simkit_analysis.tables.names import shareable
from simkit_analysis.tables.numbers import Shown, show
from simkit_analysis.tables.subjects import run_names
from simkit_analysis.tables.summary import caption, of_one_training, shortfall

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from simkit_analysis.asking.chart import GroupAxis, Points

STATS = {"mean": "mean", "sd": "standard deviation of", "median": "median"}
FEWEST_UNITS = {"mean": 30, "sd": spread.FEWEST_UNITS, "median": 30}
MOST_NAMED = 12
"""Among more groups, the two that lie furthest apart owe too much to luck to be named."""
_ROWS = {"discards": "cards"}
"""What a table's rows are, where its name doesn't say."""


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
        """What was asked, in words."""
        by = listed((f"{'whether ' * each.is_condition}{each.words}" for each in self._by), "and")
        return f"{self._subject}, by {by}" if by else self._subject

    @property
    def title(self) -> str:
        """What the figures clearly show, or else the question."""
        return f"{self._subject} {self._finding}" if self._finding else self.question

    @property
    def notes(self) -> list[str]:
        """What limits the meaning of the figures."""
        fewest, is_mixed = FEWEST_UNITS[self.stat], len(self.run.cells) > 1
        small = self.rows["units"] < fewest
        notes = {
            "No row meets that condition." if self.where else f"The run has no {self.of}.": (
                self.rows.is_empty() and not self.left_out
            ),
            f"A group from fewer than {fewest} independent {self.run.spec.counted} is too small "
            "to trust.": small.any(),
            "A group whose values hardly vary has too few exceptions for an interval. The share "
            "of a condition, such as x > 0, always has one.": (self.rows["too_few"] & ~small).any(),
            f"Left out for having no value, as after a division by zero: "
            f"{counted(self.left_out, 'row')}.": self.left_out,
            "All the pairings or settings are taken together, unless you part them by `cell`.": (
                is_mixed and all(each.column != "cell" for each in self._by)
            ),
        }
        found = [note for note, holds in notes.items() if holds]
        found += filter(None, [shortfall(self.run), of_one_training([self.run])])
        return [*found, *caveats(self.run.cells)]

    def names(self) -> list[tuple[str, ...]]:
        """Each group's value for each grouping, in words."""
        if self.by is None:
            return [("all",)] * len(self.rows)
        columns = zip(self._flat, self._by, strict=False)
        names = (group_names(keys.to_list(), by.column, self._runs) for keys, by in columns)
        return list(zip(*names, strict=True))

    def shown(self) -> list[tuple[str, Shown]]:
        """Each group's name and figure, in words."""
        return list(zip(map(", ".join, self.names()), self._shown(), strict=True))

    def chart(self, title: str = "") -> "Figure":
        """The chart, headed with its own `title` or with this one."""
        from simkit_analysis.document.images import headed

        if self.rows.is_empty():
            raise InputError("The answer has no figure, so there is no chart.")
        return headed(self._chart(title), self._caption)[0]

    def save(self, out: str | os.PathLike[str] | None = None, *, title: str = "") -> Path:
        """Write the chart as PNG and SVG and the table as CSV, and return the PNG's path."""
        from simkit_analysis.document import files
        from simkit_analysis.document.images import images

        contents = images(self.chart(title)) | {"csv": files.csv(self._flat)}
        folder = inside(self.run.path, "answers") if out is None else Path(out)
        words = re.sub(r"\W+", "-", " ".join([self.expression, *self.groupings]), flags=re.ASCII)
        others = [run.path.resolve().name for run in self._runs[1:]]
        asked = ascii((self.expression, self.of, self.where, self.by, self.stat, others))
        stem = f"{words.strip('-')[:50]}-{zlib.crc32(asked.encode()):08x}"
        folder.mkdir(parents=True, exist_ok=True)
        for suffix, data in contents.items():
            write_whole(folder, f"{stem}.{suffix}", data)
        return folder / f"{stem}.png"

    def document(self) -> Document:
        blocks = [self.question if self.rows.is_empty() else self._chart()]
        return Document(self.question, blocks=blocks, notes=self.notes, caption=self._caption)

    def _fields(self) -> dict[str, Any]:
        rows = self.rows.to_dicts()
        if len(self.groupings) > 1:
            rows = [row | {"group": [*row["group"].values()]} for row in rows]
        keys = ("question", "of", "stat", "is_share", "left_out", "notes", "title")
        return {key: getattr(self, key) for key in keys} | {"rows": rows, "report": None}

    @property
    def _runs(self) -> list[Run]:
        return [self.run]

    @property
    def _caption(self) -> str:
        return caption(shareable(self._runs))

    @property
    def _flat(self) -> pl.DataFrame:
        """The rows, with a column for each grouping."""
        return self.rows.unnest("group") if len(self.groupings) > 1 else self.rows

    @cached_property
    def _by(self) -> list[Worded]:
        cell = Worded("setting" if self.run.spec.kind == "sweep" else "pairing", "cell")
        found = (worded(text, self.of) for text in self.groupings)
        return [cell if each.column == "cell" else each for each in found]

    @property
    def _subject(self) -> str:
        """What is asked about, as in `Among melds where wilds > 0, the mean length`."""
        rows, value = _ROWS.get(self.of, self.of), worded(self.expression, self.of).words
        among = f"Among {rows} where {worded(self.where, self.of).words}" if self.where else ""
        if self.is_share:
            return (
                f"{among}, the share where {value}"
                if among
                else f"The share of {rows} where {value}"
            )
        among = among or ("" if self.of in ("deals", "sides") else f"Over {rows}")
        return f"{f'{among}, the' if among else 'The'} {STATS[self.stat]} {value}"

    @property
    def _measure(self) -> str:
        """The label of the figures' axis."""
        start = (
            f"share of {_ROWS.get(self.of, self.of)} where" if self.is_share else STATS[self.stat]
        )
        return worded(self.expression, self.of).on_axis(start)

    @cached_property
    def _finding(self) -> str:
        if self.by is None:
            return "" if self.rows["too_few"].all() else f"is {self._shown()[0]}"
        (trend, apart, highest, lowest), by = self._pattern, self._by[0].words
        if trend:
            return f"{'rises' if trend > 0 else 'falls'} with {by}"
        if apart is None:
            return ""
        groups, places = self.rows["group"], self._places()
        if groups.dtype == pl.Boolean and not groups.has_nulls():
            return f"is {'higher' if groups[apart[1]] else 'lower'} where {by}"
        ends = {"highest": highest, "lowest": lowest}
        clear = [f"{end} where {places[at]}" for end, at in ends.items() if at is not None]
        if clear and len(places) > 2:
            return f"is {', and '.join(clear)}"
        if len(places) > MOST_NAMED and len(self.groupings) == 1:
            return f"varies with {by}"
        return f"is higher where {places[apart[1]]} than where {places[apart[0]]}"

    def _places(self) -> list[str]:
        """Each group as a clause, such as `rank is 4 and the side went out`."""

        def clause(by: Worded, value: object, name: str) -> str:
            if isinstance(value, bool):
                return by.words if value else f"“{by.words}” is false"
            return f"{by.words} is {name}"

        groups = zip(self._flat.rows(), self.names(), strict=True)
        return [" and ".join(map(clause, self._by, row, names)) for row, names in groups]

    def _estimates(self, suffix: str = "") -> list[Estimate]:
        rows = self.rows.select(f"value{suffix}", f"low{suffix}", f"high{suffix}")
        rows = rows.with_columns(pl.first().fill_null(float("nan")))
        return [Estimate.of_finite(*row) for row in rows.rows()]

    def _shown(self) -> list[Shown]:
        return [show(each, percent=self.is_share) for each in self._estimates()]

    def _table(self) -> DataTable:
        rows: list[TableRow] = [
            (*names, Shown(text.value), text.interval, Shown(f"{count:,}"), "too few" * too_few)
            for names, text, (count, too_few) in zip(
                self.names(), self._shown(), self.rows["count", "too_few"].rows(), strict=True
            )
        ]
        what = "share" if self.is_share else self.stat
        header = [*(self.groupings or [""]), what, "95% interval", _ROWS.get(self.of, self.of), ""]
        return DataTable(self.question, header, rows)

    def _chart(self, title: str = "") -> Chart:
        few = "A hollow point, or a figure in brackets, rests on too few to trust."
        note = f"{few * self.rows['too_few'].any()} {of_one_training(self._runs)}".strip()
        finding = title or (self.title if self._finding else "")
        return Chart("answer", self.question, self._draw, note, finding, self._table())

    def _axes(self) -> "list[GroupAxis]":
        from simkit_analysis.asking.chart import GroupAxis

        names = zip(*self.names(), strict=True)
        return [
            GroupAxis(by.on_axis(), keys, list(own), by.column not in ("cell", "rank"))
            for by, keys, own in zip(self._by, self._flat, names, strict=False)
        ]

    def _points(self, label: str, suffix: str = "") -> "Points":
        from simkit_analysis.asking.chart import Points

        few = self.rows[f"too_few{suffix}"].fill_null(True).to_list()
        return Points(label, self._estimates(suffix), few, self.is_share)

    def _draw(self) -> "Figure":
        from simkit_analysis.asking.chart import answer_chart

        return answer_chart(self._axes(), self._points(self._measure), self._shown())


@dataclass(frozen=True, kw_only=True)
class Difference(Answer):
    """The result of `ask` for two runs. Its figure is the first run's less the second's.

    `rows` also has each run's own figures, as in `value_1` and `value_2`.
    """

    answers: tuple[Answer, Answer]
    paired: bool
    """Whether the runs have one seed, so that the luck which they share is taken out."""

    @property
    def question(self) -> str:
        return f"{super().question}: {' against '.join(self._names)}"

    @property
    def notes(self) -> list[str]:
        one, other = (answer.notes for answer in self.answers)
        found = [note for note in one if note in other]
        for name, notes in zip(self._names, (one, other), strict=True):
            found += [f"{name}: {note}" for note in notes if note not in found]
        return [self._method, *found]

    def _fields(self) -> dict[str, Any]:
        answers = [answer._fields() for answer in self.answers]
        return super()._fields() | {"runs": self._names, "paired": self.paired, "answers": answers}

    @property
    def _runs(self) -> list[Run]:
        return [answer.run for answer in self.answers]

    @cached_property
    def _names(self) -> list[str]:
        return run_names(shareable(self._runs))

    @property
    def _method(self) -> str:
        if self.paired:
            return "The runs have one seed, so the difference is paired by the cards."
        return "The runs have different seeds, so the difference is not paired."

    @property
    def _caption(self) -> str:
        return f"{super()._caption} {self._method}"

    @cached_property
    def _finding(self) -> str:
        estimates, (first, second) = self._estimates(), self._names
        higher, lower = above_zero(estimates), above_zero([each.times(-1) for each in estimates])
        if not (higher or lower):
            return ""
        if higher and lower:
            up, down = (self._places()[clear[0]] for clear in (higher, lower))
            return f"is higher for {first} where {up}, and for {second} where {down}"
        start = f"is {'higher' if higher else 'lower'} for {first} than for {second}"
        clear, places = higher or lower, self._places()
        if self.by is None:
            size = show(estimates[0].times(1 if higher else -1), percent=self.is_share)
            return f"{start}, by {size}"
        if len(clear) == 1:
            return f"{start} where {places[clear[0]]}"
        return f"{start} in {len(clear)} of {len(places)} groups"

    def _shown(self) -> list[Shown]:
        return [show(each, percent=self.is_share, signed=True) for each in self._estimates()]

    def _table(self) -> DataTable:
        own = ([show(e, percent=self.is_share) for e in self._estimates(n)] for n in ("_1", "_2"))
        columns = zip(self.names(), *own, self._shown(), self.rows["too_few"], strict=True)
        rows: list[TableRow] = [(*names, *shown, "too few" * few) for names, *shown, few in columns]
        header = [*(self.groupings or [""]), *self._names, "difference", ""]
        return DataTable(self.question, header, rows, "Brackets hold 95% intervals.")

    def _draw(self) -> "Figure":
        from simkit_analysis.asking.chart import answer_chart

        less = " less ".join(self._names)
        difference = self._points(f"{self._measure}: {less}" if len(self._by) == 2 else less)
        runs = {name: self._points(self._measure, f"_{n}") for n, name in enumerate(self._names, 1)}
        return answer_chart(self._axes(), difference, self._shown(), runs)
