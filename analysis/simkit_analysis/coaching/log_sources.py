"""Where deal logs come from: a file, a typed record, a run folder, or a game's folder."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from simkit.errors import InputError
from simkit.inputs.messages import counted, naming
from simkit.inputs.text import FilePath, file_name
from simkit.inputs.values import parse_integer, plain_name
from simkit.notation.logs.reading import parse_log, read_log_data, readable_part
from simkit.notation.logs.score_sheet import legal_part
from simkit.notation.logs.seat_logs import as_seen_by
from simkit.notation.model import DealLog, Turn
from simkit.notation.records.kinds import Kind, TextFile
from simkit.notation.records.lines import MAX_RECORD_SIZE, TypedDeal
from simkit.notation.records.reading import numbered_deals, read_deal
from simkit.runs.reading.replaying import replay
from simkit_analysis.coaching.game_logs import finished_data, later_logs
from simkit_analysis.coaching.saved_game import FINISHED_DEALS, SEAT, GivenHint, SavedGame

MAX_NUMBER = 10**15

notices = logging.getLogger("simkit")


class Found(NamedTuple):
    number: int
    log: DealLog
    policies: tuple[str, ...] = ()
    """By side, for the deals of a run."""
    fault: InputError | None = None
    """What cut the log short. It is to be raised once the good turns have been used."""
    notes: tuple[str, ...] = ()
    begun: Turn | None = None
    """For a typed record: its assumptions, and a last turn that is not finished."""
    titles: tuple[str, ...] = ()
    """What a typed record calls each seat."""
    hints: tuple[GivenHint, ...] = ()
    """Those that the person had in a game."""


class _LazyLog(NamedTuple):
    """A log that is read only if it is wanted, so that a slip in one doesn't keep back another."""

    number: int
    read: Callable[[], Found]


def is_run(source: FilePath) -> bool:
    return _is_folder(source) and not Path(source, SavedGame.FILE).is_file()


def _is_folder(source: FilePath) -> bool:
    return source != "-" and Path(source).is_dir()


def legal_logs(
    source: FilePath, deals: int | range | None, seat: int | None, trust: bool
) -> Iterator[Found]:
    """The logs that `find_logs` gives, each as far as it is legal, and as `seat` saw it."""
    for place, found in enumerate(find_logs(source, deals, trust)):
        is_secret = _is_folder(source) and found.log.seat == SEAT and seat not in (None, SEAT)
        if is_secret and place and deals is None and not found.fault:
            notices.info("Deal %d is left out, since it is not over.", found.number)
            continue
        where = f"{file_name(source)}, deal {found.number}"
        with naming(where):
            log, illegal = legal_part(found.log)
            log = log if seat is None else as_seen_by(log, seat)
        fault = InputError(f"{where}: {illegal}") if illegal else found.fault
        left_out = ("The last turn is left out, since it is not finished.",) if found.begun else ()
        yield found._replace(log=log, fault=fault, notes=found.notes + left_out)


def find_logs(source: FilePath, deals: int | range | None, trust: bool) -> Iterator[Found]:
    """The logs of these deals in a source, or with no `deals` all those of a file."""
    if is_run(source):
        if deals is None:
            raise InputError("say which of the folder's deals with --deal, as in --deal 0-4")
        for stored in replay(source, deals, trust=trust):
            yield Found(stored["deal"], parse_log(stored), tuple(stored["policies"]))
    elif _is_folder(source):
        hints: list[GivenHint] = []
        with suppress(InputError):  # any damage is told after the deals that are sound
            hints = SavedGame.read(Path(source)).hints
        for found in _read_chosen(_of_game(Path(source)), deals, file_name(source)):
            yield found._replace(hints=tuple(hint for hint in hints if hint.deal == found.number))
    else:
        yield from logs_in(TextFile(source), deals)


def logs_in(file: TextFile, deals: int | range | None) -> Iterator[Found]:
    """The logs of these deals in a file that is open."""
    file.expect(Kind.LOGS, Kind.RECORD)
    if file.kind is Kind.RECORD:
        return _read_chosen(_of_record(file), deals, file.name)
    return _read_chosen(_of_file(file.path, read_log_data(file.path, file.lines)), deals, file.name)


def _read_chosen(
    entries: Iterator[_LazyLog], deals: int | range | None, name: str
) -> Iterator[Found]:
    wanted = range(deals, deals + 1) if isinstance(deals, int) else deals
    if wanted is not None and (not wanted or min(wanted[0], wanted[-1]) < 0):
        raise InputError("the deals are counted from 0")
    for entry in entries if wanted is None else _chosen(entries, wanted, name):
        yield entry.read()


def _chosen(entries: Iterator[_LazyLog], wanted: range, name: str) -> Iterator[_LazyLog]:
    """The wanted entries, by their own numbers or, if the file has none, by their places."""
    by_place, found, place = dict[int, _LazyLog](), set[int](), -1
    are_places = True  # whether every number so far is its deal's place
    for place, entry in enumerate(entries):
        are_places &= entry.number == place
        if entry.number in wanted and entry.number not in found:
            found.add(entry.number)
            yield entry
            if len(found) == len(wanted):
                return
        elif place in wanted and not found:
            by_place[place] = entry
    for at, entry in () if found else by_place.items():
        notices.info("Log %d of %s, counted from 0, is deal %d.", at, name, entry.number)
        yield entry
    if (last := max(wanted[0], wanted[-1])) > place and (are_places or not found):
        raise InputError(
            f"{name} has no deal {last:,}: it holds {counted(place + 1, 'log')}, counted from 0"
        )


def _of_game(folder: Path) -> Iterator[_LazyLog]:
    count = 0
    for entry in _of_file(folder / FINISHED_DEALS, finished_data(folder)):
        count += 1
        yield entry
    for number, (log, fault) in enumerate(later_logs(folder, count), count):
        yield _LazyLog(number, partial(Found, number, log, fault=fault))


def _of_record(file: TextFile) -> Iterator[_LazyLog]:
    def read(number: int, deal: TypedDeal) -> Found:
        with naming(file.name):
            log, slip, notes, begun, titles = read_deal(deal, Path(file.path).parent)
        fault = slip and InputError(f"{file.name}: {slip}")
        return Found(number, log, (), fault, notes, begun, titles)

    text = file.text(MAX_RECORD_SIZE)
    with naming(file.name):
        deals = list(numbered_deals(text))
    return (_LazyLog(number, partial(read, number, deal)) for number, deal in deals)


def _of_file(file: FilePath, logs: Iterator[tuple[int, object]]) -> Iterator[_LazyLog]:
    for place, (line, data) in enumerate(logs):
        number = _number_of(data, place)
        yield _LazyLog(number, partial(_read, data, number, f"{file_name(file)}, line {line}"))


def _number_of(data: object, place: int) -> int:
    """The one that `simkit replay` gave it. Any other `deal` is somebody's note."""
    for key, value in data.items() if isinstance(data, Mapping) else ():
        with suppress(InputError):
            if plain_name(key) == "deal" and 0 <= (number := parse_integer(value)) <= MAX_NUMBER:
                return number
    return place


def _read(data: object, number: int, where: str) -> Found:
    try:
        with naming(where):
            return Found(number, parse_log(data))
    except InputError as fault:
        if (log := readable_part(data)) is None:
            raise
        return Found(number, log, fault=fault)
