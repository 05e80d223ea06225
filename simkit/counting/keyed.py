"""Sums over units for each of many keys, in a hash table. Nothing here knows the game.

A key's home follows from its last bits. If another has that slot, it gets a spare one.
"""

from typing import Annotated

from simkit.native.bits import either, rarely, shift_down, times
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int32, Record
from simkit.rules.ruleset import MAX_MATCH_DEALS

KEY_BITS = 8  # a slot's code is its key, then six bits for its measure and two for its owner
WIDE = 63
"""The last measure, which alone may have many keys without being slow."""
_HOMES, _WIDE_HOMES = 1 << 10, 1 << 15  # for the keys and owners of a measure
_SPARES_FROM = WIDE * (_HOMES + 1) + _WIDE_HOMES
_SPARE_BITS = 16
MOST_USED = 1 << _SPARE_BITS
"""A batch takes far fewer slots than half of these, and the table is emptied at half."""
_SCATTER = 0x2545F4914F6CDD1D


class Slot(Record):
    code: int
    total: int
    squares: int
    cross: int
    unit: int  # the latest that came here, with its sum and its base so far
    value: int
    base: int


class Keyed(Record):
    unit: int  # any number that is new for each unit, and above 0
    size: int
    used: Annotated[Array[Int32], MOST_USED]  # the slots that have a code
    spares: Annotated[Array[Int32], MOST_USED]  # by the hash of a code, or 0
    slots: Annotated[Array[Slot], _SPARES_FROM + MOST_USED]


class StepSlots(Record):
    """The slots that one measure has met in this unit."""

    size: int
    slots: Annotated[Array[Int32], 4 * MAX_MATCH_DEALS]


@routine
def _search(keyed: Keyed, code: int, number: int) -> int:
    """The slot of a code that is not at its home, `number`."""
    if keyed.slots[number].code:
        place = shift_down(times(code, _SCATTER), 64 - _SPARE_BITS)
        while keyed.spares[place]:
            if keyed.slots[keyed.spares[place]].code == code:
                return keyed.spares[place]
            place = place + 1 & MOST_USED - 1
        number = keyed.spares[place] = _SPARES_FROM + keyed.size
    if keyed.size == MOST_USED - 1:
        raise ValueError("these are not the rows of real deals")
    keyed.slots[number].code, keyed.used[keyed.size] = code, number
    keyed.size += 1
    return number


@inline
def _find(keyed: Keyed, measure: int, owner: int, key: int) -> int:
    """The slot of a measure's key. Measures are numbered from 1, so no code is 0."""
    code, homes = key << KEY_BITS | measure << 2 | owner, _WIDE_HOMES if measure == WIDE else _HOMES
    home = measure * (_HOMES + 1) + (4 * key + owner & homes - 1)  # odd, to spread over the cache
    if keyed.slots[home].code == code:
        return home
    rarely()
    return _search(keyed, code, home)


@inline
def count(keyed: Keyed, measure: int, owner: int, key: int, base: int) -> None:
    """Count one more thing with this key, in a unit whose whole base is given."""
    slot = keyed.slots[_find(keyed, measure, owner, key)]
    before = either(slot.unit == keyed.unit, slot.value, 0)
    slot.unit, slot.value = keyed.unit, before + 1
    slot.total += 1
    slot.squares += 2 * before + 1
    slot.cross += base


@routine
def add(keyed: Keyed, measure: int, owner: int, key: int, value: int, base: int) -> None:
    """Add to a measure and to its base, which has the same key."""
    slot = keyed.slots[_find(keyed, measure, owner, key)]
    if slot.unit != keyed.unit:
        slot.unit, slot.value, slot.base = keyed.unit, 0, 0
    slot.total += value
    slot.squares += (2 * slot.value + value) * value
    slot.cross += (slot.value + value) * base + value * slot.base
    slot.value += value
    slot.base += base


@inline
def step(keyed: Keyed, met: StepSlots, measure: int, owner: int, key: int, base: int) -> None:
    """Count a step of "how many things have at most this key". Running sums give its moments.

    A unit's count rises from k - 1 to k at its k-th lowest thing, and its square by 2k - 1. So
    each thing adds 1 to the squares, and each pair adds 2 at the higher of its keys.
    """
    number = _find(keyed, measure, owner, key)
    slot = keyed.slots[number]
    slot.total += 1
    slot.squares += 1
    slot.cross += base
    for place in range(met.size):
        code = keyed.slots[met.slots[place]].code
        higher = either(code > slot.code, met.slots[place], number)
        keyed.slots[higher].squares += 2 * int(code & 3 == owner)
    met.slots[met.size] = number
    met.size += 1
