"""Whom a learner practises against, and whose fault it is when a deal of practice fails."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from simkit.engine import faults
from simkit.engine.pack.rng import as_signed, branch
from simkit.engine.state import Table
from simkit.engine.turn_loop import Player
from simkit.errors import PolicyError
from simkit.learning.practice import WHOLE, Practice
from simkit.native.records import Record
from simkit.policies.policy import ROLES

TAILORED_DEALS = 500_000  # a training of so many repays the compile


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


def set_practice(
    practice: Practice,
    learner: Player,
    context: Record,
    sparring: Sparring,
    seed: int,
    deals: range,
) -> None:
    """Make a practice ready for some deals. The learner's parts work with `context`."""
    practice.key, practice.first, practice.stop = (
        branch(as_signed(seed), 1),
        deals.start,
        deals.stop,
    )
    practice.own_share = round(WHOLE * sparring.own_share)
    practice.opponent_count = len(sparring.opponents)
    practice.starter_count = len(sparring.starters)
    for name in ("opponents", "starters"):
        for place, player in enumerate(getattr(sparring, name)):
            practice.memory[name][0, place] = player.memory[0]
    practice.learner.memory[:] = learner.memory
    for role in ROLES:
        getattr(practice.learner, role).context = context.pointer


@contextmanager
def opponents_blamed(practice: Practice, table: Table) -> Iterator[None]:
    """Turn an exception or an illegal turn in the deals within into an `OpponentError`."""
    try:
        yield
    except Exception as error:  # whatever a user's compiled code raises
        raise OpponentError(practice.opponent, f"{type(error).__name__}: {error}") from None
    if table.position.fault:
        raise OpponentError(practice.opponent, faults.REASONS[table.position.fault])
