"""`simkit runs`: the folders in a folder, each with what it holds."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import byte_size, counted
from simkit.inputs.text import FilePath
from simkit.store.files import LOCK
from simkit.store.folder import DEFAULT_PARENT
from simkit.store.shards import INDEX
from simkit_analysis.document.blocks import DataTable, Document, TableRow
from simkit_analysis.document.result import Result
from simkit_analysis.kinds import record_class_in, record_in
from simkit_analysis.tables.numbers import Shown

MOST_NAMES = 3


class ListedFolder(msgspec.Struct, frozen=True, kw_only=True):
    """One folder. What a damaged one doesn't tell is None."""

    folder: Path
    date: datetime
    """When its work was last saved."""
    kind: str | None = None
    title: str = ""
    game: str | None = None
    policies: Sequence[str] = ()
    size: int | None = None
    unit: str | None = None
    """What `size` counts: deals, a tuning's generations, or a draft's lines."""
    bytes: int = 0
    complete: bool = False
    state: Literal["complete", "unfinished", "draft", "damaged"] = "damaged"
    problem: str | None = None


@dataclass(frozen=True)
class Listing(Result):
    """The result of `runs`."""

    parent: Path
    folders: Sequence[ListedFolder]
    """The latest comes last."""

    def _fields(self) -> dict[str, Any]:
        return {"folders": self.folders}

    def document(self) -> Document:
        header = ["folder", "date", "kind", "title", "game", "policies", "size", "on disk", "state"]
        rows = list(map(_row, self.folders))
        if not any(each.title for each in self.folders):
            header, rows = header[:3] + header[4:], [[*row[:3], *row[4:]] for row in rows]
        return Document(
            "Folders",
            blocks=[DataTable("", header, rows)],
            closing=f"{counted(len(rows), 'folder')} of simkit's in {self.parent}",
            notes=[each.problem for each in self.folders if each.problem],
        )


def runs(folder: FilePath | None = None) -> Listing:
    """List the folders of every kind in `folder`, or in `results/runs`, as `simkit runs` does.

    It changes nothing and runs no code from them. A damaged one is listed with its `problem`.
    """
    parent = Path(DEFAULT_PARENT if folder is None else folder)
    if folder is None and not os.path.lexists(parent):
        return Listing(parent, [])
    try:
        paths = [parent, *(path for path in parent.iterdir() if os.path.isdir(path))]
    except OSError as error:
        raise InputError(f"Can't list {parent}: {error.strerror}.") from error
    found = filter(None, map(_listed, paths))
    return Listing(parent, sorted(found, key=lambda each: (each.date, each.folder)))


def _listed(folder: Path) -> ListedFolder | None:
    """A folder's entry in the list, or None if it shows no sign of being simkit's."""
    known: dict[str, Any] = {"folder": folder, "date": datetime.fromtimestamp(0).astimezone()}
    try:
        known["date"] = _date_of(folder)
        if not (record_class_in(folder) or (folder / LOCK).exists() or (folder / INDEX).exists()):
            return None
        known["bytes"] = _bytes_in(folder)
        record = record_in(folder)
        known |= {
            "date": _date_of(folder / record.FILE),
            "kind": record.kind_name,
            "title": getattr(record, "title", ""),
            "game": record.game_name,
            "policies": record.policy_names,
        }
        extent = record.extent(folder)
    except InputError as error:
        return ListedFolder(**known, problem=str(error))
    except OSError as error:
        return ListedFolder(**known, problem=f"Can't read {folder}: {error.strerror}.")
    state: Any = (
        "complete" if extent.complete else "unfinished" if record.way_on(folder) else "draft"
    )
    return ListedFolder(**known, **extent._asdict(), state=state)


def _date_of(path: Path) -> datetime:
    return datetime.fromtimestamp(int(path.stat().st_mtime)).astimezone()


def _bytes_in(folder: FilePath) -> int:
    size = 0
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # a writer has just replaced it
                is_folder = entry.is_dir(follow_symlinks=False)
                size += (
                    _bytes_in(entry.path)
                    if is_folder
                    else entry.stat(follow_symlinks=False).st_size
                )
    return size


def _row(each: ListedFolder) -> TableRow:
    names = list(each.policies)
    if len(names) > MOST_NAMES:
        names[MOST_NAMES - 1 :] = [f"{len(names) - MOST_NAMES + 1} more"]
    unit = each.unit or ""
    return [
        each.folder.name or str(each.folder),
        f"{each.date:%Y-%m-%d %H:%M}",
        each.kind or "",
        each.title,
        each.game or "",
        ", ".join(names),
        Shown("" if each.size is None else counted(each.size, unit.removesuffix("s"))),
        Shown(byte_size(each.bytes)),
        each.state,
    ]
