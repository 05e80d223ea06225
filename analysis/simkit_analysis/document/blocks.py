"""What a document is made of. All text is plain, and the renderers escape it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from simkit_analysis.tables.numbers import Shown

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

TableRow = Sequence[str | Shown]
"""A `str` is set as text, at the left, and a `Shown` as a figure, at the right."""


class SmallPrint(str):
    """A paragraph on method, which a page sets in small type."""


@dataclass(frozen=True)
class Verbatim:
    """Text to be copied, such as a command or a file."""

    text: str


@dataclass(frozen=True)
class Drawing:
    """HTML from one of the program's own templates, and its style sheet. A terminal omits it."""

    html: str
    css: str


@dataclass(frozen=True)
class DataTable:
    """A table in words. A page saves its `frame`, if it has one, as `tables/<name>.csv`."""

    title: str
    header: Sequence[str] = ()
    rows: Sequence[TableRow] = ()
    note: str = ""
    name: str = ""
    frame: "pl.DataFrame | None" = None
    folded: bool = False
    """Whether the reader of a page has to open it."""
    brief: bool = False
    """Whether a terminal leaves out the intervals, for which the note must then give a bound."""


@dataclass(frozen=True)
class Chart:
    """A chart, which a page shows and saves as `charts/<name>.png` and `.svg`."""

    name: str
    title: str
    """What is drawn."""
    draw: "Callable[[], Figure]"
    """It is called in the house style, and only if the chart is needed."""
    note: str = ""
    finding: str = ""
    """What it clearly shows, which then heads it."""
    table: DataTable | None = None
    """Its figures, which a terminal prints in its place, and a page folds under it."""

    @property
    def heading(self) -> str:
        return self.finding or self.title

    @property
    def details(self) -> str:
        return f"{self.title}. {self.note}".strip() if self.finding else self.note


@dataclass(frozen=True)
class Section:
    """Blocks under a heading. A terminal prints only the blocks."""

    title: str
    blocks: "Sequence[Block]"
    folded: bool = False


PageOnly = Callable[[], Iterable["Block"]]
"""Blocks that only a page has, and that are worked out only for one."""
Block = str | Verbatim | Drawing | DataTable | Chart | Section | PageOnly
"""A `str` is a paragraph."""


@dataclass(frozen=True)
class Document:
    """All that a result says, in the order of these fields."""

    title: str
    """A terminal omits it."""
    about: Sequence[str] = ()
    """What was played."""
    findings: Sequence[str] = ()
    blocks: Sequence[Block] = ()
    closing: str = ""
    """Such as where the result is saved. A page, which may be sent on, omits it."""
    notes: Sequence[str] = ()
    """What limits the meaning of the figures. A page has them under its findings."""
    caption: str = ""
    """What each chart says of who played, so that its file stands alone."""


def for_page(blocks: Iterable[Block]) -> list[Block]:
    """The blocks, with each `PageOnly` among them worked out."""
    found: list[Block] = []
    for block in blocks:
        if isinstance(block, Section):
            found.append(replace(block, blocks=for_page(block.blocks)))
        else:
            found += for_page(block()) if callable(block) else [block]
    return found


def leaves(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks within all the sections, with each chart's table after it."""
    for block in blocks:
        if isinstance(block, Section):
            yield from leaves(block.blocks)
        elif isinstance(block, Chart) and block.table:
            yield from (block, block.table)
        else:
            yield block


def changed(blocks: Iterable[Block], change: Callable[[Block], Block]) -> list[Block]:
    """The same sections, with `change` applied to each of their `leaves`."""
    found: list[Block] = []
    for block in blocks:
        if isinstance(block, Chart) and block.table:
            table = change(block.table)
            assert isinstance(table, DataTable)
            block = replace(block, table=table)
        if isinstance(block, Section):
            found.append(replace(block, blocks=changed(block.blocks, change)))
        else:
            found.append(change(block))
    return found
