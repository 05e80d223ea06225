"""Learning from the turns that were passed over.

A deal's result says little about one choice, since luck swamps it. But if a few close choices are
each played on for a round on the very same cards, most luck cancels in their differences.
"""

from simkit.engine.pack.rng import Stream, below
from simkit.engine.state import Position, Table
from simkit.engine.stock import in_lay_down
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import copy, scratch
from simkit.native.structs import address_of_record, record_at
from simkit.strategies.grandmaster.looking_ahead import (
    Race,
    enter,
    keep_the_close,
    reach_of,
    value_in,
)
from simkit.strategies.master.discarding import Discards, weigh_discards, worth_trying
from simkit.strategies.master.endings import SURE
from simkit.strategies.master.mind import NO_SEAT, Journal, Mind, Thought, begin_thought
from simkit.strategies.master.wide_planning import Plans, best_plan
from simkit.strategies.rollouts import FREE

CONTRASTED = 4  # turns at a time


@inline
def _list_turns(thought: Thought, position: Position, found: Plans, race: Race) -> None:
    """The best plan with each of its discards, and the other plans with their best."""
    best, discards = best_plan(thought, position, position, SURE, found), scratch(Discards)
    race.size = 0
    for number in range(0 if best.goes_out else found.size):
        plan = found.plans[number]
        is_near = plan.merit > best.merit - reach_of(thought.mind)
        if is_near and not plan.goes_out and plan.position.hand.size > 1:
            weigh_discards(thought, plan.position, worth_trying(plan.position), discards)
            cards = discards.tried if plan.merit == best.merit else 1 << discards.best
            while cards:
                card, cards = lowest_bit(cards), without_lowest(cards)
                enter(race, discards.values[card], FREE, address_of_record(plan.position), card)


@routine
def contrast_turns(table: Table, mind: Mind, stream: Stream) -> None:
    """After the take. It leaves the table as it was, and adds to the journal."""
    position, journal = table.position, record_at(Journal, mind.journal)
    thought, found, race = scratch(Thought), scratch(Plans), scratch(Race)
    if in_lay_down(position):
        return
    begin_thought(thought, position, mind, 0)
    thought.mind.journal = 0
    _list_turns(thought, position, found, race)
    if race.size < 2:
        return
    keep_the_close(race, mind)
    while race.size > CONTRASTED:
        race.size -= 1
        copy(race.choices[1 + below(stream, race.size)], race.choices[race.size])
    if race.size < 2:
        return
    thought.mind.journal, first, surprise = mind.journal, journal.size, 0
    for number in range(race.size):
        choice = race.choices[number]
        after = record_at(Position, choice.plays)
        weigh_discards(thought, after, 1 << choice.discard, scratch(Discards))
        entry = journal.entries[journal.size - 1]
        entry.seat, entry.target = NO_SEAT, value_in(table, choice, mind) - entry.value
        surprise += entry.target
    for place in range(first, journal.size):
        entry = journal.entries[place]
        entry.target += entry.value - surprise // race.size
