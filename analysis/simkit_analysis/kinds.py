"""The table of the kinds of folder, gathered from the `KINDS` of each job's package."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from simkit.store.kinds import RUN, FolderKind
from simkit.store.saved import FolderRecord


@cache
def all_kinds() -> dict[str, FolderKind]:
    jobs = [job.name for job in iter_modules([str(Path(__file__).parent)]) if job.ispkg]
    found = (getattr(import_module(f"{__package__}.{job}"), "KINDS", []) for job in jobs)
    kinds = [RUN, *(kind for own in found for kind in own)]
    # A person may keep a position or a record in any folder, so the table's kinds come last.
    return {kind.name: kind for kind in sorted(kinds, key=lambda kind: not kind.finish)}


@cache
def _record_classes() -> list[type[FolderRecord]]:
    return [*dict.fromkeys(kind.record_class for kind in all_kinds().values())]


def record_class_in(folder: Path) -> type[FolderRecord] | None:
    """Which record a folder has, going by its files' names."""
    return next((each for each in _record_classes() if (folder / each.FILE).is_file()), None)


def record_in(folder: Path) -> FolderRecord:
    """The record of a folder of any kind. One that has none is refused as no run folder."""
    return (record_class_in(folder) or RUN.record_class).read(folder)
