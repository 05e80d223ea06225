"""Where a position comes from: a position file, or a turn of a logged or stored deal."""

from itertools import islice
from pathlib import Path

from simkit.cards import TAKES
from simkit.engine.state import Position
from simkit.engine.turn import make_take
from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import FilePath, file_name
from simkit.logs.checking import tables_of
from simkit.logs.reading import DealLog, parse_log, read_logs
from simkit.positions.building import build_position
from simkit.positions.choices import Chooser
from simkit.positions.sheet import read_sheet
from simkit.rules.ruleset import Rules
from simkit.runs.replaying import replay


def find_position(
    source: FilePath, deal: int | None, turn: int | None, drawn: bool, trust: bool
) -> tuple[Position, Rules]:
    is_run = source != "-" and Path(source).is_dir()
    if turn is None:
        if is_run or deal is not None or drawn or Path(source).suffix in (".json", ".jsonl"):
            raise InputError("for a stored or logged deal, say which turn with --turn")
        sheet = read_sheet(source)
        with naming(file_name(source)):
            return build_position(sheet), sheet.rules
    if is_run:
        (stored,) = replay(source, deal or 0, trust=trust)
        return _at_turn(parse_log(stored), turn, drawn)
    for _, log in islice(read_logs(source), deal or 0, None):
        return _at_turn(log, turn, drawn)
    raise InputError(f"{file_name(source)} has no deal {deal}: they are counted from 0")


def _at_turn(log: DealLog, turn: int, drawn: bool) -> tuple[Position, Rules]:
    """Before the take, unless there is no choice of take or `drawn` asks for after it."""
    if not 0 <= turn < len(log.turns):
        raise InputError(f"the deal has the turns 0 to {len(log.turns) - 1}, not {turn}")
    table = next(islice(tables_of(log), turn, None))
    played = log.turns[turn]
    sees_more = played.take != "pile" and bool(played.plays or played.discard is not None)
    sees_more |= played.take == "none" and table.position.rules.lay_down
    if drawn and not sees_more:
        raise InputError(f"turn {turn} has no choice after a draw: leave out --drawn")
    if drawn or (sees_more and len(Chooser(table.position, log.rules).choices()) == 1):
        make_take(table, TAKES.index(played.take))
    return table.position, log.rules
