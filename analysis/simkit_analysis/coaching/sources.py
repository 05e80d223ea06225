"""Where logs and positions come from: a file, a typed record, a run folder or a game's folder."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import PILE, TOP
from simkit.errors import InputError
from simkit.inputs.messages import Problems, counted, naming
from simkit.inputs.text import FilePath, file_name
from simkit.inputs.values import parse_integer, plain_name
from simkit.native.bit_sets import members
from simkit.notation.cards import UNKNOWN
from simkit.notation.logs.reading import parse_log, read_log_data, readable_part
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.seat_logs import as_seen_by, check_seat
from simkit.notation.logs.transcript import legal_part
from simkit.notation.model import DealLog, Turn
from simkit.notation.positions.position_file import (
    MAX_POSITION_FILE_SIZE,
    parse_position,
)
from simkit.notation.positions.versions import KnownPosition, known_position
from simkit.notation.records.kinds import Kind, TextFile
from simkit.notation.records.lines import MAX_RECORD_SIZE, TypedDeal
from simkit.notation.records.reading import numbered_deals, read_deal
from simkit.runs.reading.replaying import replay
from simkit_analysis.coaching.game_logs import finished_data, later_logs
from simkit_analysis.coaching.saved_game import FINISHED_DEALS, SEAT, GivenHint, SavedGame

MAX_NUMBER = 10**15

notices = logging.getLogger("simkit")


class Found(NamedTuple):
    """A deal that was found in a source, with what the source says of it."""

    number: int
    log: DealLog
    fault: InputError | None = None
    """What cut the log short. It is to be raised once the good turns have been used."""
    notes: tuple[str, ...] = ()
    """A typed record's assumptions."""
    begun: Turn | None = None
    """A typed record's last turn, if that is not finished."""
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
            yield Found(stored["deal"], parse_log(stored))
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
        return Found(number, log, fault, notes, begun, titles)

    text = file.text(MAX_RECORD_SIZE)
    with naming(file.name):
        deals = list(numbered_deals(text))
    return (_LazyLog(number, partial(read, number, deal)) for number, deal in deals)


def _of_file(file: FilePath, logs: Iterator[tuple[int, object]]) -> Iterator[_LazyLog]:
    for place, (line, data) in enumerate(logs):
        number = _number_of(data, place)
        yield _LazyLog(number, partial(_read, data, number, f"{file_name(file)}, line {line}"))


def _number_of(data: object, place: int) -> int:
    """A log's number as `simkit replay` gave it, or else its place. Any other `deal` is a note."""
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


def find_position(
    source: FilePath,
    deal: int | None,
    turn: int | None,
    drawn: bool,
    trust: bool,
    options: Mapping[str, object] | None = None,
) -> KnownPosition:
    file = None if _is_folder(source) else TextFile(source)
    if file:
        file.expect(*Kind)
    if file and file.kind is Kind.POSITION:
        if turn is not None or deal is not None or drawn:
            raise InputError(
                f"{file.name} is a position, which has no deals or turns to choose from: "
                "leave out --deal, --turn and --drawn"
            )
        text, problems = file.text(MAX_POSITION_FILE_SIZE), Problems()
        with naming(file.name):
            return known_position(
                parse_position(text, Path(source).parent, options, problems), problems
            )
    if turn is None and not (file and file.kind is Kind.RECORD):
        raise InputError("for a stored or logged deal, say which turn with --turn")
    if options:
        raise InputError("--rule is for a position file. A deal was played by its own rules")
    return _of_deal(
        next(logs_in(file, deal) if file else find_logs(source, deal or 0, trust)), turn, drawn
    )


def _of_deal(found: Found, turn: int | None, drawn: bool) -> KnownPosition:
    log, begun, notes = found.log, found.begun, list(found.notes)
    if found.fault and (turn is None or turn >= len(log.turns)):
        raise found.fault
    if turn is None or (begun and turn == len(log.turns)):
        scene, drawn = _at_the_end(log, begun)
        if begun and (begun.plays or begun.take != "stock"):
            since = "draw" if begun.take == "stock" else "start"
            notes.append(f"The turn that you have begun is weighed from its {since}.")
    else:
        scene, drawn = _at_turn(log, turn, drawn)
    return KnownPosition(scene.known(drawn), log.rules, scene.stand_ins, notes)


def _at_the_end(log: DealLog, begun: Turn | None) -> tuple[Scene, bool]:
    """The scene at which a record stops, and whether its own seat has drawn there."""
    has_drawn = begun is not None and (begun.seat, begun.take) == (log.seat, "stock")
    longer = replace(log, turns=(*log.turns, begun)) if has_drawn else log
    scene = next(islice(scenes_of(longer), len(log.turns), None))
    if scene.is_over or scene.table.position.seat != log.seat:
        raise InputError("the record doesn't stop at your turn, so say which turn with --turn")
    if UNKNOWN in scene.pile[-1:] and not has_drawn:
        raise InputError("the top card of the pile must be known")
    return scene, has_drawn


def _at_turn(log: DealLog, turn: int, drawn: bool) -> tuple[Scene, bool]:
    """A turn's scene, and whether to look after the take: if asked to, or if that had no choice."""
    if not log.turns:
        raise InputError("the deal has no turns yet")
    if not 0 <= turn < len(log.turns):
        raise InputError(f"the deal has the turns 0 to {len(log.turns) - 1}, not {turn}")
    scene = next(islice(scenes_of(log), turn, None))
    played, position = scene.turn, scene.table.position
    check_seat(log, position.seat)
    sees_more = played.take != "pile" and bool(played.plays or played.discard is not None)
    sees_more |= played.take == "none" and position.rules.lay_down
    if drawn and not sees_more:
        raise InputError(f"turn {turn} has no choice after a draw: leave out --drawn")
    if turn in log.forgotten:
        raise InputError(f"turn {turn} has a forgotten card, so it can't be judged")
    is_forced = UNKNOWN in scene.pile[-1:] or {PILE, TOP}.isdisjoint(members(legal_takes(position)))
    return scene, drawn or (sees_more and is_forced)
