"""The life of a folder of any kind: made or opened again, locked, and stopped."""

import logging
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import msgspec

from simkit import defaults
from simkit.errors import ClusterError
from simkit.inputs.messages import listed
from simkit.inputs.text import FilePath
from simkit.policies.policy import Policy
from simkit.store.files import LOCK, SCRATCH, FolderError, locked, resume_command
from simkit.store.policy_copies import write_copies
from simkit.store.saved import FolderRecord

MOST_TOLD, LONGEST_LIST = 4, 6
_DECISIVE = ("the command", "game")  # whatever else differs may only follow from these

DEFAULT_PARENT = Path(defaults.PARENT)

S = TypeVar("S", bound=FolderRecord)


def differences(stored: FolderRecord, wanted: FolderRecord) -> str:
    """What differs, or nothing if both are of the same request."""
    told = list(_differences(stored.asked, wanted.asked))
    more = [f"{len(told) - MOST_TOLD} more"] if len(told) > MOST_TOLD else []
    return "; ".join([*told[:MOST_TOLD], *more])


def _differences(stored: dict[str, object], wanted: dict[str, object]) -> Iterator[str]:
    for name, new in wanted.items():
        old = stored.get(name, new)
        if _as_stored(old) == _as_stored(new):
            continue
        if name == "seed":  # the new one may have been drawn, and would then mean nothing
            yield f"its seed is {old}"
        elif _shown(old) == _shown(new):
            yield f"{name}: {_shown(_changed(old, new))} is not what it was"
        else:
            yield f"{name}: {_shown(old)} there, {_shown(new)} here"
        if name in _DECISIVE:
            return


def _as_stored(value: object) -> object:
    return msgspec.json.decode(msgspec.json.encode(value))


def _changed(old: object, new: object) -> object:
    """Of two lists that read alike, the first entry that differs."""
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return next(
            (a for a, b in zip(old, new, strict=False) if _as_stored(a) != _as_stored(b)), old
        )
    return old


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        names = [_shown(each) for each in value]
        more = ["others"] if len(names) > LONGEST_LIST else []
        return listed([*names[:LONGEST_LIST], *more], "and") or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return "none" if value in (None, "") else str(getattr(value, "name", value))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during the work on a folder. The message says how to finish it."""


class Folder(NamedTuple, Generic[S]):
    """A folder that this thread has locked, and its record."""

    path: Path
    record: S


def holds(out: FilePath | None, record: FolderRecord) -> bool:
    """Whether `out` holds this very request. If not, it must be free for it."""
    if out is None:
        return False
    with explaining(out):
        if not os.path.isfile(Path(out, record.FILE)):
            _check_unused(Path(out), f"already exists and holds no {record.NOUN}")
            return False
    if found := differences(record.read(Path(out)), record):
        raise FolderError(
            f"{out} holds another request ({found}), and simkit never overwrites anything. "
            f"Name a new folder, or go on with that one: {resume_command(Path(out))}"
        )
    logging.getLogger("simkit").info("%s already holds this request, so its play is kept.", out)
    return True


@contextmanager
def created(
    out: FilePath | None, record: S, policies: Iterable[Policy] = ()
) -> Iterator[Folder[S]]:
    """Make and lock a folder, with the record and with copies of its and these policies.

    `holds` comes first, to see that `out` is free.
    """
    with explaining(out):
        path = _make_folder(None if out is None else Path(out), record)
    with ExitStack() as stack:
        with explaining(path):
            stack.enter_context(locked(path))
            _check_unused(path, "was taken meanwhile")
            write_copies(path, [*record.policies, *policies], record.encode())
            record.save(path)
        with explaining(path, record.way_on(path)):
            yield Folder(path, record.within(path))


@contextmanager
def reopened(folder: FilePath, kind: type[S], trust: bool) -> Iterator[Folder[S]]:
    """Lock a folder, and give what it holds by then. `trust` lets its policy files run."""
    path = Path(folder)
    way_on = kind.read(path).way_on(path)  # first, so that no lock is put into a foreign folder
    with explaining(path, way_on), locked(path):
        yield Folder(path, kind.read(path).opened(path, trust))


@contextmanager
def explaining(folder: FilePath | None, way_on: str = "") -> Iterator[None]:
    """Put whatever stops the work from outside into words, and add how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(f"Stopped.{way_on}") from None
    except OSError as error:
        cause = error.strerror or error
        raise FolderError(f"Can't write {folder or DEFAULT_PARENT}: {cause}.{way_on}") from error
    except ClusterError as error:
        raise ClusterError(f"{error}{way_on}") from error


def _check_unused(folder: Path, cause: str) -> None:
    if re.search("[\ud800-\udfff]", str(folder)):
        raise FolderError(f"The name {str(folder)!a} has bytes that are not text. Name another.")
    if folder.is_dir() and all(path.name in (LOCK, SCRATCH) for path in folder.iterdir()):
        return
    if os.path.lexists(folder):
        raise FolderError(
            f"{folder} {cause}, and simkit never overwrites anything. Name a new folder."
        )


def _make_folder(out: Path | None, record: FolderRecord) -> Path:
    """Make `out`, or else a new folder named after the game and the time."""
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
        return out
    DEFAULT_PARENT.mkdir(parents=True, exist_ok=True)
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{record.kind_name}-{record.game_name}"
    folder, number = DEFAULT_PARENT / stem, 1
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            number += 1
            folder = DEFAULT_PARENT / f"{stem}-{number}"
        else:
            return folder
