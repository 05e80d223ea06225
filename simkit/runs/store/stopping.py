"""What the user is told when the work on a folder is stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simkit.errors import ClusterError
from simkit.runs.store.manifest import MANIFEST
from simkit.store.files import FolderError, resume_command


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. The message says how to finish it."""


@contextmanager
def explaining(folder: Path, resumable: bool = True, advice: str = "") -> Iterator[None]:
    """Say, of whatever stops a run from outside, that its play is safe and how to go on."""

    def way_on() -> str:
        if not (resumable and (folder / MANIFEST).exists()):
            return advice
        trust = " --trust" if (folder / "policies").exists() else ""
        return f" What was played is kept. To finish: {resume_command(folder)}{trust}"

    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(f"Stopped.{way_on()}") from None
    except OSError as error:
        raise FolderError(f"Can't write {folder}: {error.strerror or error}.{way_on()}") from error
    except ClusterError as error:
        raise ClusterError(f"{error}{way_on()}") from error
