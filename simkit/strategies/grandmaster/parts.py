"""The three parts of `grandmaster`. With no worlds they are those of `master`, planning widely."""

from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine.plans.captures import takes_from_pile
from simkit.engine.state import NONE, STOCK, Position, copy_for_plays
from simkit.engine.stock import takes_on_offer
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import copy, scratch
from simkit.native.structs import address_of_record, record_at
from simkit.strategies.grandmaster.looking_ahead import REACH, Contenders, enter, winner_of
from simkit.strategies.master import parts
from simkit.strategies.master.decision import Decision, NetworkContext, begin_decision
from simkit.strategies.master.discarding import Discards, worth_trying
from simkit.strategies.master.endings import SURE
from simkit.strategies.master.parts import Noise, Takes, best_discard, weigh_takes
from simkit.strategies.master.planning import has_choice
from simkit.strategies.master.wide_planning import BREADTH, Plans, best_plan
from simkit.strategies.rollouts import FREE
from simkit.view import Between, View
from simkit.view.lowering import position_of

Worlds = Annotated[int, Between(0, 100_000, "the most worlds in which it tries out a close choice")]
Breadth = Annotated[int, Between(0, 10_000, "the points within which it looks further into a plan")]


@routine
def _take_ahead(position: Position, context: NetworkContext, worlds: int) -> int:
    race, takes, offered = scratch(Contenders), scratch(Takes), takes_from_pile(position)
    weigh_takes(position, context, 0, offered, REACH, takes)
    race.size = 0
    enter(race, takes.values[STOCK], takes_on_offer(position)[1], 0, NO_CARD)
    while offered:
        take, offered = lowest_bit(offered), without_lowest(offered)
        enter(race, takes.values[take], take, 0, NO_CARD)
    best = winner_of(race, position, context, worlds).take
    return STOCK if best == NONE else best


@routine
def _play_ahead(position: Position, context: NetworkContext, worlds: int) -> None:
    race, decision, found = scratch(Contenders), scratch(Decision), scratch(Plans)
    begin_decision(decision, position, context, 0)
    best_plan(decision, position, position, SURE, found)
    race.size = 0
    for number in range(found.size):
        plan = found.plans[number]
        enter(race, plan.noisy_value, FREE, address_of_record(plan.position), plan.discard)
    copy_for_plays(position, record_at(Position, winner_of(race, position, context, worlds).plays))


@routine
def _discard_ahead(position: Position, context: NetworkContext, worlds: int) -> int:
    race, found = scratch(Contenders), scratch(Discards)
    best_discard(position, context, 0, worth_trying(position), found)
    race.size, cards = 0, found.tried
    while cards:
        card, cards = lowest_bit(cards), without_lowest(cards)
        enter(race, found.values[card], FREE, 0, card)
    return winner_of(race, position, context, worlds).discard


@inline
def _widened(context: NetworkContext, breadth: int, wide: NetworkContext) -> NetworkContext:
    copy(wide, context)
    wide.breadth = breadth
    return wide


@inline
def take(
    view: View,
    context: NetworkContext,
    noise: Noise = 0,
    worlds: Worlds = 0,
    breadth: Breadth = BREADTH,
) -> int:
    """Weighs its best turn with the pile against a draw, with a network that reads hands."""
    wide = _widened(context, breadth, scratch(NetworkContext))
    return _take_ahead(position_of(view), wide, worlds) if worlds else parts.take(view, wide, noise)


@inline
def play(
    view: View,
    context: NetworkContext,
    noise: Noise = 0,
    worlds: Worlds = 0,
    breadth: Breadth = BREADTH,
) -> None:
    """Tries many ways of tabling, and judges the best of them by the discard that each leaves."""
    wide = _widened(context, breadth, scratch(NetworkContext))
    if not worlds:
        parts.play(view, wide, noise)
    elif view.might_play and has_choice(position_of(view)):
        _play_ahead(position_of(view), wide, worlds)


@inline
def discard(view: View, context: NetworkContext, noise: Noise = 0, worlds: Worlds = 0) -> int:
    """Throws the card that its network values most, given what the next player seems to hold."""
    if worlds and view.hand_size > 1:
        return _discard_ahead(position_of(view), context, worlds)
    return parts.discard(view, context, noise)
