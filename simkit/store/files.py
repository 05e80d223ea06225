"""Reading and writing inside a run folder, which may be somebody else's."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import filelock

from simkit.errors import InputError
from simkit.inputs import shells

LOCK, SCRATCH = ".lock", ".writing"
WAITS = (0.01, 0.03, 0.1, 0.3, 0.5, 1, 1)  # in seconds, for a file that another program has open


class FolderError(InputError):
    """A run folder that is missing, foreign, damaged, in use or can't be written."""


def inside(folder: Path, name: str) -> Path:
    """The path of `name` in a folder, unless the name or a link leads out of it."""
    path = folder / name
    if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise FolderError(f"{folder} is not a sound run folder: {name!r} leads out of it.")
    return path


class _Held(threading.local):
    """The folders that this thread has locked, each with an open handle and its lock file."""

    def __init__(self) -> None:
        self.folders: dict[Path, tuple[int | None, os.stat_result]] = {}


_held = _Held()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system lifts the lock when the process ends.

    Writes then go by a handle, so they reach this very folder whatever comes to have its name.
    """
    path = inside(folder, LOCK)
    lock = filelock.FileLock(path)
    with ExitStack() as stack:
        handle = None
        if os.open in os.supports_dir_fd:  # elsewhere a folder with an open file can't be moved
            handle = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, handle)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise FolderError(
                f"Another process is writing {folder}. Let it end, or stop it. If there is none, "
                f"as can happen on a network disk, delete {path}"
            ) from None
        except NotImplementedError:
            raise FolderError(
                f"{folder} is on a disk where it can't be locked. Use another."
            ) from None
        stack.callback(lock.release)
        _held.folders[folder] = handle, os.stat(path if handle is None else LOCK, dir_fd=handle)
        stack.callback(_held.folders.pop, folder)
        yield


def _reach(folder: Path, *names: str) -> tuple[int | None, list[Path]]:
    """A handle, and paths from it. A writer stops here once its folder is not the one it locked."""
    handle, lock = _held.folders.get(folder, (None, None))
    if lock and not ((folder / LOCK).exists() and os.path.samestat(lock, (folder / LOCK).stat())):
        raise FolderError(
            f"{folder} was moved, deleted or unlocked while it was being written, so this stops. "
            "If it was moved, `simkit resume` finishes it in its new place."
        )
    paths = [inside(folder, name) for name in names]
    return handle, paths if handle is None else list(map(Path, names))


def _patiently(name: str, change: Callable[[], None]) -> None:
    """Change a file, and try again on Windows while it is open elsewhere, as in a virus scanner."""
    if not shells.WINDOWS:
        return change()
    for wait in WAITS:
        with suppress(PermissionError):
            return change()
        time.sleep(wait)
    try:
        return change()
    except PermissionError as error:
        cause = f"{name} is read-only, or another program has it open and must close it first"
        raise PermissionError(error.errno, cause) from error


def _write(handle: int | None, path: Path, mode: str, data: bytes, sync: bool) -> None:
    with open(path, mode, opener=partial(os.open, mode=0o666, dir_fd=handle)) as file:
        file.write(data)
        if sync:
            file.flush()
            os.fsync(file.fileno())


def write_whole(folder: Path, name: str, data: bytes, *, sync: bool = False) -> None:
    """Write a file so that it is never seen in part. `sync` holds that through a power cut."""
    remove(folder, SCRATCH)
    handle, (path, scratch) = _reach(folder, name, SCRATCH)
    for parent in reversed(path.parents[: name.count("/")]):
        with suppress(FileExistsError):
            os.mkdir(parent, dir_fd=handle)
    try:
        _write(handle, scratch, "xb", data, sync)
        _patiently(name, lambda: os.replace(scratch, path, src_dir_fd=handle, dst_dir_fd=handle))
    finally:
        with suppress(FileNotFoundError, PermissionError):  # the next write removes it
            os.unlink(scratch, dir_fd=handle)


def append(folder: Path, name: str, data: bytes, *, sync: bool = False) -> None:
    handle, (path,) = _reach(folder, name)
    _patiently(name, lambda: _write(handle, path, "ab", data, sync))


def remove(folder: Path, name: str) -> None:
    """Delete a file, or a link in its place, if there is one."""
    home, _, file = name.rpartition("/")
    handle, (parent,) = _reach(folder, home)
    with suppress(FileNotFoundError):
        _patiently(name, lambda: os.unlink(parent / file, dir_fd=handle))


def resume_command(folder: Path) -> str:
    return shells.command_line("simkit", "resume", folder)
