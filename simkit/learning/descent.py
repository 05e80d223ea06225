"""The network in floats: its start, its gradient descent, and its rounding to whole numbers."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simkit.native.bit_sets import members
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
from simkit.policies.networks import QuantizedNetwork
from simkit.rules.ruleset import Rules
from simkit.strategies.master.decision import JournalEntry
from simkit.strategies.master.features import GRIDS, NO_ROW, ROW_MASK, ROWS
from simkit.strategies.master.network import (
    BLOCK,
    DIRECT_BITS,
    HIDDEN,
    MAX_WIDTH,
    POINT,
    SUM_BITS,
    WEIGHT_BITS,
)

LARGEST_ERROR = 1.5  # in the network's units. A rare huge result pulls no harder than this
DIRECT_SHARE = 0.5**DIRECT_BITS
LARGEST_SUM, RESTRAINT = 5.0, 0.05
"""A sum that strays beyond this is pulled back, since in whole numbers it wraps round at 16."""

Floats = NDArray[np.float32]
_SUM_SCALE, _WEIGHT_SCALE = 1 << SUM_BITS, 1 << WEIGHT_BITS
_SCALES = (_SUM_SCALE, _WEIGHT_SCALE, _SUM_SCALE, _WEIGHT_SCALE)
_LARGEST = (1 << 15) - 1
_SMALL_GRID = 500  # rows
_ROW_SPREAD = 0.05


class Weights(Record):
    """A `Network` in floats, whose hidden layer's weights go by hidden unit and then by input."""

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
        for unit in members(lanes_above(hidden, 0.0)):
            old = load(Floats64, weights.weights, unit * width + block)
            pull += old * weights.outputs[unit]
            store(
                weights.weights, unit * width + block, old + active * (step * weights.outputs[unit])
            )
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
    """Take a step of gradient descent for each entry, in this order."""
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


class Layers(NamedTuple):
    """The layers of a `QuantizedNetwork`, in floats."""

    rows: Floats
    weights: Floats
    biases: Floats
    outputs: Floats


def random_layers(inputs: int, width: int, random: np.random.Generator) -> Layers:
    """Layers to start from. Only small grids start at random, as rare rows would stay noise."""
    grids = [np.zeros((1, width))]
    for axes in GRIDS.axes[1:]:
        if sum(map(len, grids)) == inputs:
            break
        places = np.indices(list(axes.values())).reshape(len(axes), -1).T
        slopes = (places / (np.array(list(axes.values())) - 1)).clip(0, 1) - 0.3
        spread = _ROW_SPREAD if len(places) <= _SMALL_GRID else 0.0
        grids.append(slopes @ random.normal(0, spread, (len(axes), width)))
    rows = np.concatenate(grids)
    rows[:, 0] = 0
    weights = random.normal(0, width**-0.5, (HIDDEN, width))
    layers: list[Any] = [rows, weights, np.full(HIDDEN, 0.1), np.resize([0.25, -0.25], HIDDEN)]
    return Layers(*(layer.astype(np.float32) for layer in layers))


def layers_of(
    numbers: QuantizedNetwork, inputs: int, width: int, random: np.random.Generator
) -> Layers:
    """A trained network's floats. New inputs, and units that make it wider, start with no say."""
    rows, weights, biases, outputs = (
        (layer / scale).astype(np.float32)
        for layer, scale in zip(numbers[:4], _SCALES, strict=True)
    )
    rows = np.pad(rows, ((0, inputs - len(rows)), (0, 0)))
    if extra := width - numbers.width:
        rows = np.hstack([rows, random_layers(inputs, extra + 1, random).rows[:, 1:]])
        weights = np.hstack([weights, np.zeros((HIDDEN, extra), np.float32)])
    return Layers(rows, weights, biases, outputs)


def rounded(layers: Layers, unit: int) -> QuantizedNetwork:
    def whole(layer: Floats, scale: int) -> NDArray[np.int16]:
        scaled = layer * scale
        return np.rint(scaled.clip(-_LARGEST, _LARGEST, out=scaled), out=scaled).astype(np.int16)

    rows, weights, biases, outputs = map(whole, layers, _SCALES)
    return QuantizedNetwork(rows, weights, biases, outputs, unit)


def windows_on(weights: Weights, inputs: int) -> Layers:
    """The layers of a record, as arrays that share its memory."""
    record: Any = weights
    rows = record.rows[: inputs * weights.width].reshape(inputs, -1)
    second = record.weights[: HIDDEN * weights.width].reshape(HIDDEN, -1)
    return Layers(rows, second, record.biases, record.outputs)


def unit_for(rules: Rules) -> int:
    """Points for an output of 1: enough to keep the sums small under the largest bonuses."""
    return max(
        1000, rules.clean_bonus, rules.dirty_bonus, rules.samba_bonus // 2, rules.wild_bonus // 2
    )
