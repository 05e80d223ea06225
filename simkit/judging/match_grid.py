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

NODES = 57
SWEEPS = 16


class MatchGrid(Record):
    """Chances at evenly spaced totals. The last is the target, and stands for just below it."""

    target: int
    step: int
    wins: Annotated[Array[float], NODES * NODES]  # by our total, and then theirs


class Sampled(Record):
    """A deal's totals before it, and its scores."""

    totals: Annotated[Array[int], 2]
    scores: Annotated[Array[int], 2]


@routine
def play_sampled(game: Game, player: Player, key: int, deals: Array[Sampled]) -> None:
    table = scratch(Table)
    table.halted = table.scripted = table.position.recording = False
    for number in range(len(deals)):
        sampled = deals[number]
        clear_table(table, game, sampled.totals[0], sampled.totals[1])
        shuffle_pack(table, game, branch(key, number), USUAL_DRAWS)
        deal(table, number % game.rules.players)
        if not play_on(table, player, player, TO_THE_END):
            raise RuntimeError("a sampled deal had an illegal turn")
        sampled.scores[0], sampled.scores[1] = final_score(table, 0), final_score(table, 1)


@inline
def _place(grid: MatchGrid, total: float) -> tuple[int, float]:
    steps = max(NODES - 1 - (grid.target - total) / grid.step, 0.0)
    node = min(int(steps), NODES - 2)
    return node, steps - node


@inline
def _chance(grid: MatchGrid, ours: float, theirs: float) -> float:
    if max(ours, theirs) >= grid.target:
        return 0.5 if ours == theirs else float(int(ours > theirs))
    span = (NODES - 1) * grid.step
    if grid.target - min(ours, theirs) > span:
        # Off the grid. A lead is worth as much nearer in, if shrunk by the root of the way to go.
        worth = abs(ours - theirs) / math.sqrt(grid.target - max(ours, theirs))
        front = grid.target - (math.sqrt(worth * worth / 4 + span) - worth / 2) ** 2
        back = float(grid.target - span)
        ours, theirs = (front, back) if ours > theirs else (back, front)
    row, down = _place(grid, ours)
    column, across = _place(grid, theirs)
    wins, at = grid.wins, row * NODES + column
    near = wins[at] + across * (wins[at + 1] - wins[at])
    far = wins[at + NODES] + across * (wins[at + NODES + 1] - wins[at + NODES])
    return near + down * (far - near)


@routine
def look_up(grid: MatchGrid, ours: Array[float], theirs: Array[float], wins: Array[float]) -> None:
    for place in range(len(wins)):
        wins[place] = _chance(grid, ours[place], theirs[place])


@routine
def work_back(grid: MatchGrid, bands: Array[int], deals: Array[Sampled], each: int) -> None:
    """`deals` has `each` for every pair of bands, the higher first. `bands` is by node."""
    for place in range(NODES * NODES):
        grid.wins[place] = 0.5
    for _ in range(SWEEPS):  # totals mostly rise, so each sweep from the top does nearly all
        for row in range(NODES - 1, 0, -1):
            for column in range(row - 1, -1, -1):
                ours = grid.target - (NODES - 1 - row) * grid.step - 0.5
                theirs = ours - (row - column) * grid.step
                first = (bands[row] * (bands[row] + 1) // 2 + bands[column]) * each
                won, is_level = 0.0, bands[row] == bands[column]
                for number in range(first, first + each):
                    scores = deals[number].scores
                    won += _chance(grid, ours + scores[0], theirs + scores[1])
                    if is_level:  # either side could have had either score
                        won += _chance(grid, ours + scores[1], theirs + scores[0])
                won /= each * (1 + int(is_level))
                grid.wins[row * NODES + column], grid.wins[column * NODES + row] = won, 1 - won
