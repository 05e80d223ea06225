"""Making one group of several and of cards from the hand, where a canasta takes no wilds.

The order of the plays then matters: wilds may have to go on the parts before they are joined.
"""

from simkit.engine.melds import length_of, wild_limit
from simkit.engine.plans.laying import build_group
from simkit.engine.plays import join
from simkit.engine.state import Options, Position, Side, own_side
from simkit.native.bits import highest_bit, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Record, scratch


class Shares(Record):
    """The cards that the last group gets before the last join, and those that the rest get."""

    naturals: int
    wilds: int
    rest_naturals: int
    rest_wilds: int


@inline
def _can_join(rules: Options, rank: int, one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Each part is its naturals and its wilds."""
    for (naturals, wilds), other_wilds in ((one, other[1]), (other, one[1])):
        if wilds > wild_limit(rules, rank, naturals):
            return False
        if other_wilds and naturals + wilds >= rules.canasta_size:
            return False
    return one[1] + other[1] <= wild_limit(rules, rank, one[0] + other[0])


@routine
def find_shares(
    rules: Options, side: Side, groups: int, naturals: int, wilds: int, shares: Shares
) -> bool:
    """For two unfinished groups or more, whose whole will be legal. False if no order is."""
    last, rest = side.melds[highest_bit(groups)], groups & ~(1 << highest_bit(groups))
    tabled = tabled_wilds = 0
    while rest:
        tabled += side.melds[lowest_bit(rest)].naturals
        tabled_wilds += side.melds[lowest_bit(rest)].wilds
        rest = without_lowest(rest)
    length = tabled + tabled_wilds
    if length >= rules.canasta_size:
        return False  # a canasta gains nothing by another join
    for before in range(naturals + 1):
        # The wilds can wait only if the join makes no canasta.
        can_wait = length + length_of(last) + before < rules.canasta_size
        for own in range(before + 1):
            for own_wilds in range(-int(can_wait), wilds + 1):
                shares.naturals, shares.rest_naturals = own, before - own
                shares.wilds = max(own_wilds, 0)
                shares.rest_wilds = wilds - own_wilds if own_wilds >= 0 else 0
                one = last.naturals + own, last.wilds + shares.wilds
                other = tabled + shares.rest_naturals, tabled_wilds + shares.rest_wilds
                if _can_join(rules, last.rank, one, other):
                    return True
    return False


@inline
def _add(position: Position, number: int, naturals: int, wilds: int) -> None:
    if naturals + wilds:
        build_group(position, number, own_side(position).melds[number].rank, naturals, wilds)


@routine
def join_with_wilds(position: Position, groups: int, naturals: int, wilds: int) -> None:
    """Where `find_shares` is true, or where there is only one group."""
    target, last, shares = lowest_bit(groups), highest_bit(groups), scratch(Shares)
    if target != last:
        find_shares(position.rules, own_side(position), groups, naturals, wilds, shares)
        between = without_lowest(groups) & ~(1 << last)
        while between:
            join(position, lowest_bit(between), target)
            between = without_lowest(between)
        _add(position, target, shares.rest_naturals, shares.rest_wilds)
        _add(position, last, shares.naturals, shares.wilds)
        join(position, last, target)
        naturals -= shares.naturals + shares.rest_naturals
        wilds -= shares.wilds + shares.rest_wilds
    _add(position, target, naturals, wilds)
