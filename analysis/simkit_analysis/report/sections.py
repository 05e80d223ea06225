"""What a page is made of. All text is plain: the page escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from simkit_analysis.tables.numbers import Shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Chart:
    """A figure, shown on the page and saved as `charts/<name>.png` and `.svg`."""

    name: str
    title: str
    figure: "Figure"
    note: str = ""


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
class Listing:
    """The text of a file, shown line for line."""

    text: str


Block = str | Chart | PageTable | Listing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    """In order. A `str` is a paragraph."""
    findings: Sequence[str] = ()
    """Sentences for the top of the page."""
