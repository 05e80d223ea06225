"""What the search for a strategy card learns from: choices in play, with a teacher's points."""

from typing import Annotated

from simkit.engine.cards_and_sides import side_of
from simkit.engine.kernel import deal_by_key
from simkit.engine.pack.rng import branch
from simkit.engine.state import OVER, Game, Options, Table
from simkit.engine.turn import end_turn
from simkit.engine.turn_loop import Player, ask, ask_discard, play_take, play_turn
from simkit.native.bits import lowest_bit
from simkit.native.jit import inline, routine
from simkit.native.lanes import Floats64, Shorts64, bits_of, filled, load, store
from simkit.native.records import Array, Float32, Int16, Record, scratch
from simkit.strategies.blitz.choosing import MAX_OFFERS, PASS, Choice, Journal
from simkit.strategies.blitz.discarding import CardLanes
from simkit.strategies.blitz.facts import DISCARD_PLACES
from simkit.strategies.blitz.tables import (
    BLOCK,
    DISCARDING,
    TICKS,
    Tables,
    keys_of,
    keys_of_card,
    note_discard_keys,
    pick_rows,
    sum_rows,
    ticks_of,
)
from simkit.strategies.master.decision import Decision, NetworkContext, begin_decision
from simkit.strategies.master.discarding import Discards, weigh_discards
from simkit.strategies.master.network import POINT

TERMS = 64  # about options, and again about situations
SPAN = 9  # a line has at most so many points, either way
WEIGHTS = 2 * SPAN + 1
RANKED = 15  # options of a choice that a line is tried on, from the best down


@routine
def _watch_turn(table: Table, own: Player, critic: NetworkContext, journal: Journal) -> None:
    """Play a turn, and give each discard in the journal the critic's value for it, in ticks."""
    position, decision, found = table.position, scratch(Decision), scratch(Discards)
    if not play_take(table, own):
        return
    ask(own.play, position)
    first = journal.size
    card = ask_discard(own, position)
    if journal.size > first + 1:
        begin_decision(decision, position, critic, 0)
        for place in range(first, journal.size):
            offer = journal.offers[place]
            value = weigh_discards(decision, position, 1 << offer.option, found)
            offer.points = value * TICKS // POINT
    end_turn(table, card)


@routine
def watch_deals(
    game: Game,
    own: Player,
    other: Player,
    critic: NetworkContext,
    journal: Journal,
    key: int,
    deals: tuple[int, int],
) -> int:
    """Play a range of deals, or until the journal is half full.

    Returns the next deal, or -1 on a fault.
    """
    table, (first, stop) = scratch(Table), deals
    position = table.position
    table.halted = table.scripted = position.recording = False
    journal.size = 0
    while first < stop and journal.size < MAX_OFFERS // 2:
        deal_by_key(table, game, (0, 0), branch(key, first), first % game.rules.players)
        while position.phase != OVER:
            if side_of(position.seat):
                play_turn(table, other)
            else:
                _watch_turn(table, own, critic, journal)
            if position.fault:
                return -1
        first += 1
    return first


@routine
def mark_journal(rules: Options, teacher: Tables, journal: Journal, share: float) -> None:
    """Give each option in a journal the points that the teacher's tables have for it.

    A discard keeps a `share` of the critic's value.
    """
    choice, lanes = scratch(Choice), scratch(CardLanes)
    for place in range(journal.size):
        offer = journal.offers[place]
        if offer.first == place or offer.kind != choice.kind:
            choice.kind = offer.kind
            pick_rows(rules, offer.facts, choice.rows)
            sum_rows(teacher, rules, offer.kind, choice.rows, choice.sums)
        if offer.kind == DISCARDING:
            for fact in range(DISCARD_PLACES):
                store(lanes.facts, fact * BLOCK, filled(Shorts64, offer.facts[fact]))
            count = note_discard_keys(rules, lanes.facts, lanes.keys)
            ticks = ticks_of(choice.sums, keys_of_card(lanes.keys, count, 0))
            offer.points = int(share * offer.points + (1 - share) * ticks)
        elif offer.option != PASS:
            offer.points = ticks_of(choice.sums, keys_of(rules, offer.facts, offer.kind))


class _Ranking(Record):
    options: Annotated[Array[int], RANKED]
    by_term: Annotated[Array[Int16], TERMS]  # the set of the ranked options for which it holds


@inline
def _rank(first: int, stop: int, terms: Array[int], scores: Array[int], ranking: _Ranking) -> int:
    """Put a choice's options in the order in which it prefers them. Returns the set of them all."""
    by_term = filled(Shorts64, 0)
    for option in range(first, stop):
        ahead = 0
        for other in range(first, stop):
            ahead += int(scores[other] + int(other < option) > scores[option])
        if ahead < RANKED:
            ranking.options[ahead] = option
            by_term += bits_of(terms[option]) * (1 << ahead)
    store(ranking.by_term, 0, by_term)
    return (1 << min(stop - first, RANKED)) - 1


@routine
def add_gains(
    starts: Array[int],
    terms: Array[int],
    scores: Array[int],
    values: Array[float],
    situations: Array[Float32],
    pairs: Array[int],
    gains: Array[Float32],
) -> None:
    """Add up what a further line would gain, by pair of terms, by points and by situation.

    A line changes a choice from the least points at which the best option that it names overtakes
    the best that it doesn't, or falls behind. The gain is noted at those points alone.
    """
    ranking = scratch(_Ranking)
    for choice in range(len(starts) - 1):
        every = _rank(starts[choice], starts[choice + 1], terms, scores, ranking)
        situation, best = load(Floats64, situations, choice * TERMS), ranking.options[0]
        for pair in range(len(pairs) // 2):
            named = ranking.by_term[pairs[2 * pair]] & ranking.by_term[pairs[2 * pair + 1]]
            rivals = every & ~named if named & 1 else named
            if rivals:
                rival = ranking.options[lowest_bit(rivals)]
                points = scores[best] - scores[rival] + int(best < rival)
                if points <= SPAN:
                    at = (pair * WEIGHTS + SPAN + points * (1 - 2 * (named & 1))) * TERMS
                    gain = situation * (values[rival] - values[best])
                    store(gains, at, load(Floats64, gains, at) + gain)
