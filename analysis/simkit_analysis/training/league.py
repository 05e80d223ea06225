"""Whom a network practises against, stage by stage."""

from collections.abc import Callable

import numpy as np

from simkit.errors import PolicyError
from simkit.inference.weights import WEIGHTS
from simkit.inputs.shells import command_line
from simkit.learning.blitz_learner import BlitzLearner
from simkit.learning.descent import layers_of, random_layers, unit_for
from simkit.learning.learner import Learner, OpponentError, Sparring
from simkit.learning.network_learner import (
    ADAPTING,
    FROM_NOTHING,
    POLISHING,
    LearningSchedule,
    NetworkLearner,
)
from simkit.policies import load_policy
from simkit.policies.networks import (
    QUICK,
    WIDE,
    QuantizedNetwork,
    bytes_of,
    decode_network,
    playing_with,
)
from simkit.policies.policy import Policy
from simkit.runs.request.caveats import is_made_for
from simkit.runs.workers.jobs import Threads
from simkit.runs.workers.pool import result_of
from simkit.strategies.library import BLITZ, GRANDMASTER
from simkit_analysis.training.plan import TrainingPlan

SCRIPTED = (
    "expert",
    "expert",
    "expert",
    "club",
    "club:open_turn=30",
    "club:open_turn=30,min_group=4,play_on_lead=-20000,discard=blend",
    "greedy",
    "random",
)
"""Some are weak, but they lead to positions that play against itself would never show."""
PAST_SELVES = 5
OWN_SHARE = 0.7
SHORT_DEALS = 1_000_000
MAX_GIVEN = 8  # opponents, beside the league


class League:
    """A learner with its opponents. The same plan always gives the same network."""

    def __init__(self, plan: TrainingPlan) -> None:
        self._plan, self._rules = plan, plan.rules
        self.past = [bytes_of(plan.start.network)] if plan.start and plan.start.network else []
        """Network files from earlier stages: the first is the latest, and each next much older."""
        self.learner = _learner_for(plan, next(iter(self.past), None))

    def train_stage(self, stage: int, threads: Threads, tell: Callable[[int], None]) -> bytes:
        """Train for one stage, and return the network's file as it then stands."""
        plan, starts = self._plan, self._plan.stage_starts
        opponents = self._opponents()
        players = list(map(self.learner.player_of, opponents))
        starters = list(map(self.learner.player_of, self._scripted() if plan.handover else []))
        own_share = OWN_SHARE if plan.plays_itself else 0
        sparring = Sparring(own_share if players else 1, players, starters)
        stop = min(starts[stage] + starts.step, plan.deals)
        try:
            self.learner.train(range(starts[stage], stop), sparring, threads, tell)
        except OpponentError as error:
            name = opponents[error.opponent].name if error.opponent >= 0 else plan.kind
            raise PolicyError(
                f"the policy {name} failed in a deal of the training: {error}. "
                f"To see where, try: simkit policies check {command_line(name)}"
            ) from None
        data = self.learner.file
        # As in the Tower of Hanoi, each place is renewed half as often as the one before it.
        place = min((stage + 1 & -(stage + 1)).bit_length() - 1, PAST_SELVES - 1)
        self.past[place : place + 1] = [data]
        return data

    def _scripted(self) -> list[Policy]:
        return [load_policy(name, self._rules) for name in SCRIPTED]

    def _opponents(self) -> list[Policy]:
        plan = self._plan
        if not plan.league:
            return list(plan.opponents)
        past = [playing_with(data, self._rules) for data in self.past]
        return [*self._scripted(), *past, *plan.opponents * 3]


def _learner_for(plan: TrainingPlan, start: bytes | None) -> Learner:
    if plan.kind == BLITZ:
        file, table = plan.start and plan.start.network, (plan.rules.game, plan.rules.players)
        polishes = bool(file and (file.game, file.players) == table and plan.deals <= SHORT_DEALS)
        return BlitzLearner(plan.rules, start, seed=plan.seed, deals=plan.deals, polishes=polishes)
    nothing = np.empty(0, np.int16)
    blank = QuantizedNetwork(nothing, nothing, nothing, nothing, unit_for(plan.rules))
    like = decode_network(start) if start else blank
    like = like._replace(planner=WIDE if plan.kind == GRANDMASTER else QUICK)
    if plan.kind == GRANDMASTER and like.opponent_model is None:
        like = like._replace(opponent_model=np.zeros(WEIGHTS, np.int16))
    shape = like.inputs, plan.width, np.random.default_rng([plan.seed, plan.width])
    layers = layers_of(like, *shape) if start else random_layers(*shape)
    return NetworkLearner(
        plan.rules, layers, like, seed=plan.seed, deals=plan.deals, schedule=_schedule_of(plan)
    )


def _schedule_of(plan: TrainingPlan) -> LearningSchedule:
    if not (plan.start and plan.start.network):
        return FROM_NOTHING
    is_at_home = plan.kind == GRANDMASTER and is_made_for(plan.start, plan.rules)
    return POLISHING if is_at_home else ADAPTING


def past_selves_after(stages: int) -> int:
    return min(stages.bit_length(), PAST_SELVES)


def stage_ready(plan: TrainingPlan, threads: Threads) -> League:
    """Make a league on another thread, since compiling would keep this one deaf to Ctrl-C."""
    return result_of(threads.submit(League, plan))
