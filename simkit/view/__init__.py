"""All that a policy file imports. The built-in strategies are written with the same names."""

from simkit.cards import (
    ACE,
    BLACK_THREE,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACK,
    JOKER,
    KING,
    NO_CARD,
    QUEEN,
    RED_THREE,
    SPADES,
    TWO,
    card_name,
)
from simkit.engine.melds import CLEAN_CANASTA, DIRTY_CANASTA, SAMBA, WILD_CANASTA
from simkit.engine.state import NONE, PILE, STOCK, TOP
from simkit.view.arguments import (
    THEM,
    US,
    Between,
    card_of,
    is_black_three,
    is_natural,
    is_wild,
    points,
    rank_of,
    suit_of,
)
from simkit.view.knowledge import Counting, Hand, Pile
from simkit.view.playing import Goals, Plays, Tabling
from simkit.view.table import Seats, Sides

__all__ = [
    "ACE",
    "BLACK_THREE",
    "CLEAN_CANASTA",
    "CLUBS",
    "DIAMONDS",
    "DIRTY_CANASTA",
    "HEARTS",
    "JACK",
    "JOKER",
    "KING",
    "NONE",
    "NO_CARD",
    "PILE",
    "QUEEN",
    "RED_THREE",
    "SAMBA",
    "SPADES",
    "STOCK",
    "THEM",
    "TOP",
    "TWO",
    "US",
    "WILD_CANASTA",
    "Between",
    "View",
    "card_name",
    "card_of",
    "is_black_three",
    "is_natural",
    "is_wild",
    "points",
    "rank_of",
    "suit_of",
]


class View(Hand, Pile, Counting, Sides, Seats, Goals, Tabling, Plays):
    """What the seat to move may know, and the plays that it can make."""
