"""Going on with a folder, of whatever kind."""

from dataclasses import KW_ONLY, dataclass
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
        kind, grows = self.kind, self.deals is not None or self.matches is not None
        for counted in ("deals", "matches"):
            if (count := getattr(self, counted)) is not None:
                check_count(count, counted)
        with reopened(self.folder, kind.record_class, self.trust) as (path, record):
            if isinstance(record, Manifest):
                record = record.extended(path, self.deals, self.matches) if grows else record
            elif grows or self.scheduler:
                raise InputError(
                    f"A {record.NOUN} is resumed with --trust, --threads and --json alone."
                )
            execution = Execution(self.threads, self.scheduler, self.progress)
            result: R = resolve_name(kind.finish)(Folder(path, record), execution)
            return result


class _RunResumption(Resumption[Run]):
    __doc__ = Resumption.__doc__


resume = as_function(_RunResumption)
