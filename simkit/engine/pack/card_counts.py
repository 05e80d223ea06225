"""Cards that are only counted: those whose place is hidden, and those known to be in a hand."""

from typing import Annotated

from simkit.engine.cards_and_sides import rank_of
from simkit.engine.pack.cardsets import CARD_LIMIT, Cards, flag, whole_rank
from simkit.native.jit import inline
from simkit.native.records import Array, Int8, Record, in_fours


class CardCounts(Record):
    ranks: int
    copies: Annotated[Array[Int8], CARD_LIMIT]


@inline
def enter(counted: CardCounts, card: int) -> None:
    counted.copies[card] += 1
    counted.ranks += flag(rank_of(card))


@inline
def strike(counted: CardCounts, card: int) -> None:
    counted.copies[card] -= 1
    counted.ranks -= flag(rank_of(card))


@inline
def _by_suit(mask: int, rank: int) -> int:
    """Spread a rank's four bits out, each into a byte of its own."""
    return (mask >> 4 * rank & 15) * 0x204081 & 0x01010101


@inline
def strike_rank(known: CardCounts, hidden: CardCounts, hand: Cards, rank: int) -> None:
    """Strike all a hand's cards of a rank, but for jokers: from `known`, or else from `hidden`."""
    held = _by_suit(hand.once, rank) + _by_suit(hand.twice, rank) + _by_suit(hand.thrice, rank)
    in_fours(hidden.copies)[rank] -= held - in_fours(known.copies)[rank]
    in_fours(known.copies)[rank] = 0
    hidden.ranks -= hand.ranks - known.ranks & whole_rank(rank)
    known.ranks &= ~whole_rank(rank)
