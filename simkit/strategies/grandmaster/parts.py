"""The three parts of `grandmaster`. With no worlds they are those of `master`, planning widely.

With worlds, close choices race. In each world a choice is played on for a round or two, and the
network values what comes of it. What it thought of the choice itself counts too, and the more, the
more the worlds differ.
"""

import math
from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine.cards_and_sides import side_of
from simkit.engine.pack.rng import branch, next_word
from simkit.engine.plans.captures import legal_takes, takes_from_pile
from simkit.engine.state import (
    NONE,
    OVER,
    PILE,
    STOCK,
    TOP,
    Position,
    Table,
    copy_for_plays,
    own_stream,
)
from simkit.engine.stock import can_draw, takes_on_offer
from simkit.engine.turn import end_turn, make_take
from simkit.engine.turn_loop import TO_THE_END, Player, ask_discard, play_on
from simkit.engine.worlds import sample_world
from simkit.inference.worlds import Beliefs, form_beliefs, make_likely
from simkit.native.bit_sets import members
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, copy, scratch
from simkit.native.structs import address_of_record, record_at
from simkit.strategies.master import parts
from simkit.strategies.master.decision import Decision, NetworkContext, begin_decision
from simkit.strategies.master.discarding import Discards, worth_trying
from simkit.strategies.master.endings import SURE, final_worth, without_sureness
from simkit.strategies.master.network import POINT, Network
from simkit.strategies.master.parts import Noise, Takes, best_discard, weigh_takes
from simkit.strategies.master.planning import has_choice
from simkit.strategies.master.wide_planning import BREADTH, Plans, best_plan
from simkit.strategies.rollouts import FREE
from simkit.view import Between, View
from simkit.view.lowering import position_of

MOST_CHOICES = 8
REACH = 120 * POINT  # how far behind the favourite a choice may be, and still run
DOUBT = 35  # points, by which the network is taken to misjudge the gap between two choices
LEAST_TURNS = 4  # that are played out. At a larger table it is a whole round
LOOK = 16  # worlds between one weeding of the choices and the next
HOPE = 1.5  # a choice runs on while it is within this many standard errors of the leader
TRIFLE = 2  # points: a gain that is not worth more worlds
LEAST_SPREAD = 30  # points, since a few worlds may have missed a rare capture

Worlds = Annotated[int, Between(0, 100_000, "the most worlds in which it tries out a close choice")]
Breadth = Annotated[int, Between(0, 10_000, "the points within which it looks further into a plan")]


class Contender(Record):
    """A choice in a race: a take, or else plays and a discard."""

    take: int
    plays: int  # the address of the position that they lead to, or 0
    discard: int
    prior: int
    running: bool
    gain: float  # summed over the worlds, against the network's favourite
    squares: float


class Contenders(Record):
    """The choices in a race, in order from the network's favourite."""

    size: int
    choices: Annotated[Array[Contender], MOST_CHOICES + 1]


@inline
def enter(race: Contenders, prior: int, take: int, plays: int, discard: int) -> None:
    place = race.size
    while place and race.choices[place - 1].prior < prior:
        copy(race.choices[place], race.choices[place - 1])
        place -= 1
    choice = race.choices[place]
    choice.prior, choice.take, choice.plays, choice.discard = prior, take, plays, discard
    choice.running, choice.gain, choice.squares = True, 0.0, 0.0
    race.size = min(race.size + 1, MOST_CHOICES)


@routine
def _value_in(world: Table, choice: Contender, context: NetworkContext) -> int:
    table, takes, player = scratch(Table), scratch(Takes), record_at(Player, context.player)
    copy(table, world)
    position = table.position
    side, players = side_of(position.seat), position.rules.players
    until = position.turns + max(players, LEAST_TURNS)
    if choice.take != FREE:
        make_take(table, choice.take)
    else:
        if choice.plays:
            copy_for_plays(position, record_at(Position, choice.plays))
            position.recording = False
        is_free = choice.discard == NO_CARD
        end_turn(table, ask_discard(player, position) if is_free else choice.discard)
    play_on(table, player, player, until)
    if not (can_draw(position) or play_on(table, player, player, TO_THE_END)) or position.fault:
        raise RuntimeError("a look ahead made an illegal turn")
    if position.phase == OVER:
        return final_worth(table, side)
    offered = legal_takes(position) & (1 << PILE | 1 << TOP)
    own_context = record_at(NetworkContext, player.take.context)
    best = weigh_takes(position, own_context, 0, offered, SURE // 2, takes)
    return without_sureness(takes.values[best])


@inline
def _estimate(race: Contenders, number: int, worlds: int) -> tuple[float, float]:
    """A choice's gain over the favourite, by the network and the worlds together, and its error."""
    choice = race.choices[number]
    variance = choice.squares / worlds - (choice.gain / worlds) ** 2 + (LEAST_SPREAD * POINT) ** 2
    trust = variance / (DOUBT * POINT) ** 2  # in worlds
    gain = trust * (choice.prior - race.choices[0].prior) + choice.gain
    return gain / (trust + worlds), math.sqrt(variance / (trust + worlds))


@inline
def _leader(race: Contenders, worlds: int) -> tuple[int, float]:
    best, best_gain = 0, 0.0
    for number in range(1, race.size):
        if race.choices[number].running and _estimate(race, number, worlds)[0] > best_gain:
            best, best_gain = number, _estimate(race, number, worlds)[0]
    return best, best_gain


@inline
def _is_open(race: Contenders, worlds: int) -> bool:
    """Drop the choices that have no hope, and say whether the winner is still in doubt."""
    (leader, lead), is_open = _leader(race, worlds), False
    for number in range(1, race.size):
        choice = race.choices[number]
        if choice.running:
            gain, error = _estimate(race, number, worlds)
            if number == leader:
                is_open |= gain < HOPE * error
            else:
                choice.running = gain + HOPE * error > lead + TRIFLE * POINT
                is_open |= choice.running
    return is_open


@routine
def winner_of(
    race: Contenders, position: Position, context: NetworkContext, worlds: int
) -> Contender:
    while race.choices[race.size - 1].prior < race.choices[0].prior - REACH:
        race.size -= 1
    if race.size == 1:
        return race.choices[0]
    world, beliefs, key = scratch(Table), scratch(Beliefs), next_word(own_stream(position))
    form_beliefs(position, record_at(Network, context.network).opponent_model, beliefs)
    for done in range(1, worlds + 1):
        sample_world(world, position, branch(key, done))
        make_likely(world, beliefs)
        usual = _value_in(world, race.choices[0], context)
        for number in range(1, race.size):
            choice = race.choices[number]
            if choice.running:
                gain = float(_value_in(world, choice, context) - usual)
                choice.gain += gain
                choice.squares += gain * gain
        if done % LOOK == 0 and not _is_open(race, done):
            break
    return race.choices[_leader(race, done)[0]]


@routine
def _take_ahead(position: Position, context: NetworkContext, worlds: int) -> int:
    race, takes, offered = scratch(Contenders), scratch(Takes), takes_from_pile(position)
    weigh_takes(position, context, 0, offered, REACH, takes)
    race.size = 0
    enter(race, takes.values[STOCK], takes_on_offer(position)[1], 0, NO_CARD)
    for take in members(offered):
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
    race.size = 0
    for card in members(found.tried):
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
