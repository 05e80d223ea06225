"""What `master` works with: a network, and while it learns a journal of its choices."""

from typing import Annotated

from simkit.engine.pack.rng import Stream, next_word
from simkit.engine.state import Position, own_stream
from simkit.native.jit import inline
from simkit.native.records import Array, Int16, Record, copy
from simkit.native.structs import record_at
from simkit.strategies.master.endings import SURE
from simkit.strategies.master.features import SLOTS
from simkit.strategies.master.insight import gain_insight
from simkit.strategies.master.network import POINT, Network, Reading, reads_hands
from simkit.strategies.master.outlook import Outlook, look_out

MAX_ENTRIES = 1 << 16


class JournalEntry(Record):
    """A position that was chosen. Values are in ticks."""

    rows: Annotated[Array[Int16], SLOTS]
    lead: int
    value: int
    best: int  # the highest value among the candidates, which noise may have passed over
    seat: int
    target: int  # what its value should have been, once the deal is over


class Journal(Record):
    entries: Annotated[Array[JournalEntry], MAX_ENTRIES]
    size: int


class Mind(Record):
    network: int  # addresses. Outside training there is no journal
    journal: int
    player: int  # who plays the rollouts of a look ahead
    breadth: int  # of the wide planner, or 0 for the quick one


class Thought(Record):
    """One decision in progress."""

    outlook: Outlook
    mind: Mind
    noise: int  # in ticks
    stream: Stream
    best: int


@inline
def begin_thought(thought: Thought, position: Position, mind: Mind, noise: int) -> Network:
    look_out(position, thought.outlook)
    copy(thought.mind, mind)
    thought.noise, thought.best = noise * POINT, -SURE
    if noise:
        thought.stream.state = next_word(own_stream(position))
    network: Network = record_at(Network, mind.network)
    if reads_hands(network):
        gain_insight(position, network.habits, thought.outlook)
    return network


@inline
def merit_of(thought: Thought, value: int) -> int:
    """A candidate's value with the noise by which it is chosen."""
    thought.best = max(thought.best, value)
    if not thought.noise:
        return value
    word = next_word(thought.stream)
    return value + (((word & 0xFFFF) - (word >> 16 & 0xFFFF)) * thought.noise >> 15)


@inline
def note(thought: Thought, seat: int, chosen: Reading) -> None:
    if not thought.mind.journal:
        return
    journal = record_at(Journal, thought.mind.journal)
    if journal.size < MAX_ENTRIES:
        entry = journal.entries[journal.size]
        journal.size += 1
        copy(entry.rows, chosen.rows)
        entry.lead, entry.value, entry.best = chosen.lead, chosen.value, thought.best
        entry.seat = seat
