"""The search player: it plays out each choice, and leaves `expert`'s only on evidence.

Every candidate meets the same worlds, so luck mostly cancels in its difference from `expert`'s
choice. Candidates are dropped as soon as that difference shows them to be poor.
"""

import math
from typing import Annotated

from simkit.engine.cards_and_sides import rank_of
from simkit.engine.pack.cardsets import whole_rank
from simkit.engine.pack.rng import branch, next_word
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import NONE, STOCK, Position, own_stream
from simkit.engine.turn_loop import Player, ask, ask_take
from simkit.engine.written_turns import make_moves
from simkit.native.bit_sets import members
from simkit.native.bits import lowest_bit
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.strategies.rollouts import (
    WAYS_TO_PLAY,
    Candidate,
    leave_free,
    margin_in_world,
    plan_plays,
)
from simkit.view import Between, View
from simkit.view.lowering import position_of

FIRST_LOOK = 16  # worlds before any candidate is dropped; the looks then come at each doubling
HOPE = 1.0  # a candidate runs on while it is within this many standard errors of winning
TRIFLE = 1.0  # points: a gain not worth more worlds

Worlds = Annotated[int, Between(1, 100_000, "the most worlds that it samples for one choice")]
Evidence = Annotated[
    float, Between(0, 5, "the standard errors by which a choice must beat expert's")
]
WORLDS, EVIDENCE = 128, 1.25


class RaceEntry(Record):
    candidate: Candidate
    running: bool
    gain: float  # summed over the worlds, against the first entry
    squares: float


class Race(Record):
    size: int
    entries: Annotated[Array[RaceEntry], 56]


@inline
def _enter(race: Race) -> Candidate:
    entry = race.entries[race.size]
    entry.running, entry.gain, entry.squares = True, 0.0, 0.0
    leave_free(entry.candidate)
    race.size += 1
    return entry.candidate


@inline
def _bound(entry: RaceEntry, worlds: int, errors: float) -> float:
    """The mean gain, plus so many standard errors."""
    mean = entry.gain / worlds
    variance = max(entry.squares / worlds - mean * mean, 0.0) / max(worlds - 1, 1)
    return mean + errors * math.sqrt(variance)


@inline
def _leader(race: Race, worlds: int, evidence: float) -> tuple[int, float]:
    best, best_gain = 0, 0.0
    for number in range(1, race.size):
        gain = _bound(race.entries[number], worlds, -evidence)
        if race.entries[number].running and gain > best_gain:
            best, best_gain = number, gain
    return best, best_gain


@routine
def _run(position: Position, race: Race, advisor: Player, worlds: int, evidence: float) -> int:
    """Run a race, and return the number of the winner. The first entry is `expert`'s choice."""
    key, running, look = next_word(own_stream(position)), race.size - 1, FIRST_LOOK
    for world in range(1, worlds + 1):
        if not running:
            return 0
        usual = margin_in_world(position, race.entries[0].candidate, advisor, branch(key, world))
        for number in range(1, race.size):
            entry = race.entries[number]
            if entry.running:
                gain = (
                    margin_in_world(position, entry.candidate, advisor, branch(key, world)) - usual
                )
                entry.gain += gain
                entry.squares += gain * gain
        if world == look and world < worlds:
            look *= 2
            to_beat = _leader(race, world, evidence)[1]
            for number in range(1, race.size):
                entry = race.entries[number]
                if entry.running and _bound(entry, world, HOPE) < max(to_beat, TRIFLE):
                    entry.running = False
                    running -= 1
    return _leader(race, worlds, evidence)[0] if worlds > 1 else 0


@inline
def take(
    view: View, advisor: Player, worlds: Worlds = WORLDS, evidence: Evidence = EVIDENCE
) -> int:
    """Plays out every take."""
    position, race = position_of(view), scratch(Race)
    usual = ask_take(advisor, position)
    race.size = 0
    _enter(race).take = usual
    for other in members(legal_takes(position) & ~(1 << usual)):
        _enter(race).take = other
    best = race.entries[_run(position, race, advisor, worlds, evidence)].candidate.take
    return STOCK if best == NONE else best


@inline
def play(
    view: View, advisor: Player, worlds: Worlds = WORLDS, evidence: Evidence = EVIDENCE
) -> None:
    """Plays out several ways of tabling, from holding everything back to going out."""
    position, race, after = position_of(view), scratch(Race), scratch(Position)
    race.size = 0
    for way in range(WAYS_TO_PLAY):
        candidate = _enter(race)
        plan_plays(position, advisor, way, candidate, after)
        for number in range(race.size - 1):
            if race.entries[number].candidate.outcome == candidate.outcome:
                race.size -= 1
                break
    best = race.entries[_run(position, race, advisor, worlds, evidence)].candidate
    make_moves(position, best.moves, best.moves_made)


@inline
def discard(
    view: View, advisor: Player, worlds: Worlds = WORLDS, evidence: Evidence = EVIDENCE
) -> int:
    """Plays out every discard."""
    position, race = position_of(view), scratch(Race)
    race.size = 0
    card, cards = ask(advisor.discard, position), position.hand.once
    while True:
        candidate = _enter(race)
        candidate.moves_made, candidate.discard = 0, card
        cards &= ~(1 << card if position.rules.runs else whole_rank(rank_of(card)))
        if not cards:
            return race.entries[_run(position, race, advisor, worlds, evidence)].candidate.discard
        card = lowest_bit(cards)
