"""What a page is made of. All text is plain: the page escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from simkit_analysis.report.position import DrawnPosition
from simkit_analysis.tables.numbers import Shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Chart:
    """A figure, shown on the page and saved as `charts/<name>.png` and `.svg`."""

    name: str
    title: str
    """What is drawn."""
    figure: "Figure"
    note: str = ""
    finding: str = ""
    """What it shows, which heads it."""

    @property
    def heading(self) -> str:
        return self.finding or self.title

    def details(self, about: str = "") -> str:
        """What goes under the heading. `about` says who played."""
        topic = f"{self.title}." if self.finding else ""
        return " ".join(filter(None, [about, topic, self.note]))


@dataclass(frozen=True)
class PageTable:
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
class Choice:
    """A position, drawn as cards, and the turns that some policies make in it."""

    name: str
    title: str
    position: DrawnPosition
    turns: Sequence[tuple[str, str]]
    """A policy, and its turn in words. Its discard has the mark of its place in this list."""
    text: str
    """Of the position's file, which can be saved from the page as `<name>.toml`."""


Block = str | Chart | PageTable | Choice


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    """In order. A `str` is a paragraph."""
    findings: Sequence[str] = ()
    """Sentences for the top of the page."""
