"""Where deal logs come from: a file, a run folder, or the folder of a game that was played."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from simkit.errors import InputError
from simkit.inputs.text import FilePath, file_name
from simkit.logs.reading import DealLog, parse_log, read_logs
from simkit.runs.reading.replaying import replay
from simkit_analysis.coaching.saved_game import FINISHED_DEALS, SavedGame


class Found(NamedTuple):
    number: int
    log: DealLog
    policies: tuple[str, ...] = ()
    """By side, for the deals of a run."""


def is_run(source: FilePath) -> bool:
    return source != "-" and Path(source).is_dir() and not Path(source, SavedGame.FILE).is_file()


def find_logs(source: FilePath, deals: int | range | None, trust: bool) -> Iterator[Found]:
    """With no `deals`, all those of a file."""
    if is_run(source):
        if deals is None:
            raise InputError("say which of the folder's deals with --deal, as in --deal 0-4")
        for stored in replay(source, deals, trust=trust):
            yield Found(stored["deal"], parse_log(stored), tuple(stored["policies"]))
        return
    file = Path(source, FINISHED_DEALS) if source != "-" and Path(source).is_dir() else source
    if file is not source and not Path(file).exists():
        raise InputError(f"no deal of {source} is over yet. `simkit resume` goes on with it")
    wanted = range(deals, deals + 1) if isinstance(deals, int) else deals
    if wanted is not None and (not wanted or min(wanted[0], wanted[-1]) < 0):
        raise InputError("the deals are counted from 0")
    logs, number = enumerate(read_logs(file)), -1
    for number, (_, log) in (
        logs if wanted is None else islice(logs, max(wanted[0], wanted[-1]) + 1)
    ):
        if wanted is None or number in wanted:
            yield Found(number, log)
    if wanted and number < wanted[-1]:
        raise InputError(
            f"{file_name(file)} has no deal {wanted[-1]:,}: its deals are 0 to {number}"
        )
