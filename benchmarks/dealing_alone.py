"""The floor for speed.py: shuffling and dealing, with no play."""

from simkit.engine.cardsets import MAX_CARDS
from simkit.engine.convert import game_of
from simkit.engine.dealing import Game, deal
from simkit.engine.jit import routine
from simkit.engine.kernel import Job, start_deal
from simkit.engine.state import Table
from simkit.rules import Rules

DEALS = 50_000


@routine
def _deal_all(table: Table, game: Game, job: Job) -> int:
    for unit in range(DEALS):
        job.unit = unit
        start_deal(table, game, job, MAX_CARDS)
        deal(table, 0)
    return DEALS


def deal_only(rules: Rules) -> int:
    return _deal_all(Table.new(), game_of(rules), Job.new())
