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
from simkit.strategies.master.describing import read_afresh
from simkit.strategies.master.discarding import Discards, weigh_discards, worth_trying
from simkit.strategies.master.endings import SURE, ending_value
from simkit.strategies.master.features import DRAWING
from simkit.strategies.master.mind import Mind, Thought, begin_thought, merit_of, note
from simkit.strategies.master.network import POINT, Network, Reading, evaluate
from simkit.strategies.master.outlook import Outlook, look_out
from simkit.strategies.master.planning import has_choice
from simkit.strategies.master.wide_planning import Plans, best_plan
from simkit.view import Between, View
from simkit.view.lowering import position_of

Noise = Annotated[int, Between(0, 1000, "the points by which it misjudges each choice, at random")]


class Takes(Record):
    """`STOCK` stands for whichever take leaves the pile alone."""

    best: int
    values: Annotated[Array[int], len(TAKES)]


@routine
def drawing_value(thought: Thought, position: Position, reading: Reading) -> int:
    network = record_at(Network, thought.mind.network)
    read_afresh(network, position, thought.outlook, DRAWING, reading)
    return evaluate(network, reading)


@routine
def weigh_takes(
    position: Position, mind: Mind, noise: int, offered: int, enough: int, takes: Takes
) -> int:
    """The best of the stock and the `offered` takes. The last of those is planned only until it
    leads by `enough`."""
    thought, reading, taken = scratch(Thought), scratch(Reading), scratch(Position)
    plans, otherwise = scratch(Plans), takes_on_offer(position)[1]
    begin_thought(thought, position, mind, 2 * noise)
    if otherwise == STOCK:
        value, sure = drawing_value(thought, position, reading), 0
    else:
        value, sure = ending_value(position, thought.outlook, refusing_score(position))
    merit = merit_of(thought, value) + sure
    takes.best, takes.values[STOCK], thought.noise = STOCK, value + sure, 0
    while offered:
        take, offered = lowest_bit(offered), without_lowest(offered)
        copy_for_plays(taken, position)
        take_from_pile(taken, take)
        plan = best_plan(thought, position, taken, SURE if offered else merit + enough, plans)
        takes.values[take] = plan.merit
        if plan.merit > merit:
            takes.best, merit = take, plan.merit
    if takes.best == STOCK and otherwise == STOCK:
        note(thought, position.seat, reading)
    return takes.best


@routine
def _make_plays(position: Position, mind: Mind, noise: int) -> None:
    thought = scratch(Thought)
    begin_thought(thought, position, mind, noise)
    plan = best_plan(thought, position, position, SURE, scratch(Plans))
    copy_for_plays(position, plan.position)
    if not plan.goes_out:
        note(thought, position.seat, plan.reading)


@routine
def best_discard(position: Position, mind: Mind, noise: int, cards: int, found: Discards) -> int:
    thought = scratch(Thought)
    begin_thought(thought, position, mind, noise)
    weigh_discards(thought, position, cards, found)
    return found.best


@routine
def _discard_value(position: Position, mind: Mind, card: int) -> int:
    if position.hand.size > 1:
        found = scratch(Discards)
        return found.values[best_discard(position, mind, 0, 1 << card, found)]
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
    position = position_of(view)
    return weigh_takes(position, mind, noise, takes_from_pile(position), 0, scratch(Takes))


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
    return best_discard(position, mind, noise, worth_trying(position), scratch(Discards))
