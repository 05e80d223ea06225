"""The network in floats, and the steps of gradient descent that move it towards its targets."""

from typing import Annotated

from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.lanes import (
    Floats32,
    Floats64,
    filled,
    lane_max,
    lane_min,
    lane_sum,
    lanes_above,
    load,
    store,
    where_positive,
)
from simkit.native.records import Array, Float32, Record, clear, scratch
from simkit.strategies.master.decision import JournalEntry
from simkit.strategies.master.features import NO_ROW, ROW_MASK, ROWS
from simkit.strategies.master.network import BLOCK, DIRECT_BITS, HIDDEN, MAX_WIDTH, POINT

LARGEST_ERROR = 1.5  # in the network's units. A rare huge result pulls no harder than this
DIRECT_SHARE = 0.5**DIRECT_BITS
LARGEST_SUM, RESTRAINT = 5.0, 0.05
"""A sum that strays beyond this is pulled back, since in whole numbers it wraps round at 16."""


class Weights(Record):
    """As `Network`, but the hidden layer's weights go by hidden unit and then by input."""

    rows: Annotated[Array[Float32], ROWS * MAX_WIDTH]
    weights: Annotated[Array[Float32], HIDDEN * MAX_WIDTH]
    biases: Annotated[Array[Float32], HIDDEN]
    outputs: Annotated[Array[Float32], HIDDEN]
    row_rates: Annotated[Array[Float32], ROWS]  # a rare row takes longer steps
    uses: Annotated[Array[int], ROWS]
    layer_rate: float
    slots: int
    width: int
    unit: int


class _Activity(Record):
    sums: Annotated[Array[Float32], MAX_WIDTH]
    active: Annotated[Array[Float32], MAX_WIDTH]
    hidden: Annotated[Array[Float32], HIDDEN]
    first: Annotated[Array[Float32], BLOCK]  # the direct sum's place, marked among the others


@inline
def _forward(weights: Weights, entry: JournalEntry, activity: _Activity) -> float:
    width = weights.width
    for block in range(0, width, BLOCK):
        sums = filled(Floats64, 0.0)
        for slot in range(weights.slots):
            sums += load(Floats64, weights.rows, (entry.rows[slot] & ROW_MASK) * width + block)
        store(activity.sums, block, sums)
        store(activity.active, block, lane_max(sums, 0.0))
    for unit in range(HIDDEN):
        products = filled(Floats64, 0.0)
        for block in range(0, width, BLOCK):
            inputs = load(Floats64, activity.active, block)
            products += inputs * load(Floats64, weights.weights, unit * width + block)
        activity.hidden[unit] = max(weights.biases[unit] + lane_sum(products), 0.0)
    output: float = lane_sum(
        load(Floats32, activity.hidden, 0) * load(Floats32, weights.outputs, 0)
    )
    return output + DIRECT_SHARE * activity.sums[0]


@inline
def _backward(weights: Weights, entry: JournalEntry, activity: _Activity, error: float) -> None:
    width, step = weights.width, error * weights.layer_rate
    hidden, outputs = load(Floats32, activity.hidden, 0), load(Floats32, weights.outputs, 0)
    for block in range(0, width, BLOCK):
        active, pull = load(Floats64, activity.active, block), filled(Floats64, 0.0)
        units = lanes_above(hidden, 0.0)
        while units:
            unit = lowest_bit(units)
            old = load(Floats64, weights.weights, unit * width + block)
            pull += old * weights.outputs[unit]
            store(
                weights.weights, unit * width + block, old + active * (step * weights.outputs[unit])
            )
            units = without_lowest(units)
        pull = where_positive(pull, active)
        if block == 0:
            pull += load(Floats64, activity.first, 0)
        sums = load(Floats64, activity.sums, block)
        excess = sums - lane_min(lane_max(sums, -LARGEST_SUM), LARGEST_SUM)
        pull = pull * error - excess * RESTRAINT
        for slot in range(weights.slots):
            row = entry.rows[slot] & ROW_MASK
            if row != NO_ROW:
                old = load(Floats64, weights.rows, row * width + block)
                store(weights.rows, row * width + block, old + pull * weights.row_rates[row])
    biases = load(Floats32, weights.biases, 0)
    store(weights.biases, 0, biases + where_positive(outputs, hidden) * step)
    store(weights.outputs, 0, outputs + hidden * step)


@routine
def descend(weights: Weights, entries: Array[JournalEntry], order: Array[int]) -> None:
    """A step for each entry, in this order."""
    activity = scratch(_Activity)
    clear(activity.first)
    activity.first[0] = DIRECT_SHARE
    for place in range(len(order)):
        entry = entries[order[place]]
        target = (entry.target - entry.lead * POINT) / (POINT * weights.unit)
        error = target - _forward(weights, entry, activity)
        _backward(weights, entry, activity, min(max(error, -LARGEST_ERROR), LARGEST_ERROR))
        for slot in range(weights.slots):
            weights.uses[entry.rows[slot] & ROW_MASK] += 1
