"""A network's floats: where they start, and how they become the whole numbers that play."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simkit.learning.descent import Weights
from simkit.policies.networks import QuantizedNetwork
from simkit.rules.ruleset import Rules
from simkit.strategies.master.features import GRIDS
from simkit.strategies.master.network import HIDDEN, SUM_BITS, WEIGHT_BITS

Floats = NDArray[np.float32]
_SUM_SCALE, _WEIGHT_SCALE = 1 << SUM_BITS, 1 << WEIGHT_BITS
_SCALES = (_SUM_SCALE, _WEIGHT_SCALE, _SUM_SCALE, _WEIGHT_SCALE)
_LARGEST = (1 << 15) - 1
_SMALL_GRID = 500  # rows
_ROW_SPREAD = 0.05


class Layers(NamedTuple):
    """As `QuantizedNetwork`."""

    rows: Floats
    weights: Floats
    biases: Floats
    outputs: Floats


def random_layers(inputs: int, width: int, random: np.random.Generator) -> Layers:
    """Only the rows of small grids start at random. In a large one many are seldom met, and they
    would stay noise."""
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
    """The record's own memory, as arrays."""
    record: Any = weights
    rows = record.rows[: inputs * weights.width].reshape(inputs, -1)
    second = record.weights[: HIDDEN * weights.width].reshape(HIDDEN, -1)
    return Layers(rows, second, record.biases, record.outputs)


def unit_for(rules: Rules) -> int:
    """Points for an output of 1: enough to keep the sums small under the largest bonuses."""
    return max(
        1000, rules.clean_bonus, rules.dirty_bonus, rules.samba_bonus // 2, rules.wild_bonus // 2
    )
