"""Luck: what the advisor makes of the cards that came, less what it makes of other cards."""

from simkit.cards import NO_CARD
from simkit.engine.dealing import seed_streams
from simkit.engine.kernel import deal_by_key
from simkit.engine.pack.rng import branch
from simkit.engine.pack.shuffling import shuffle
from simkit.engine.state import STOCK, Game, Position, Table
from simkit.engine.stock import stock_is_public
from simkit.engine.turn import begin_turn, take_cards
from simkit.engine.turn_loop import play_to_discard
from simkit.judging.outcomes import Advisor, deal_world, forget_match, worth_of
from simkit.native.jit import inline, routine
from simkit.native.records import Array, copy, scratch
from simkit.strategies.master.decision import Decision, begin_decision
from simkit.strategies.master.network import POINT, Accumulator
from simkit.strategies.master.parts import drawing_value


@routine
def _after_drawing(table: Table, advisor: Advisor) -> float:
    position: Position = table.position
    forget_match(position, advisor)
    if not take_cards(table, STOCK):
        return worth_of(position, advisor, NO_CARD)
    return worth_of(position, advisor, play_to_discard(advisor.player, position))


@routine
def draw_luck(
    table: Table,
    known: Position,
    knows_stock: bool,
    advisor: Advisor,
    key: int,
    gains: Array[float],
) -> None:
    """Fill in how much better the draw that is about to be made is than each of some others.

    `known` is the table's position, less any cards that were forgotten.
    """
    other = scratch(Table)
    copy(other, table)
    came = _after_drawing(other, advisor)
    for place in range(len(gains)):
        if knows_stock:
            copy(other, table)
            seed_streams(other, branch(key, place))
            other.scripted = False
            if not stock_is_public(other.position):
                shuffle(other.stock, other.shuffler)
        else:
            deal_world(other, known, advisor, branch(key, place))
        gains[place] = came - _after_drawing(other, advisor)


@inline
def _as_dealt(table: Table, seat: int, advisor: Advisor) -> float:
    decision = scratch(Decision)
    forget_match(table.position, advisor)
    begin_turn(table, seat)
    begin_decision(decision, table.position, advisor.context, 0)
    return drawing_value(decision, table.position, scratch(Accumulator)) / POINT


@routine
def deal_luck(
    table: Table, game: Game, seat: int, advisor: Advisor, key: int, gains: Array[float]
) -> None:
    """Fill in what a seat's dealt hand gains over others, on a table before the first turn."""
    other, sides = scratch(Table), table.position.sides
    totals = sides[0].has.total, sides[1].has.total
    copy(other, table)
    came = _as_dealt(other, seat, advisor)
    for place in range(len(gains)):
        deal_by_key(other, game, totals, branch(key, place), table.position.seat)
        gains[place] = came - _as_dealt(other, seat, advisor)
