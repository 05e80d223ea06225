"""Going on with a folder, of whatever kind."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TypeVar

from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.runs.reading.folder import Run
from simkit.runs.request.requests import Execution, Progress, Task, as_function
from simkit.runs.request.spec import check_count
from simkit.store.folder import Folder, reopened
from simkit.store.kinds import RUN, FolderKind
from simkit.store.manifest import Manifest
from simkit.store.saved import FolderRecord

R = TypeVar("R")


@dataclass(frozen=True)
class Resumption(Task[R]):
    """Play whatever a plain run lacks or has damaged.

    `deals` or `matches` first raises every cell to that many in all. `trust` allows the policy
    files kept in the folder to be run.
    """

    NAME = "resume"
    folder: FilePath
    _: KW_ONLY
    deals: int | None = None
    matches: int | None = None
    trust: bool = False
    threads: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None

    @property
    def kind(self) -> FolderKind:
        return RUN

    def carry_out(self) -> R:
        kind = self.kind
        self._asked_of(kind.record_class.read(Path(self.folder)))  # a refusal leaves no lock file
        with reopened(self.folder, kind.record_class, self.trust) as (path, record):
            execution = Execution(self.threads, self.scheduler, self.progress)
            result: R = resolve_name(kind.finish)(Folder(path, self._asked_of(record)), execution)
            return result

    def _asked_of(self, record: FolderRecord) -> FolderRecord:
        """The record with any extension."""
        counts = {n: c for n in ("deals", "matches") if (c := getattr(self, n)) is not None}
        for counted, count in counts.items():
            check_count(count, counted)
        if isinstance(record, Manifest):
            return (
                record.extended(Path(self.folder), self.deals, self.matches) if counts else record
            )
        if counts or self.scheduler:
            raise InputError(
                f"A {record.NOUN} is resumed with --trust, --threads and --json alone."
            )
        return record


class _RunResumption(Resumption[Run]):
    __doc__ = Resumption.__doc__


resume = as_function(_RunResumption)
