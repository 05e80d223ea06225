"""How one file names another."""

import os
from pathlib import Path


def path_from(folder: Path, file: Path) -> str:
    """The way to `file` from `folder`, which is relative unless they are on two drives."""
    # `..` leads out of where a link points, and on a Mac even the temporary folder is a link.
    start, end = folder.resolve(), file.parent.resolve() / file.name
    try:
        return Path(os.path.relpath(end, start)).as_posix()
    except ValueError:
        return end.as_posix()
