"""The hands as they were dealt, before red threes were replaced. No deal is played for this."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simkit.cards import BLACK_THREE, JOKER, RED_THREE
from simkit.engine.cards_and_sides import side_of
from simkit.engine.convert import game_of
from simkit.engine.dealing import deal_key, shuffle_pack
from simkit.engine.pack.cardsets import (
    NATURALS,
    Cards,
    at_least,
    count,
    points_of,
    pop,
    put,
    wild_count,
)
from simkit.engine.pack.rng import as_signed
from simkit.engine.state import Game, Table
from simkit.native.bits import bit_count
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int16, clear, scratch
from simkit.rules.ruleset import Rules

HAND_FACTS = (
    "wilds",
    "jokers",
    "pairs",
    "triples",
    "longest_run",
    "red_threes",
    "black_threes",
    "points",
)
_WILDS, _JOKERS, _PAIRS, _TRIPLES, _RUN, _RED, _BLACK, _POINTS = range(len(HAND_FACTS))
_FACTS = len(HAND_FACTS)


@inline
def _longest_run(hand: Cards) -> int:
    cards, length = hand.once & NATURALS, 0
    while cards:
        cards &= cards >> 4
        length += 1
    return length


@routine
def count_hands(
    game: Game, seed: int, units: Array[int], indices: Array[int], facts: Array[Int16]
) -> None:
    """Adds the hands to `facts`, which starts at zero and goes by deal, side and fact."""
    table, hand, rules = scratch(Table), scratch(Cards), game.rules
    table.position.rules.players = rules.players
    for row in range(len(units)):
        shuffle_pack(table, game, deal_key(seed, units[row], indices[row]), 0)
        for seat in range(rules.players):
            clear(hand)
            for _ in range(rules.hand_size):
                put(hand, pop(table.stock))
            at, naturals = (2 * row + side_of(seat)) * _FACTS, hand.ranks & NATURALS
            facts[at + _WILDS] += wild_count(hand.ranks)
            facts[at + _JOKERS] += count(hand.ranks, JOKER)
            facts[at + _PAIRS] += bit_count(at_least(naturals, 2) & ~at_least(naturals, 3))
            facts[at + _TRIPLES] += bit_count(at_least(naturals, 3))
            facts[at + _RUN] = max(facts[at + _RUN], _longest_run(hand))
            facts[at + _RED] += count(hand.ranks, RED_THREE)
            facts[at + _BLACK] += count(hand.ranks, BLACK_THREE)
            facts[at + _POINTS] += points_of(hand.ranks)


def dealt_hands(rules: Rules, seed: int, units: ArrayLike, indices: ArrayLike) -> NDArray[np.int16]:
    """By deal, side and each of the `HAND_FACTS`."""
    places: list[Any] = [np.ascontiguousarray(numbers, np.int64) for numbers in (units, indices)]
    facts = np.zeros((len(places[0]), 2, _FACTS), np.int16)
    count_hands(game_of(rules), as_signed(seed), places[0], places[1], cast(Any, facts.reshape(-1)))
    return facts
