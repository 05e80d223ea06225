"""Sets of cards as 64-bit words, with four bits for each rank.

Three kinds of word share that layout. A *mask* has bit `card` set for each card in it.
*Counts* hold a number from 0 to 15 for each rank. *Flags* are counts of 0 or 1: a set of ranks.
"""

from typing import Annotated

from simkit.cards import ACE, BLACK_THREE, FOUR, JOKER, JOKER_CARD, RANK_POINTS, TWO
from simkit.engine.cards_and_sides import rank_of, suit_of
from simkit.native.bits import alone, bit_at, bit_count, highest_bit, lowest_bit, shift_down, times
from simkit.native.jit import inline
from simkit.native.records import Array, Int8, Record

MAX_CARDS = 168  # three packs and nine jokers, rounded up to whole words
CARD_LIMIT = 4 * ACE + 4


def _flags(low: int, high: int) -> int:
    return sum(1 << 4 * rank for rank in range(low, high + 1))


ALL_RANKS = _flags(0, ACE)
NATURAL_RANKS = _flags(FOUR, ACE)
NATURALS = 15 * NATURAL_RANKS
BLACK_THREES = 15 * _flags(BLACK_THREE, BLACK_THREE)
WILDS = 15 * _flags(JOKER, TWO)

_LOW, _MIDDLE, _HIGH = (RANK_POINTS[rank] for rank in (FOUR, 8, ACE))
_LOW_RANKS, _MIDDLE_RANKS = 15 * _flags(BLACK_THREE, 7), 15 * _flags(8, ACE - 1)
JOKER_POINTS, TWO_POINTS = RANK_POINTS[JOKER], RANK_POINTS[TWO]
FIFTHS = sum(points // 5 << 4 * rank for rank, points in enumerate(RANK_POINTS))
"""A fifth of each rank's points, as counts."""
_EVEN_RANKS = 0x0F0F0F0F0F0F0F0F


class Cards(Record):
    """A hand: the masks of the cards held at least once, twice and thrice, and rank counts."""

    once: int
    twice: int
    thrice: int
    ranks: int
    size: int


class Stack(Record):
    """Cards in order, bottom first."""

    size: int
    cards: Annotated[Array[Int8], MAX_CARDS]


@inline
def flag(rank: int) -> int:
    return 1 << 4 * rank


@inline
def whole_rank(rank: int) -> int:
    return 15 << 4 * rank


@inline
def whole_ranks(flags: int) -> int:
    return 15 * flags


@inline
def lowest_rank(word: int) -> int:
    return rank_of(lowest_bit(word))


@inline
def highest_rank(word: int) -> int:
    return rank_of(highest_bit(word))


@inline
def whole_suit(card: int) -> int:
    return NATURAL_RANKS << suit_of(card)


@inline
def count(counts: int, rank: int) -> int:
    return counts >> 4 * rank & 15


@inline
def wild_count(counts: int) -> int:
    return count(counts, JOKER) + count(counts, TWO)


@inline
def total(counts: int) -> int:
    pairs = (counts & _EVEN_RANKS) + (counts >> 4 & _EVEN_RANKS)
    return shift_down(times(pairs, 0x0101010101010101), 56)


@inline
def at_least(counts: int, least: int) -> int:
    """Flags of the ranks with `least` cards or more, for `least` from 1 to 8."""
    return ((counts & 7 * ALL_RANKS) + (8 - least) * ALL_RANKS | counts) >> 3 & ALL_RANKS


@inline
def ranks_in(word: int) -> int:
    """Flags of the ranks that a mask or counts have any card of."""
    word |= word >> 2
    return (word | word >> 1) & ALL_RANKS


@inline
def one_of_each_rank(mask: int) -> int:
    """The lowest card of each rank in a mask."""
    return mask & ~(mask - ranks_in(mask))


@inline
def counts_of(mask: int) -> int:
    halves = mask - (mask >> 1 & 5 * ALL_RANKS)
    return (halves & 3 * ALL_RANKS) + (halves >> 2 & 3 * ALL_RANKS)


@inline
def rank_points(rank: int) -> int:
    return 5 * count(FIFTHS, rank)


@inline
def points_of(counts: int) -> int:
    return (
        _LOW * total(counts & _LOW_RANKS)
        + _MIDDLE * total(counts & _MIDDLE_RANKS)
        + _HIGH * count(counts, ACE)
        + JOKER_POINTS * count(counts, JOKER)
        + TWO_POINTS * count(counts, TWO)
    )


@inline
def span(low_card: int, length: int) -> int:
    """The mask of `length` consecutive cards of a suit."""
    return (ALL_RANKS & (1 << 4 * length) - 1) << low_card


@inline
def run_starts(mask: int, length: int) -> int:
    """The cards of `mask` that begin `length` consecutive naturals, for 3 to 8."""
    two = mask & mask >> 4 & NATURALS
    if length <= 4:
        return two & two >> 4 * (length - 2)
    four = two & two >> 8
    return four & four >> 4 * (length - 4)


@inline
def in_runs(mask: int) -> int:
    """The cards of `mask` that are among three consecutive naturals of a suit."""
    starts = run_starts(mask, 3)
    return starts | starts << 4 | starts << 8


@inline
def neighbours(mask: int) -> int:
    """The naturals next in rank, in the same suit, to a natural of `mask`."""
    mask &= NATURALS
    return (mask << 4 | mask >> 4) & NATURALS


@inline
def is_one_rank(mask: int) -> bool:
    return mask >> 4 * lowest_rank(mask) < 16


@inline
def copies(cards: Cards, card: int) -> int:
    in_masks = bit_at(cards.once, card) + bit_at(cards.twice, card) + bit_at(cards.thrice, card)
    return count(cards.ranks, JOKER) if card == JOKER_CARD else in_masks


@inline
def copy_cards(target: Cards, source: Cards) -> None:
    """Copy a hand word by word, since a wider load of fresh words would stall the processor."""
    target.once, target.twice, target.thrice = source.once, alone(source.twice), source.thrice
    target.ranks, target.size = alone(source.ranks), source.size


@inline
def put(cards: Cards, card: int) -> None:
    bit = 1 << card
    cards.thrice |= cards.twice & bit
    cards.twice |= cards.once & bit
    cards.once |= bit
    cards.ranks += flag(rank_of(card))
    cards.size += 1


@inline
def thin(cards: Cards, mask: int) -> None:
    """Take one copy of each card of `mask` out of the masks, leaving the counts."""
    cards.once &= ~mask | cards.twice
    cards.twice &= ~mask | cards.thrice
    cards.thrice &= ~mask


@inline
def remove(cards: Cards, card: int) -> None:
    cards.ranks -= flag(rank_of(card))
    cards.size -= 1
    thin(cards, 1 << card)
    cards.thrice |= int(count(cards.ranks, JOKER) >= 3) << JOKER_CARD  # masks stop at three


@inline
def remove_naturals(cards: Cards, mask: int) -> None:
    thin(cards, mask)
    cards.ranks -= counts_of(mask)
    cards.size -= bit_count(mask)


@inline
def remove_rank(cards: Cards, rank: int) -> None:
    others = ~whole_rank(rank)
    cards.size -= count(cards.ranks, rank)
    cards.once &= others
    cards.twice &= others
    cards.thrice &= others
    cards.ranks &= others


@inline
def push(stack: Stack, card: int) -> None:
    stack.cards[stack.size] = card
    stack.size += 1


@inline
def pop(stack: Stack) -> int:
    stack.size -= 1
    return stack.cards[stack.size]
