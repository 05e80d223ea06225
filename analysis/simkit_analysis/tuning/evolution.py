"""CMA-ES over a policy's parameters, rebuilt from its record of past generations."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from cmaes import CMA

from simkit.policies.parameters import MAX_WHOLE, Parameter, Value
from simkit_analysis.tuning.plan import Generation

Settings = dict[str, Value]


class Axis(NamedTuple):
    """A parameter's range, laid along 0 to 1. Each whole value gets a stretch of equal length."""

    kind: type
    low: float
    high: float

    def position(self, value: Value) -> float:
        if self.kind is float:
            return (value - self.low) / (self.high - self.low)
        return (value - self.low + 0.5) / (self.high - self.low + 1)

    def value(self, position: float) -> Value:
        if self.kind is float:
            value = float(f"{self.low + position * (self.high - self.low):.5g}")
            return float(min(max(value, self.low), self.high))
        whole = int(min(self.low + int(position * (self.high - self.low + 1)), self.high))
        return bool(whole) if self.kind is bool else whole


def axis_of(parameter: Parameter) -> Axis:
    """A parameter's axis, which without a declared range reaches twice the value's size from it."""
    reach = 2 * max(abs(parameter.value), 1)
    low = parameter.low if math.isfinite(parameter.low) else parameter.value - reach
    high = parameter.high if math.isfinite(parameter.high) else parameter.value + reach
    low, high = max(low, -MAX_WHOLE), min(high, MAX_WHOLE)
    if parameter.kind is float:
        return Axis(float, low, high)
    return Axis(parameter.kind, math.ceil(low), math.floor(high))


class Evolution:
    """A search that starts at `start`, with steps of `step` times each parameter's range."""

    def __init__(
        self,
        axes: Mapping[str, Axis],
        start: Mapping[str, Value],
        *,
        step: float,
        population: int,
        seed: int,
        history: Sequence[Generation] = (),
    ) -> None:
        self._axes, self._seed = axes, seed
        origin = np.array([axis.position(start[name]) for name, axis in axes.items()])
        self._cma = CMA(origin, step, population_size=population)
        self._centres = [_reflected(origin)]
        for generation in history:
            self._learn(generation)

    def advance(self, score: Callable[[list[Settings]], list[float]]) -> Generation:
        """Draw a generation, have it scored, and move towards its better half."""
        entropy = np.random.SeedSequence([self._seed, self._cma.generation])
        self._cma.reseed_rng(int(entropy.generate_state(1)[0]))
        points = [self._cma.ask() for _ in range(self._cma.population_size)]
        scores = score([self._settings(_reflected(point)) for point in points])
        generation = Generation([point.tolist() for point in points], scores)
        self._learn(generation)
        return generation

    def best(self, generations: int | None = None) -> Settings:
        """The search's centre, averaged over the last quarter of its generations.

        The best-scoring candidate is mostly the luckiest, and the last centre still wanders.
        `generations` asks what the answer was after so many.
        """
        done = self._cma.generation if generations is None else generations
        recent = self._centres[: done + 1][-max(1, done // 4) :]
        return self._settings(np.mean(recent, axis=0))

    def _learn(self, generation: Generation) -> None:
        scored = zip(generation.points, generation.scores, strict=True)
        self._cma.tell([(np.array(point), -score) for point, score in scored])
        self._centres.append(_reflected(self._cma.mean))

    def _settings(self, point: np.ndarray) -> Settings:
        axes = self._axes.items()
        return {name: axis.value(float(x)) for (name, axis), x in zip(axes, point, strict=True)}


def _reflected(point: np.ndarray) -> np.ndarray:
    """Mirror a point into range, since redrawing until many parameters are in range never ends."""
    return np.asarray(1 - np.abs(1 - point % 2))
