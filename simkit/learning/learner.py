"""A network in training. It learns from one round of deals while the next is being played.

A round's deals are all played by one fixed copy of the network, and their choices are learnt in
one seeded order. So the result is the same on any number of threads.
"""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from simkit.engine.convert import game_of, specializer_for
from simkit.engine.state import Table
from simkit.engine.turn_loop import Player
from simkit.learning.descent import Layers, Weights, descend, rounded, windows_on
from simkit.learning.opponent_model import OpponentModelLearner
from simkit.learning.practice import (
    SPECIALIZED_DEALS,
    Practice,
    Sparring,
    opponents_blamed,
    practise,
    set_practice,
)
from simkit.policies.networks import QuantizedNetwork, encode_network, fill_record, playing_with
from simkit.policies.players import player_of
from simkit.policies.policy import ROLES, Policy
from simkit.rules.ruleset import Rules
from simkit.runs.workers.pool import result_of
from simkit.strategies.master.decision import JournalEntry, NetworkContext, NetworkJournal
from simkit.strategies.master.network import Network

ROUND_DEALS = 512
JOB_DEALS = 32
FIRST_RATE, LAST_RATE = 0.0008, 0.00003  # the rate of learning falls from one to the other
LAYER_SHARE = 0.2  # of that rate, for the hidden layer
RARE_BOOST, RARE_SHARE = 5, 0.002
"""A row that is in fewer than this share of the choices learns up to so many times faster."""
CARRY = 140  # λ, in 256ths
FIRST_NOISE, LAST_NOISE = 22, 9  # points, by which it strays from its best choice


class LearningSchedule(NamedTuple):
    head_start: float
    """From 0 to 1: how much of the fall in the rate of learning is left out."""
    averaged: float
    """How far back the saved network's average reaches, as a share of the training."""
    most_averaged: float
    """The same, as a share of the deals so far."""


FROM_NOTHING, ADAPTING, POLISHING = (
    LearningSchedule(0, 0.03, 1 / 8),
    LearningSchedule(0.25, 0.03, 1 / 8),
    LearningSchedule(0.75, 0.3, 1 / 3),
)
"""Large steps would shake a good network more than a short training could mend."""


class _Practised(NamedTuple):
    journal: bytes
    gradients: bytes


class Learner:
    def __init__(
        self,
        rules: Rules,
        start: Layers,
        like: QuantizedNetwork,
        *,
        seed: int,
        deals: int,
        schedule: LearningSchedule,
    ) -> None:
        """Start from these layers, with the unit, the planner and the opponent model of `like`."""
        self._like, self._model_learner = (
            like,
            None if like.opponent_model is None else OpponentModelLearner(like.opponent_model),
        )
        self._rules, self._seed, self._deals, self._schedule = rules, seed, deals, schedule
        self._weights = Weights.new()
        self._weights.width, self._weights.unit = start.rows.shape[1], like.unit
        self._weights.slots = like.slots
        self._layers = windows_on(self._weights, len(start.rows))
        for layer, values in zip(self._layers, start, strict=True):
            layer[...] = values
        self._average = Layers(*(layer.copy() for layer in start))
        self._uses: NDArray[np.int64] = cast(Any, self._weights.uses)[: len(start.rows)]
        self._networks = [Network.new(), Network.new()]
        self._specializer = specializer_for(rules, False) if deals >= SPECIALIZED_DEALS else None
        self._player = self.player_of(playing_with(self.file, rules))
        self._spare = threading.local()

    def player_of(self, policy: Policy) -> Player:
        return player_of(policy, self._rules, self._specializer)

    @property
    def state(self) -> dict[str, NDArray[Any]]:
        """All that a stopped training needs in order to go on. Write into it to restore one."""
        averages = {f"average_{name}": layer for name, layer in self._average._asdict().items()}
        model = self._model_learner.state if self._model_learner else {}
        return self._layers._asdict() | averages | {"uses": self._uses} | model

    @property
    def numbers(self) -> QuantizedNetwork:
        """The average of the latest networks, which plays better than any one of them."""
        return self._numbers_of(self._average)

    @property
    def file(self) -> bytes:
        return encode_network(self.numbers, self._rules)

    def _numbers_of(self, layers: Layers) -> QuantizedNetwork:
        model = self._model_learner.numbers if self._model_learner else None
        return rounded(layers, self._like.unit)._replace(
            opponent_model=model, planner=self._like.planner
        )

    def train(
        self, first: int, stop: int, sparring: Sparring, pool: Executor, tell: Callable[[int], None]
    ) -> None:
        """Play and learn from these deals of the training."""
        self._publish(self._networks[0])
        self._publish(self._networks[1])
        learning: list[Future[None]] = []
        for start in range(first, stop, ROUND_DEALS):
            end, (playing, idle) = min(start + ROUND_DEALS, stop), self._networks
            jobs = [
                pool.submit(self._practise, playing, at, min(at + JOB_DEALS, end), sparring)
                for at in range(start, end, JOB_DEALS)
            ]
            entries = [result_of(job) for job in jobs]
            for job in learning:
                result_of(job)
            learning = [pool.submit(self._learn, entries, start, end, playing)]
            self._networks = [idle, playing]
            tell(end)
        for job in learning:
            result_of(job)

    def _between(self, first: float, last: float, deal: int) -> float:
        progress = self._schedule.head_start + (1 - self._schedule.head_start) * deal / self._deals
        return float(first * (last / first) ** progress)

    def _publish(self, network: Network) -> None:
        fill_record(network, self._numbers_of(self._layers))

    def _practise(self, network: Network, first: int, stop: int, sparring: Sparring) -> _Practised:
        if not hasattr(self._spare, "journal"):
            self._spare.journal, self._spare.practice = NetworkJournal.new(), Practice.new()
            self._spare.table, self._spare.context = Table.new(), NetworkContext.new()
        journal, practice, table = self._spare.journal, self._spare.practice, self._spare.table
        self._spare.context.network, self._spare.context.journal = network.pointer, journal.pointer
        set_practice(
            practice, self._player, self._spare.context, sparring, self._seed, range(first, stop)
        )
        practice.carry = CARRY
        for role in ROLES:
            noise = round(self._between(FIRST_NOISE, LAST_NOISE, first))
            getattr(practice.learner, role).values[0] = noise
        with opponents_blamed(practice, table):
            practise(table, game_of(self._rules), practice)
        entries = ctypes.string_at(journal.pointer, journal.size * JournalEntry.dtype.itemsize)
        return _Practised(
            entries, practice.gradients.memory.tobytes() if self._model_learner else b""
        )

    def _learn(self, jobs: list[_Practised], first: int, stop: int, network: Network) -> None:
        entries = np.frombuffer(b"".join(job.journal for job in jobs), JournalEntry.dtype)
        if self._model_learner:
            self._model_learner.learn([job.gradients for job in jobs])
        rate, weights = self._between(FIRST_RATE, LAST_RATE, first), self._weights
        shares = self._uses / max(self._uses[1:].max(), 1)
        rates = rate * (1 + RARE_BOOST / np.sqrt(1 + shares / RARE_SHARE))
        cast(Any, weights.row_rates)[: len(rates)] = rates
        weights.layer_rate = rate * LAYER_SHARE
        order = np.random.default_rng([self._seed, first]).permutation(len(entries))
        descend(weights, cast(Any, entries), cast(Any, order))
        self._publish(network)
        reach = min(self._schedule.averaged * self._deals, self._schedule.most_averaged * stop)
        share = min((stop - first) / reach, 1)
        for average, layer in zip(self._average, self._layers, strict=True):
            average += np.float32(share) * (layer - average)
