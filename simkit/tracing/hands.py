"""The hands as they were dealt, before red threes were replaced. No deal is played for this."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simkit.cards import BLACK_THREE, JOKER, RED_THREE
from simkit.engine.cards_and_sides import side_of
from simkit.engine.columns import Column, fields_of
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
from simkit.native.records import Array, Record, clear, scratch
from simkit.rules.ruleset import Rules


class DealtHands:
    """What a side was dealt. At a table of four or six, a count covers all its hands."""

    dealt_wilds = Column(
        "int16",
        "wilds in the side's hands as dealt, before red threes were replaced",
        "wilds dealt",
    )
    dealt_jokers = Column("int16", "jokers among them", "jokers dealt")
    dealt_pairs = Column("int16", "natural ranks of which a hand had just two cards", "pairs dealt")
    dealt_triples = Column(
        "int16", "natural ranks of which a hand had three or more", "triples dealt"
    )
    dealt_longest_run = Column(
        "int16",
        "the most consecutive naturals of a suit in one of the hands",
        "longest run dealt",
        "cards",
    )
    dealt_red_threes = Column("int16", "red threes", "red threes dealt")
    dealt_black_threes = Column("int16", "black threes", "black threes dealt")
    dealt_points = Column("int16", "the points of all the cards", "points dealt", "points")


class HandRow(Record, DealtHands, fields=fields_of(DealtHands)):
    pass


@inline
def _longest_run(hand: Cards) -> int:
    cards, length = hand.once & NATURALS, 0
    while cards:
        cards &= cards >> 4
        length += 1
    return length


@routine
def count_hands(
    game: Game, seed: int, units: Array[int], indices: Array[int], rows: Array[HandRow]
) -> None:
    """Adds the hands to `rows`, which start at zero and go by deal and side."""
    table, hand, rules = scratch(Table), scratch(Cards), game.rules
    table.position.rules.players = rules.players
    for row in range(len(units)):
        shuffle_pack(table, game, deal_key(seed, units[row], indices[row]), 0)
        for seat in range(rules.players):
            clear(hand)
            for _ in range(rules.hand_size):
                put(hand, pop(table.stock))
            to: Any = rows[2 * row + side_of(seat)]
            naturals = hand.ranks & NATURALS
            to.dealt_wilds += wild_count(hand.ranks)
            to.dealt_jokers += count(hand.ranks, JOKER)
            to.dealt_pairs += bit_count(at_least(naturals, 2) & ~at_least(naturals, 3))
            to.dealt_triples += bit_count(at_least(naturals, 3))
            to.dealt_longest_run = max(to.dealt_longest_run, _longest_run(hand))
            to.dealt_red_threes += count(hand.ranks, RED_THREE)
            to.dealt_black_threes += count(hand.ranks, BLACK_THREE)
            to.dealt_points += points_of(hand.ranks)


def dealt_hands(rules: Rules, seed: int, units: ArrayLike, indices: ArrayLike) -> Any:
    """A NumPy array with a `HandRow` for each side of each of these deals."""
    places: list[Any] = [np.ascontiguousarray(numbers, np.int64) for numbers in (units, indices)]
    rows: Any = np.zeros(2 * len(places[0]), HandRow.dtype)
    count_hands(game_of(rules), as_signed(seed), places[0], places[1], rows)
    return rows
