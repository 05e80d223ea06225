"""Where a position comes from: a position file, or a turn of a logged or stored deal."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from simkit.cards import TAKES
from simkit.engine.convert import listed, members
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import OVER, PILE, TOP, Position
from simkit.engine.turn import make_take
from simkit.engine.worlds import FORGOTTEN
from simkit.errors import InputError
from simkit.inputs.messages import Problems, naming
from simkit.inputs.text import FilePath, file_name
from simkit.logs.forgetting import forget
from simkit.logs.reading import DealLog
from simkit.logs.seat_logs import check_seat, tables_seen
from simkit.positions.position_file import TypedPosition, read_position
from simkit.positions.versions import versions_of
from simkit.rules.ruleset import Rules
from simkit_analysis.coaching.log_sources import find_logs, is_record


class Question(NamedTuple):
    position: Position
    rules: Rules
    bare: frozenset[int] = frozenset()
    """The ranks that were typed without suits."""
    notes: Sequence[str] = ()
    versions: Sequence[Position] = ()
    sizes: Mapping[str, Sequence[int]] = {}
    """As in `Versions`."""


def find_position(
    source: FilePath,
    deal: int | None,
    turn: int | None,
    drawn: bool,
    trust: bool,
    options: Mapping[str, object] | None = None,
) -> Question:
    is_log = Path(source).is_dir() or Path(source).suffix.lower() in (".json", ".jsonl")
    if turn is None and not is_record(source):
        if is_log or deal is not None or drawn:
            raise InputError("for a stored or logged deal, say which turn with --turn")
        typed = read_position(source, options, problems := Problems())
        with naming(file_name(source)):
            return question_of(typed, problems)
    if options:
        raise InputError("--rule is for a position file. A deal was played by its own rules")
    (logged,) = find_logs(source, deal or 0, trust)
    log = logged.log
    if logged.fault and (turn is None or turn >= len(log.turns)):
        raise logged.fault
    position = _at_the_end(log) if turn is None else _at_turn(log, turn, drawn)
    return Question(position, log.rules, logged.bare, logged.notes)


def question_of(typed: TypedPosition, problems: Problems) -> Question:
    bare, found = frozenset(typed.bare_ranks()), versions_of(typed, problems)
    return Question(found.middle, typed.rules, bare, found.notes, found.positions, found.sizes)


def _at_the_end(log: DealLog) -> Position:
    """Of a record that stops at its own seat's turn."""
    *_, table = tables_seen(log)
    position = forget(log, table).position
    if position.phase == OVER or position.seat != log.seat:
        raise InputError("the record doesn't stop at your turn, so say which turn with --turn")
    if is_top_forgotten(position):
        raise InputError("the top card of the pile must be known")
    return position


def is_top_forgotten(position: Position) -> bool:
    return listed(position.pile)[-1:] == [FORGOTTEN]


def has_choice_of_take(position: Position) -> bool:
    return not {PILE, TOP}.isdisjoint(members(legal_takes(position)))


def _at_turn(log: DealLog, turn: int, drawn: bool) -> Position:
    """Before the take, unless there is no choice of take or `drawn` asks for after it."""
    if not log.turns:
        raise InputError("the deal has no turns yet")
    if not 0 <= turn < len(log.turns):
        raise InputError(f"the deal has the turns 0 to {len(log.turns) - 1}, not {turn}")
    table = next(islice(tables_seen(log), turn, None))
    played = log.turns[turn]
    check_seat(log, table.position.seat)
    sees_more = played.take != "pile" and bool(played.plays or played.discard is not None)
    sees_more |= played.take == "none" and table.position.rules.lay_down
    if drawn and not sees_more:
        raise InputError(f"turn {turn} has no choice after a draw: leave out --drawn")
    if turn in log.forgotten:
        raise InputError(f"turn {turn} has a forgotten card, so it can't be judged")
    is_blind = is_top_forgotten(forget(log, table).position)
    if drawn or (sees_more and (is_blind or not has_choice_of_take(table.position))):
        make_take(table, TAKES.index(played.take))
    return forget(log, table).position
