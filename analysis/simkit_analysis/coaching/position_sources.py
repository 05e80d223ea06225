"""Where a position comes from: a position file, or a turn of a logged or stored deal."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from simkit.engine.convert import members
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import PILE, TOP
from simkit.errors import InputError
from simkit.inputs.messages import Problems, naming
from simkit.inputs.text import FilePath
from simkit.notation.cards import UNKNOWN
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.seat_logs import check_seat
from simkit.notation.model import DealLog, Turn
from simkit.notation.positions.position_file import (
    MAX_POSITION_FILE_SIZE,
    parse_position,
)
from simkit.notation.positions.versions import KnownPosition, known_position
from simkit.notation.records.kinds import Kind, TextFile
from simkit_analysis.coaching.log_sources import Found, find_logs, logs_in


def find_position(
    source: FilePath,
    deal: int | None,
    turn: int | None,
    drawn: bool,
    trust: bool,
    options: Mapping[str, object] | None = None,
) -> KnownPosition:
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
