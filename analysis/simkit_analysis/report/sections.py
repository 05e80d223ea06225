"""What a page is made of. All text is plain: the page escapes it.

A kind of run with sections of its own names its builder in `SPECIAL_SECTIONS`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from matplotlib.figure import Figure

from simkit_analysis.tables.numbers import Shown

SPECIAL_SECTIONS: dict[str, str] = {
    "compare": "simkit_analysis.report.comparison:sections",
    "sweep": "simkit_analysis.report.sweep:sections",
}
"""By a run's kind, `module:function` of a `(run: Run) -> list[Section]`.

Its sections, and their findings, come before those that every run has. The module's `NAMES`
lists all the charts and tables that it can make.
"""


@dataclass(frozen=True)
class Chart:
    """A figure, shown on the page and saved as `charts/<name>.png` and `.svg`."""

    name: str
    title: str
    figure: Figure
    note: str = ""


@dataclass(frozen=True)
class Table:
    """A frame, saved as `tables/<name>.csv`. The page shows `header` and `rows`, if any."""

    name: str
    title: str
    frame: pl.DataFrame
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str | Shown]] = ()
    """A `str` is set as a label, and a `Shown` as a number above its interval."""
    note: str = ""
    folded: bool = False
    """Whether the reader has to open it."""


@dataclass(frozen=True)
class Listing:
    """The text of a file, shown line for line."""

    text: str


Block = str | Chart | Table | Listing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    """In order. A `str` is a paragraph."""
    findings: Sequence[str] = ()
    """Sentences for the top of the page."""
