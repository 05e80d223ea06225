"""Cards and sides: what kind a card is, and which side a seat plays for."""

from simkit import cards
from simkit.cards import FOUR, JOKER, RED_THREE, TWO
from simkit.native.jit import inline

rank_of = inline(cards.rank_of)
suit_of = inline(cards.suit_of)
side_of = inline(cards.side_of)
other_side = inline(cards.other_side)


@inline
def is_red_three(card: int) -> bool:
    return rank_of(card) == RED_THREE


@inline
def is_wild(card: int) -> bool:
    return (rank_of(card) == JOKER) | (rank_of(card) == TWO)


@inline
def is_natural(card: int) -> bool:
    return rank_of(card) >= FOUR
