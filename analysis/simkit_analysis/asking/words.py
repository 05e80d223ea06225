"""A question's expressions and groups in words, which the columns declare."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simkit.cards import RANK_NAMES
from simkit.expressions.reading import columns_in
from simkit.runs.reading.derived import table_columns
from simkit.runs.reading.folder import Run
from simkit_analysis.tables.names import shareable, short_names
from simkit_analysis.tables.numbers import setting_text
from simkit_analysis.tables.subjects import policy_names

_TEXT_OR_NAME = re.compile(r"""'[^']*'|"?\b[A-Za-z_]\w*+"?""")


@dataclass(frozen=True)
class Worded:
    """An expression as a chart writes it."""

    words: str
    column: str = ""
    """The column, if the expression is no more than that."""
    unit: str = ""
    is_condition: bool = False

    def on_axis(self, start: str = "") -> str:
        """The words as an axis's label, as in `Mean score, in points`."""
        words = f"{start} {self.words}".strip()
        unit = f", in {self.unit}" if self.unit not in words else ""
        return words[0].upper() + words[1:] + unit


def worded(text: str, table: str) -> Worded:
    """An expression with each column's words in place of its name."""
    columns, named = table_columns(table), columns_in(text)
    if (name := text.strip().strip('"').lower()) in columns:
        return Worded(columns[name].words, name, columns[name].unit, columns[name].kind == "bool")
    if re.search(r"\bcase\b", text, re.IGNORECASE):
        named -= {"end"}

    def words(match: re.Match[str]) -> str:
        name = match[0].strip('"').lower()
        return columns[name].words if name in named & columns.keys() else match[0]

    return Worded(_TEXT_OR_NAME.sub(words, text.strip()))


def group_names(values: Sequence[Any], column: str, runs: Sequence[Run]) -> list[str]:
    """The names of a grouping's values. A cell goes by what it is, if the runs agree on that."""
    names: dict[Any, str] = {None: "none"}
    if column == "rank":
        names |= enumerate(RANK_NAMES)
    elif column == "cell":
        first, *others = map(_cell_names, shareable(runs))
        names |= enumerate(first if all(each == first for each in others) else ())
    return [names.get(value) or setting_text(value) for value in values]


def _cell_names(run: Run) -> list[str]:
    named = policy_names(run.cells)
    short = short_names(named)
    pairings = (
        " v ".join(short[name] for own in cell.policies for name, each in named if each == own)
        for cell in run.cells
    )
    labels = run.spec.labels if run.spec.kind == "sweep" else pairings
    return [f"{label} (cell {number})" for number, label in enumerate(labels)]
