"""The floor for speed.py: shuffling and dealing, with no play."""

from simkit.engine.convert import game_of
from simkit.engine.dealing import deal
from simkit.engine.kernel import start_deal
from simkit.engine.matches import Schedule
from simkit.engine.pack.cardsets import MAX_CARDS
from simkit.engine.state import Game, Table
from simkit.native.jit import routine
from simkit.rules.ruleset import Rules

DEALS = 50_000


@routine
def _deal_all(table: Table, game: Game, schedule: Schedule) -> int:
    for unit in range(DEALS):
        schedule.unit = unit
        start_deal(table, game, schedule, MAX_CARDS)
        deal(table, 0)
    return DEALS


def deal_only(rules: Rules) -> int:
    return _deal_all(Table.new(), game_of(rules), Schedule.new())
