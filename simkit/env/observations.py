"""The observation: what a seat may know, as an array. Its layout changes only with its version."""

from itertools import accumulate
from typing import Annotated

from simkit.cards import ACE, JOKER, JOKER_CARD
from simkit.engine.capturing import is_frozen, top_card
from simkit.engine.cards_and_sides import side_of, suit_of
from simkit.engine.melds import length_of
from simkit.engine.opening import points_to_open
from simkit.engine.pack.card_counts import CardCounts
from simkit.engine.pack.cardsets import CARD_LIMIT, count
from simkit.engine.state import MAX_SEATS, Position, Side, past_turn, seat_after
from simkit.engine.stock import stock_is_public
from simkit.native.bit_sets import members
from simkit.native.bits import bit_at, contains, lowest_bit
from simkit.native.jit import inline, routine
from simkit.native.lanes import Bytes64, Shorts64, as_floats, bits_of, load, store, widened
from simkit.native.records import Array, Float32, Int16, Record, clear, copy, scratch, stretch
from simkit.rules.ruleset import Rules

OBSERVATION_VERSION = 1
LARGEST = 32_767
RANKS, PAST_TURNS, COMING = ACE + 1, 12, 6
_TABLE = {
    "phase": 1, "to_move": 1, "turn": 1, "stock_size": 1, "pile_size": 1, "top_card": 1,
    "frozen": 1, "captured_card": 1, "buried": 1, "plays": 1, "points_to_open": 1,
    "pile_turned": 1, "idle_turns": 1, "lay_down_turns": 1,
    "hand": CARD_LIMIT, "unseen": CARD_LIMIT, "pile": CARD_LIMIT, "coming": COMING,
    "past_takes": PAST_TURNS, "past_discards": PAST_TURNS, "past_tabled": PAST_TURNS,
}  # fmt: skip
_SIDE = {
    "total": 1, "minimum": 1, "points": 1, "red_threes": 1, "canastas": 1,
    "open_groups": RANKS, "naturals": RANKS, "wilds": RANKS, "clean": RANKS, "dirty": RANKS,
}  # fmt: skip
_SIDE_WITH_RUNS = _SIDE | {"run_cards": CARD_LIMIT, "run_lengths": CARD_LIMIT, "sambas": 4}
_SEAT = {"hand_size": 1, "has_played": 1, "thrown": RANKS, "known": CARD_LIMIT}


class _CardCopies(Record):
    copies: Annotated[Array[Int16], 64]


def _starts(fields: dict[str, int]) -> list[int]:
    return list(accumulate(fields.values(), initial=0))


*_, _HAND, _UNSEEN, _PILE, _COMING, _TAKES, _DISCARDS, _TABLED, _SIDES = _starts(_TABLE)
*_, _GROUPS, _NATURALS, _WILDS, _CLEAN, _DIRTY, _RUNS, _LENGTHS, _SAMBAS, _SIDE_SIZE = _starts(
    _SIDE_WITH_RUNS
)
*_, _THROWN, _KNOWN, _SEAT_SIZE = _starts(_SEAT)


class _Whole(Record):
    numbers: Annotated[Array[Int16], _SIDES + 2 * _SIDE_SIZE + MAX_SEATS * _SEAT_SIZE]


def layout_for(rules: Rules) -> dict[str, slice]:
    """Where each field lies. Seats are counted round from the observer's own, which is 0."""
    fields, side = dict(_TABLE), _SIDE_WITH_RUNS if rules.runs else _SIDE
    for whose in ("our", "their"):
        fields |= {f"{whose}_{name}": size for name, size in side.items()}
    for seat in range(rules.players):
        fields |= {f"seat_{seat}_{name}": size for name, size in _SEAT.items()}
    return dict(zip(fields, map(slice, _starts(fields), _starts(fields)[1:]), strict=True))


def observation_size(rules: Rules) -> int:
    return int(max(field.stop for field in layout_for(rules).values()))


@inline
def _write_table(position: Position, to_move: int, to: Array[Int16]) -> None:
    turn = position.turn
    to[0], to[1], to[2] = position.phase, to_move, min(position.turns, LARGEST)
    to[3], to[4] = position.stock_size, position.pile.size
    to[5], to[6] = top_card(position) + 1, int(is_frozen(position))
    to[7], to[8], to[9] = turn.top + 1, int(turn.buried), turn.plays
    to[10], to[11] = min(points_to_open(position), LARGEST), int(position.renewed)
    to[12], to[13] = position.idle_turns, position.lay_down_turns
    for place in range(min(COMING, position.stock_size) if stock_is_public(position) else 0):
        to[_COMING + place] = position.turned.cards[position.stock_size - 1 - place] + 1
    for back in range(min(PAST_TURNS, position.turns)):
        past = past_turn(position, position.turns - 1 - back)
        to[_TAKES + back], to[_DISCARDS + back] = past.take + 1, past.discard + 1
        to[_TABLED + back] = int(past.tabled)


@inline
def _by_card(counted: CardCounts) -> Shorts64:
    """The four lanes beyond the cards are 0, and are written over the start of the next field."""
    return widened(load(Bytes64, counted.copies, 0)) * bits_of((1 << CARD_LIMIT) - 1)


@inline
def _write_cards(position: Position, to: Array[Int16]) -> None:
    hand, known = position.hand, position.seats[position.seat].known
    held = bits_of(hand.once) + bits_of(hand.twice) + bits_of(hand.thrice)
    held += bits_of(1 << JOKER_CARD) * max(count(hand.ranks, JOKER) - 3, 0)
    store(to, _HAND, held)
    store(to, _UNSEEN, _by_card(position.hidden) + _by_card(known) - held)
    for place in range(position.pile.size):
        to[_PILE + position.pile.cards[place]] += 1


@inline
def _write_side(side: Side, to: Array[Int16], at: int) -> None:
    has = side.has
    to[at], to[at + 1] = min(max(has.total // 10, -LARGEST), LARGEST), min(has.minimum, LARGEST)
    to[at + 2], to[at + 3], to[at + 4] = has.points, has.red_threes, has.canastas
    for number in members(has.live):
        meld = side.melds[number]
        if contains(has.runs & has.open, number):
            store(to, at + _RUNS, load(Shorts64, to, at + _RUNS) + bits_of(meld.cards))
            low = at + _LENGTHS + lowest_bit(meld.cards)
            to[low] = max(to[low], meld.naturals)
        elif contains(has.runs, number):
            to[at + _SAMBAS + suit_of(lowest_bit(meld.cards))] += 1
        else:
            rank = at + meld.rank
            to[rank + _GROUPS] += bit_at(has.open, number)
            if contains(has.finished, number):
                to[rank + (_DIRTY if meld.wilds else _CLEAN)] += 1
            elif length_of(meld) > to[rank + _NATURALS] + to[rank + _WILDS]:
                to[rank + _NATURALS], to[rank + _WILDS] = meld.naturals, meld.wilds


@routine
def observe(position: Position, to_move: int, to: Array[Int16]) -> None:
    """Write the view of the position's seat into zeros."""
    _write_table(position, to_move, to)
    _write_cards(position, to)
    seat, side_size = position.seat, _SIDE_SIZE if position.rules.runs else _RUNS
    _write_side(position.sides[side_of(seat)], to, _SIDES)
    _write_side(position.sides[1 - side_of(seat)], to, _SIDES + side_size)
    at = _SIDES + 2 * side_size
    for step in range(position.rules.players):
        public = position.seats[seat]
        to[at], to[at + 1] = (
            public.hand_size if step else position.hand.size,
            int(public.has_played),
        )
        copy(stretch(to, at + _THROWN, RANKS), public.thrown)
        known = scratch(_CardCopies)
        store(known.copies, 0, _by_card(public.known))
        copy(stretch(to, at + _KNOWN, CARD_LIMIT), known.copies)
        seat, at = seat_after(position, seat), at + _SEAT_SIZE


@routine
def observe_as_floats(position: Position, to_move: int, to: Array[Float32]) -> None:
    """Write the same view as floats, over whatever `to` holds."""
    whole = stretch(scratch(_Whole).numbers, 0, len(to))
    clear(whole)
    observe(position, to_move, whole)
    for block in range(0, len(to), 64):
        start = min(block, len(to) - 64)
        store(to, start, as_floats(load(Shorts64, whole, start)))
