"""Cards that are only counted: those whose place is hidden, and those known to be in a hand."""

from typing import Annotated

from simkit.engine.cardsets import CARD_LIMIT, Cards, flag, whole_rank
from simkit.engine.jit import inline
from simkit.engine.records import Array, Int8, Record, in_fours


class Census(Record):
    ranks: int
    copies: Annotated[Array[Int8], CARD_LIMIT]


@inline
def enter(census: Census, card: int) -> None:
    census.copies[card] += 1
    census.ranks += flag(card >> 2)


@inline
def strike(census: Census, card: int) -> None:
    census.copies[card] -= 1
    census.ranks -= flag(card >> 2)


@inline
def _by_suit(mask: int, rank: int) -> int:
    """A rank's four bits, each in a byte of its own."""
    return (mask >> 4 * rank & 15) * 0x204081 & 0x01010101


@inline
def strike_rank(known: Census, hidden: Census, hand: Cards, rank: int) -> None:
    """Strike all a hand's cards of a rank, but for jokers: from `known`, or else from `hidden`."""
    held = _by_suit(hand.once, rank) + _by_suit(hand.twice, rank) + _by_suit(hand.thrice, rank)
    in_fours(hidden.copies)[rank] -= held - in_fours(known.copies)[rank]
    in_fours(known.copies)[rank] = 0
    hidden.ranks -= hand.ranks - known.ranks & whole_rank(rank)
    known.ranks &= ~whole_rank(rank)
