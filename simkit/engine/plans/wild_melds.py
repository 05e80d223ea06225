"""Tabling wilds on their own, where the rules have wild melds."""

from simkit.cards import WILD_RANK
from simkit.engine.melds import NEW_MELD, may_start_group
from simkit.engine.pack.cardsets import wild_count
from simkit.engine.plans.laying import add_wilds, longest_open_group
from simkit.engine.plays import join
from simkit.engine.state import NO_LIMIT, Position, own_side
from simkit.native.bit_sets import members
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine


@inline
def _room(position: Position) -> int:
    """How many wilds the side's wild melds can still take."""
    side, room = own_side(position), 0
    for number in members(side.has.groups[WILD_RANK] & side.has.open):
        room += position.rules.canasta_size - side.melds[number].wilds
    return room


@routine
def meld_wilds(position: Position, wilds: int) -> bool:
    """Table just so many wilds, in as few new wild melds as will do. If that can't be, none."""
    rules, side, size, room = (
        position.rules,
        own_side(position),
        position.rules.canasta_size,
        _room(position),
    )
    new = max(wilds - room + size - 1, 0) // size
    most_new = NO_LIMIT if rules.twin_groups else int(may_start_group(rules, side, WILD_RANK))
    if new > most_new or 3 * new > wilds:
        return False
    on_old = min(room, wilds - 3 * new)
    wilds -= on_old
    while on_old and not position.fault:
        number = longest_open_group(position, WILD_RANK)
        cards = min(on_old, size - side.melds[number].wilds)
        add_wilds(position, number, cards)
        on_old -= cards
    for later in range(new - 1, -1, -1):
        cards = min(wilds - 3 * later, size)
        add_wilds(position, NEW_MELD, cards)
        wilds -= cards
    return True


@routine
def finish_wild_canasta(position: Position, most: int) -> bool:
    """Make the wild canasta that takes the fewest wilds from the hand, unless over `most`."""
    rules, side = position.rules, own_side(position)
    target = source = NEW_MELD
    length, melds = 0, side.has.groups[WILD_RANK] & side.has.open
    while melds:
        one, melds = lowest_bit(melds), without_lowest(melds)
        if side.melds[one].wilds > length:
            target, source, length = one, NEW_MELD, side.melds[one].wilds
        others = melds if rules.joins_groups else 0
        while others:
            other, others = lowest_bit(others), without_lowest(others)
            together = side.melds[one].wilds + side.melds[other].wilds
            if length < together <= rules.canasta_size:
                target, source, length = one, other, together
    short = rules.canasta_size - length
    if short > min(most, wild_count(position.hand.ranks)) or position.fault:
        return False
    if target == NEW_MELD and not may_start_group(rules, side, WILD_RANK):
        return False
    if source != NEW_MELD:
        join(position, source, target)
    if short:
        add_wilds(position, target, short)
    return True


@routine
def build_wild_meld(position: Position, least: int, spare: int) -> None:
    """Put up to `spare` wilds on the side's wild meld. A new one needs `least` of them."""
    rules, side, kept = position.rules, own_side(position), position.hand.size - spare
    while finish_wild_canasta(position, position.hand.size - kept):
        pass
    wilds = min(wild_count(position.hand.ranks), position.hand.size - kept)
    number = longest_open_group(position, WILD_RANK)
    may_start = wilds >= max(least, 3) and may_start_group(rules, side, WILD_RANK)
    if wilds > 0 and (number != NEW_MELD or may_start):
        add_wilds(position, number, wilds)
