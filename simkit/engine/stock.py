"""Drawing from the stock, and which takes are left when it runs out."""

from simkit.engine import faults
from simkit.engine.bits import rarely
from simkit.engine.cardsets import CARD_LIMIT, pop, push, put
from simkit.engine.census import enter, strike
from simkit.engine.hands import is_natural, is_red_three, top_card
from simkit.engine.jit import inline, routine
from simkit.engine.melds import is_frozen
from simkit.engine.records import copy
from simkit.engine.shuffling import shuffle, shuffle_some
from simkit.engine.state import (
    CAPTURES,
    TURN_PILE,
    Position,
    Table,
    own_side,
    refuse,
)


@inline
def can_renew(position: Position) -> bool:
    return position.rules.lay_down and not position.renewed and position.pile.size > 0


@inline
def can_draw(position: Position) -> bool:
    return position.stock_size > 0 or can_renew(position)


@inline
def pile_fault(position: Position) -> int:
    """Why the seat may not capture, whatever cards it holds, or 0."""
    if not can_draw(position) and position.rules.stock_end != CAPTURES:
        return faults.STOCK_SPENT
    if not position.pile.size:
        return faults.EMPTY_PILE
    if not is_natural(top_card(position)):
        return faults.PILE_BLOCKED
    if position.hand.size == 1 and position.pile.size == 1:
        return faults.ONE_ON_ONE
    return 0


@inline
def top_fits_a_meld(position: Position) -> bool:
    has = own_side(position).has
    return (15 * has.open_ranks | has.run_ends) >> top_card(position) & 1 == 1


@inline
def must_capture(position: Position) -> bool:
    """With the stock empty. Adding the top card alone always leaves two cards to end the turn."""
    return not pile_fault(position) and not is_frozen(position) and top_fits_a_meld(position)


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
