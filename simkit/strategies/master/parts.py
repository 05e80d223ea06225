"""The three parts of `master`. Each makes the choice that leads to the highest value."""

from typing import Annotated

from simkit.cards import TAKES
from simkit.engine.capturing import take_from_pile
from simkit.engine.plans.captures import takes_from_pile
from simkit.engine.scoring import going_out_score, refusing_score
from simkit.engine.state import STOCK, Position, copy_for_plays
from simkit.engine.stock import takes_on_offer
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.native.structs import record_at
from simkit.strategies.master.decision import (
    Decision,
    NetworkContext,
    begin_decision,
    note,
    with_noise,
)
from simkit.strategies.master.describing import read_afresh
from simkit.strategies.master.discarding import Discards, weigh_discards, worth_trying
from simkit.strategies.master.endings import SURE, ending_value
from simkit.strategies.master.features import DRAWING
from simkit.strategies.master.fixed_features import FixedFeatures, fix_features
from simkit.strategies.master.network import POINT, Accumulator, Network, evaluate
from simkit.strategies.master.planning import has_choice
from simkit.strategies.master.wide_planning import Plans, best_plan
from simkit.view import Between, View
from simkit.view.lowering import position_of

Noise = Annotated[int, Between(0, 1000, "the points by which it misjudges each choice, at random")]


class Takes(Record):
    """The takes' values. `STOCK` stands for whichever take leaves the pile alone."""

    best: int
    values: Annotated[Array[int], len(TAKES)]


@routine
def drawing_value(decision: Decision, position: Position, accumulator: Accumulator) -> int:
    network = record_at(Network, decision.context.network)
    read_afresh(network, position, decision.fixed, DRAWING, accumulator)
    return evaluate(network, accumulator)


@routine
def weigh_takes(
    position: Position, context: NetworkContext, noise: int, offered: int, enough: int, takes: Takes
) -> int:
    """The best of the stock and the `offered` takes. The last of those is planned only until it
    leads by `enough`."""
    decision, accumulator, taken = scratch(Decision), scratch(Accumulator), scratch(Position)
    plans, otherwise = scratch(Plans), takes_on_offer(position)[1]
    begin_decision(decision, position, context, 2 * noise)
    if otherwise == STOCK:
        value, sure = drawing_value(decision, position, accumulator), 0
    else:
        value, sure = ending_value(position, decision.fixed, refusing_score(position))
    noisy_value = with_noise(decision, value) + sure
    takes.best, takes.values[STOCK], decision.noise = STOCK, value + sure, 0
    while offered:
        take, offered = lowest_bit(offered), without_lowest(offered)
        copy_for_plays(taken, position)
        take_from_pile(taken, take)
        plan = best_plan(
            decision, position, taken, SURE if offered else noisy_value + enough, plans
        )
        takes.values[take] = plan.noisy_value
        if plan.noisy_value > noisy_value:
            takes.best, noisy_value = take, plan.noisy_value
    if takes.best == STOCK and otherwise == STOCK:
        note(decision, position.seat, accumulator)
    return takes.best


@routine
def _make_plays(position: Position, context: NetworkContext, noise: int) -> None:
    decision = scratch(Decision)
    begin_decision(decision, position, context, noise)
    plan = best_plan(decision, position, position, SURE, scratch(Plans))
    copy_for_plays(position, plan.position)
    if not plan.goes_out:
        note(decision, position.seat, plan.accumulator)


@routine
def best_discard(
    position: Position, context: NetworkContext, noise: int, cards: int, found: Discards
) -> int:
    decision = scratch(Decision)
    begin_decision(decision, position, context, noise)
    weigh_discards(decision, position, cards, found)
    return found.best


@routine
def _discard_value(position: Position, context: NetworkContext, card: int) -> int:
    if position.hand.size > 1:
        found = scratch(Discards)
        return found.values[best_discard(position, context, 0, 1 << card, found)]
    fixed = scratch(FixedFeatures)
    fix_features(position, fixed)
    return ending_value(position, fixed, going_out_score(position))[0]


@inline
def discard_points(view: View, card: int, context: NetworkContext) -> float:
    """What it expects the deal to be worth after discarding a card of the hand."""
    return _discard_value(position_of(view), context, card) / POINT


@inline
def take(view: View, context: NetworkContext, noise: Noise = 0) -> int:
    """Weighs its best turn with the pile against a draw, with a network that it learnt by play."""
    position = position_of(view)
    return weigh_takes(position, context, noise, takes_from_pile(position), 0, scratch(Takes))


@inline
def play(view: View, context: NetworkContext, noise: Noise = 0) -> None:
    """Tables step by step while the network's value rises, and goes out if that is worth more."""
    if view.might_play and has_choice(position_of(view)):
        _make_plays(position_of(view), context, noise)


@inline
def discard(view: View, context: NetworkContext, noise: Noise = 0) -> int:
    """Throws the card that leaves the position which the network values most."""
    position = position_of(view)
    if position.hand.size == 1:
        return lowest_bit(position.hand.once)
    return best_discard(position, context, noise, worth_trying(position), scratch(Discards))
