"""The base of every result."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from simkit_analysis.document.blocks import Document
from simkit_analysis.document.terminal import FILE_WIDTH, terminal_text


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
