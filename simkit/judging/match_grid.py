"""The chance of winning a match from any totals, worked back from the scores of single deals."""

import math
from typing import Annotated

from simkit.engine.dealing import clear_table, deal, shuffle_pack
from simkit.engine.kernel import USUAL_DRAWS
from simkit.engine.pack.rng import branch
from simkit.engine.scoring import final_score
from simkit.engine.state import Game, Table
from simkit.engine.turn_loop import TO_THE_END, Player, play_on
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.rules.ruleset import MAX_OPENING_LIMITS

STEPS = 56
MAX_NODES = STEPS + 1 + 2 * MAX_OPENING_LIMITS
SWEEPS = 16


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
        clear_table(table, game, sampled.totals[leg], sampled.totals[1 - leg])
        shuffle_pack(table, game, branch(key, shuffle), USUAL_DRAWS)
        deal(table, shuffle % game.rules.players)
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
    """`deals` has `each` for every pair of bands, the higher first. `bands` is by node."""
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
