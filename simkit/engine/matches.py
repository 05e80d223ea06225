"""Matches: who moves first, how the totals carry on, and when a match is over."""

from typing import Annotated

from simkit.engine.state import Game, Options
from simkit.native.jit import inline
from simkit.native.records import Array, Record


class Schedule(Record):
    """What to play, and how far play has got. After a fault it names the deal."""

    seed: int
    legs: int
    most_deals: int  # in a leg: 1, or the length at which a match is given up
    starting_totals: Annotated[Array[int], 2]
    handicap: bool  # whether the totals change sides with the policies
    stop: int
    unit: int
    leg: int
    index: int
    totals: Annotated[Array[int], 2]
    deal: int


@inline
def first_player(game: Game, schedule: Schedule) -> int:
    return (schedule.unit + schedule.index) % game.rules.players


@inline
def is_decided(rules: Options, total: int, other_total: int) -> bool:
    return max(total, other_total) >= rules.target and total != other_total


@inline
def next_deal(game: Game, schedule: Schedule) -> None:
    decided = is_decided(game.rules, schedule.totals[0], schedule.totals[1])
    schedule.deal += 1
    schedule.index += 1
    if schedule.index == schedule.most_deals or decided:
        schedule.index = 0
        schedule.leg += 1
        if schedule.leg == schedule.legs:
            schedule.leg = 0
            schedule.unit += 1
        swap = schedule.leg * int(schedule.handicap)
        schedule.totals[swap] = schedule.starting_totals[0]
        schedule.totals[1 - swap] = schedule.starting_totals[1]
