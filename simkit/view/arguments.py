"""Helpers on single cards, and the ranges of parameters and of what a policy passes to its view."""

from typing import NamedTuple

from simkit.cards import ACE, BLACK_THREE
from simkit.engine import cards_and_sides
from simkit.engine.melds import KINDS
from simkit.engine.pack.cardsets import CARD_LIMIT, rank_points
from simkit.engine.state import Position, Side
from simkit.native.jit import inline

US, THEM = 0, 1


@inline
def checked_card(card: int) -> int:
    if not 0 <= card < CARD_LIMIT:
        raise IndexError("no such card")
    return card


@inline
def checked_rank(rank: int) -> int:
    if not 0 <= rank <= ACE:
        raise IndexError("no such rank: ranks go up to 14, and rank_of(card) gives a card's")
    return rank


@inline
def checked_seat(position: Position, seat: int) -> int:
    if not 0 <= seat < position.rules.players:
        raise IndexError("no such seat")
    return seat


@inline
def checked_kind(kind: int) -> int:
    if not 0 <= kind < KINDS:
        raise IndexError("no such kind: it is CLEAN_CANASTA, DIRTY_CANASTA, SAMBA or WILD_CANASTA")
    return kind


@inline
def side_number(position: Position, side: int) -> int:
    if side != US and side != THEM:
        raise IndexError("no such side: it is US or THEM")
    return cards_and_sides.side_of(position.seat) ^ side


@inline
def side_for(position: Position, side: int) -> Side:
    return position.sides[side_number(position, side)]


@inline
def rank_of(card: int) -> int:
    """4 to 14 for a natural, else `BLACK_THREE`, `TWO`, `JOKER` or `RED_THREE`."""
    return cards_and_sides.rank_of(checked_card(card))


@inline
def suit_of(card: int) -> int:
    """`CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`."""
    return cards_and_sides.suit_of(checked_card(card))


@inline
def card_of(rank: int, suit: int) -> int:
    """The card of a rank and a suit."""
    if not 0 <= suit < 4:
        raise IndexError("no such suit")
    return 4 * checked_rank(rank) + suit


@inline
def points(card: int) -> int:
    """What the card is worth on the table, and usually costs in the hand."""
    return rank_points(rank_of(card))


@inline
def is_wild(card: int) -> bool:
    """Whether it is a joker or a two."""
    return cards_and_sides.is_wild(checked_card(card))


@inline
def is_black_three(card: int) -> bool:
    """Whether it is a black three, which blocks the pile."""
    return rank_of(card) == BLACK_THREE


@inline
def is_natural(card: int) -> bool:
    """Whether its rank is from four to ace."""
    return cards_and_sides.is_natural(checked_card(card))


class Between(NamedTuple):
    """A parameter's range and meaning: `caution: Annotated[float, Between(0, 10)] = 2.0`."""

    low: float
    high: float
    meaning: str = ""
