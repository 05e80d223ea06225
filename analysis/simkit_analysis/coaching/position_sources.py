"""Where a position comes from: a position file, or a turn of a logged or stored deal."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from simkit.cards import TAKES
from simkit.engine.convert import members
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import PILE, TOP, Position
from simkit.engine.turn import make_take
from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import FilePath, file_name
from simkit.logs.reading import DealLog
from simkit.logs.seat_logs import check_seat, tables_seen
from simkit.positions.building import build_position
from simkit.positions.hand_sizes import doubts_on_hand_sizes
from simkit.positions.position_file import read_position
from simkit.rules.ruleset import Rules
from simkit_analysis.coaching.log_sources import find_logs


class Question(NamedTuple):
    position: Position
    rules: Rules
    bare: frozenset[int] = frozenset()
    """The ranks that were typed without suits."""
    doubts: tuple[str, ...] = ()


def find_position(
    source: FilePath, deal: int | None, turn: int | None, drawn: bool, trust: bool
) -> Question:
    if turn is None:
        is_folder = source != "-" and Path(source).is_dir()
        if is_folder or deal is not None or drawn or Path(source).suffix in (".json", ".jsonl"):
            raise InputError("for a stored or logged deal, say which turn with --turn")
        typed_position = read_position(source)
        bare = frozenset(typed_position.bare_ranks())
        with naming(file_name(source)):
            position = build_position(typed_position)
        doubts = tuple(doubts_on_hand_sizes(typed_position))
        return Question(position, typed_position.rules, bare, doubts)
    (found,) = find_logs(source, deal or 0, trust)
    if found.fault and turn >= len(found.log.turns):
        raise found.fault
    return _at_turn(found.log, turn, drawn)


def has_choice_of_take(position: Position) -> bool:
    return not {PILE, TOP}.isdisjoint(members(legal_takes(position)))


def _at_turn(log: DealLog, turn: int, drawn: bool) -> Question:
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
    if drawn or (sees_more and not has_choice_of_take(table.position)):
        make_take(table, TAKES.index(played.take))
    return Question(table.position, log.rules)
