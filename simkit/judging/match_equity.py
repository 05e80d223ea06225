"""Match equity tables: shipped for the preset tables, and made on demand for house rules."""

import functools
import hashlib
import logging
import math
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simkit.engine.convert import game_of
from simkit.judging.match_grid import (
    MAX_NODES,
    STEPS,
    MatchGrid,
    Sampled,
    look_up,
    play_sampled,
    work_back,
)
from simkit.native import cache
from simkit.policies.loading import load_policy
from simkit.policies.players import player_of
from simkit.rules.ruleset import Rules, load_rules
from simkit.runs.workers.pool import count_threads

SHIPPED = Path(__file__).parent / "equity"
SHIPPED_DEALS, QUICK_DEALS = 4000, 600  # for each pair of bands
PILOT_DEALS = 300
LONGEST_MATCH = 12  # typical deals. The grid reaches no further back from the target
ROUND_POINTS = 25
NEAR_THE_END = (0.3, 0.8, 1.5)  # typical deals from the target, where play for the match begins

log = logging.getLogger("simkit")


class MatchEquity:
    """The chance of winning a match between two equal, good players, from any totals."""

    def __init__(self, grid: MatchGrid) -> None:
        self._grid = grid

    def chances(self, ours: ArrayLike, theirs: ArrayLike) -> NDArray[np.float64]:
        """From the totals between two deals, before it is known who moves first."""
        pair = np.broadcast_arrays(np.asarray(ours, float), np.asarray(theirs, float))
        wins = np.empty(pair[0].size)
        look_up(self._grid, pair[0].flatten(), pair[1].flatten(), wins)
        return wins.reshape(pair[0].shape)

    def chance(self, ours: int, theirs: int) -> float:
        return float(self.chances(ours, theirs))


def points_for_the_match(table: MatchEquity) -> float:
    """What a whole match is worth, at the rate at which points buy chances at its start."""
    step = table._grid.step
    return step / max(table.chance(step, 0) - 0.5, 1e-6)


def ship_table(game: str, players: int) -> None:
    """Write a preset's table: a row for each total of ours and a column for theirs, in percent."""
    rules = load_rules(game, players)
    grid: Any = make_equity(rules, SHIPPED_DEALS)._grid
    totals = grid.totals[: grid.nodes]
    header, forms = ",".join(["ours", *map(str, totals)]), ["%d", *["%.2f"] * grid.nodes]
    table = np.c_[totals, 100 * _wins(grid)]
    np.savetxt(shipped_file(rules), table, forms, ",", header=header, comments="")


def _new_grid(rules: Rules, step: int) -> Any:
    """A grid with its totals set. The chances jump where the opening minimum rises."""
    even = rules.target - step * np.arange(STEPS, 0, -1)
    rises = [total for total in rules.opening_from if even[0] < total < rules.target]
    totals = sorted({*even.tolist(), *rises, *(total - 1 for total in [*rises, rules.target])})
    grid: Any = MatchGrid.new()
    grid.target, grid.step, grid.nodes = rules.target, step, len(totals)
    grid.totals[: len(totals)] = totals
    grid.first_in_step[:] = np.searchsorted(totals, even)
    return grid


def _wins(grid: Any) -> Any:
    return grid.wins.reshape(MAX_NODES, MAX_NODES)[: grid.nodes, : grid.nodes]


def shipped_file(rules: Rules) -> Path:
    return SHIPPED / f"{rules.game}-{rules.players}.csv"


@functools.lru_cache(maxsize=16)
def match_equity(rules: Rules) -> MatchEquity:
    """The table for these rules. One for house rules takes a few seconds, and is then cached."""
    if rules.changes() or not shipped_file(rules).exists():
        return _cached_equity(rules)
    table = np.loadtxt(shipped_file(rules), delimiter=",", skiprows=1)
    grid = _new_grid(rules, (rules.target - int(table[0, 0])) // STEPS)
    _wins(grid)[:] = table[:, 1:] / 100
    return MatchEquity(grid)


def _cached_equity(rules: Rules) -> MatchEquity:
    network = load_policy("master", rules=rules).network
    facts = repr(
        (rules.game, rules.players, sorted(rules.changes().items()), network and network.digest)
    )
    kind, grid = hashlib.sha256(facts.encode()).hexdigest()[:16], MatchGrid.new()
    if (kept := cache.read(make_equity, kind)) is not None:
        grid.memory[:] = np.frombuffer(kept, MatchGrid.dtype)
        return MatchEquity(grid)
    log.info("Working out the match equity for these rules. This is done once.")
    table = make_equity(rules, QUICK_DEALS)
    cache.write(make_equity, kind, table._grid.memory.tobytes())
    return table


def make_equity(rules: Rules, each: int) -> MatchEquity:
    """`master` plays itself from totals in each pair of bands, within which a deal goes alike."""
    game, player = game_of(rules), player_of(load_policy("master", rules=rules), rules)
    pilot: Any = np.zeros(PILOT_DEALS, Sampled.dtype)
    play_sampled(game, player, -1, pilot)
    typical = max(math.sqrt(np.mean(pilot["scores"] ** 2.0)), 1)
    span = min(rules.target, LONGEST_MATCH * typical) + 2 * typical
    grid = _new_grid(rules, ROUND_POINTS * math.ceil(span / STEPS / ROUND_POINTS))
    totals = grid.totals[: grid.nodes]
    edges = {*rules.opening_from, *(round(rules.target - n * typical) for n in NEAR_THE_END)}
    inner = sorted(edge for edge in edges if totals[0] < edge < rules.target)
    bands = list(pairwise([int(totals[0]), *inner, rules.target]))
    pairs = [(high, low) for place, high in enumerate(bands) for low in bands[: place + 1]]
    deals: Any = np.zeros((len(pairs), each), Sampled.dtype)
    spread = np.arange(each)[:, None] // 2 * [0.7548776662, 0.5698402910] % 1  # even
    for sampled, pair in zip(deals, np.array(pairs), strict=True):
        sampled["totals"] = np.floor(pair[:, 0] + spread * (pair[:, 1] - pair[:, 0]))
    with ThreadPoolExecutor(count_threads(None), thread_name_prefix="simkit") as pool:
        list(pool.map(functools.partial(play_sampled, game, player), range(len(pairs)), deals))
    work_back(grid, np.searchsorted(inner, totals, side="right"), deals.ravel(), each)
    return MatchEquity(grid)
