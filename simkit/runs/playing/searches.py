"""The start and the resumption of work whose record holds whole policies, such as a tuning."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.runs.playing.policy_checks import check_policies
from simkit.runs.reading.playing_again import sign
from simkit.runs.request.requests import Execution
from simkit.runs.request.spec import Cell
from simkit.runs.workers import chunk
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import count_threads, result_of
from simkit.store.folder import Folder, created, holds, reopened
from simkit.store.saved import FolderRecord, SavedSearch

S = TypeVar("S", bound=FolderRecord)
T = TypeVar("T", bound=SavedSearch)


@contextmanager
def started(out: FilePath | None, record: S, threads: int | None = None) -> Iterator[Folder[S]]:
    """Lock the folder that holds this request, or make one once the users' policies are tried."""
    count_threads(threads)
    if out is not None and holds(out, record):
        opening = reopened(out, type(record), trust=True)  # its code is the caller's own
    else:
        check_policies(record.policies, record.rules)
        opening = created(out, record)
    with opening as folder:
        yield folder


@contextmanager
def searching(folder: Folder[T], cells: Sequence[Cell], execution: Execution) -> Iterator[Threads]:
    """Give the threads for a search, once these cells are seen to play as when it was begun.

    The folder is complete when the block ends.
    """
    path, record = folder
    with local_threads(execution.threads, ()) as pool:
        own = [cell for cell in cells if cell.runs_user_code and cell.compiled]
        now = sign(cells, pool)
        now += (result_of(pool.submit(chunk.own_signature, cell, pool.halt)) for cell in own)
        if not record.signatures:
            record.signatures = now
            record.save(path)
        elif now[: len(record.signatures)] != record.signatures:  # older ones lack the users' own
            raise InputError(
                f"The play of the engine or of a policy has changed since {path} was begun. "
                f"Start a new {record.NOUN} from the policy that is saved there."
            )
        yield pool
    if not record.complete:
        record.complete = True
        record.save(path)
