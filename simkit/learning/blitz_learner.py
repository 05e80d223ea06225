"""`blitz`'s tables in training, and the deals of practice that give their gradient.

It is an actor-critic method. `blitz` explores by a softmax of its points. A network, the critic,
values each position, and a choice is credited with how much better than that its turn came out.
"""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from simkit.cards import NO_CARD
from simkit.engine.cards_and_sides import side_of
from simkit.engine.pack.rng import Stream, branch
from simkit.engine.scoring import margin_of
from simkit.engine.state import MAX_SEATS, OVER, Game, Options, Position, Table, copy_for_plays
from simkit.engine.turn import end_turn, take_cards
from simkit.engine.turn_loop import Player, ask, ask_discard, ask_take, play_turn
from simkit.learning.learner import ROUND_DEALS, Learner, Sparring, cut
from simkit.learning.practice import WHOLE, Practice, begin_deal
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Float32, Int16, Record, clear, record_at, scratch
from simkit.policies.networks import context_of, decode_tables, encode_tables, shipped_network
from simkit.rules.ruleset import Rules
from simkit.runs.workers.pool import result_of
from simkit.strategies.blitz.choosing import MAX_OFFERS, PASS, Journal, Scorer
from simkit.strategies.blitz.tables import (
    ENTRIES,
    KEYS,
    MAX_ENTRY,
    SLOTS,
    TICKS,
    Tables,
    entry_of,
    pick_rows,
    slots_used,
)
from simkit.strategies.library import MASTER
from simkit.strategies.master.decision import Decision, NetworkContext, begin_decision
from simkit.strategies.master.describing import read_afresh
from simkit.strategies.master.discarding import Discards, weigh_discards
from simkit.strategies.master.features import DRAWING, TABLED
from simkit.strategies.master.network import POINT, Accumulator, Network, evaluate

MAX_TURNS = 256  # of the learner in a deal. It learns nothing from any more
LEAST_SLOPE = 0.01

JOB_DEALS = 64
FIRST_RATE, LAST_RATE = 1.5, 0.08  # points that an entry may move in a round
FIRST_TEMPERATURE, LAST_TEMPERATURE = 25.0, 8.0  # points
HEAD_START = 0.4  # of the fall in those two, for tables that have learnt before
POLISHING_START = 0.75  # the same for a short training in their own game, which should lose nothing
FIRST_CARRY, LAST_CARRY = 0.5, 0.9
"""λ: the share of a later surprise that is laid to an earlier choice. The critic teaches quickly
but has its own faults, so it is trusted less and less."""
MOMENTUM, MEMORY, DAMPING = 0.7, 0.99, 2500.0  # of Adam
DECAY = 0.003  # of an entry, for each point of the rate
AVERAGED = 0.1  # of the training, over which the saved tables are a mean


class _ValuedTurn(Record):
    """One of the learner's turns. Values are the critic's, in points."""

    seat: int
    ends: Annotated[Array[int], 3]  # the journal's size after the take, the play and the discard
    gains: Annotated[Array[float], 3]  # of value, by each of them
    value: float  # after the turn


class Lesson(Record):
    critic: NetworkContext
    target: int  # of the matches that the critic learnt
    gradient: Annotated[Array[Float32], ENTRIES]
    turn_count: int
    turns: Annotated[Array[_ValuedTurn], MAX_TURNS]


@routine
def _value(decision: Decision, position: Position, moment: int) -> float:
    accumulator, network = scratch(Accumulator), record_at(Network, decision.context.network)
    read_afresh(network, position, decision.fixed, moment, accumulator)
    return evaluate(network, accumulator) / POINT


@routine
def _play_valued_turn(table: Table, learner: Player, journal: Journal, lesson: Lesson) -> None:
    """Play a turn of the learner, and note what the critic makes of each part."""
    position, decision, before = table.position, scratch(Decision), scratch(Position)
    turn, first = lesson.turns[lesson.turn_count], journal.size
    lesson.turn_count += 1
    clear(turn)
    turn.seat, drawing = position.seat, 0.0
    take = ask_take(learner, position)
    turn.ends[0] = turn.ends[1] = turn.ends[2] = journal.size
    if journal.size > first:
        begin_decision(decision, position, lesson.critic, 0)
        drawing = _value(decision, position, DRAWING)
    if position.fault or not take_cards(table, take):
        turn.value = margin_of(table, side_of(turn.seat)) if position.phase == OVER else math.nan
        turn.gains[0] = turn.value - drawing if position.phase == OVER else 0
        return
    begin_decision(decision, position, lesson.critic, 0)
    copy_for_plays(before, position)
    ask(learner.play, position)
    turn.ends[1] = journal.size
    card = ask_discard(learner, position)
    turn.ends[2] = journal.size
    taken = drawing
    if turn.ends[1] > turn.ends[0] and before.turn.top == NO_CARD:
        taken = _value(decision, before, TABLED)
    tabled = turn.value = math.nan
    if card != NO_CARD and position.hand.size > 1 and not position.fault:
        is_same = turn.ends[1] > turn.ends[0] and not position.turn.plays
        tabled = taken if is_same else _value(decision, position, TABLED)
        turn.value = weigh_discards(decision, position, 1 << card, scratch(Discards)) / POINT
    end_turn(table, card)
    if position.phase == OVER:
        tabled = turn.value = margin_of(table, side_of(turn.seat))
    if not math.isnan(tabled):
        turn.gains[0] = tabled - drawing if before.turn.top != NO_CARD else 0
        turn.gains[1], turn.gains[2] = tabled - taken, turn.value - tabled


@routine
def _credit(
    rules: Options, journal: Journal, first: int, stop: int, gain: float, lesson: Lesson
) -> None:
    """Add the gradient of the choice in these offers, which gained so many points."""
    offers, temperature, rows = journal.offers, journal.temperature, scratch(_Rows).rows
    chosen, most, whole, mean = offers[first].chosen, -math.inf, 0.0, 0.0
    for place in range(first, stop):
        most = max(most, offers[place].points)
    for place in range(first, stop):
        weight = math.exp((offers[place].points - most) / temperature)
        whole, mean = whole + weight, mean + weight * offers[place].points
    # Taking off what the tables already expect keeps them in points, and keeps them exploring.
    surprise = gain - (offers[chosen].points - mean / whole) / TICKS
    pick_rows(rules, offers[first].facts, rows)
    for place in range(first, stop):
        each = offers[place]
        slope = int(place == chosen) - math.exp((each.points - most) / temperature) / whole
        if each.option != PASS and abs(slope) > LEAST_SLOPE:
            for number in range(KEYS):
                key = each.keys[number]
                for slot in range(slots_used(rules) if key else 0):
                    lesson.gradient[entry_of(each.kind, rows[slot], key)] += surprise * slope


class _Rows(Record):
    rows: Annotated[Array[Int16], SLOTS]


class _Returns(Record):
    by_seat: Annotated[Array[float], MAX_SEATS]


@inline
def _learn_from_deal(table: Table, journal: Journal, carry: float, lesson: Lesson) -> None:
    """Credit each choice with what its part of the turn gained, and a share of later surprises."""
    later = scratch(_Returns).by_seat
    for seat in range(table.position.rules.players):
        later[seat] = margin_of(table, side_of(seat))
    for number in range(lesson.turn_count - 1, -1, -1):
        turn = lesson.turns[number]
        if math.isnan(turn.value):
            continue
        surprise = carry * (later[turn.seat] - turn.value)
        later[turn.seat], stop = turn.value + surprise, turn.ends[2]
        while stop > (lesson.turns[number - 1].ends[2] if number else 0):
            first = journal.offers[stop - 1].first
            gain = turn.gains[int(first >= turn.ends[0]) + int(first >= turn.ends[1])] + surprise
            if stop - first > 1:
                _credit(table.position.rules, journal, first, stop, gain, lesson)
            stop = first


@routine
def practise_blitz(table: Table, game: Game, practice: Practice, lesson: Lesson) -> bool:
    """Play the deals of a practice, and leave their gradient in the lesson. False on a fault."""
    position, stream, learner = table.position, scratch(Stream), practice.learner
    journal = record_at(Journal, record_at(Scorer, learner.take.context).journal)
    clear(lesson.gradient)
    while practice.first < practice.stop:
        other = begin_deal(table, game, practice, stream)
        # It plays for points alone, but with the opening minimums of any totals.
        position.rules.target = lesson.target
        position.sides[0].has.total = position.sides[1].has.total = 0
        journal.size, journal.stream.state, lesson.turn_count = 0, branch(stream.state, 0), 0
        while position.phase != OVER and not position.fault:
            learns = practice.opponent < 0 or side_of(position.seat) == 0
            if learns and lesson.turn_count < MAX_TURNS:
                _play_valued_turn(table, learner, journal, lesson)
            else:
                play_turn(table, learner if learns else other)
        if position.fault:
            return False
        if journal.size < MAX_OFFERS:
            _learn_from_deal(table, journal, practice.carry / WHOLE, lesson)
        practice.first += 1
    return True


class BlitzLearner(Learner):
    def __init__(
        self, rules: Rules, start: bytes | None, *, seed: int, deals: int, polishes: bool
    ) -> None:
        points = decode_tables(start) / TICKS if start else np.zeros(ENTRIES)
        self._points = points.astype(np.float32)
        self._average = self._points.copy()
        self._mean, self._square = np.zeros((2, ENTRIES), np.float32)
        self._tables: Any = Tables.new()
        critic = shipped_network(rules, MASTER)
        self._critic = context_of(critic)
        self._target = critic.trained_for.target
        head_start = POLISHING_START if polishes else HEAD_START if start else 0.0
        super().__init__(rules, seed, deals, head_start)

    @property
    def state(self) -> dict[str, NDArray[Any]]:
        return {
            "points": self._points,
            "average": self._average,
            "mean": self._mean,
            "square": self._square,
        }

    @property
    def file(self) -> bytes:
        return encode_tables(_in_ticks(self._average), self._rules)

    def train(
        self, deals: range, sparring: Sparring, pool: Executor, tell: Callable[[int], None]
    ) -> None:
        for played in cut(deals, ROUND_DEALS):
            self._tables.entries[:] = _in_ticks(self._points)
            jobs = [pool.submit(self._practise, job, sparring) for job in cut(played, JOB_DEALS)]
            self._learn(sum(map(result_of, jobs)), played.start, played.stop)
            tell(played.stop)

    def _practise(self, deals: range, sparring: Sparring) -> Any:
        lesson, journal, scorer = self._own(Lesson), self._own(Journal), self._own(Scorer)
        scorer.tables, scorer.journal = self._tables.pointer, journal.pointer
        journal.temperature = TICKS * self._between(FIRST_TEMPERATURE, LAST_TEMPERATURE, deals[0])
        lesson.critic.network, lesson.target = self._critic[0].network, self._target
        practice = self._practice_for(deals, sparring, scorer)
        practice.carry = round(WHOLE * self._between(FIRST_CARRY, LAST_CARRY, deals[0]))
        self._play(practise_blitz, practice, lesson)
        return cast(Any, lesson.gradient).copy()

    def _learn(self, gradient: Any, first: int, stop: int) -> None:
        """Take a step of Adam. Its damping keeps entries that are seldom met from jumping about."""
        rate, rounds = self._between(FIRST_RATE, LAST_RATE, first), first // ROUND_DEALS + 1
        self._mean += (1 - MOMENTUM) * (gradient - self._mean)
        self._square += max(1 - MEMORY, 1 / rounds) * (gradient * gradient - self._square)
        step = self._mean / (np.sqrt(self._square) + DAMPING)
        self._points += rate * (step - DECAY * self._points * (gradient != 0))
        share = min((stop - first) / min(AVERAGED * self._deals, stop / 4), 1)
        self._average += share * (self._points - self._average)


def _in_ticks(points: NDArray[np.float32]) -> NDArray[np.int16]:
    ticks: NDArray[np.int16] = np.rint(points * TICKS).clip(-MAX_ENTRY, MAX_ENTRY).astype(np.int16)
    return ticks
