"""A turn from its take to its discard, and the ways in which a deal ends."""

from simkit.cards import BLACK_THREE, NO_CARD
from simkit.engine import faults
from simkit.engine.bits import lowest_bit, rarely
from simkit.engine.cardsets import copy_cards, flag, pop, push, rank_points
from simkit.engine.hands import give_up, holds, receive_openly
from simkit.engine.jit import inline
from simkit.engine.melds import is_canasta
from simkit.engine.records import clear, copy
from simkit.engine.state import (
    AFTER_TAKE,
    BEFORE_TAKE,
    CAPTURES,
    HISTORY,
    NONE,
    OVER,
    PILE,
    SINGLE_DRAWS,
    STALLED,
    STOCK,
    STOCK_ENDED,
    TOP,
    WENT_OUT,
    Position,
    Table,
    own_side,
    refuse,
)
from simkit.engine.stock import can_draw, draw, must_capture, pile_fault


@inline
def seat_after(position: Position, seat: int) -> int:
    return 0 if seat + 1 == position.rules.players else seat + 1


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
    past = position.history[position.turns & HISTORY - 1]
    past.seat, past.take, past.discard = position.seat, position.turn.take, discard
    past.tabled = position.turn.plays > 0
    position.last_moves = position.turn.moves
    position.turns += 1
    put_hand_away(table)


@inline
def _end_deal(position: Position, end: int) -> None:
    position.phase = OVER
    position.end = end


@inline
def _take_fault(position: Position, take: int) -> int:
    if take == STOCK:
        return 0 if can_draw(position) else faults.NOTHING_TO_DRAW
    if take == PILE:
        return pile_fault(position)
    if take == TOP:
        if position.rules.stock_end != SINGLE_DRAWS or position.stock_size:
            return faults.NO_TOP
        return 0 if position.pile.size else faults.EMPTY_PILE
    if can_draw(position):
        return faults.MUST_TAKE
    return faults.MUST_CAPTURE if must_capture(position) else 0


@inline
def take_from_pile(position: Position, take: int) -> None:
    """Take the top card. In a capture the rest waits for the first play or the opening."""
    top = pop(position.pile)
    position.pile_ranks -= flag(top >> 2)
    receive_openly(position, top)
    position.turn.take = take
    position.phase = AFTER_TAKE
    if take == PILE:
        position.turn.top = top
        position.turn.buried = True
        position.capture.size = position.pile.size + 1
        position.capture.side = position.seat & 1
        own_side(position).has.captured_points += rank_points(top >> 2)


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
            _end_deal(position, STOCK_ENDED)
        return False
    return True


@inline
def make_take(table: Table, take: int) -> None:
    fault = _take_fault(table.position, take)
    if fault:
        refuse(table.position, fault)
    else:
        take_cards(table, take)


@inline
def in_lay_down(position: Position) -> bool:
    return position.turn.take == NONE


@inline
def _is_concealed(position: Position) -> bool:
    """Whether going out now is concealed."""
    if not position.rules.concealed_bonus or position.seats[position.seat].has_played:
        return False
    side, old = own_side(position), (1 << position.turn.first_new_meld) - 1
    melds = 0 if position.turn.touched & old else side.has.live & ~old
    while melds:
        if is_canasta(position.rules, side.melds[lowest_bit(melds)]):
            return True
        melds &= melds - 1
    return False


@inline
def _plays_fault(position: Position, goes_out: bool) -> int:
    turn, has = position.turn, own_side(position).has
    if goes_out and has.canastas < position.rules.canastas_to_go_out:
        return faults.TOO_FEW_CANASTAS
    if has.groups[BLACK_THREE] and not goes_out:
        return faults.EARLY_BLACK_THREES
    waived = position.concealed and turn.take == STOCK
    if turn.opening & (turn.plays > 0) & (has.points < has.minimum) and not waived:
        return faults.OPENING_TOO_SMALL
    return 0


@inline
def _make_discard(position: Position, card: int) -> bool:
    if in_lay_down(position):
        rarely()
        return card == NO_CARD or refuse(position, faults.LAY_DOWN_DISCARD)
    if card == NO_CARD:
        rarely()
        return position.hand.size == 0 or refuse(position, faults.NO_DISCARD)
    if not holds(position, card):
        return False
    give_up(position, card)
    push(position.pile, card)
    position.pile_ranks += flag(card >> 2)
    position.seats[position.seat].thrown[card >> 2] += 1
    return True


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
def _stock_ends_deal(position: Position) -> bool:
    """After a turn that took the top card alone, or nothing."""
    position.idle_turns += int(position.turn.take == TOP and not position.turn.plays)
    position.lay_down_turns += int(in_lay_down(position))
    if position.idle_turns == position.rules.stall_turns:
        _end_deal(position, STALLED)
    elif position.lay_down_turns == position.rules.players:
        _end_deal(position, STOCK_ENDED)
    return position.phase == OVER


@inline
def end_turn(table: Table, discard: int) -> None:
    """Discard a card or `NO_CARD`, judge the turn as a whole, and pass to the next seat."""
    position = table.position
    turn = position.turn
    if position.fault | turn.picked | turn.top - NO_CARD:
        refuse(position, faults.TOP_NOT_PLAYED if turn.top != NO_CARD else faults.NOT_PUT_DOWN)
        return
    if not _make_discard(position, discard):
        return
    goes_out = position.hand.size == 0 and not in_lay_down(position)
    if goes_out:
        rarely()
        position.concealed = _is_concealed(position)
    if goes_out or turn.plays:
        fault = _plays_fault(position, goes_out)
        if fault:
            refuse(position, fault)
            return
    if turn.plays:
        _note_plays(table)
    _close_turn(table, discard)
    if goes_out:
        _end_deal(position, WENT_OUT)
    elif turn.take in (STOCK, PILE) or not _stock_ends_deal(position):
        begin_turn(table, seat_after(position, position.seat))
