"""The base of every result, and its plain text. Users' text is never markup, nor control codes."""

import os
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec
from rich.cells import cell_len, chop_cells

from simkit.inputs.messages import printable
from simkit_analysis.document.blocks import DataTable, Document, Verbatim, leaves
from simkit_analysis.tables.numbers import Shown

FILE_WIDTH = 200
"""Wide enough to keep each row of a table on one line."""

_GAP = 2


def terminal_text(document: Document, width: int, bold: bool) -> str:
    """Render a document, with its tables fitted to so many columns."""
    paragraphs = [printable("\n".join([*document.about, *document.findings]))]
    for block in leaves(document.blocks):
        if isinstance(block, DataTable) and block.rows:
            paragraphs.append(_table(block, width, bold))
        elif isinstance(block, str | Verbatim):
            paragraphs.append(printable(block if isinstance(block, str) else block.text).rstrip())
    ending = [document.closing, *(f"Note: {note}" for note in document.notes)]
    paragraphs.append(printable("\n".join(filter(None, ending))))
    return "\n\n".join(filter(None, paragraphs))


def _table(table: DataTable, width: int, bold: bool) -> str:
    """A table's lines. Rich's own tables would take a third of a short command's time."""

    def heading(line: str) -> str:
        return f"\x1b[1m{line}\x1b[0m" if bold else line

    lines = [*map(heading, _wrapped(printable(table.title), width))] if table.title else []
    for number, columns in enumerate(_fitted(table, width)):
        aligned, texts = [each[0] for each in columns], [[h, *cells] for _, h, cells in columns]
        sizes = [min(width, max(1, *map(cell_len, "\n".join(own).split("\n")))) for own in texts]
        gaps = _GAP * (len(sizes) - 1)
        while sum(sizes) + gaps > width and max(sizes) > 2:
            sizes[sizes.index(max(sizes))] -= 1
        header, *rows = ([*map(_wrapped, row, sizes)] for row in zip(*texts, strict=True))
        header = [[""] * (max(map(len, header)) - len(cell)) + cell for cell in header]
        lines += [""] * bool(number) + [*map(heading, _side_by_side(header, sizes, aligned))]
        lines.append("─" * (sum(sizes) + gaps))
        lines += (line for row in rows for line in _side_by_side(row, sizes, aligned))
    return "\n".join([*lines, printable(table.note)]).rstrip()


def _wrapped(text: str, size: int) -> list[str]:
    """The lines of a text within so many places, of which a wide letter takes two."""
    lines: list[str] = []
    for line in text.split("\n"):
        pieces = (
            [line] if cell_len(line) <= size else textwrap.wrap(line, size, break_on_hyphens=False)
        )
        lines += (part for piece in pieces for part in chop_cells(piece, size) or [""])
    return lines


def _side_by_side(cells: list[list[str]], sizes: list[int], to_right: list[bool]) -> Iterator[str]:
    for parts in zip_longest(*cells, fillvalue=""):
        spaces = [" " * (size - cell_len(part)) for part, size in zip(parts, sizes, strict=True)]
        each = zip(parts, spaces, to_right, strict=True)
        yield (" " * _GAP).join(s + p if right else p + s for p, s, right in each).rstrip()


def _fitted(table: DataTable, width: int) -> Iterator[list[tuple[bool, str, list[str]]]]:
    """The columns, in as many groups as it takes for no figure to be broken over two lines.

    Each group starts with the table's labels. A table with text after its figures stays whole,
    since that can wrap. A column says whether it is of figures.
    """
    columns = [
        (
            any(isinstance(cell, Shown) for cell in cells),
            printable(heading),
            [printable(c.value if table.brief and isinstance(c, Shown) else c) for c in cells],
        )
        for heading, cells in zip(table.header, zip(*table.rows, strict=True), strict=True)
    ]
    if table.brief or sum(max(map(len, [h, *cells])) + _GAP for _, h, cells in columns) > width:
        for place, (is_figure, heading, cells) in enumerate(columns):
            room = max(1, *map(len, [*heading.split(), *cells]))
            columns[place] = is_figure, textwrap.fill(heading, room), cells
    sizes = [max(map(len, [*heading.split("\n"), *cells])) + _GAP for _, heading, cells in columns]
    labels = next((place for place, column in enumerate(columns) if column[0]), len(columns))
    room, start = width + _GAP - min(sum(sizes[:labels]), width // 2), labels
    can_split = all(is_figure for is_figure, _, _ in columns[labels:])
    for place in range(labels + 1, len(columns)):
        if can_split and sum(sizes[start : place + 1]) > room:
            yield columns[:labels] + columns[start:place]
            start = place
    yield columns[:labels] + columns[start:]


class Result:
    """What a command's function returns. A kind gives `document` and `_fields`, and no more."""

    __slots__ = ()

    def document(self) -> Document:
        """What it says to a person."""
        raise NotImplementedError

    def _fields(self) -> dict[str, Any]:
        """What it says to a program. Frames, structs, paths and NumPy's values will do."""
        raise NotImplementedError

    def data(self) -> dict[str, Any]:
        """What the command prints with `--json`, as plain lists and dictionaries."""
        data: dict[str, Any] = msgspec.json.decode(to_json(self._fields()))
        return data

    def text(self, width: int = FILE_WIDTH, *, bold: bool = False) -> str:
        """What the command prints without `--json`. `bold` sets headings so for a terminal."""
        return terminal_text(self.document(), width, bold)

    def html(self) -> str:
        """A page that needs no other file."""
        from simkit_analysis.document.page import PAGE, page_files

        return page_files(self.document())[PAGE].decode()

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from simkit_analysis.document.page import notebook_html

        return notebook_html(self.document())


@dataclass(frozen=True, repr=False)
class PlainResult(Result):
    """A result that has nothing but its document and its data."""

    _document: Document
    _data: dict[str, Any]

    def document(self) -> Document:
        return self._document

    def _fields(self) -> dict[str, Any]:
        return self._data


def to_json(data: object) -> str:
    """One line of JSON. Frames, structs, paths and NumPy's values will do, and NaN is null."""
    return msgspec.json.format(msgspec.json.encode(data, enc_hook=_plain), indent=0).decode()


def _plain(value: object) -> object:
    if isinstance(value, Path):
        return os.fsencode(value).decode(errors="backslashreplace")
    for method in ("to_dicts", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise NotImplementedError(f"{type(value).__name__} has no JSON form")
