"""Cards, as the strings of the deal log."""

from functools import cache

JOKER = "JK"
WILD = "wild"  # stands for a rank in a wild meld
SUITS = ("C", "D", "H", "S")
NATURAL_RANKS = ("4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
PACK = tuple(rank + suit for rank in ("2", "3", *NATURAL_RANKS) for suit in SUITS)


@cache
def rank(card):
    return card[:-1] if card != JOKER else JOKER


def suit(card):
    return card[-1]


@cache
def height(card):
    """A natural's place in a run: 0 for a four, 10 for an ace."""
    return NATURAL_RANKS.index(rank(card))


@cache
def is_wild(card):
    return card == JOKER or card[0] == "2"


def meld_rank(card):
    """The rank of the melds that are made of cards like this one."""
    return WILD if is_wild(card) else rank(card)


def is_red_three(card):
    return card in ("3D", "3H")


def is_black_three(card):
    return card in ("3C", "3S")


@cache
def is_natural(card):
    return rank(card) in NATURAL_RANKS


@cache
def value(card):
    if card == JOKER:
        return 50
    if rank(card) in ("2", "A"):
        return 20
    return 10 if rank(card) in ("8", "9", "10", "J", "Q", "K") else 5


def points(cards):
    return sum(map(value, cards))


def all_cards(rules):
    return list(PACK) * rules.decks + [JOKER] * rules.jokers
