"""Cards coming into a hand and leaving it, and what the other seats learn from that."""

from simkit.cards import FOUR, NO_CARD, RED_THREE
from simkit.engine import faults
from simkit.engine.bits import rarely
from simkit.engine.cardsets import CARD_LIMIT, count, points_of, put, remove, remove_rank
from simkit.engine.census import enter, strike, strike_rank
from simkit.engine.jit import inline
from simkit.engine.state import Position, own_side, refuse


@inline
def is_red_three(card: int) -> bool:
    return card >> 2 == RED_THREE


@inline
def is_natural(card: int) -> bool:
    return card >> 2 >= FOUR


@inline
def top_card(position: Position) -> int:
    return position.pile.cards[position.pile.size - 1] if position.pile.size else NO_CARD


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
    if 0 <= card < CARD_LIMIT and position.hand.once >> card & 1:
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
    """The same for all the hand's cards of a rank at once. Not for jokers."""
    strike_rank(position.seats[position.seat].known, position.hidden, position.hand, rank)
    remove_rank(position.hand, rank)


@inline
def buried_to_come(position: Position) -> int:
    """How many captured cards are still to come into the hand."""
    if not position.turn.buried:
        return 0
    return position.pile.size - count(position.pile_ranks, RED_THREE)


@inline
def receive_buried(position: Position) -> None:
    own_side(position).has.captured_points += points_of(position.pile_ranks)
    for place in range(position.pile.size):
        receive_openly(position, position.pile.cards[place])
    position.pile.size = position.pile_ranks = 0
    position.turn.buried = False
