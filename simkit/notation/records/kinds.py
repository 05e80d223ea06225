"""Telling a file's kind by what it holds: deal logs, a typed record or a position."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from pathlib import Path

from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted
from simkit.inputs.text import FilePath, file_name, read_lines, visible
from simkit.notation.logs.reading import MAX_LOG_SIZE
from simkit.notation.records.lines import MAX_RECORD_SIZE, has_record_line

_JSON = re.compile(r"\{|\[\s*(?:[\[\]{]|$)")
_SETTING = re.compile(r"^[^\n#=:]++=", re.MULTILINE)


class Kind(StrEnum):
    LOGS = "deal log"
    RECORD = "typed record"
    POSITION = "position"


_BY_SUFFIX = {".json": Kind.LOGS, ".jsonl": Kind.LOGS, ".toml": Kind.POSITION}
_USES = {
    Kind.LOGS: "a deal log, which `simkit replay` and `simkit review` read",
    Kind.RECORD: "a typed record, which `simkit replay` and `simkit review` read",
    Kind.POSITION: "a position or a rule file. `simkit advise` reads a position",
}


class TextFile:
    """A file of some `kind`, or of none. It is read only once, so it may be a pipe.

    Logs may be of any size, and are left to be streamed from `lines`.
    """

    def __init__(self, path: FilePath) -> None:
        self.path, self.name = path, file_name(path)
        rest, head = read_lines(path, MAX_LOG_SIZE), list[str]()
        self._first = ""  # the first line that says anything
        for line in self._limited(rest, MAX_LOG_SIZE):
            head.append(line)
            if first := visible(line).partition("#")[0].strip():
                self._first = first
                break
        self.lines: Iterable[str] = chain(head, rest)
        self.kind: Kind | None = Kind.LOGS
        if not _JSON.match(self._first):
            self.lines = list(self._limited(self.lines, MAX_RECORD_SIZE))
            self.kind = _kind_of(visible("".join(self.lines)), Path(path).suffix.lower())

    def expect(self, *kinds: Kind) -> None:
        """Refuse a file of any other kind, and say what it is."""
        if self.kind in kinds and self._first:
            return
        wanted = listed(kinds)
        if not self._first:
            raise InputError(f"{self.name} is empty: it holds no {wanted}")
        found = f"is {_USES[self.kind]}" if self.kind else f"begins with {quoted(self._first)}"
        raise InputError(f"{self.name} is no {wanted}: it {found}")

    def text(self, limit: int) -> str:
        """The whole file, if it has no more than `limit` bytes."""
        return "".join(self._limited(self.lines, limit))

    def _limited(self, lines: Iterable[str], limit: int) -> Iterator[str]:
        size = 0
        for line in lines:
            size += len(line.encode())
            if size > limit:
                raise InputError(f"{self.name} is larger than the limit of {limit:,} bytes")
            yield line


def _kind_of(text: str, suffix: str) -> Kind | None:
    has_settings = bool(_SETTING.search(text))
    if has_record_line(text, turns_only=has_settings and suffix == ".toml"):
        return Kind.RECORD
    return Kind.POSITION if has_settings else _BY_SUFFIX.get(suffix)
