"""Steps a second of the environments on one core, beside two gin rummies stepped from Python.

    pip install -e ".[bench,rl]"
    python benchmarks/environments.py

Every step is a random legal action and brings an observation and a mask. Choosing the action is
not timed. The yardstick is that of speed.py.
"""

import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from measuring import CORES
from speed import yardstick

import simkit.env

ROUNDS, SECONDS, TABLES = 15, 0.3, 1024
random = np.random.default_rng(1)
Step = Callable[[], tuple[int, float]]  # makes some steps, and gives their number and seconds


def vector(game: str) -> Step:
    env = simkit.env.vector(game, TABLES, "greedy")
    seen = [env.reset(seed=1)[0]]

    def step() -> tuple[int, float]:
        mask = seen[0]["action_mask"]
        tables, allowed = np.divmod(np.flatnonzero(mask.view(bool)), mask.shape[1])
        counts = np.bincount(tables)
        actions = allowed[counts.cumsum() - 1 - random.integers(counts)]
        began = time.perf_counter()
        seen[0] = env.step(actions)[0]
        return TABLES, time.perf_counter() - began

    return step


def pettingzoo(env: Any) -> Step:
    env.reset(seed=1)
    seen = [env.last()]

    def step() -> tuple[int, float]:
        action = random.choice(np.flatnonzero(seen[0][0]["action_mask"]))
        began = time.perf_counter()
        env.step(action)
        if any(env.terminations.values()) or any(env.truncations.values()):
            env.reset()
        seen[0] = env.last()
        return 1, time.perf_counter() - began

    return step


def openspiel() -> Step:
    from open_spiel.python import rl_environment

    env = rl_environment.Environment("gin_rummy")
    seen = [env.reset()]

    def step() -> tuple[int, float]:
        now = seen[0].observations
        action = random.choice(now["legal_actions"][now["current_player"]])
        began = time.perf_counter()
        seen[0] = env.step([action])
        if seen[0].last():
            seen[0] = env.reset()
        return 1, time.perf_counter() - began

    return step


def rlcard() -> Step:
    """PettingZoo's gin rummy was a wrapper of this one, and is no longer part of it."""
    from rlcard import make

    env = make("gin-rummy")
    seen = [env.reset()[0]]

    def step() -> tuple[int, float]:
        action = random.choice(list(seen[0]["legal_actions"]))
        began = time.perf_counter()
        seen[0] = env.step(action)[0]
        if env.is_over():
            seen[0] = env.reset()[0]
        return 1, time.perf_counter() - began

    return step


def rate(step: Step) -> float:
    steps, seconds = 0, 0.0
    while seconds < SECONDS:
        more, took = step()
        steps, seconds = steps + more, seconds + took
    return steps / seconds


def main() -> None:
    os.sched_setaffinity(0, CORES[:1])
    steps = {
        "vector, Manzana": vector("manzana"),
        "vector, Samba": vector("samba"),
        "aec, Manzana": pettingzoo(simkit.env.aec("manzana")),
        "OpenSpiel's gin rummy": openspiel(),
        "RLCard's gin rummy": rlcard(),
    }
    for name, step in steps.items():
        rate(step)
        rounds = [(yardstick()[0], rate(step), yardstick()[0]) for _ in range(ROUNDS)]
        ratios = [2 * own / (before + after) for before, own, after in rounds]
        print(
            f"{name:24}{statistics.median(own for _, own, _ in rounds):12,.0f} steps a second, "
            f"{statistics.median(ratios):.3g}× the yardstick "
            f"({min(ratios):.3g} to {max(ratios):.3g})"
        )


if __name__ == "__main__":
    main()
