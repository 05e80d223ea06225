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
from simkit.strategies.master.decision import Decision, note, with_noise
from simkit.strategies.master.describing import describe_discarded, read_afresh
from simkit.strategies.master.endings import SURE
from simkit.strategies.master.features import DISCARDED
from simkit.strategies.master.network import POINT, Accumulator, Network, add_changes, evaluate

NEAR_THE_BEST = 70  # points
SMALL_PILE = 4


class Discards(Record):
    """The cards that were weighed, each standing for any that come to the same."""

    best: int
    tried: int  # a mask
    values: Annotated[Array[int], CARD_LIMIT]


class _Trials(Record):
    """The discards that are tried first, one for each rank."""

    accumulators: Annotated[Array[Accumulator], ACE + 1]
    cards: Annotated[Array[int], ACE + 1]
    noisy_values: Annotated[Array[int], ACE + 1]  # by rank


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
def _judge(
    decision: Decision, trials: _Trials, card: int, accumulator: Accumulator, found: Discards
) -> int:
    """Note a card's value, and return its noisy value."""
    value = evaluate(record_at(Network, decision.context.network), accumulator)
    found.tried, found.values[card] = found.tried | 1 << card, value
    noisy_value = trials.noisy_values[rank_of(card)] = with_noise(decision, value)
    return noisy_value


@routine
def weigh_discards(decision: Decision, position: Position, cards: int, found: Discards) -> int:
    """The value of the best of a mask of cards. The position may be a copy for plays.

    Of each rank it first tries the card that runs would miss least, and the other suits only if
    that comes near the best. The first are described, summed and valued in three passes, so that
    the processor works on one while it waits for another's rows.
    """
    after, base, trials = scratch(Position), scratch(Accumulator), scratch(_Trials)
    network, size, ranks = record_at(Network, decision.context.network), 0, ranks_in(cards)
    copy_for_plays(after, position)
    after.hand.size, after.pile.size = position.hand.size - 1, position.pile.size + 1
    read_afresh(network, after, decision.fixed, DISCARDED, base)
    while ranks:
        rank = lowest_rank(ranks)
        ranks, loosest = without_lowest(ranks), loosest_card(position, position.hand, rank)
        card = loosest if contains(cards, loosest) else lowest_bit(cards & whole_rank(rank))
        cards &= ~(1 << card if position.rules.runs and is_natural(card) else whole_rank(rank))
        _throw(after, position, card)
        describe_discarded(after, decision.fixed, card, base, trials.accumulators[size])
        trials.cards[size], size = card, size + 1
    for place in range(size):
        add_changes(network, trials.accumulators[place], base)
    best, best_noisy, found.tried = 0, -SURE, 0
    for place in range(size):
        noisy_value = _judge(
            decision, trials, trials.cards[place], trials.accumulators[place], found
        )
        best = either(noisy_value > best_noisy, place, best)
        best_noisy = max(noisy_value, best_noisy)
    found.best, chosen, trial = trials.cards[best], trials.accumulators[best], scratch(Accumulator)
    while cards:
        card = lowest_bit(cards)
        if trials.noisy_values[rank_of(card)] < best_noisy - NEAR_THE_BEST * POINT:
            cards &= ~whole_rank(rank_of(card))
            continue
        cards = without_lowest(cards)
        _throw(after, position, card)
        describe_discarded(after, decision.fixed, card, base, trial)
        add_changes(network, trial, base)
        noisy_value = _judge(decision, trials, card, trial, found)
        if noisy_value > best_noisy:
            found.best, best_noisy, trial, chosen = card, noisy_value, chosen, trial
    note(decision, position.seat, chosen)
    return chosen.value


@inline
def worth_trying(position: Position) -> int:
    """The cards to weigh: no wilds on a small pile, where one can only block it for a turn."""
    cards = position.hand.once
    is_waste = position.rules.always_frozen and position.pile.size < SMALL_PILE
    if is_waste and bit_count(ranks_in(cards & ~WILDS)) >= 3:
        return cards & ~WILDS
    return cards
