"""The discard: the card with the most points."""

from typing import Annotated

from simkit.cards import ACE, BLACK_THREE, JOKER, NO_CARD
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.pack.cardsets import (
    FIFTHS,
    NATURALS,
    WILDS,
    at_least,
    one_of_each_rank,
    whole_rank,
    whole_ranks,
)
from simkit.engine.state import STOCK, Position, own_side, past_turn, seat_after, their_side
from simkit.engine.worlds import unseen_ranks
from simkit.native.bit_sets import members
from simkit.native.bits import rarely
from simkit.native.jit import inline, routine
from simkit.native.lanes import (
    Shorts16,
    Shorts64,
    bits_of,
    filled,
    fourfold,
    lane_min,
    load,
    nibbles,
    store,
)
from simkit.native.records import Array, Int16, Record, record_at, scratch
from simkit.strategies.blitz import facts as f
from simkit.strategies.blitz.choosing import (
    NO_KEYS,
    Choice,
    Scorer,
    begin_choice,
    blank_option,
    start_choices,
    weigh,
)
from simkit.strategies.blitz.lines import Lines, points_by_card
from simkit.strategies.blitz.looking import (
    Sambas,
    known_in_partners_hand,
    last_player,
    mask_of,
    near_runs,
)
from simkit.strategies.blitz.tables import (
    DISCARDING,
    KEYS,
    TICKS,
    keys_of_card,
    note_discard_keys,
    ticks_of,
)
from simkit.view import View
from simkit.view.lowering import position_of

_LANES = 64
_RANKS = sum(rank << 4 * rank for rank in range(ACE + 1))


class CardLanes(Record):
    """The facts, keys and points of all cards, a lane for each, so no jump depends on the hand."""

    facts: Annotated[Array[Int16], f.DISCARD_PLACES * _LANES]
    keys: Annotated[Array[Int16], KEYS * _LANES]
    points: Annotated[Array[Int16], _LANES]


@inline
def _latest_of_next(position: Position) -> tuple[int, int]:
    """The cards that the next player last threw and last left on the pile, or `NO_CARD`."""
    turn = position.turns - position.rules.players + 1
    if turn < 0 or past_turn(position, turn).seat != seat_after(position, position.seat):
        return NO_CARD, NO_CARD
    latest = past_turn(position, turn)
    drew = turn > 0 and latest.take == STOCK
    return latest.discard, past_turn(position, turn - 1).discard if drew else NO_CARD


@inline
def _note(cards: CardLanes, place: int, lanes: Shorts64) -> None:
    store(cards.facts, place * _LANES, lanes)


@inline
def _by_rank(counts: int) -> Shorts64:
    return fourfold(nibbles(counts))


@inline
def _rank_of(card: int) -> Shorts64:
    """1 for the cards of a card's rank. For `NO_CARD` those are red threes, which nobody holds."""
    return bits_of(whole_rank(rank_of(max(card, 0))))


@inline
def _ever(thrown: Array[Int16]) -> Shorts64:
    return fourfold(lane_min(load(Shorts16, thrown, 0), 1))


@inline
def _note_ranks(position: Position, cards: CardLanes) -> None:
    ours, theirs = own_side(position).has, their_side(position).has
    seat, unseen = position.seats[seat_after(position, position.seat)], unseen_ranks(position)
    thrown, refused = _latest_of_next(position)
    _note(cards, f.RANK, _by_rank(_RANKS))
    _note(cards, f.POINTS, _by_rank(FIFTHS) * 5)
    _note(cards, f.NATURAL, bits_of(NATURALS))
    _note(cards, f.WILD, bits_of(WILDS))
    _note(cards, f.JOKER, bits_of(whole_rank(JOKER)))
    _note(cards, f.BLACK_THREE, bits_of(whole_rank(BLACK_THREE)))
    _note(cards, f.HELD, _by_rank(position.hand.ranks))
    _note(cards, f.UNSEEN, _by_rank(unseen))
    _note(cards, f.IN_PILE, _by_rank(position.pile_ranks))
    _note(cards, f.OUR_GROUP, bits_of(whole_ranks(ours.open_ranks)))
    _note(cards, f.OUR_TABLED, _by_rank(ours.unfinished))
    _note(cards, f.THEIR_GROUP, bits_of(whole_ranks(theirs.open_ranks)))
    _note(cards, f.THEIR_TABLED, _by_rank(theirs.unfinished))
    _note(cards, f.PARTNER_HOLDS, _by_rank(known_in_partners_hand(position)))
    _note(cards, f.LAST_THREW, _ever(last_player(position).thrown))
    _note(cards, f.NEXT_HOLDS, _by_rank(seat.known.ranks))
    _note(cards, f.DEAD, bits_of(NATURALS & ~whole_ranks(at_least(seat.known.ranks + unseen, 2))))
    _note(cards, f.NEXT_THREW, _ever(seat.thrown))
    _note(cards, f.JUST_THROWN, _rank_of(thrown))
    _note(cards, f.JUST_REFUSED, _rank_of(refused))


@inline
def _missing(near: tuple[int, int, int]) -> Shorts64:
    return bits_of(~near[0]) + bits_of(~near[1]) + bits_of(~near[2])


@inline
def _beside(naturals: int, cards: int) -> Shorts64:
    """For each card of a mask, how many of its two neighbours are among some naturals."""
    return bits_of(naturals << 4 & cards) + bits_of(naturals >> 4 & cards)


@inline
def _note_suits(position: Position, sambas: Sambas, cards: CardLanes) -> None:
    """Note the facts about runs. With no runs, they are those of a card that no run wants."""
    hand, ours = position.hand, own_side(position).has
    known = mask_of(position.seats[seat_after(position, position.seat)].known, 1)
    naturals = NATURALS if position.rules.runs else 0
    needed, within = naturals & ~(hand.twice | ours.run_cards), sambas.within
    gap, scarce, nearer = filled(Shorts64, f.FAR), 0, 0
    for lacking in range(f.FAR if naturals else 0):
        gap -= bits_of(within[lacking] & needed)
        scarce = scarce | within[lacking] & ~(nearer | sambas.plentiful[lacking])
        nearer = within[lacking]
    _note(cards, f.SAMBA_GAP, gap)
    _note(cards, f.SCARCE, bits_of(scarce & needed))
    _note(cards, f.NEIGHBOURS, _beside(hand.once & naturals, needed))
    _note(cards, f.NEXT_NEIGHBOURS, _beside(known, naturals))
    _note(cards, f.OUR_RUN_GAP, _missing(near_runs(ours)))
    _note(cards, f.THEIR_RUN_GAP, _missing(near_runs(their_side(position).has)))


@routine
def _single_out(choice: Choice, position: Position, cards: CardLanes, card: int) -> None:
    """Make one card's facts those of the option, for the journal."""
    facts = blank_option(choice, position)
    for place in range(f.DISCARD_PLACES):
        facts[place] = cards.facts[place * _LANES + card]


@inline
def weigh_cards(choice: Choice, position: Position, offered: int) -> None:
    """Offer each card of a mask, but only one of a rank where its suit doesn't matter."""
    cards, scorer, key_count = scratch(CardLanes), choice.scorer, 0
    offered = one_of_each_rank(offered) | offered & NATURALS * int(position.rules.runs)
    begin_choice(choice, position, DISCARDING, False)
    _note_ranks(position, cards)
    if position.rules.runs or scorer.lines | scorer.journal:
        _note_suits(position, choice.sambas, cards)
    if scorer.lines:
        lines = record_at(Lines, scorer.lines)
        store(cards.points, 0, points_by_card(lines, choice.clauses, cards.facts))
    else:
        key_count = note_discard_keys(position.rules, cards.facts, cards.keys)
    for card in members(offered):
        if scorer.journal:
            rarely()
            _single_out(choice, position, cards, card)
        if scorer.lines:
            weigh(choice, card, cards.points[card], NO_KEYS)
        else:
            keys = keys_of_card(cards.keys, key_count, card)
            weigh(choice, card, ticks_of(choice.sums, keys), keys)


@inline
def discard(view: View, scorer: Scorer) -> int:
    """Throws the card to which its tables give the most points."""
    position, choice = position_of(view), scratch(Choice)
    start_choices(choice, scorer)
    weigh_cards(choice, position, position.hand.once)
    return choice.best


@inline
def discard_points(view: View, card: int, scorer: Scorer) -> float:
    """The points of one card of the hand."""
    choice = scratch(Choice)
    start_choices(choice, scorer)
    weigh_cards(choice, position_of(view), 1 << card)
    return choice.most / TICKS
