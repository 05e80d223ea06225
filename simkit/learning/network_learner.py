"""A network in training. It learns from one round of deals while the next is being played."""

import ctypes
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from simkit.learning.descent import Layers, Weights, descend, rounded, windows_on
from simkit.learning.learner import ROUND_DEALS, Learner, Sparring, cut
from simkit.learning.opponent_model import OpponentModelLearner
from simkit.learning.practice import practise
from simkit.policies.networks import QuantizedNetwork, encode_network, fill_record
from simkit.policies.policy import ROLES
from simkit.rules.ruleset import Rules
from simkit.runs.workers.pool import result_of
from simkit.strategies.master.decision import JournalEntry, NetworkContext, NetworkJournal
from simkit.strategies.master.network import Network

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


FROM_NOTHING = LearningSchedule(0, 0.03, 1 / 8)
ADAPTING = LearningSchedule(0.25, 0.03, 1 / 8)
POLISHING = LearningSchedule(0.75, 0.3, 1 / 3)
"""Large steps would shake a good network more than a short training could mend."""


class _Practised(NamedTuple):
    journal: bytes
    gradients: bytes


class NetworkLearner(Learner):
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
        self._like, self._schedule, model = like, schedule, like.opponent_model
        self._model_learner = None if model is None else OpponentModelLearner(model)
        self._weights = Weights.new()
        self._weights.width, self._weights.unit = start.rows.shape[1], like.unit
        self._weights.slots = like.slots
        self._layers = windows_on(self._weights, len(start.rows))
        for layer, values in zip(self._layers, start, strict=True):
            layer[...] = values
        self._average = Layers(*(layer.copy() for layer in start))
        self._uses: NDArray[np.int64] = cast(Any, self._weights.uses)[: len(start.rows)]
        self._networks = [Network.new(), Network.new()]
        super().__init__(rules, seed, deals, schedule.head_start)

    @property
    def state(self) -> dict[str, NDArray[Any]]:
        averages = {f"average_{name}": layer for name, layer in self._average._asdict().items()}
        model = self._model_learner.state if self._model_learner else {}
        return self._layers._asdict() | averages | {"uses": self._uses} | model

    @property
    def file(self) -> bytes:
        return encode_network(self._numbers_of(self._average), self._rules)

    def _numbers_of(self, layers: Layers) -> QuantizedNetwork:
        model = self._model_learner.numbers if self._model_learner else None
        return rounded(layers, self._like.unit)._replace(
            opponent_model=model, planner=self._like.planner
        )

    def train(
        self, deals: range, sparring: Sparring, pool: Executor, tell: Callable[[int], None]
    ) -> None:
        self._publish(self._networks[0])
        self._publish(self._networks[1])
        learning: list[Future[None]] = []
        for played in cut(deals, ROUND_DEALS):
            playing, idle = self._networks
            jobs = [
                pool.submit(self._practise, playing, job, sparring)
                for job in cut(played, JOB_DEALS)
            ]
            entries = [result_of(job) for job in jobs]
            for job in learning:
                result_of(job)
            learning = [pool.submit(self._learn, entries, played.start, played.stop, playing)]
            self._networks = [idle, playing]
            tell(played.stop)
        for job in learning:
            result_of(job)

    def _publish(self, network: Network) -> None:
        fill_record(network, self._numbers_of(self._layers))

    def _practise(self, network: Network, deals: range, sparring: Sparring) -> _Practised:
        journal, context = self._own(NetworkJournal), self._own(NetworkContext)
        context.network, context.journal = network.pointer, journal.pointer
        practice = self._practice_for(deals, sparring, context)
        practice.carry, noise = CARRY, round(self._between(FIRST_NOISE, LAST_NOISE, deals[0]))
        for role in ROLES:
            getattr(practice.learner, role).values[0] = noise
        self._play(practise, practice)
        entries = ctypes.string_at(journal.pointer, journal.size * JournalEntry.dtype.itemsize)
        gradients = practice.gradients.memory.tobytes() if self._model_learner else b""
        return _Practised(entries, gradients)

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
