"""The network, in whole numbers: the sum of a position's rows, a hidden layer, and a value.

A candidate turn changes few rows, so its sum is made from that of a position that was just read.
"""

from typing import Annotated

from simkit.inference.weights import OpponentModel
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.lanes import (
    Ints32,
    Shorts64,
    filled,
    lane_max,
    lane_sum,
    lanes_unlike,
    load,
    load_pair,
    pair_products,
    store,
)
from simkit.native.records import Array, Int16, Int32, Record, scratch
from simkit.strategies.master.features import BASIC_SLOTS, ROW_MASK, ROWS, SLOTS

BLOCK = 64  # the width of the first layer is a multiple of this
MAX_WIDTH = 256
HIDDEN = 32
SUM_BITS, WEIGHT_BITS = 11, 10  # binary places in the two layers' outputs, and in their weights
DIRECT_BITS = 2  # a quarter of the first sum goes straight to the value
TICK_BITS = 4
POINT = 1 << TICK_BITS
"""Values are counted in ticks, and a point has this many."""


class Network(Record):
    rows: Annotated[Array[Int16], ROWS * MAX_WIDTH]  # each `width` long
    weights: Annotated[Array[Int16], MAX_WIDTH * HIDDEN]  # by pair of inputs, hidden unit, input
    biases: Annotated[Array[Int32], HIDDEN]
    outputs: Annotated[Array[Int32], HIDDEN]
    opponent_model: OpponentModel
    slots: int  # which tells its sets of features
    width: int
    unit: int  # the points for which its output is 1


class Accumulator(Record):
    """A position as the network sees it."""

    sums: Annotated[Array[Int16], MAX_WIDTH]
    rows: Annotated[Array[Int16], SLOTS]
    shorts: int  # our groups, as `group_shapes` gives them
    wild_states: int
    lead: int  # on the table, in points. The network adds what is still to come
    value: int


@inline
def reads_hands(network: Network) -> bool:
    return network.slots > BASIC_SLOTS


@inline
def _row(network: Network, accumulator: Accumulator, slot: int, block: int) -> Shorts64:
    return load(Shorts64, network.rows, (accumulator.rows[slot] & ROW_MASK) * network.width + block)


@inline
def add_up(network: Network, accumulator: Accumulator) -> None:
    """Sum an accumulator's rows from nothing."""
    for block in range(0, network.width, BLOCK):
        sums = filled(Shorts64, 0)
        for slot in range(network.slots):
            sums += _row(network, accumulator, slot, block)
        store(accumulator.sums, block, sums)


@inline
def _changed(accumulator: Accumulator, before: Accumulator, first: int) -> int:
    return lanes_unlike(load(Shorts64, accumulator.rows, first), load(Shorts64, before.rows, first))


@inline
def add_changes(network: Network, accumulator: Accumulator, before: Accumulator) -> None:
    """Sum an accumulator's rows from the sums of another position of the same turn."""
    basic, others = _changed(accumulator, before, 0), 0
    if reads_hands(network):
        others = _changed(accumulator, before, SLOTS - 64) >> 64 - (SLOTS - BASIC_SLOTS)
        others &= (1 << network.slots - BASIC_SLOTS) - 1
    for block in range(0, network.width, BLOCK):
        sums = load(Shorts64, before.sums, block)
        for slots, first in ((basic, 0), (others, BASIC_SLOTS)):
            while slots:
                slot, slots = first + lowest_bit(slots), without_lowest(slots)
                sums += _row(network, accumulator, slot, block) - _row(network, before, slot, block)
        store(accumulator.sums, block, sums)


@inline
def _weighted(network: Network, active: Accumulator, first: int) -> Ints32:
    """What two neighbouring sums add to the hidden layer."""
    weights = load(Shorts64, network.weights, first * HIDDEN)
    return pair_products(load_pair(active.sums, first), weights)


@routine
def evaluate(network: Network, accumulator: Accumulator) -> int:
    """The value of an accumulator whose rows are summed."""
    active, hidden = scratch(Accumulator), load(Ints32, network.biases, 0)
    for block in range(0, network.width, BLOCK):
        store(active.sums, block, lane_max(load(Shorts64, accumulator.sums, block), 0))
    # Four totals, since each addition must wait for the one before it.
    second = third = fourth = filled(Ints32, 0)
    for first in range(0, network.width, 8):
        hidden += _weighted(network, active, first)
        second += _weighted(network, active, first + 2)
        third += _weighted(network, active, first + 4)
        fourth += _weighted(network, active, first + 6)
    hidden += second + third + fourth
    output: int = lane_sum(lane_max(hidden >> WEIGHT_BITS, 0) * load(Ints32, network.outputs, 0))
    output += accumulator.sums[0] << WEIGHT_BITS - DIRECT_BITS
    to_come = output * network.unit >> SUM_BITS + WEIGHT_BITS - TICK_BITS
    accumulator.value = accumulator.lead * POINT + to_come
    return accumulator.value
