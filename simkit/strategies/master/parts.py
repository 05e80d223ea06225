"""The three parts of `master`. Each makes the choice that leads to the highest value."""

from typing import Annotated

from simkit.engine.capturing import take_from_pile
from simkit.engine.cards_and_sides import is_natural, rank_of
from simkit.engine.pack.cardsets import (
    WILDS,
    copy_cards,
    flag,
    lowest_rank,
    ranks_in,
    remove,
    whole_rank,
)
from simkit.engine.plans.captures import can_take_top_onto_run, legal_takes
from simkit.engine.plans.laying import loosest_card
from simkit.engine.state import PILE, STOCK, TOP, Position, copy_for_plays
from simkit.engine.stock import takes_on_offer
from simkit.native.bits import bit_count, contains, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.native.structs import record_at
from simkit.strategies.master.describing import read_afresh, value_discarded
from simkit.strategies.master.endings import SURE, ending_value, going_out_score, refusing_score
from simkit.strategies.master.features import DISCARDED, DRAWING
from simkit.strategies.master.mind import Mind, Thought, begin_thought, merit_of, note
from simkit.strategies.master.network import POINT, Network, Reading, evaluate
from simkit.strategies.master.outlook import Outlook, look_out
from simkit.strategies.master.planning import TurnPlan, has_choice, plan_turn
from simkit.view import ACE, NO_CARD, Between, View
from simkit.view.lowering import position_of

Noise = Annotated[int, Between(0, 1000, "the points by which it misjudges each choice, at random")]
NEAR_THE_BEST = 70  # points
SMALL_PILE = 4


class _Merits(Record):
    by_rank: Annotated[Array[int], ACE + 1]


@routine
def drawing_value(thought: Thought, position: Position, reading: Reading) -> int:
    network = record_at(Network, thought.mind.network)
    read_afresh(network, position, thought.outlook, DRAWING, reading)
    return evaluate(network, reading)


@routine
def _best_take(position: Position, mind: Mind, noise: int) -> int:
    thought, reading, taken, plan = (
        scratch(Thought),
        scratch(Reading),
        scratch(Position),
        scratch(TurnPlan),
    )
    from_pile, otherwise = takes_on_offer(position)
    begin_thought(thought, position, mind, 2 * noise)
    if otherwise == STOCK:
        merit = merit_of(thought, drawing_value(thought, position, reading))
    else:
        value, sure = ending_value(position, thought.outlook, refusing_score(position))
        merit = merit_of(thought, value) + sure
    thought.noise = 0
    best, takes = STOCK, 1 << from_pile
    if can_take_top_onto_run(position):
        takes = legal_takes(position) & (1 << PILE | 1 << TOP)
    while takes:
        copy_for_plays(taken, position)
        take_from_pile(taken, lowest_bit(takes))
        takes = without_lowest(takes)
        plan_turn(thought, position, taken, SURE if takes else merit, plan)
        if plan.merit > merit:
            best, merit = taken.turn.take, plan.merit
    if best == STOCK and otherwise == STOCK:
        note(thought, position.seat, reading)
    return best


@routine
def _make_plays(position: Position, mind: Mind, noise: int) -> None:
    thought, plan = scratch(Thought), scratch(TurnPlan)
    begin_thought(thought, position, mind, noise)
    plan_turn(thought, position, position, SURE, plan)
    copy_for_plays(position, plan.position)
    if not plan.goes_out:
        note(thought, position.seat, plan.reading)


@inline
def _throw(after: Position, position: Position, card: int) -> None:
    """Make `after` the position with a card discarded, whichever it had discarded before."""
    copy_cards(after.hand, position.hand)
    remove(after.hand, card)
    after.pile_ranks = position.pile_ranks + flag(rank_of(card))


@routine
def _best_discard(position: Position, mind: Mind, noise: int, cards: int) -> tuple[int, int]:
    """The best of a mask of cards, and its value.

    Of each rank it first tries the card that runs would miss least, and the other suits only if
    that comes near the best.
    """
    thought, after, base = scratch(Thought), scratch(Position), scratch(Reading)
    trial, chosen, merits = scratch(Reading), scratch(Reading), scratch(_Merits).by_rank
    network = begin_thought(thought, position, mind, noise)
    copy_for_plays(after, position)
    after.hand.size, after.pile.size = position.hand.size - 1, position.pile.size + 1
    read_afresh(network, after, thought.outlook, DISCARDED, base)
    best, best_merit, ranks = NO_CARD, -SURE, ranks_in(cards)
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
        merit = merits[rank_of(card)] = merit_of(thought, value)
        if merit > best_merit:
            best, best_merit, trial, chosen = card, merit, chosen, trial
    note(thought, position.seat, chosen)
    return best, chosen.value


@inline
def _worth_trying(position: Position) -> int:
    """Where a wild can only block the pile for a turn, a small pile is not worth one."""
    cards = position.hand.once
    is_waste = position.rules.always_frozen and position.pile.size < SMALL_PILE
    if is_waste and bit_count(ranks_in(cards & ~WILDS)) >= 3:
        return cards & ~WILDS
    return cards


@routine
def _discard_value(position: Position, mind: Mind, card: int) -> int:
    if position.hand.size > 1:
        return _best_discard(position, mind, 0, 1 << card)[1]
    outlook = scratch(Outlook)
    look_out(position, outlook)
    return ending_value(position, outlook, going_out_score(position))[0]


@inline
def discard_points(view: View, card: int, mind: Mind) -> float:
    """What it expects the deal to be worth after discarding a card of the hand."""
    return _discard_value(position_of(view), mind, card) / POINT


@inline
def take(view: View, mind: Mind, noise: Noise = 0) -> int:
    """Weighs its best turn with the pile against a draw, with a network that it learnt by play."""
    return _best_take(position_of(view), mind, noise)


@inline
def play(view: View, mind: Mind, noise: Noise = 0) -> None:
    """Tables step by step while the network's value rises, and goes out if that is worth more."""
    if view.might_play and has_choice(position_of(view)):
        _make_plays(position_of(view), mind, noise)


@inline
def discard(view: View, mind: Mind, noise: Noise = 0) -> int:
    """Throws the card that leaves the position which the network values most."""
    position = position_of(view)
    if position.hand.size == 1:
        return lowest_bit(position.hand.once)
    return _best_discard(position, mind, noise, _worth_trying(position))[0]
