"""Worlds: whole tables that agree with all that a seat knows, and are made from nothing else."""

from simkit.cards import NO_CARD
from simkit.engine.cards_and_sides import is_red_three, is_wild, rank_of
from simkit.engine.dealing import seed_streams
from simkit.engine.pack.card_counts import CardCounts, strike
from simkit.engine.pack.cardsets import CARD_LIMIT, Stack, copies, flag, pop, push, put, total
from simkit.engine.pack.shuffling import shuffle
from simkit.engine.state import SHUFFLE_PILE, Position, Table
from simkit.engine.stock import stock_is_public
from simkit.native.jit import inline, routine
from simkit.native.records import clear, copy, scratch

FORGOTTEN = NO_CARD
"""In a position that was typed in: a card of the pile, or of a turned pile, that is not known."""


@inline
def unseen_copies(position: Position, card: int) -> int:
    own_secret = copies(position.hand, card) - position.seats[position.seat].known.copies[card]
    return position.hidden.copies[card] - own_secret


@inline
def unseen_ranks(position: Position) -> int:
    own_secret = position.hand.ranks - position.seats[position.seat].known.ranks
    return position.hidden.ranks - own_secret


@inline
def secret_cards(position: Position, seat: int) -> int:
    """How many cards of another seat's hand were not seen going in."""
    return position.seats[seat].hand_size - total(position.seats[seat].known.ranks)


@inline
def _stock_from_shuffled_pile(table: Table, unseen: Stack) -> None:
    """Fill a stock that was made of the pile, with only such cards as were in that pile."""
    position, allowed = table.position, scratch(CardCounts)
    clear(allowed)
    for place in range(position.turned.size):
        allowed.copies[position.turned.cards[place]] += 1
    kept = 0
    for place in range(unseen.size):
        card = unseen.cards[place]
        if allowed.copies[card] and table.stock.size < position.stock_size:
            allowed.copies[card] -= 1
            push(table.stock, card)
        else:
            unseen.cards[kept] = card
            kept += 1
    unseen.size = kept


@inline
def _recall(position: Position, stack: Stack, size: int, unseen: Stack, no_wilds: bool) -> int:
    """Put unseen cards in the place of forgotten ones. Returns their counts.

    Nobody forgets the wild that froze a pile, so where that matters a forgotten card is none.
    """
    ranks = 0
    for place in range(size):
        if stack.cards[place] == FORGOTTEN:
            found = unseen.size - 1
            while no_wilds and found and is_wild(unseen.cards[found]):
                found -= 1
            card = stack.cards[place] = unseen.cards[found]
            unseen.cards[found] = pop(unseen)
            strike(position.hidden, card)
            ranks += flag(rank_of(card))
    return ranks


@routine
def sample_world(table: Table, known: Position, key: int) -> None:
    """Deal the unseen cards at random. The same `key` gives the same world."""
    position, unseen = table.position, scratch(Stack)
    copy(position, known)
    seed_streams(table, key)
    table.halted = table.scripted = position.recording = False
    table.stock.size = table.unshuffled = unseen.size = 0
    for card in range(CARD_LIMIT):
        for _ in range(unseen_copies(position, card)):
            push(table.stock if is_red_three(card) else unseen, card)
    shuffle(unseen, table.shuffler)
    if position.renewed and position.rules.stock_end == SHUFFLE_PILE:
        _stock_from_shuffled_pile(table, unseen)
    to_deal = unseen.size
    position.pile_ranks += _recall(
        position, position.pile, position.pile.size, unseen, not position.rules.always_frozen
    )
    if unseen.size != to_deal:
        shuffle(unseen, table.shuffler)  # the wilds that were passed over lie on top

    for seat in range(position.rules.players):
        hand, public = table.hands[seat], position.seats[seat]
        clear(hand)
        if seat != position.seat:
            for card in range(CARD_LIMIT if public.known.ranks else 0):
                for _ in range(public.known.copies[card]):
                    put(hand, card)
            while hand.size < public.hand_size:
                put(hand, pop(unseen))

    while unseen.size:
        push(table.stock, pop(unseen))
    shuffle(table.stock, table.shuffler)
    if stock_is_public(position):
        _recall(position, position.turned, position.stock_size, table.stock, False)
        copy(table.stock, position.turned)
        table.stock.size = position.stock_size
