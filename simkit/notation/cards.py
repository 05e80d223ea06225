"""Naming and sorting cards. A card may be forgotten, or have been given without its suit."""

from collections.abc import Collection, Iterable

from simkit.cards import JOKER, NO_CARD, RANK_NAMES, RED_THREE, TWO, card_name, rank_of

UNKNOWN = NO_CARD
ANY_SUIT = 64  # added to a rank's first card, for a card that was given without its suit
ANY_RED_THREE = 4 * RED_THREE + ANY_SUIT
MOST_CARDS = 165


def rank_in(card: int) -> int:
    """The rank of a card that may lack its suit."""
    return rank_of(card % ANY_SUIT)


def without_suit(card: int) -> int:
    return 4 * rank_in(card) + ANY_SUIT


def suits_of(card: int) -> range:
    """The cards that one may be: itself, or all four if it has no suit."""
    return range(card, card + 1) if card < ANY_SUIT else range(card - ANY_SUIT, card - ANY_SUIT + 4)


def as_given(cards: Iterable[int], stand_ins: Collection[int]) -> tuple[int, ...]:
    """The cards, without the made-up suits of those among the `stand_ins`."""
    return tuple(without_suit(card) if card in stand_ins else card for card in cards)


def is_red_three(card: int) -> bool:
    return rank_in(card) == RED_THREE


def naturals(cards: Iterable[int]) -> list[int]:
    """The cards that give a meld its rank or ranks, from the lowest up."""
    return sorted((card for card in cards if card >= 0 and rank_in(card) > TWO), key=rank_in)


def is_run(cards: Iterable[int]) -> bool:
    return len(set(map(rank_in, naturals(cards)))) > 1


def in_hand_order(cards: Iterable[int]) -> tuple[int, ...]:
    """The cards as a player holds them: rising, with the wilds last."""
    return tuple(sorted(cards, key=lambda c: (rank_in(c) in (JOKER, TWO), c % ANY_SUIT, c)))


def name_of(card: int) -> str:
    """The name that reads back as this card: `7H`, `7`, `red 3` or `?`."""
    if card < ANY_SUIT:
        return "?" if card < 0 else card_name(card)
    return "red 3" if is_red_three(card) else RANK_NAMES[rank_in(card)]


def names(cards: Iterable[int]) -> list[str]:
    return [name_of(card) for card in cards]


def cards_line(cards: Iterable[int]) -> str:
    """The cards' names in the order given."""
    return " ".join(names(cards))


def cards_text(cards: Iterable[int]) -> str:
    """The cards' names in the order of a hand."""
    return cards_line(in_hand_order(cards))
