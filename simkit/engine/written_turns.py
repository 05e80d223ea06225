"""Playing a turn that is written down, as in a deal log."""

from simkit.cards import NO_CARD
from simkit.engine import faults
from simkit.engine.melds import NEW_MELD
from simkit.engine.plays import join, pick, put_down
from simkit.engine.state import ADD, AFTER_TAKE, JOIN, MELD, OVER, Position, Table, refuse
from simkit.engine.turn import end_turn, make_take
from simkit.native.jit import routine
from simkit.native.records import Array, Int8


@routine
def make_moves(position: Position, moves: Array[Int8], count: int) -> None:
    """Make plays that are spelled as in `Position.moves`."""
    place = 0
    while place < count and not position.fault:
        move = moves[place]
        if move == MELD:
            put_down(position, NEW_MELD)
        elif move == ADD:
            place += 1
            put_down(position, moves[place])
        elif move == JOIN:
            place += 2
            join(position, moves[place - 1], moves[place])
        else:
            pick(position, move)
        place += 1


@routine
def make_turn(table: Table, seat: int, take: int, moves: Array[Int8], discard: int) -> int:
    """Play one written turn, and return its fault, or 0."""
    position = table.position
    if position.phase == OVER:
        return faults.DEAL_OVER
    if seat != position.seat:
        return faults.WRONG_SEAT
    make_take(table, take)
    if position.phase == AFTER_TAKE:
        make_moves(position, moves, len(moves))
        end_turn(table, discard)
    elif len(moves) or discard != NO_CARD:
        refuse(position, faults.TURN_IS_OVER)
    return position.fault
