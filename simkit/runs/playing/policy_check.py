"""Trying a policy out, for legality, repeatability and speed."""

import time
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from simkit.inputs.text import FilePath
from simkit.policies.loading import load_policy
from simkit.policies.user.files import memory_of
from simkit.rules.presets import MAIN_GAMES
from simkit.rules.ruleset import Rules, load_rules
from simkit.runs.request.spec import Cell
from simkit.runs.workers import chunk
from simkit.runs.workers.jobs import local_threads
from simkit.runs.workers.pool import result_of

SECONDS = 0.3
MOST_DEALS = 1 << 14
PLAIN_UNITS = 20
LATE_TOTALS = (7000, 3000)


class Trial(msgspec.Struct, frozen=True):
    """How a policy did in `deals` legal deals.

    `speed` is in turns a second, as a share of `club`'s just then.
    """

    game: str
    players: int
    deals: int
    repeatable: bool
    speed: float
    remembers: tuple[str, ...] = ()
    """The names in the policy's files whose values play has changed."""


def _turns_a_second(cell: Cell, halt: chunk.Halt) -> tuple[float, int]:
    """Doubles the deals until they take long enough to time."""
    deals = 4
    while True:
        began = time.perf_counter()
        turns = chunk.play_chunk(cell, 0, deals, halt=halt)["deals"]["turns"].cast(int).sum()
        seconds = time.perf_counter() - began
        if seconds > SECONDS or deals >= MOST_DEALS:
            return float(turns) / seconds, deals
        deals *= 4 if seconds < SECONDS / 8 else 2


def _try(own: Cell, club: Cell, halt: chunk.Halt) -> Trial:
    before = memory_of(own.policies[0])
    speed, deals = _turns_a_second(own, halt)
    after = memory_of(own.policies[0])
    mixed = Cell(own.rules, (own.policies[0], club.policies[0]), 1, legs=2, totals=LATE_TOTALS)
    units = max(deals // 8, 2)
    whole = chunk.play_chunk(mixed, 0, units, halt=halt)["deals"].drop("deal")
    later = chunk.play_chunk(mixed, units // 2, units, halt=halt)["deals"].drop("deal")
    repeatable = whole.tail(later.height).equals(later)
    # Python raises where compiled code plays on, as for a variable that was never set.
    plain = replace(mixed, policies=(replace(own.policies[0], compiled=False), club.policies[0]))
    first = chunk.play_chunk(plain, 0, min(units, PLAIN_UNITS), halt=halt)["deals"].drop("deal")
    repeatable &= whole.head(first.height).equals(first)
    share = speed / _turns_a_second(club, halt)[0]
    states = after, memory_of(own.policies[0])
    kept = {name for now in states for name in now if now[name] != before.get(name)}
    table = own.rules.game, own.rules.players
    return Trial(*table, deals + 2 * units, repeatable, share, tuple(sorted(kept)))


def check_policy(
    policy: FilePath, games: Iterable[FilePath | Rules] = MAIN_GAMES, *, compiled: bool = True
) -> list[Trial]:
    """Play a policy in each of these games. Raises `PolicyError` if it fails."""
    trials = []
    for game in [games] if isinstance(games, str) else games:
        rules = game if isinstance(game, Rules) else load_rules(game)
        own, club = (
            Cell(rules, (load_policy(name, rules, compiled=compiled),) * 2, 1)
            for name in (policy, "club")
        )
        with local_threads(None, (own,)) as pool:
            pool.prepare(own)
            pool.prepare(club)
            trials.append(result_of(pool.submit(_try, own, club, pool.halt)))
    return trials
