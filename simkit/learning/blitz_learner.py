"""`blitz`'s tables in training.

A round's deals are all played by one fixed copy of the tables, and their gradients are added up in
one order. So the result is the same on any number of threads.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simkit.engine.convert import game_of, tailor_for
from simkit.engine.state import Table
from simkit.engine.turn_loop import Player
from simkit.learning.blitz_practice import Lesson, practise_blitz
from simkit.learning.practice import WHOLE, Practice
from simkit.learning.sparring import TAILORED_DEALS, Sparring, opponents_blamed, set_practice
from simkit.policies.networks import (
    decode_tables,
    encode_tables,
    context_of,
    playing_with,
    shipped_network,
)
from simkit.policies.players import player_of
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, stored_rules
from simkit.runs.workers.pool import result_of
from simkit.strategies.blitz.choosing import Journal, Scorer
from simkit.strategies.blitz.tables import ENTRIES, MAX_ENTRY, TICKS, Tables
from simkit.strategies.library import MASTER

ROUND_DEALS, JOB_DEALS = 512, 64
FIRST_RATE, LAST_RATE = 1.5, 0.08  # points that an entry may move in a round
FIRST_TEMPERATURE, LAST_TEMPERATURE = 25.0, 8.0  # points
HEAD_START = 0.4  # of the fall in those two, for tables that have learnt before
FIRST_CARRY, LAST_CARRY = 0.5, 0.9
"""λ: the share of a later surprise that is laid to an earlier choice. The critic teaches quickly
but has its own faults, so it is trusted less and less."""
MOMENTUM, MEMORY, DAMPING = 0.7, 0.99, 2500.0  # of Adam
DECAY = 0.003  # of an entry, for each point of the rate
AVERAGED = 0.1  # of the training, over which the saved tables are a mean


class BlitzLearner:
    def __init__(self, rules: Rules, start: bytes | None, *, seed: int, deals: int) -> None:
        self._rules, self._seed, self._deals = rules, seed, deals
        self._head_start = HEAD_START if start else 0.0
        points = decode_tables(start) / TICKS if start else np.zeros(ENTRIES)
        self._points = points.astype(np.float32)
        self._average = self._points.copy()
        self._mean, self._square = np.zeros((2, ENTRIES), np.float32)
        self._tables: Any = Tables.new()
        self._tailor = tailor_for(rules, False) if deals >= TAILORED_DEALS else None
        self._player = self.player_of(playing_with(self.file, rules))
        critic = shipped_network(rules, MASTER)
        self._critic = context_of(critic)
        self._target = stored_rules(critic.game, critic.players, critic.rules).target
        self._spare = threading.local()

    def player_of(self, policy: Policy) -> Player:
        return player_of(policy, self._rules, self._tailor)

    @property
    def state(self) -> dict[str, NDArray[Any]]:
        """All that a stopped training needs in order to go on. Write into it to restore one."""
        return {
            "points": self._points,
            "average": self._average,
            "mean": self._mean,
            "square": self._square,
        }

    @property
    def file(self) -> bytes:
        """The average of the latest tables, which plays better than any one of them."""
        return encode_tables(_in_ticks(self._average), self._rules)

    def train(
        self, first: int, stop: int, sparring: Sparring, pool: Executor, tell: Callable[[int], None]
    ) -> None:
        """Play and learn from these deals of the training."""
        for start in range(first, stop, ROUND_DEALS):
            end = min(start + ROUND_DEALS, stop)
            self._tables.entries[:] = _in_ticks(self._points)
            jobs = [
                pool.submit(self._practise, at, min(at + JOB_DEALS, end), sparring)
                for at in range(start, end, JOB_DEALS)
            ]
            self._learn(sum(map(result_of, jobs)), start, end)
            tell(end)

    def _between(self, first: float, last: float, deal: int) -> float:
        progress = self._head_start + (1 - self._head_start) * deal / self._deals
        return float(first * (last / first) ** progress)

    def _practise(self, first: int, stop: int, sparring: Sparring) -> Any:
        if not hasattr(self._spare, "records"):
            self._spare.records = [
                kind.new() for kind in (Table, Practice, Lesson, Journal, Scorer)
            ]
        table, practice, lesson, journal, scorer = self._spare.records
        scorer.tables, scorer.journal = self._tables.pointer, journal.pointer
        journal.temperature = TICKS * self._between(FIRST_TEMPERATURE, LAST_TEMPERATURE, first)
        lesson.critic.network, lesson.target = self._critic[0].network, self._target
        set_practice(practice, self._player, scorer, sparring, self._seed, range(first, stop))
        practice.carry = round(WHOLE * self._between(FIRST_CARRY, LAST_CARRY, first))
        with opponents_blamed(practice, table):
            practise_blitz(table, game_of(self._rules), practice, lesson)
        return lesson.gradient.copy()

    def _learn(self, gradient: Any, first: int, stop: int) -> None:
        """A step of Adam. Its damping keeps entries that are seldom met from jumping about."""
        rate, rounds = self._between(FIRST_RATE, LAST_RATE, first), first // ROUND_DEALS + 1
        self._mean += (1 - MOMENTUM) * (gradient - self._mean)
        self._square += max(1 - MEMORY, 1 / rounds) * (gradient * gradient - self._square)
        step = self._mean / (np.sqrt(self._square) + DAMPING)
        self._points += rate * (step - DECAY * self._points * (gradient != 0))
        share = min((stop - first) / min(AVERAGED * self._deals, stop / 4), 1)
        self._average += share * (self._points - self._average)


def _in_ticks(points: NDArray[np.float32]) -> NDArray[np.int16]:
    ticks: NDArray[np.int16] = np.rint(points * TICKS).clip(-MAX_ENTRY, MAX_ENTRY).astype(np.int16)
    return ticks
