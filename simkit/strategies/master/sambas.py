"""How near a side is to a samba."""

from simkit.cards import FOUR
from simkit.engine.pack.cardsets import (
    ALL_RANKS,
    NATURAL_RANKS,
    NATURALS,
    count,
    flag,
    lowest_rank,
    span,
    whole_suit,
)
from simkit.engine.plans.steps import runs_in_window
from simkit.engine.state import NO_LIMIT, Options, Side
from simkit.native.bits import bit_count, either, lowest_bit, times, without_lowest
from simkit.native.jit import inline
from simkit.native.lanes import Shorts16, lanes_above, least_lane, nibbles
from simkit.view import ACE

FAR = 5  # cards lacking, from which one stretch of a suit is as hopeless as another


@inline
def _in_each_stretch(cards: int, suit: int, size: int) -> Shorts16:
    """How many cards of a mask each stretch of a suit has, the lowest stretch first."""
    sums = times(cards >> suit & NATURAL_RANKS, span(0, size))
    return nibbles(sums >> 4 * (FOUR + size - 1))


@inline
def _beyond_the_ace(size: int) -> Shorts16:
    """A large number for each stretch that there is no room for."""
    return nibbles(times(ALL_RANKS, flag(ACE + 2 - FOUR - size))) * 99


@inline
def fewest_lacking(rules: Options, suit: int, cards: int) -> int:
    """The fewest cards that a samba lacks, from the cards of a mask alone."""
    size = rules.canasta_size
    return least_lane(_in_each_stretch(~cards, suit, size) + _beyond_the_ace(size))


@inline
def _nearest_in_hand(
    size: int, suit: int, held: int, to_be_had: int, plentiful: int
) -> tuple[int, int, int]:
    """Find the nearest samba in a suit with no run on the table, in all its stretches at once."""
    dead = _in_each_stretch(~(held | to_be_had), suit, size)
    distance = _in_each_stretch(~held, suit, size) + dead * 2 + _beyond_the_ace(size)
    cost = distance * 4 + _in_each_stretch(~(held | plentiful), suit, size)
    stretch = lowest_bit(~lanes_above(cost, least_lane(cost)))
    nearest = least_lane(distance)
    as_near = bit_count(~lanes_above(distance, either(nearest < FAR, nearest, 98)) & 0xFFFF)
    return span(4 * (FOUR + stretch) + suit, size) & ~held, 0, as_near


@inline
def nearest_samba(
    rules: Options, side: Side, suit: int, held: int, to_be_had: int, plentiful: int
) -> tuple[int, int, int]:
    """Find the stretch of a suit that is nearest to a samba, given three masks of cards.

    Returns the mask of the cards lacking, how many are tabled, and how many stretches are as near.
    """
    size, runs, others = rules.canasta_size, 0, side.has.runs & side.has.open
    if not side.has.run_cards & whole_suit(suit):
        return _nearest_in_hand(size, suit, held, to_be_had, plentiful)
    while others:
        is_of_suit = side.melds[lowest_bit(others)].cards & whole_suit(suit) != 0
        runs |= either(is_of_suit, others & -others, 0)
        others = without_lowest(others)
    best, best_gaps, best_tabled, nearness = -NO_LIMIT, 0, 0, 0
    window = span(4 * FOUR + suit, size)
    for _ in range(ACE + 2 - FOUR - size):
        tabled = runs_in_window(rules, side, runs, window)[1]
        gaps = window & ~(tabled | held)
        distance = bit_count(gaps) + 2 * bit_count(gaps & ~to_be_had)
        closeness = bit_count(tabled) - 16 * distance - 4 * bit_count(gaps & ~plentiful)
        nearness += flag(min(distance, FAR))
        best_gaps = either(closeness > best, gaps, best_gaps)
        best_tabled = either(closeness > best, tabled, best_tabled)
        best, window = max(best, closeness), window << 4
    return best_gaps, bit_count(best_tabled), count(nearness, lowest_rank(nearness))


@inline
def supply_grade(gaps: int, to_be_had: int, plentiful: int) -> int:
    """3 if a card that is lacking can't be had, or else how many are scarce, up to 2."""
    return either(gaps & ~to_be_had != 0, 3, min(bit_count(gaps & ~plentiful), 2))


@inline
def run_makers(cards: int) -> int:
    """The naturals that would make three in a row with two of a mask."""
    cards &= NATURALS
    return (cards << 4 & cards << 8 | cards >> 4 & cards >> 8 | cards << 4 & cards >> 4) & NATURALS
