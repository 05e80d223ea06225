"""How a job declares a kind of folder, without importing anything of its own."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from simkit.store.saved import FolderRecord

RunKind = Literal["run", "compare", "sweep"]
"""The kinds whose folders hold deals, and whose record is this manifest."""
MANIFEST = "simkit.store.manifest:Manifest"


class FolderKind(NamedTuple):
    """A kind of folder. Its code is named as `module:name`, and imported only when it is needed."""

    name: str
    """Of the command that makes it."""
    record: str
    finish: str = ""
    """A function that takes the locked `Folder` and an `Execution`, and gives the result."""

    @property
    def record_class(self) -> type["FolderRecord"]:
        found: type[FolderRecord] = resolve_name(self.record)
        return found


RUN = FolderKind("run", MANIFEST, "simkit.runs.playing.runner:finish_run")
