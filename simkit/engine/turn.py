"""A turn: its take, its plays judged as a whole, and the passing to the next seat."""

from simkit.cards import NO_CARD
from simkit.engine import faults
from simkit.engine.capturing import take_from_pile, unplayed_top_fault
from simkit.engine.going_out import going_out_fault, is_concealed, make_discard
from simkit.engine.opening import opening_fault
from simkit.engine.pack.cardsets import copy_cards
from simkit.engine.state import (
    AFTER_TAKE,
    BEFORE_TAKE,
    CAPTURES,
    NONE,
    PILE,
    STOCK,
    STOCK_ENDED,
    TOP,
    WENT_OUT,
    Position,
    Table,
    end_deal,
    own_side,
    past_turn,
    refuse,
    seat_after,
)
from simkit.engine.stock import (
    draw,
    in_lay_down,
    stock_ends_deal,
    take_fault,
)
from simkit.native.bits import rarely
from simkit.native.jit import inline
from simkit.native.records import clear, copy


@inline
def begin_turn(table: Table, seat: int) -> None:
    """Show `seat` its own hand, and nobody else's."""
    position = table.position
    position.seat = seat
    position.phase = BEFORE_TAKE
    copy_cards(position.hand, table.hands[seat])
    clear(position.turn)
    position.turn.top = NO_CARD
    position.turn.opening = own_side(position).has.opened_turn < 0
    position.turn.first_new_meld = own_side(position).has.laid


@inline
def put_hand_away(table: Table) -> None:
    position = table.position
    copy_cards(table.hands[position.seat], position.hand)
    position.seats[position.seat].hand_size = position.hand.size


@inline
def _close_turn(table: Table, discard: int) -> None:
    position = table.position
    past = past_turn(position, position.turns)
    past.seat, past.take, past.discard = position.seat, position.turn.take, discard
    past.tabled = position.turn.plays > 0
    position.last_moves = position.turn.moves
    position.turns += 1
    put_hand_away(table)


@inline
def take_cards(table: Table, take: int) -> bool:
    """Make a legal take, and say whether the turn goes on."""
    position = table.position
    position.turn.take = take
    if take in (PILE, TOP):
        take_from_pile(position, take)
    elif draw(table) if take == STOCK else position.rules.lay_down:
        position.phase = AFTER_TAKE
    else:
        rarely()  # a refusal, or a draw of nothing but red threes
        _close_turn(table, NO_CARD)
        if take == NONE or position.rules.stock_end == CAPTURES:
            end_deal(position, STOCK_ENDED)
        return False
    return True


@inline
def make_take(table: Table, take: int) -> None:
    fault = take_fault(table.position, take)
    if fault:
        refuse(table.position, fault)
    else:
        take_cards(table, take)


@inline
def _plays_fault(position: Position, goes_out: bool) -> int:
    return going_out_fault(position, goes_out) or opening_fault(position)


@inline
def _note_plays(table: Table) -> None:
    position = table.position
    has = own_side(position).has
    position.seats[position.seat].has_played = True
    position.idle_turns = 0
    has.opened_turn = position.turns if position.turn.opening else has.opened_turn
    # Written whether or not there was a capture, which is quicker than asking.
    captures = position.sides[0].has.captures + position.sides[1].has.captures
    copy(table.captures[captures], position.capture)
    has.captures += int(position.turn.take == PILE)


@inline
def end_turn(table: Table, discard: int) -> None:
    """Discard a card or `NO_CARD`, judge the turn as a whole, and pass to the next seat."""
    position = table.position
    turn = position.turn
    if position.fault | turn.picked | turn.top - NO_CARD:
        refuse(
            position, unplayed_top_fault(position) if turn.top != NO_CARD else faults.NOT_PUT_DOWN
        )
        return
    if not make_discard(position, discard):
        return
    goes_out = position.hand.size == 0 and not in_lay_down(position)
    if goes_out:
        rarely()
        position.concealed = is_concealed(position)
    if goes_out or turn.plays:
        fault = _plays_fault(position, goes_out)
        if fault:
            refuse(position, fault)
            return
    if turn.plays:
        _note_plays(table)
    _close_turn(table, discard)
    if goes_out:
        end_deal(position, WENT_OUT)
    elif turn.take in (STOCK, PILE) or not stock_ends_deal(position):
        begin_turn(table, seat_after(position, position.seat))
