"""Checking a user's policy: briefly with its first compile, and fully for `policies check`.

The first check is needed because compiled code plays on past an unset variable, and may draw
random numbers that no seed repeats.
"""

import hashlib
import io
import logging
import time
from collections.abc import Iterable
from contextlib import redirect_stdout

import msgspec
import polars as pl
from msgspec.structs import replace

from simkit.errors import PolicyError
from simkit.inputs.shells import command_line
from simkit.inputs.text import FilePath
from simkit.native import cache
from simkit.policies.loading import load_policy
from simkit.policies.players import code_of
from simkit.policies.policy import Policy
from simkit.policies.user.files import memory_of
from simkit.rules.presets import MAIN_GAMES
from simkit.rules.ruleset import Rules, load_rules
from simkit.runs.request.spec import Cell
from simkit.runs.workers import chunk
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import result_of

COMPILED_DEALS, COMPILED_SECONDS = (4, 32, 256, 2048), 0.1
PLAIN_DEALS, PLAIN_SECONDS = 32, 1.0

SECONDS = 0.3
MOST_DEALS = 1 << 14
PLAIN_UNITS = 20
LATE_TOTALS = (7000, 3000)


def check_cells(cells: Iterable[Cell], threads: Threads) -> None:
    """Raise `PolicyError` for a policy that doesn't repeat itself or reads an unset variable."""
    alone = {
        _name(policy, cell): Cell(cell.rules, (policy, policy), cell.seed, totals=cell.totals)
        for cell in cells
        for policy in cell.policies
        if policy.runs_user_code and policy.compiled
    }
    for name, cell in alone.items():
        result_of(threads.submit(_check_once, name, cell, 1 / len(alone), threads.halt))


def check_policies(policies: Iterable[Policy], rules: Rules) -> None:
    """Check policies that are to play outside a run, as `check_cells` does."""
    with local_threads(None, ()) as pool:
        check_cells((Cell(rules, (policy, policy), 0) for policy in policies), pool)


def _name(policy: Policy, cell: Cell) -> str:
    """The name under which a check is cached. Other parameters or rules may reach other lines."""
    parts = [(part.name, part.parameters) for part in policy.parts.values()]
    sources = [part.sources for part in policy.parts.values()]
    facts = repr((parts, sources, cell.rules, cell.totals))
    return "checked-" + hashlib.sha256(facts.encode()).hexdigest()[:16]


def _check_once(name: str, cell: Cell, share: float, halt: chunk.Halt) -> None:
    parts = cell.policies[0].parts.items()
    functions = [code_of(role, part)[0].function for role, part in parts if part.sources]
    if all(cache.has(function, name) for function in functions):
        return
    chunk.prepare(cell)
    with redirect_stdout(io.StringIO()):  # these deals are none of the user's
        if (deals := _repeated(cell, halt)) is None:
            return
        _play_plainly(cell, deals.head(PLAIN_DEALS), PLAIN_SECONDS * share, halt)
    for function in functions:
        cache.write(function, name, True)


def _deals(cell: Cell, start: int, stop: int, halt: chunk.Halt) -> pl.DataFrame:
    return chunk.play_chunk(cell, start, stop, halt=halt, tables=["deals"])["deals"].drop("deal")


def _repeated(cell: Cell, halt: chunk.Halt) -> pl.DataFrame | None:
    """Play ever more deals twice. None if the policy fails, which is left to its real play."""
    for count in COMPILED_DEALS:
        began = time.perf_counter()
        try:
            deals, again = _deals(cell, 0, count, halt), _deals(cell, 0, count, halt)
        except PolicyError:
            return None
        if not deals.equals(again):
            raise PolicyError(
                f"the policy {cell.policies[0].name} played the same deal in two ways, so no seed "
                "could repeat its results. Take random numbers from view.random() or "
                "view.random_below(n), not from `random` or `np.random`."
            )
        if time.perf_counter() - began > COMPILED_SECONDS:
            break
    return deals


def _play_plainly(cell: Cell, deals: pl.DataFrame, seconds: float, halt: chunk.Halt) -> None:
    """Warn if plain Python plays otherwise, as it rightly may where compiled code wraps round."""
    from simkit.policies.user.compiling import raised

    policy, deadline = replace(cell.policies[0], compiled=False), None
    plain = replace(cell, policies=(policy, policy))
    for number in range(deals.height):
        raised.error = None
        try:
            is_alike = _deals(plain, number, number + 1, halt).equals(deals[number])
        except PolicyError:
            if isinstance(raised.error, NameError):
                raise
            is_alike = False
        if not is_alike:
            logging.getLogger("simkit").warning(
                "%s plays differently as plain Python. To see where: %s",
                policy.name,
                command_line("simkit", "policies", "check", policy.typed),
            )
            return
        deadline = deadline or time.monotonic() + seconds  # the first deal compiles the view
        if time.monotonic() >= deadline:
            return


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
