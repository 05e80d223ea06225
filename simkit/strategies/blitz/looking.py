"""Working out the facts of the situation, and those of a card."""

from typing import Annotated

from simkit.cards import BLACK_THREE, FOUR, JOKER
from simkit.engine.capturing import pile_is_spoilt
from simkit.engine.cards_and_sides import other_side, side_of
from simkit.engine.going_out import canastas_lacking
from simkit.engine.opening import points_to_open
from simkit.engine.pack.card_counts import CardCounts
from simkit.engine.pack.cardsets import (
    NATURALS,
    WILDS,
    at_least,
    count,
    neighbours,
    rank_points,
    run_starts,
    total,
    whole_ranks,
    wild_count,
)
from simkit.engine.plans.bounds import canasta_ranks
from simkit.engine.scoring import table_score
from simkit.engine.state import Holdings, Position, Seat, own_side, seat_after, their_side
from simkit.engine.worlds import unseen_ranks
from simkit.native.bits import bit_at, bit_count
from simkit.native.jit import inline
from simkit.native.lanes import Bytes64, lanes_above, load
from simkit.native.records import Array, Int16, Record
from simkit.strategies.blitz import facts as f

Facts = Array[Int16]


class Sambas(Record):
    """For each number of cards lacking, the mask of the cards in a samba that lacks no more."""

    within: Annotated[Array[int], f.FAR]
    plentiful: Annotated[Array[int], f.FAR + 1]  # the same, of those that lack no scarce card


@inline
def mask_of(counted: CardCounts, fewest: int) -> int:
    """The naturals of which there are so many copies or more."""
    return lanes_above(load(Bytes64, counted.copies, 0), fewest - 1) & NATURALS


@inline
def _spread(starts: int, size: int) -> int:
    """All the cards of the runs of a size that begin at these."""
    starts |= starts << 4
    starts |= starts << 8
    return starts | starts << 4 * (size - 4)


@inline
def find_sambas(position: Position, cards: int, sambas: Sambas) -> None:
    """Find how near the sambas are that a mask of cards and the side's runs could make.

    One that needs a card of which no copy is hidden, or part of a run, counts as a card further.
    """
    size, tabled = position.rules.canasta_size, own_side(position).has.run_cards
    cards = (cards | tabled) & NATURALS
    none = one = two = three = four = run_starts(NATURALS, size)
    for step in range(size):
        has = cards >> 4 * step
        none, one, two, three, four = (
            none & has, one & has | none, two & has | one, three & has | two, four & has | three
        )  # fmt: skip
    linked = tabled & tabled << 4
    easy = run_starts(cards | mask_of(position.hidden, 1), size) & ~(linked | linked >> 4 * size)
    within = sambas.within
    within[0] = _spread(none & easy, size)
    within[1] = _spread(one & easy | none, size)
    within[2] = _spread(two & easy | one, size)
    within[3] = _spread(three & easy | two, size)
    within[4] = _spread(four & easy | three, size)
    easy &= run_starts(cards | mask_of(position.hidden, 2), size)
    plentiful = sambas.plentiful
    plentiful[0] = plentiful[4] = plentiful[f.FAR] = NATURALS
    plentiful[1], plentiful[2] = _spread(one & easy, size), _spread(two & easy, size)
    plentiful[3] = _spread(three & easy, size)


@inline
def _exceeds(cards: int, most: int) -> int:
    return int(bit_count(cards) > most)


@inline
def samba_gap(sambas: Sambas, cards: int, spared: int) -> int:
    """The fewest cards lacking for sambas that between them need over `spared` of a mask."""
    within = sambas.within
    near = _exceeds(within[0] & cards, spared) + _exceeds(within[1] & cards, spared)
    near += _exceeds(within[2] & cards, spared) + _exceeds(within[3] & cards, spared)
    return f.FAR - near - _exceeds(within[4] & cards, spared)


@inline
def note_samba(sambas: Sambas, cards: int, spared: int, facts: Facts) -> None:
    gap = facts[f.SAMBA_GAP] = samba_gap(sambas, cards, spared)
    facts[f.SCARCE] = (gap < f.FAR) & (sambas.plentiful[gap] & cards == 0)


@inline
def near_runs(has: Holdings) -> tuple[int, int, int]:
    """The masks of the cards with none, at most one and at most two missing before an open run."""
    one_off = has.run_ends | neighbours(has.run_ends) & ~has.run_cards
    return has.run_ends, one_off, one_off | neighbours(one_off) & ~has.run_cards


@inline
def run_gap(near: tuple[int, int, int], cards: int) -> int:
    """The fewest cards missing between any of a mask and a side's open runs, up to 3."""
    return int(not near[0] & cards) + int(not near[1] & cards) + int(not near[2] & cards)


@inline
def within_limits(points: int) -> int:
    return min(max(points, -f.MOST_POINTS), f.MOST_POINTS)


@inline
def last_player(position: Position) -> Seat:
    return position.seats[(position.seat if position.seat else position.rules.players) - 1]


@inline
def _partner(position: Position) -> Seat:
    return position.seats[seat_after(position, seat_after(position, position.seat))]


@inline
def known_in_partners_hand(position: Position) -> int:
    """The counts by rank of the cards that the next partner is known to hold."""
    return _partner(position).known.ranks if position.rules.players > 2 else 0


@inline
def note_situation(position: Position, sambas: Sambas, facts: Facts) -> None:
    rules, hand, seat = position.rules, position.hand, position.seat
    ours, theirs = own_side(position).has, their_side(position).has
    after = seat_after(position, seat)
    facts[f.PILE_SIZE] = position.pile.size
    facts[f.PILE_WILDS] = wild_count(position.pile_ranks)
    facts[f.FROZEN] = rules.always_frozen or pile_is_spoilt(position)
    facts[f.STOCK_SIZE] = position.stock_size
    facts[f.ROUNDS_LEFT] = position.stock_size // (rules.draw * rules.players)
    facts[f.LAST_STOCK] = position.renewed or not rules.lay_down
    facts[f.HAND_SIZE] = hand.size
    facts[f.WILDS_HELD] = wild_count(hand.ranks)
    facts[f.PAIRS] = bit_count(at_least(hand.ranks & NATURALS, 2))
    fitting = whole_ranks(at_least(hand.ranks, 2) | ours.open_ranks) | ours.run_ends | WILDS
    facts[f.LOOSE] = bit_count(hand.once & ~fitting)
    facts[f.WE_OPENED], facts[f.THEY_OPENED] = ours.laid > 0, theirs.laid > 0
    facts[f.TO_OPEN] = points_to_open(position)
    facts[f.THEIR_MINIMUM] = theirs.minimum * int(theirs.laid == 0)
    facts[f.WE_NEED] = canastas_lacking(rules, ours)
    facts[f.THEY_NEED] = canastas_lacking(rules, theirs)
    facts[f.OUR_NEAR] = bit_count(canasta_ranks(rules, ours.unfinished + hand.ranks))
    facts[f.THEIR_NEAR] = bit_count(at_least(theirs.unfinished & NATURALS, rules.canasta_size - 2))
    facts[f.NEAREST_SAMBA] = f.FAR
    if rules.runs:
        find_sambas(position, hand.once, sambas)
        facts[f.NEAREST_SAMBA] = samba_gap(sambas, NATURALS, 0)
    facts[f.NEXT_HAND] = position.seats[after].hand_size
    facts[f.NEXT_KNOWN] = total(position.seats[after].known.ranks)
    facts[f.LAST_HAND] = last_player(position).hand_size
    facts[f.PARTNER_HAND] = _partner(position).hand_size if rules.players > 2 else 0


@inline
def note_lead(position: Position, facts: Facts) -> None:
    """Note the lead, which is the one fact of the situation that tables have no use for."""
    ours, theirs = side_of(position.seat), other_side(position.seat)
    facts[f.LEAD] = within_limits(table_score(position, ours) - table_score(position, theirs))


@inline
def note_rank(position: Position, rank: int, facts: Facts) -> None:
    """Note the facts of the card of a take or a play. `discarding` does all cards at once."""
    ours, theirs = own_side(position).has, their_side(position).has
    facts[f.RANK], facts[f.POINTS] = rank, rank_points(rank)
    facts[f.HELD] = count(position.hand.ranks, rank)
    facts[f.UNSEEN] = count(unseen_ranks(position), rank)
    facts[f.IN_PILE] = count(position.pile_ranks, rank)
    facts[f.OUR_GROUP] = bit_at(ours.open_ranks, 4 * rank)
    facts[f.OUR_TABLED] = count(ours.unfinished, rank)
    facts[f.THEIR_GROUP] = bit_at(theirs.open_ranks, 4 * rank)
    facts[f.THEIR_TABLED] = count(theirs.unfinished, rank)
    facts[f.PARTNER_HOLDS] = count(known_in_partners_hand(position), rank)
    facts[f.LAST_THREW] = last_player(position).thrown[rank] > 0


@inline
def note_kind(rank: int, facts: Facts) -> None:
    facts[f.NATURAL], facts[f.BLACK_THREE] = rank >= FOUR, rank == BLACK_THREE
    facts[f.WILD], facts[f.JOKER] = JOKER <= rank < BLACK_THREE, rank == JOKER
