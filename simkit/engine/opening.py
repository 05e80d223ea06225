"""Opening: what a side's first plays must be worth."""

from simkit.engine import faults
from simkit.engine.state import STOCK, Game, Position, own_side
from simkit.native.bits import alone
from simkit.native.jit import inline


@inline
def opening_minimum(game: Game, total: int) -> int:
    reached = 0
    while reached < game.opening_limits and total >= game.opening_from[reached]:
        reached += 1
    return game.opening_points[reached]


@inline
def points_to_open(position: Position) -> int:
    """What the side must still table in this turn if it tables anything: 0 once it has opened."""
    turn = position.turn
    if not turn.opening:
        return 0
    has = own_side(position).has
    return max(has.minimum - has.points, int(turn.plays == 0))


@inline
def opening_fault(position: Position) -> int:
    """The fault of too small an opening, or 0. Going out concealed after a draw needs none."""
    turn, has = position.turn, own_side(position).has
    waived = position.concealed and turn.take == STOCK
    if alone(int(turn.opening & (turn.plays > 0) & (has.points < has.minimum))) and not waived:
        return faults.OPENING_TOO_SMALL
    return 0
