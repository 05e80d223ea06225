"""What the learners have in common: rounds of practice, and rates that fall as they go.

A round's deals are all played by one fixed copy of what has been learnt, and are learnt from in one
order. So the result is the same on any number of threads.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

from simkit.engine import faults
from simkit.engine.convert import game_of, specializer_for
from simkit.engine.pack.rng import as_signed, branch
from simkit.engine.state import Table
from simkit.engine.turn_loop import Player
from simkit.errors import PolicyError
from simkit.learning.practice import WHOLE, Practice
from simkit.native.records import Record
from simkit.policies.networks import playing_with
from simkit.policies.players import player_of
from simkit.policies.policy import ROLES, Policy
from simkit.rules.ruleset import Rules

ROUND_DEALS = 512
SPECIALIZED_DEALS = 500_000  # a training of so many repays the compile

R = TypeVar("R", bound=Record)


class Sparring(NamedTuple):
    """Whom the learner plays: itself in `own_share` of the deals, and else any of `opponents`."""

    own_share: float
    opponents: Sequence[Player]
    starters: Sequence[Player]
    """If there are any, they begin most of its deals against itself."""


class OpponentError(PolicyError):
    def __init__(self, opponent: int, cause: str) -> None:
        super().__init__(cause)
        self.opponent = opponent


def cut(deals: range, size: int) -> list[range]:
    """Cut deals into rounds or jobs of a size."""
    return [deals[start : start + size] for start in range(0, len(deals), size)]


class Learner(ABC):
    """A player in a training of so many deals."""

    def __init__(self, rules: Rules, seed: int, deals: int, head_start: float) -> None:
        """Make the player of `file`. `head_start` is the share of the rates' fall to leave out."""
        self._rules, self._seed, self._deals, self._head_start = rules, seed, deals, head_start
        self._specializer = specializer_for(rules, False) if deals >= SPECIALIZED_DEALS else None
        self._player = self.player_of(playing_with(self.file, rules))
        self._records = threading.local()

    @property
    @abstractmethod
    def state(self) -> dict[str, NDArray[Any]]:
        """All that a stopped training needs in order to go on. Write into it to restore one."""

    @property
    @abstractmethod
    def file(self) -> bytes:
        """The file of an average over the latest rounds, which plays better than any one."""

    @abstractmethod
    def train(
        self, deals: range, sparring: Sparring, pool: Executor, tell: Callable[[int], None]
    ) -> None:
        """Play and learn from these deals of the training."""

    def player_of(self, policy: Policy) -> Player:
        return player_of(policy, self._rules, self._specializer)

    def _between(self, first: float, last: float, deal: int) -> float:
        """The value at a deal of a rate that moves from `first` to `last` over the training."""
        progress = self._head_start + (1 - self._head_start) * deal / self._deals
        return float(first * (last / first) ** progress)

    def _own(self, kind: type[R]) -> R:
        """This thread's record of a kind, which it uses for one job after another."""
        if not hasattr(self._records, kind.__name__):
            setattr(self._records, kind.__name__, kind.new())
        record: R = getattr(self._records, kind.__name__)
        return record

    def _practice_for(self, deals: range, sparring: Sparring, context: Record) -> Practice:
        """Make a practice ready for some deals. The learner's parts work with `context`."""
        practice = self._own(Practice)
        practice.key = branch(as_signed(self._seed), 1)
        practice.first, practice.stop = deals.start, deals.stop
        practice.own_share = round(WHOLE * sparring.own_share)
        practice.opponent_count = len(sparring.opponents)
        practice.starter_count = len(sparring.starters)
        for name in ("opponents", "starters"):
            for place, player in enumerate(getattr(sparring, name)):
                practice.memory[name][0, place] = player.memory[0]
        practice.learner.memory[:] = self._player.memory
        for role in ROLES:
            getattr(practice.learner, role).context = context.pointer
        return practice

    def _play(self, routine: Callable[..., bool], practice: Practice, *records: Record) -> None:
        """Have a routine play a practice. An exception or an illegal turn is an `OpponentError`."""
        table = self._own(Table)
        try:
            routine(table, game_of(self._rules), practice, *records)
        except Exception as error:  # whatever a user's compiled code raises
            raise OpponentError(practice.opponent, f"{type(error).__name__}: {error}") from None
        if table.position.fault:
            raise OpponentError(practice.opponent, faults.REASONS[table.position.fault])
