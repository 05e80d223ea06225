"""Reading and writing inside a run folder, which may be somebody else's."""

import os
import shlex
from pathlib import Path

from simkit.errors import InputError

SCRATCH = ".writing"


class FolderError(InputError):
    """A run folder that is missing, foreign, damaged, in use or can't be written."""


def inside(folder: Path, name: str) -> Path:
    """`folder / name`, unless the name or a link leads out of the folder."""
    path = folder / name
    if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise FolderError(f"{folder} is not a sound run folder: {name!r} leads out of it.")
    return path


def write_whole(folder: Path, name: str, data: bytes, *, sync: bool = False) -> None:
    """Write a file so that it is never seen in part. `sync` holds that through a power cut."""
    path, scratch = inside(folder, name), folder / SCRATCH
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch.unlink(missing_ok=True)
    try:
        with scratch.open("xb") as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def resume_command(folder: Path) -> str:
    return f"simkit resume {shlex.quote(str(folder))}"
