"""Cards coming into a hand and leaving it, and what the other seats learn from that."""

from simkit.engine import faults
from simkit.engine.cards_and_sides import (
    is_red_three,
)
from simkit.engine.pack.card_counts import enter, strike, strike_rank
from simkit.engine.pack.cardsets import CARD_LIMIT, put, remove, remove_rank
from simkit.engine.state import Position, own_side, refuse
from simkit.native.bits import contains, rarely
from simkit.native.jit import inline


@inline
def receive_openly(position: Position, card: int) -> None:
    if is_red_three(card):
        rarely()
        own_side(position).has.red_threes += 1
    else:
        put(position.hand, card)
        enter(position.seats[position.seat].known, card)


@inline
def holds(position: Position, card: int) -> bool:
    """Whether the card is in the hand. If not, that is a fault."""
    if 0 <= card < CARD_LIMIT and contains(position.hand.once, card):
        return True
    position.lacking = position.lacking if position.fault else card
    return refuse(position, faults.NOT_IN_HAND)


@inline
def give_up(position: Position, card: int) -> None:
    """Take a card from the hand, for all to see."""
    remove(position.hand, card)
    known = position.seats[position.seat].known
    strike(known if known.copies[card] else position.hidden, card)


@inline
def give_up_rank(position: Position, rank: int) -> None:
    """Take all the cards of a rank out of the hand at once. Not for jokers."""
    strike_rank(position.seats[position.seat].known, position.hidden, position.hand, rank)
    remove_rank(position.hand, rank)
