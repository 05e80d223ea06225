"""The discard that leaves the position which the network values most."""

from typing import Annotated

from simkit.cards import ACE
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
from simkit.native.bits import bit_count, contains, either, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.native.structs import record_at
from simkit.strategies.master.describing import describe_discarded, read_afresh
from simkit.strategies.master.endings import SURE
from simkit.strategies.master.features import DISCARDED
from simkit.strategies.master.mind import Thought, merit_of, note
from simkit.strategies.master.network import POINT, Network, Reading, add_changes, evaluate

NEAR_THE_BEST = 70  # points
SMALL_PILE = 4


class Discards(Record):
    """The cards that were weighed, each standing for any that come to the same."""

    best: int
    tried: int  # a mask
    values: Annotated[Array[int], CARD_LIMIT]


class _Trials(Record):
    """One for each rank, side by side."""

    readings: Annotated[Array[Reading], ACE + 1]
    cards: Annotated[Array[int], ACE + 1]
    merits: Annotated[Array[int], ACE + 1]  # by rank


@inline
def _throw(after: Position, position: Position, card: int) -> None:
    """Make `after` the position with a card discarded, whichever it had discarded before."""
    copy_cards(after.hand, position.hand)
    remove(after.hand, card)
    after.pile_ranks = position.pile_ranks + flag(rank_of(card))
    known = position.seats[position.seat].known
    shown = flag(rank_of(card)) * int(known.copies[card] > 0)
    after.seats[position.seat].known.ranks = known.ranks - shown


@inline
def _judge(thought: Thought, trials: _Trials, card: int, reading: Reading, found: Discards) -> int:
    """Note a card's value, and return its merit."""
    value = evaluate(record_at(Network, thought.mind.network), reading)
    found.tried, found.values[card] = found.tried | 1 << card, value
    merit = trials.merits[rank_of(card)] = merit_of(thought, value)
    return merit


@routine
def weigh_discards(thought: Thought, position: Position, cards: int, found: Discards) -> int:
    """The value of the best of a mask of cards. The position may be a copy for plays.

    Of each rank it first tries the card that runs would miss least, and the other suits only if
    that comes near the best. The first are described, summed and valued in three passes, so that
    the processor works on one while it waits for another's rows.
    """
    after, base, trials = scratch(Position), scratch(Reading), scratch(_Trials)
    network, size, ranks = record_at(Network, thought.mind.network), 0, ranks_in(cards)
    copy_for_plays(after, position)
    after.hand.size, after.pile.size = position.hand.size - 1, position.pile.size + 1
    read_afresh(network, after, thought.outlook, DISCARDED, base)
    while ranks:
        rank = lowest_rank(ranks)
        ranks, loosest = without_lowest(ranks), loosest_card(position, position.hand, rank)
        card = loosest if contains(cards, loosest) else lowest_bit(cards & whole_rank(rank))
        cards &= ~(1 << card if position.rules.runs and is_natural(card) else whole_rank(rank))
        _throw(after, position, card)
        describe_discarded(after, thought.outlook, card, base, trials.readings[size])
        trials.cards[size], size = card, size + 1
    for place in range(size):
        add_changes(network, trials.readings[place], base)
    best, best_merit, found.tried = 0, -SURE, 0
    for place in range(size):
        merit = _judge(thought, trials, trials.cards[place], trials.readings[place], found)
        best, best_merit = either(merit > best_merit, place, best), max(merit, best_merit)
    found.best, chosen, trial = trials.cards[best], trials.readings[best], scratch(Reading)
    while cards:
        card = lowest_bit(cards)
        if trials.merits[rank_of(card)] < best_merit - NEAR_THE_BEST * POINT:
            cards &= ~whole_rank(rank_of(card))
            continue
        cards = without_lowest(cards)
        _throw(after, position, card)
        describe_discarded(after, thought.outlook, card, base, trial)
        add_changes(network, trial, base)
        merit = _judge(thought, trials, card, trial, found)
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
