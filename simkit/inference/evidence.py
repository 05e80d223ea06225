"""The evidence in a seat's discards, refusals and melds. Only public facts are read here."""

from simkit.cards import ACE, FOUR, NO_CARD
from simkit.engine.cards_and_sides import rank_of, side_of
from simkit.engine.pack.cardsets import CARD_LIMIT, NATURALS, count, flag, whole_rank
from simkit.engine.state import PILE, STOCK, Evidence, Position, past_turn
from simkit.engine.worlds import secret_cards
from simkit.native.bits import bit_at, bit_count, either
from simkit.native.jit import inline, routine
from simkit.native.lanes import Bytes64, lanes_above, load

REMEMBERED_TURNS, RECENT_TURNS = 10, 4  # of the seat's own
TEMPTING_PILE = 4  # cards. A smaller one may be refused with a pair in hand


@inline
def _with_grade(grades: int, card: int, grade: int) -> int:
    """Grade a card's rank unless it has a grade, since the history is read from the latest turn."""
    return grades | either(grades & whole_rank(rank_of(card)) == 0, grade * flag(rank_of(card)), 0)


@inline
def _read_turns(position: Position, seat: int, evidence: Evidence) -> None:
    """Grade the ranks that a seat has thrown or refused.

    `thrown` is 1 for its last turn, 2 for the two before, and 3 for any earlier one. `refused` is 1
    for its last turn and 3 for a recent one, or one more if the pile was tempting.
    """
    players, pile, is_same_pile = position.rules.players, position.pile.size, True
    thrown = refused = passed = moved = 0
    evidence.is_stale = side_of(seat) == side_of(position.seat) and position.turn.plays > 0
    oldest = max(position.turns - REMEMBERED_TURNS * players, 0)
    for turn in range(position.turns - 1, oldest - 1, -1):
        past = past_turn(position, turn)
        pile -= int(past.discard != NO_CARD)
        is_same_pile &= past.take != PILE
        if past.seat != seat:
            evidence.is_stale |= past.tabled & (moved == 0) & (side_of(past.seat) == side_of(seat))
            continue
        moved += 1
        is_recent = moved <= RECENT_TURNS
        if past.discard != NO_CARD:
            thrown = _with_grade(thrown, past.discard, 1 + int(moved > 1) + int(moved > 3))
            passed |= int(is_recent) << past.discard
        offered = past_turn(position, turn - 1).discard
        if is_recent and turn > 0 and past.take == STOCK and offered != NO_CARD:
            was_tempting = is_same_pile & (pile >= TEMPTING_PILE)
            refused = _with_grade(refused, offered, 1 + 2 * int(moved > 1) + int(was_tempting))
            passed |= 1 << offered
    evidence.thrown, evidence.refused, evidence.passed_cards = thrown, refused, passed & NATURALS
    rounds = (position.turns + players - 1) // players
    evidence.moved = int(moved > 0) + int(rounds > 2) + int(rounds > 5)


@inline
def known_cards(position: Position, seat: int) -> int:
    """The mask of the cards that a seat is known to hold."""
    copies = load(Bytes64, position.seats[seat].known.copies, 0)
    return lanes_above(copies, 0) & (1 << CARD_LIMIT) - 1


@routine
def read_evidence(position: Position, seat: int, evidence: Evidence) -> None:
    public, has = position.seats[seat], position.sides[side_of(seat)].has
    _read_turns(position, seat, evidence)
    evidence.known_ranks, evidence.groups = public.known.ranks, has.open_ranks
    evidence.known_cards = known_cards(position, seat)
    evidence.opening = 0 if has.laid else 1 + min(has.minimum // 35, 3)
    evidence.secret = secret_cards(position, seat)


@inline
def kind_of(rank: int) -> int:
    """A rank's kind: wilds and threes have their own, and naturals go by points, from 4 to 6."""
    return min(rank, FOUR) + int(rank >= 8) + int(rank == ACE)


@inline
def group_grade(evidence: Evidence, rank: int) -> int:
    """Grade what a seat's side has tabled of a rank.

    0 is unopened, 1 no group of the rank, 2 a group, and 3 a group that may be new to the seat.
    """
    has_group = count(evidence.groups, rank)
    return int(evidence.opening == 0) + has_group * (1 + int(evidence.is_stale))


@inline
def beside(cards: int, card: int) -> int:
    """How many of the two neighbours of a natural in its suit are in a mask."""
    return bit_count((cards & NATURALS) >> card - 4 & 0x101)


@inline
def has_passed(evidence: Evidence, card: int) -> int:
    return bit_at(evidence.passed_cards, card)
