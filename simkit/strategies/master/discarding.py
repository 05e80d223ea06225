"""The discard that leaves the position which the network values most."""

from typing import Annotated

from simkit.cards import ACE, NO_CARD
from simkit.engine.cards_and_sides import is_natural, rank_of
from simkit.engine.pack.cardsets import (
    CARD_LIMIT,
    WILDS,
    copy_cards,
    flag,
    lowest_rank,
    ranks_in,
    remove,
    whole_rank,
)
from simkit.engine.plans.laying import loosest_card
from simkit.engine.state import Position, copy_for_plays
from simkit.native.bits import bit_count, contains, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.native.structs import record_at
from simkit.strategies.master.describing import read_afresh, value_discarded
from simkit.strategies.master.endings import SURE
from simkit.strategies.master.features import DISCARDED
from simkit.strategies.master.mind import Thought, merit_of, note
from simkit.strategies.master.network import POINT, Network, Reading

NEAR_THE_BEST = 70  # points
SMALL_PILE = 4


class Discards(Record):
    """The cards that were weighed, each standing for any that come to the same."""

    best: int
    tried: int  # a mask
    values: Annotated[Array[int], CARD_LIMIT]


class _Merits(Record):
    by_rank: Annotated[Array[int], ACE + 1]


@inline
def _throw(after: Position, position: Position, card: int) -> None:
    """Make `after` the position with a card discarded, whichever it had discarded before."""
    copy_cards(after.hand, position.hand)
    remove(after.hand, card)
    after.pile_ranks = position.pile_ranks + flag(rank_of(card))
    known = position.seats[position.seat].known
    shown = flag(rank_of(card)) * int(known.copies[card] > 0)
    after.seats[position.seat].known.ranks = known.ranks - shown


@routine
def weigh_discards(thought: Thought, position: Position, cards: int, found: Discards) -> int:
    """The value of the best of a mask of cards. The position may be a copy for plays.

    Of each rank it first tries the card that runs would miss least, and the other suits only if
    that comes near the best.
    """
    after, base, network = (
        scratch(Position),
        scratch(Reading),
        record_at(Network, thought.mind.network),
    )
    trial, chosen, merits = scratch(Reading), scratch(Reading), scratch(_Merits).by_rank
    copy_for_plays(after, position)
    after.hand.size, after.pile.size = position.hand.size - 1, position.pile.size + 1
    read_afresh(network, after, thought.outlook, DISCARDED, base)
    found.best, found.tried, best_merit, ranks = NO_CARD, 0, -SURE, ranks_in(cards)
    while cards:
        card = lowest_bit(cards)
        if ranks:
            rank = lowest_rank(ranks)
            ranks, loosest = without_lowest(ranks), loosest_card(position, position.hand, rank)
            card = loosest if contains(cards, loosest) else lowest_bit(cards & whole_rank(rank))
        elif merits[rank_of(card)] < best_merit - NEAR_THE_BEST * POINT:
            cards &= ~whole_rank(rank_of(card))
            continue
        suits_matter = position.rules.runs and is_natural(card)
        cards &= ~(1 << card if suits_matter else whole_rank(rank_of(card)))
        _throw(after, position, card)
        value = value_discarded(network, after, thought.outlook, card, base, trial)
        found.tried, found.values[card] = found.tried | 1 << card, value
        merit = merits[rank_of(card)] = merit_of(thought, value)
        if merit > best_merit:
            found.best, best_merit, trial, chosen = card, merit, chosen, trial
    note(thought, position.seat, chosen)
    return chosen.value


@inline
def worth_trying(position: Position) -> int:
    """Where a wild can only block the pile for a turn, a small pile is not worth one."""
    cards = position.hand.once
    is_waste = position.rules.always_frozen and position.pile.size < SMALL_PILE
    if is_waste and bit_count(ranks_in(cards & ~WILDS)) >= 3:
        return cards & ~WILDS
    return cards
