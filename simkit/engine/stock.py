"""When the stock runs out: renewing it, the takes that are left, and the end of the deal."""

from simkit.engine import faults
from simkit.engine.capturing import (
    is_frozen,
    pile_fault,
    top_card,
    top_fits_a_meld,
    top_is_for_a_run,
)
from simkit.engine.cards_and_sides import (
    is_red_three,
)
from simkit.engine.pack.card_counts import enter, strike
from simkit.engine.pack.cardsets import CARD_LIMIT, pop, push, put
from simkit.engine.pack.shuffling import shuffle, shuffle_some
from simkit.engine.state import (
    CAPTURES,
    NONE,
    OVER,
    PILE,
    SINGLE_DRAWS,
    STALLED,
    STOCK,
    STOCK_ENDED,
    TOP,
    TURN_PILE,
    Position,
    Table,
    end_deal,
    own_side,
    refuse,
)
from simkit.native.bits import contains, rarely
from simkit.native.jit import inline, routine
from simkit.native.records import copy


@inline
def can_renew(position: Position) -> bool:
    return position.rules.lay_down and not position.renewed and position.pile.size > 0


@inline
def can_draw(position: Position) -> bool:
    return position.stock_size > 0 or can_renew(position)


@inline
def _is_spent(position: Position) -> bool:
    """Whether the stock is spent, which ends the captures unless they are what ends the deal."""
    return not can_draw(position) and position.rules.stock_end != CAPTURES


@inline
def captures_are_over(position: Position) -> bool:
    """Whether the stock will still be spent after this turn's discard."""
    is_last = position.renewed or not position.rules.lay_down
    return position.stock_size == 0 and is_last and position.rules.stock_end != CAPTURES


@inline
def capture_fault(position: Position) -> int:
    return faults.STOCK_SPENT if _is_spent(position) else pile_fault(position)


@inline
def top_onto_run_fault(position: Position) -> int:
    """Why the top card can't be taken onto a run, or 0, where `top_is_for_a_run`."""
    if _is_spent(position):
        return faults.STOCK_SPENT
    if not position.pile.size:
        return faults.EMPTY_PILE
    fits = contains(own_side(position).has.run_ends, top_card(position))
    return 0 if fits else faults.TOP_FITS_NO_RUN


@inline
def must_capture(position: Position) -> bool:
    """Whether the seat must capture, once the stock is empty.

    Adding the top card alone always leaves two cards to end the turn.
    """
    return not capture_fault(position) and not is_frozen(position) and top_fits_a_meld(position)


@routine
def _renew(table: Table) -> None:
    """Make the pile the new stock."""
    position, stock = table.position, table.stock
    while position.pile.size:
        push(stock, pop(position.pile))
    position.pile_ranks = 0
    position.stock_size = stock.size
    position.renewed = True
    copy(position.turned, stock)
    if position.rules.stock_end == TURN_PILE:
        return
    for place in range(stock.size):
        enter(position.hidden, stock.cards[place])
    if not table.scripted:
        shuffle(stock, table.shuffler)
        copy(table.reshuffled, stock)
        return
    for card in range(CARD_LIMIT):
        surplus = 0
        for place in range(stock.size):
            surplus += int(stock.cards[place] == card) - int(table.reshuffled.cards[place] == card)
        if surplus or table.reshuffled.size != stock.size:
            refuse(position, faults.BAD_RESHUFFLE)
            return
    copy(stock, table.reshuffled)


@inline
def stock_is_public(position: Position) -> bool:
    return position.renewed and position.rules.stock_end == TURN_PILE


@inline
def draw(table: Table) -> bool:
    """Draw until the turn's cards are in the hand or none is left. Says whether any came."""
    position = table.position
    wanted = position.rules.draw
    while True:
        if table.stock.size == table.unshuffled:
            rarely()
            if table.unshuffled:
                table.unshuffled = shuffle_some(table.stock, table.shuffler, table.unshuffled, 16)
            elif can_renew(position):
                _renew(table)
            else:
                return wanted < position.rules.draw
        card = pop(table.stock)
        position.stock_size = table.stock.size
        if is_red_three(card):
            rarely()
            own_side(position).has.red_threes += 1
            if not stock_is_public(position):
                strike(position.hidden, card)
            continue
        put(position.hand, card)
        if stock_is_public(position):
            rarely()
            enter(position.seats[position.seat].known, card)
        wanted -= 1
        if not wanted:
            return True


@inline
def in_lay_down(position: Position) -> bool:
    return position.turn.take == NONE


@inline
def take_fault(position: Position, take: int) -> int:
    if take == STOCK:
        return 0 if can_draw(position) else faults.NOTHING_TO_DRAW
    if take == PILE:
        return capture_fault(position)
    if take == TOP:
        if top_is_for_a_run(position):
            return top_onto_run_fault(position)
        if position.rules.stock_end != SINGLE_DRAWS or position.stock_size:
            return faults.NO_TOP
        return 0 if position.pile.size else faults.EMPTY_PILE
    if can_draw(position):
        return faults.MUST_TAKE
    return faults.MUST_CAPTURE if must_capture(position) else 0


@inline
def stock_ends_deal(position: Position) -> bool:
    """Count a turn that took the top card alone, or nothing, and say whether it ends the deal."""
    position.idle_turns += int(position.turn.take == TOP and not position.turn.plays)
    position.lay_down_turns += int(in_lay_down(position))
    if position.idle_turns == position.rules.stall_turns:
        end_deal(position, STALLED)
    elif position.lay_down_turns == position.rules.players:
        end_deal(position, STOCK_ENDED)
    return position.phase == OVER


@inline
def takes_on_offer(position: Position) -> tuple[int, int]:
    """The take from the pile, if the hand allows it, and the take that leaves the pile alone.

    The top card onto a run comes beside these.
    """
    if can_draw(position):
        return PILE, STOCK
    rarely()
    return TOP if position.rules.stock_end == SINGLE_DRAWS and position.pile.size else PILE, NONE
