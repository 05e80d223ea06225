"""One choice among options: each gets its points from tables or from a card, and the most win."""

import math
from typing import Annotated

from simkit.engine.pack.rng import Stream, fraction
from simkit.engine.state import Position
from simkit.native.bits import either, rarely
from simkit.native.jit import inline, routine
from simkit.native.lanes import Shorts64, filled, store
from simkit.native.records import Array, Int16, Record, copy, record_at
from simkit.strategies.blitz import facts as f
from simkit.strategies.blitz.lines import Lines, clauses_met, points_of_clauses
from simkit.strategies.blitz.looking import Sambas, note_lead, note_situation
from simkit.strategies.blitz.tables import (
    KEYS,
    MAX_KEYS,
    SLOTS,
    WILDS,
    Keys,
    Tables,
    keys_of,
    pick_rows,
    sum_rows,
    ticks_of,
)

PASS = -1
"""The option of doing nothing, which has no points."""
NO_KEYS = (0, 0, 0, 0, 0, 0, 0)
NO_POINTS = -(1 << 30)
MAX_OFFERS = 1 << 14


class Scorer(Record):
    """The addresses of what a part plays by: `blitz`'s tables, or else a card's lines."""

    tables: int
    lines: int
    journal: int  # or 0, outside training


class Offer(Record):
    """One option of a choice, as a journal keeps it."""

    facts: Annotated[Array[Int16], f.PLACES]
    keys: Annotated[Array[int], KEYS]
    kind: int
    option: int
    points: int
    first: int  # the place of its choice's first offer
    chosen: int  # in a first offer, the place of the one that was chosen


class Journal(Record):
    size: int
    first: int  # of the latest choice
    temperature: float  # in the scorer's points. An option that is so much worse is e times rarer
    stream: Stream
    offers: Annotated[Array[Offer], MAX_OFFERS]


class Choice(Record):
    """The choices of one part of a turn, one after another."""

    sums: Annotated[Array[Int16], MAX_KEYS]
    facts: Annotated[Array[Int16], f.PLACES]
    rows: Annotated[Array[Int16], SLOTS]
    sambas: Sambas
    scorer: Scorer
    seen_after: int  # how many plays had been made when the situation was noted, or -1
    kind: int  # for which `sums` or `clauses` hold, or -1
    clauses: int  # of a card, which the situation allows
    best: int
    most: int


@inline
def start_choices(choice: Choice, scorer: Scorer) -> None:
    copy(choice.scorer, scorer)
    choice.seen_after = -1


@routine
def _look(choice: Choice, position: Position, kind: int) -> None:
    scorer = choice.scorer
    if choice.seen_after != position.turn.plays:
        choice.seen_after = position.turn.plays
        note_situation(position, choice.sambas, choice.facts)
        if scorer.lines | scorer.journal:
            note_lead(position, choice.facts)
        if scorer.lines:
            lines = record_at(Lines, scorer.lines)
            asked = lines.situation_facts
            choice.clauses = clauses_met(lines, choice.facts, f.OPTION_PLACES, asked)
        else:
            pick_rows(position.rules, choice.facts, choice.rows)
    choice.kind = kind
    if not scorer.lines:
        sum_rows(record_at(Tables, scorer.tables), position.rules, kind, choice.rows, choice.sums)


@routine
def _noted(choice: Choice, option: int, points: int, keys: Keys) -> int:
    """Put an option in the journal, and give its points with the noise of exploring."""
    journal = record_at(Journal, choice.scorer.journal)
    if journal.size == MAX_OFFERS:
        return points
    if choice.most == NO_POINTS:
        journal.first = journal.size
    offer = journal.offers[journal.size]
    copy(offer.facts, choice.facts)
    for place, key in enumerate(keys):
        offer.keys[place] = key
    offer.kind, offer.option, offer.points, offer.first = choice.kind, option, points, journal.first
    if journal.temperature:  # with Gumbel's noise, the highest is a draw from the softmax
        points -= int(
            journal.temperature * math.log(1e-9 - math.log(fraction(journal.stream) + 1e-12))
        )
    if points > choice.most:
        journal.offers[journal.first].chosen = journal.size
    journal.size += 1
    return points


@inline
def weigh(choice: Choice, option: int, points: int, keys: Keys) -> None:
    """Offer an option whose points are known. Of equal ones the first is chosen."""
    if choice.scorer.journal:
        rarely()
        points = _noted(choice, option, points, keys)
    choice.best = either(points > choice.most, option, choice.best)
    choice.most = max(points, choice.most)


@inline
def turn_to(choice: Choice, position: Position, kind: int) -> None:
    """Be ready for options of a kind.

    Tables go on with the situation from before the latest runs or naturals, to save time.
    """
    is_stale = choice.seen_after != position.turn.plays and (choice.scorer.lines or kind == WILDS)
    if is_stale or choice.seen_after < 0 or choice.kind != kind:
        _look(choice, position, kind)


@inline
def begin_choice(choice: Choice, position: Position, kind: int, may_pass: bool) -> None:
    """Begin a choice of a kind, with the situation as it now stands."""
    turn_to(choice, position, kind)
    choice.best, choice.most = PASS, NO_POINTS
    if may_pass:
        weigh(choice, PASS, 0, NO_KEYS)


@inline
def blank_option(choice: Choice, position: Position) -> Array[Int16]:
    """Reset the option's facts to what they are where they don't apply, and return all facts."""
    facts = choice.facts
    store(facts, 0, filled(Shorts64, 0))
    facts[f.SAMBA_GAP], facts[f.SHORT] = f.FAR, position.rules.canasta_size
    facts[f.OUR_RUN_GAP] = facts[f.THEIR_RUN_GAP] = 3
    return facts


@inline
def offer(choice: Choice, position: Position, kind: int, option: int) -> None:
    """Weigh the option whose facts have just been noted."""
    if choice.scorer.lines:
        lines = record_at(Lines, choice.scorer.lines)
        met = choice.clauses & clauses_met(lines, choice.facts, 0, lines.option_facts)
        weigh(choice, option, points_of_clauses(lines, met), NO_KEYS)
    else:
        keys = keys_of(position.rules, choice.facts, kind)
        weigh(choice, option, ticks_of(choice.sums, keys), keys)


@inline
def agrees(choice: Choice, position: Position, kind: int) -> bool:
    """Whether the only option beside passing is chosen."""
    offer(choice, position, kind, 0)
    return choice.best != PASS
