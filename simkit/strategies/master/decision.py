"""What `master` works with: a network, and while it learns a journal of its choices."""

from typing import Annotated

from simkit.engine.pack.rng import Stream, next_word
from simkit.engine.state import Position, own_stream
from simkit.native.jit import inline
from simkit.native.records import Array, Int16, Record, copy
from simkit.native.structs import record_at
from simkit.strategies.master.endings import SURE
from simkit.strategies.master.features import SLOTS
from simkit.strategies.master.fixed_features import FixedFeatures, fix_features
from simkit.strategies.master.inference_features import infer_features
from simkit.strategies.master.network import POINT, Accumulator, Network, reads_hands

MAX_ENTRIES = 1 << 16


class JournalEntry(Record):
    """A position that was chosen. Values are in ticks."""

    rows: Annotated[Array[Int16], SLOTS]
    lead: int
    value: int
    best: int  # the highest value among the candidates, which noise may have passed over
    seat: int
    target: int  # what its value should have been, once the deal is over


class NetworkJournal(Record):
    entries: Annotated[Array[JournalEntry], MAX_ENTRIES]
    size: int


class NetworkContext(Record):
    network: int  # addresses. Outside training there is no journal
    journal: int
    player: int  # who plays the rollouts of a look ahead
    breadth: int  # of the wide planner, or 0 for the quick one


class Decision(Record):
    """One decision in progress."""

    fixed: FixedFeatures
    context: NetworkContext
    noise: int  # in ticks
    stream: Stream
    best: int


@inline
def begin_decision(
    decision: Decision, position: Position, context: NetworkContext, noise: int
) -> Network:
    fix_features(position, decision.fixed)
    copy(decision.context, context)
    decision.noise, decision.best = noise * POINT, -SURE
    if noise:
        decision.stream.state = next_word(own_stream(position))
    network: Network = record_at(Network, context.network)
    if reads_hands(network):
        infer_features(position, network.opponent_model, decision.fixed)
    return network


@inline
def with_noise(decision: Decision, value: int) -> int:
    """A candidate's value with the noise by which it is chosen."""
    decision.best = max(decision.best, value)
    if not decision.noise:
        return value
    word = next_word(decision.stream)
    return value + (((word & 0xFFFF) - (word >> 16 & 0xFFFF)) * decision.noise >> 15)


@inline
def note(decision: Decision, seat: int, chosen: Accumulator) -> None:
    if not decision.context.journal:
        return
    journal = record_at(NetworkJournal, decision.context.journal)
    if journal.size < MAX_ENTRIES:
        entry = journal.entries[journal.size]
        journal.size += 1
        copy(entry.rows, chosen.rows)
        entry.lead, entry.value, entry.best = chosen.lead, chosen.value, decision.best
        entry.seat = seat
