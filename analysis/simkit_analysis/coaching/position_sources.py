"""Where a position comes from: a position file, or a turn of a logged or stored deal."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from simkit.cards import TAKES, side_of
from simkit.engine.convert import listed, members
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import OVER, PILE, TOP, Position
from simkit.engine.turn import make_take
from simkit.engine.worlds import FORGOTTEN
from simkit.errors import InputError
from simkit.inputs.messages import Problems, naming
from simkit.inputs.text import FilePath
from simkit.notation.logs.forgetting import forget, suitless_after
from simkit.notation.logs.reading import DealLog, Turn
from simkit.notation.logs.seat_logs import check_seat, tables_seen
from simkit.notation.positions.position_file import (
    MAX_POSITION_FILE_SIZE,
    TypedPosition,
    parse_position,
)
from simkit.notation.positions.versions import versions_of
from simkit.notation.records.kinds import Kind, TextFile
from simkit.rules.ruleset import Rules
from simkit_analysis.coaching.log_sources import Found, find_logs, logs_in


class Question(NamedTuple):
    position: Position
    rules: Rules
    bare: frozenset[int] = frozenset()
    """The cards that were typed without suits."""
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
    file = None if source != "-" and Path(source).is_dir() else TextFile(source)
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
            return question_of(
                parse_position(text, Path(source).parent, options, problems), problems
            )
    if turn is None and not (file and file.kind is Kind.RECORD):
        raise InputError("for a stored or logged deal, say which turn with --turn")
    if options:
        raise InputError("--rule is for a position file. A deal was played by its own rules")
    return _of_deal(
        next(logs_in(file, deal) if file else find_logs(source, deal or 0, trust)), turn, drawn
    )


def question_of(typed: TypedPosition, problems: Problems) -> Question:
    found = versions_of(typed, problems)
    return Question(
        found.middle, typed.rules, found.bare, found.notes, found.positions, found.sizes
    )


def _of_deal(found: Found, turn: int | None, drawn: bool) -> Question:
    log, begun, notes = found.log, found.begun, list(found.notes)
    if found.fault and (turn is None or turn >= len(log.turns)):
        raise found.fault
    if turn is None or (begun and turn == len(log.turns)):
        turn, position = len(log.turns), _at_the_end(log, begun)
        if begun and (begun.plays or begun.take != "stock"):
            since = "draw" if begun.take == "stock" else "start"
            notes.append(f"The turn that you have begun is weighed from its {since}.")
        log = replace(log, turns=(*log.turns, begun)) if begun else log
    else:
        position = _at_turn(log, turn, drawn)
    return Question(position, log.rules, bare_cards(log, turn), notes)


def bare_cards(log: DealLog, turn: int) -> frozenset[int]:
    """The cards that a turn may play or play on, and whose suits are made up."""
    before, after = suitless_after(log, turn), suitless_after(log, turn + 1)
    return frozenset(after.hand | before.pile | before.melds[side_of(log.seat or 0)])


def _at_the_end(log: DealLog, begun: Turn | None) -> Position:
    """Of a record that stops at its own seat's turn, before the take or after the draw."""
    has_drawn = begun is not None and (begun.seat, begun.take) == (log.seat, "stock")
    longer = replace(log, turns=(*log.turns, begun)) if has_drawn else log
    table = next(islice(tables_seen(longer), len(log.turns), None))
    if table.position.phase == OVER or table.position.seat != log.seat:
        raise InputError("the record doesn't stop at your turn, so say which turn with --turn")
    if has_drawn:
        make_take(table, TAKES.index("stock"))
    position = forget(log, table).position
    if is_top_forgotten(position) and not has_drawn:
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
