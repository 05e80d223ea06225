"""A strategy card's lines as compiled code reads them: clauses, each a range for every fact.

The clauses lie side by side in the lanes of a vector, so a fact is tested for all of them at once.
"""

from typing import Annotated

from simkit.native.bit_sets import members
from simkit.native.jit import inline
from simkit.native.lanes import Shorts64, bits_of, filled, lane_sum, lanes_above, load
from simkit.native.records import Array, Int16, Record
from simkit.strategies.blitz.facts import PLACES

MAX_CLAUSES = 64


class Lines(Record):
    lows: Annotated[Array[Int16], PLACES * MAX_CLAUSES]  # by fact and clause
    highs: Annotated[Array[Int16], PLACES * MAX_CLAUSES]
    points: Annotated[Array[Int16], MAX_CLAUSES]
    asked: Annotated[Array[int], MAX_CLAUSES]  # the set of an option's facts in each clause
    clauses: int  # the set of those in use
    option_facts: int  # the set of those that any clause asks about
    situation_facts: int  # the same, counted from the first of the situation


@inline
def clauses_met(lines: Lines, facts: Array[Int16], first: int, asked: int) -> int:
    """The set of the clauses that a set of facts, counted from `first`, doesn't rule out."""
    met = lines.clauses
    for fact in members(asked):
        value, at = facts[first + fact], (first + fact) * MAX_CLAUSES
        met &= ~lanes_above(load(Shorts64, lines.lows, at), value)
        met &= lanes_above(load(Shorts64, lines.highs, at), value - 1)
    return met


@inline
def points_of_clauses(lines: Lines, clauses: int) -> int:
    total: int = lane_sum(bits_of(clauses) * load(Shorts64, lines.points, 0))
    return total


@inline
def points_by_card(lines: Lines, clauses: int, by_card: Array[Int16]) -> Shorts64:
    """Every card's points from some clauses. Here the lanes are the cards."""
    points = filled(Shorts64, 0)
    for clause in members(clauses):
        cards = -1
        for place in members(lines.asked[clause]):
            values, at = load(Shorts64, by_card, place * 64), place * MAX_CLAUSES + clause
            cards &= lanes_above(values, lines.lows[at] - 1) & ~lanes_above(values, lines.highs[at])
        points += bits_of(cards) * lines.points[clause]
    return points
