"""Match equity: the chance of winning a match from any totals, worked back from single deals.

Tables are shipped for the presets, and made on demand for house rules.
"""

import functools
import hashlib
import logging
import math
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simkit.engine.convert import game_of
from simkit.engine.kernel import deal_by_key
from simkit.engine.pack.rng import branch
from simkit.engine.scoring import final_score
from simkit.engine.state import Game, Table
from simkit.engine.turn_loop import TO_THE_END, Player, play_on
from simkit.native import cache
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.policies.loading import load_policy
from simkit.policies.players import player_of
from simkit.rules.ruleset import MAX_OPENING_LIMITS, Rules, load_rules
from simkit.runs.workers.pool import count_threads

STEPS = 56
MAX_NODES = STEPS + 1 + 2 * MAX_OPENING_LIMITS
SWEEPS = 16

SHIPPED = Path(__file__).parent / "equity"
SHIPPED_DEALS, QUICK_DEALS = 4000, 600  # for each pair of bands
PILOT_DEALS = 300
LONGEST_MATCH = 12  # typical deals. The grid reaches no further back from the target
ROUND_POINTS = 25
NEAR_THE_END = (0.3, 0.8, 1.5)  # typical deals from the target, where play for the match begins

log = logging.getLogger("simkit")


class MatchGrid(Record):
    """Chances at totals a `step` apart, and on both sides of each rise of the opening minimum.

    The last total is one below the target.
    """

    target: int
    step: int
    nodes: int
    totals: Annotated[Array[int], MAX_NODES]
    first_in_step: Annotated[Array[int], STEPS]  # the node at which each step begins
    wins: Annotated[Array[float], MAX_NODES * MAX_NODES]  # by our total, and then theirs


class Sampled(Record):
    """A deal's totals before it, and its scores."""

    totals: Annotated[Array[int], 2]
    scores: Annotated[Array[int], 2]


@routine
def play_sampled(game: Game, player: Player, key: int, deals: Array[Sampled]) -> None:
    """Fill in the scores. Each shuffle is played from both sides, so that its luck cancels."""
    table = scratch(Table)
    table.halted = table.scripted = table.position.recording = False
    for number in range(len(deals)):
        sampled, shuffle, leg = deals[number], number // 2, number % 2
        totals = sampled.totals[leg], sampled.totals[1 - leg]
        deal_by_key(table, game, totals, branch(key, shuffle), shuffle % game.rules.players)
        if not play_on(table, player, player, TO_THE_END):
            raise RuntimeError("a sampled deal had an illegal turn")
        sampled.scores[0], sampled.scores[1] = final_score(table, leg), final_score(table, 1 - leg)


@inline
def _place(grid: MatchGrid, total: float) -> tuple[int, float]:
    """The node at or below a total, and the share of the way from there to the next."""
    totals = grid.totals
    node = grid.first_in_step[min(max(int((total - totals[0]) / grid.step), 0), STEPS - 1)]
    while node < grid.nodes - 2 and totals[node + 1] <= total:
        node += 1
    return node, min((total - totals[node]) / (totals[node + 1] - totals[node]), 1.0)


@inline
def _chance(grid: MatchGrid, ours: float, theirs: float) -> float:
    if max(ours, theirs) >= grid.target:
        return 0.5 if ours == theirs else float(int(ours > theirs))
    span = STEPS * grid.step
    if grid.target - min(ours, theirs) > span:
        # Off the grid. A lead is worth as much nearer in, if shrunk by the root of the way to go.
        worth = abs(ours - theirs) / math.sqrt(grid.target - max(ours, theirs))
        front = grid.target - (math.sqrt(worth * worth / 4 + span) - worth / 2) ** 2
        back = float(grid.target - span)
        ours, theirs = (front, back) if ours > theirs else (back, front)
    row, down = _place(grid, ours)
    column, across = _place(grid, theirs)
    wins, at, below = grid.wins, row * MAX_NODES + column, (row + 1) * MAX_NODES + column
    near = wins[at] + across * (wins[at + 1] - wins[at])
    far = wins[below] + across * (wins[below + 1] - wins[below])
    return near + down * (far - near)


@routine
def look_up(grid: MatchGrid, ours: Array[float], theirs: Array[float], wins: Array[float]) -> None:
    for place in range(len(wins)):
        wins[place] = _chance(grid, ours[place], theirs[place])


@routine
def work_back(grid: MatchGrid, bands: Array[int], deals: Array[Sampled], each: int) -> None:
    """Fill in the grid's chances from sampled deals.

    `deals` has `each` for every pair of bands, the higher first. `bands` is by node.
    """
    for place in range(MAX_NODES * MAX_NODES):
        grid.wins[place] = 0.5
    for _ in range(SWEEPS):  # totals mostly rise, so each sweep from the top does nearly all
        for row in range(grid.nodes - 1, 0, -1):
            for column in range(row - 1, -1, -1):
                ours, theirs = float(grid.totals[row]), float(grid.totals[column])
                first = (bands[row] * (bands[row] + 1) // 2 + bands[column]) * each
                won, is_level = 0.0, bands[row] == bands[column]
                for number in range(first, first + each):
                    scores = deals[number].scores
                    won += _chance(grid, ours + scores[0], theirs + scores[1])
                    if is_level:  # either side could have had either score
                        won += _chance(grid, ours + scores[1], theirs + scores[0])
                won /= each * (1 + int(is_level))
                grid.wins[row * MAX_NODES + column] = won
                grid.wins[column * MAX_NODES + row] = 1 - won


class MatchEquity:
    """The chance of winning a match between two equal, good players, from any totals."""

    def __init__(self, grid: MatchGrid) -> None:
        self._grid = grid

    def chances(self, ours: ArrayLike, theirs: ArrayLike) -> NDArray[np.float64]:
        """The chances of winning from the totals between deals, before the first seat is known."""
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
    """Work out a table of match equity for these rules.

    `master` plays itself from totals in each pair of bands, within which a deal goes alike.
    """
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
