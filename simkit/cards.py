"""The vocabulary: a card is the integer `4 * rank + suit`.

Naturals have their face rank, 4 to 14 (the ace). The four kinds of card that play by
their own rules take the ranks below, so one comparison tells them from the naturals.
"""

RED_THREE, JOKER, TWO, BLACK_THREE = 0, 1, 2, 3
FOUR, JACK, QUEEN, KING, ACE = 4, 11, 12, 13, 14
CLUBS, DIAMONDS, HEARTS, SPADES = 0, 1, 2, 3

WILD_RANK = TWO
"""The rank of a wild meld, whichever wilds it holds."""

JOKER_CARD = 4 * JOKER
NO_CARD = -1

SUIT_NAMES = "CDHS"
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
SUIT_SYMBOLS = "♣♦♥♠"
RANK_NAMES = ("3", "JK", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
RANK_POINTS = (0, 50, 20, 5, 5, 5, 5, 5, 10, 10, 10, 10, 10, 10, 20)

TAKES = ("stock", "pile", "top", "none")
ENDS = ("out", "stock", "stalled")
CAPTURE_WAYS = ("pair", "run", "wild", "add")

PACK = (
    *(4 * RED_THREE + suit for suit in (DIAMONDS, HEARTS)),
    *range(4 * TWO, 4 * TWO + 4),
    *(4 * BLACK_THREE + suit for suit in (CLUBS, SPADES)),
    *range(4 * FOUR, 4 * ACE + 4),
)


def rank_of(card: int) -> int:
    return card >> 2


def suit_of(card: int) -> int:
    return card & 3


def side_of(seat: int) -> int:
    return seat & 1


def other_side(seat: int) -> int:
    """The side that plays against a seat."""
    return ~seat & 1


def card_name(card: int) -> str:
    """The card as a deal log spells it: `10S`, `QD`, `JK`."""
    return "JK" if card == JOKER_CARD else RANK_NAMES[rank_of(card)] + SUIT_NAMES[suit_of(card)]


def all_cards(decks: int, jokers: int) -> list[int]:
    """Every card of a game, in rising order."""
    return sorted([*PACK * decks, *[JOKER_CARD] * jokers])
