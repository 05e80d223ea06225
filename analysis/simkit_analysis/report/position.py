"""A position as the `position` macro of position.html draws it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from simkit.cards import JOKER_CARD, RANK_NAMES, SUIT_SYMBOLS, card_name, rank_of, suit_of


class Face(NamedTuple):
    """One card. With no name it lies face down."""

    name: str = ""
    rank: str = ""
    symbol: str = ""
    colour: str = "back"


class DrawnPosition(NamedTuple):
    """What the seat to move knows. A card is a `Face`, and the pile's top card is its last."""

    hand: Sequence[Face]
    pile: Sequence[Face]
    our_melds: Sequence[Sequence[Face]]
    their_melds: Sequence[Sequence[Face]]
    red_threes: tuple[int, int]
    """Ours and theirs."""
    other_hands: Sequence[int]
    """Their sizes, round the table from the next seat."""
    drawn: bool
    canasta_size: int


def faces(cards: Iterable[int]) -> list[Face]:
    """A card below 0 is unknown."""
    return [_face(card) if card >= 0 else Face() for card in cards]


def _face(card: int) -> Face:
    if card == JOKER_CARD:
        return Face(card_name(card), card_name(card), "★", "joker")
    symbol = SUIT_SYMBOLS[suit_of(card)]
    colour = "red" if symbol in "♦♥" else "black"
    as_text = "\N{VARIATION SELECTOR-15}"  # or a phone draws the suit as an emoji
    return Face(card_name(card), RANK_NAMES[rank_of(card)], symbol + as_text, colour)


def drawn_position(text: str) -> DrawnPosition:
    """From the text of a position file that names every suit."""
    from simkit.logs.reading import in_hand_order
    from simkit.positions.position_file import parse_position

    typed = parse_position(text)
    ours, theirs = ([faces(meld) for meld in side] for side in typed.melds)
    return DrawnPosition(
        hand=faces(in_hand_order(typed.hand)),
        pile=faces(typed.pile),
        our_melds=ours,
        their_melds=theirs,
        red_threes=typed.red_threes,
        other_hands=typed.other_hands,
        drawn=typed.drawn,
        canasta_size=typed.rules.canasta_size,
    )
