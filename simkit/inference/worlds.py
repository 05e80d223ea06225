"""Likely worlds: those in which the other seats hold what players tend to keep.

A world's odds are a product of learnt factors, one for each seat and rank, and where there are runs
one for each secret card. One is drawn by dealing at random, and then swapping cards by the
Metropolis rule.
"""

from typing import Annotated

from simkit.cards import ACE, FOUR
from simkit.engine.cards_and_sides import is_red_three, rank_of, side_of
from simkit.engine.pack.cardsets import CARD_LIMIT, MAX_CARDS, copies, count, put, remove
from simkit.engine.pack.rng import next_word
from simkit.engine.state import MAX_SEATS, Evidence, Position, Table
from simkit.engine.worlds import unseen_ranks
from simkit.inference import weights
from simkit.inference.evidence import beside, group_grade, has_passed, kind_of, read_evidence
from simkit.inference.weights import COUNTS, OpponentModel, factor_of
from simkit.native.bit_sets import members
from simkit.native.bits import bit_at
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int8, Int16, Record, clear, scratch

SWAPS = 8  # that are tried, for each secret card
RANKS = 16


class SeatBeliefs(Record):
    by_count: Annotated[Array[Int16], RANKS * COUNTS]  # by rank, and how many secret cards of it
    by_card: Annotated[Array[Int16], CARD_LIMIT]


class Beliefs(Record):
    """The weights that hold in one position. If all are 0, every world is as likely as the next."""

    seats: Annotated[Array[SeatBeliefs], MAX_SEATS]


class _Unseen(Record):
    """The cards that may be swapped: first the secret ones of the hands, and then the stock's."""

    size: int
    cards: Annotated[Array[Int8], MAX_CARDS]
    seats: Annotated[Array[Int8], MAX_CARDS]
    places: Annotated[Array[Int16], MAX_CARDS]  # in the stock
    held: Annotated[Array[Int8], MAX_SEATS * RANKS]


@inline
def rank_rows(position: Position, evidence: Evidence, rank: int) -> tuple[int, int, int]:
    """The rows that bear on a rank, each the first of `COUNTS`, for no secret card of it."""
    known, unseen = count(evidence.known_ranks, rank), count(unseen_ranks(position), rank)
    unseen = unseen if position.rules.decks == 1 else unseen + 1 >> 1
    pile = int(position.pile.size >= 5) + int(position.pile.size >= 9)
    thrown, refused = count(evidence.thrown, rank), count(evidence.refused, rank)
    return (
        weights.KEEPING((kind_of(rank), evidence.moved, known, group_grade(evidence, rank), 0)),
        weights.PASSING((thrown, refused, known, evidence.opening == 0, 0)),
        weights.HOPING((rank >= FOUR, unseen, pile, evidence.moved, 0)),
    )


@inline
def is_linked(position: Position, evidence: Evidence) -> bool:
    """Whether a seat's play can have said anything about single cards."""
    return position.rules.runs and evidence.moved > 0


@inline
def card_row(position: Position, seat: int, evidence: Evidence, card: int) -> int:
    has = position.sides[side_of(seat)].has
    row: int = weights.LINKING((
        bit_at(has.run_ends, card) * (1 + int(evidence.is_stale)), bit_at(has.run_cards, card),
        has_passed(evidence, card), beside(evidence.passed_cards, card),
        bit_at(evidence.known_cards, card), beside(evidence.known_cards, card),
    ))  # fmt: skip
    return row


@routine
def form_beliefs(position: Position, model: OpponentModel, beliefs: Beliefs) -> None:
    evidence, table = scratch(Evidence), model.weights
    clear(beliefs)
    for seat in range(position.rules.players):
        if seat == position.seat:
            continue
        read_evidence(position, seat, evidence)
        own = beliefs.seats[seat]
        for rank in range(ACE + 1):
            one, two, three = rank_rows(position, evidence, rank)
            for held in range(COUNTS):
                weight = table[one + held] + table[two + held] + table[three + held]
                own.by_count[rank * COUNTS + held] = weight
        for card in range(4 * FOUR, CARD_LIMIT if is_linked(position, evidence) else 0):
            own.by_card[card] = table[card_row(position, seat, evidence, card)]


@inline
def _step(own: SeatBeliefs, rank: int, held: int, change: int) -> int:
    before, after = min(held, COUNTS - 1), min(held + change, COUNTS - 1)
    return own.by_count[rank * COUNTS + after] - own.by_count[rank * COUNTS + before]


@inline
def _gain(beliefs: Beliefs, unseen: _Unseen, seat: int, lost: int, got: int) -> int:
    """The weight that a world gains if a seat had one card in place of another."""
    own, held = beliefs.seats[seat], unseen.held
    gain = own.by_card[got] - own.by_card[lost]
    if rank_of(lost) != rank_of(got):
        gain += _step(own, rank_of(lost), held[seat * RANKS + rank_of(lost)], -1)
        gain += _step(own, rank_of(got), held[seat * RANKS + rank_of(got)], 1)
    return gain


@inline
def _exchange(unseen: _Unseen, seat: int, lost: int, got: int) -> None:
    unseen.held[seat * RANKS + rank_of(lost)] -= 1
    unseen.held[seat * RANKS + rank_of(got)] += 1


@inline
def _gather_secrets(table: Table, unseen: _Unseen) -> None:
    """Take the secret cards out of the hands."""
    position = table.position
    unseen.size = 0
    clear(unseen.held)
    for seat in range(position.rules.players):
        hand = table.hands[seat]
        for card in members(0 if seat == position.seat else hand.once):
            for _ in range(copies(hand, card) - position.seats[seat].known.copies[card]):
                remove(hand, card)
                unseen.cards[unseen.size], unseen.seats[unseen.size] = card, seat
                unseen.held[seat * RANKS + rank_of(card)] += 1
                unseen.size += 1


@inline
def _gather_stock(table: Table, unseen: _Unseen) -> None:
    """Gather the stock's cards, unless it was made of the pile and so must stay as it is."""
    for place in range(0 if table.position.renewed else table.stock.size):
        if not is_red_three(table.stock.cards[place]):
            unseen.cards[unseen.size], unseen.places[unseen.size] = table.stock.cards[place], place
            unseen.size += 1


@routine
def make_likely(table: Table, beliefs: Beliefs) -> None:
    """Turn a world that `sample_world` has just dealt into one drawn by these beliefs."""
    unseen = scratch(_Unseen)
    _gather_secrets(table, unseen)
    secret = unseen.size
    _gather_stock(table, unseen)
    for _ in range(SWAPS * secret):
        word = next_word(table.shuffler)
        one, other = (word & 0xFFFF) * secret >> 16, (word >> 16 & 0xFFFF) * unseen.size >> 16
        seat, lost, got = unseen.seats[one], unseen.cards[one], unseen.cards[other]
        gain = _gain(beliefs, unseen, seat, lost, got)
        if other < secret:
            if unseen.seats[other] == seat:
                continue
            gain += _gain(beliefs, unseen, unseen.seats[other], got, lost)
        if word >> 32 & 0xFFFF < 0x10000 * factor_of(gain):
            unseen.cards[one], unseen.cards[other] = got, lost
            _exchange(unseen, seat, lost, got)
            if other < secret:
                _exchange(unseen, unseen.seats[other], got, lost)
    for place in range(secret):
        put(table.hands[unseen.seats[place]], unseen.cards[place])
    for place in range(secret, unseen.size):
        table.stock.cards[unseen.places[place]] = unseen.cards[place]
