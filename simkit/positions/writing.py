"""Writing what the seat to move knows as a position file."""

import json
from typing import Any

from simkit.cards import JOKER_CARD, RANK_NAMES, card_name
from simkit.engine.cardsets import CARD_LIMIT, Cards
from simkit.engine.convert import listed
from simkit.engine.state import AFTER_TAKE, TURN_PILE, Position, Side
from simkit.rules import Rules


def cards_of(hand: Cards | Any) -> list[int]:
    """A hand's cards in rising order."""
    planes = (hand.once, hand.twice, hand.thrice)
    cards = [card for card in range(CARD_LIMIT) for plane in planes if plane >> card & 1]
    jokers = hand.ranks >> JOKER_CARD & 15
    return sorted([card for card in cards if card != JOKER_CARD] + [JOKER_CARD] * jokers)


def position_text(position: Position, rules: Rules) -> str:
    return "hand = " + " ".join(map(card_name, cards_of(position.hand)))
