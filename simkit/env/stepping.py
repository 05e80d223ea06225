"""Stepping many tables at once: the caller's actions, and then the other seats' turns."""

from collections.abc import Callable
from typing import Annotated, Any

from simkit.engine.cards_and_sides import side_of
from simkit.engine.kernel import deal_scheduled
from simkit.engine.matches import Schedule, is_decided
from simkit.engine.scoring import final_score
from simkit.engine.state import OVER, Game, Position, Table
from simkit.engine.turn import begin_turn, put_hand_away
from simkit.engine.turn_loop import Player, play_turn
from simkit.env.acting import act
from simkit.env.actions import END_ACTION, ActionList
from simkit.env.masks import Allowed, allow, list_allowed
from simkit.env.observations import observe_as_floats
from simkit.native.addresses import caller_like
from simkit.native.bits import contains
from simkit.native.jit import inline, routine
from simkit.native.records import (
    Array,
    Float32,
    Int8,
    Int16,
    Record,
    clear,
    copy,
    prefetch,
    scratch,
    stretch,
)

KEPT_ACTIONS = 4096
AHEAD = 8  # tables, for a loop that does little with each
PLAYING, ENDED, CUT_OFF, IDLE, BOOKED = range(5)


class BatchConfig(Record):
    """What all the tables share."""

    schedule: Schedule  # its unit and leg are those of the next episode
    callers: int  # a bit for each seat of the first leg
    width: int  # of an observation
    action_count: int
    game: Game
    partner: Player
    opponent: Player


class OwnDeals(Record):
    """The next deal of a table that was seeded apart from the others."""

    is_seeded: bool
    seed: int
    unit: int


class Episode(Record):
    state: int
    callers: int
    action_count: int
    schedule: Schedule
    allowed: Allowed
    table: Table
    actions: Annotated[Array[Int16], KEPT_ACTIONS]
    own: OwnDeals


class StepReport(Record):
    """A table after a step."""

    reward: float
    state: int
    seat: int
    unit: int
    leg: int


@inline
def _match_goes_on(config: BatchConfig, episode: Episode) -> bool:
    schedule, sides = episode.schedule, episode.table.position.sides
    for side in range(2):
        schedule.totals[side] = sides[side].has.total + final_score(episode.table, side)
    decided = is_decided(config.game.rules, schedule.totals[0], schedule.totals[1])
    return not decided and schedule.index + 1 < schedule.most_deals


@routine
def _play_to_the_caller(config: BatchConfig, episode: Episode) -> None:
    table, position = episode.table, episode.table.position
    while not position.fault:
        if position.phase == OVER:
            if not _match_goes_on(config, episode):
                return
            episode.schedule.index += 1
            deal_scheduled(episode.table, config.game, episode.schedule)
        elif contains(episode.callers, position.seat):
            return
        else:
            is_ours = side_of(position.seat) == episode.schedule.leg
            player = config.partner if is_ours else config.opponent
            play_turn(table, player)


@inline
def _book(config: BatchConfig, episode: Episode) -> None:
    """Give a table its next episode, which is not yet dealt."""
    coming = config.schedule
    if coming.unit == coming.stop:
        episode.state = IDLE
        return
    copy(episode.schedule, coming)
    episode.state, episode.action_count = BOOKED, 0
    episode.callers = config.callers << coming.leg
    if episode.own.is_seeded:
        episode.schedule.seed, episode.schedule.unit = episode.own.seed, episode.own.unit
        episode.own.unit += 1
    else:
        coming.leg = (coming.leg + 1) % coming.legs
        coming.unit += int(coming.leg == 0)


@inline
def _end(config: BatchConfig, episode: Episode, side: int) -> int:
    """End an episode, and return a side's reward."""
    totals, start = episode.schedule.totals, episode.schedule.starting_totals
    lead, episode.state = totals[side] - totals[1 - side], ENDED
    if episode.schedule.most_deals == 1:
        return lead - start[side] + start[1 - side]
    if not is_decided(config.game.rules, totals[0], totals[1]):
        episode.state = CUT_OFF
        return 0
    return 1 if lead > 0 else -1


@routine
def observe_seat(table: Table, seat: int, to: Array[Float32]) -> None:
    position: Position = table.position
    if seat == position.seat:
        observe_as_floats(position, 0, to)
        return
    other = scratch(Table)
    copy(other, table)
    put_hand_away(other)
    begin_turn(other, seat)
    other.position.phase, players = position.phase, position.rules.players
    observe_as_floats(other.position, (position.seat + players - seat) % players, to)


@inline
def _first_illegal(episodes: Array[Episode], chosen: Array[int]) -> int:
    """The number of a table whose action its mask doesn't allow, or -1."""
    for number in range(len(episodes)):
        prefetch(episodes[min(number + AHEAD, len(episodes) - 1)].schedule)
        allowed, found = episodes[number].allowed, episodes[number].state != PLAYING
        for place in range(allowed.size):
            found |= allowed.numbers[place] == chosen[number]
        if not found:
            return number
    return -1


@routine
def book_tables(
    config: BatchConfig, episodes: Array[Episode], chosen: Array[int], is_reset: bool
) -> int:
    """Book new episodes, in order, for the tables that are over, or in a reset for the `chosen`.

    Returns -1, or without booking any, the number of a table whose action is illegal.
    """
    illegal = -1 if is_reset else _first_illegal(episodes, chosen)
    if illegal >= 0:
        return illegal
    for number in range(len(episodes)):
        if chosen[number] != 0 if is_reset else episodes[number].state != PLAYING:
            _book(config, episodes[number])
    return -1


@inline
def _obey(config: BatchConfig, episode: Episode, action: int, table: ActionList) -> int:
    position, side = episode.table.position, episode.schedule.leg
    if position.phase != OVER:  # the others may have ended it before the caller's first turn
        side = side_of(position.seat)
        episode.actions[episode.action_count % KEPT_ACTIONS] = action
        episode.action_count += 1
        act(episode.table, table.entries[action])
        _play_to_the_caller(config, episode)
    return _end(config, episode, side) if position.phase == OVER else 0


@inline
def _fetch(episode: Episode) -> None:
    """Prefetch a table during the one before, since they don't all fit the processor's cache."""
    table, position = episode.table, episode.table.position
    prefetch(episode.schedule)
    prefetch(position.hand)
    prefetch(position.turn)
    prefetch(position.rules)
    prefetch(position.pile)
    prefetch(position.hidden)
    prefetch(stretch(episode.actions, 0, 1))
    prefetch(stretch(position.history, 0, 1))
    prefetch(stretch(position.moves, 0, 1))
    prefetch(table.stock)
    for side in range(2):
        prefetch(position.sides[side].has)
        prefetch(stretch(position.sides[side].melds, 0, 8))
        prefetch(position.seats[side])
        prefetch(table.hands[side])


@routine
def step_tables(
    config: BatchConfig,
    table: ActionList,
    episodes: Array[Episode],
    chosen: Array[int],
    is_reset: bool,
    reports: Array[StepReport],
    observations: Array[Float32],
    masks: Array[Int8],
) -> int:
    """Step each table, and return the number of one at which a policy broke a rule, or -1.

    It changes nothing that the tables share, so threads may each step some of them.
    """
    for number in range(len(episodes)):
        episode, report = episodes[number], reports[number]
        position, allowed = episode.table.position, episode.allowed
        following = min(number + 1, len(episodes) - 1)
        _fetch(episodes[following])
        seen = stretch(observations, number * config.width, config.width)
        mask = stretch(masks, number * config.action_count, config.action_count)
        clear(mask)
        if episode.state == BOOKED:
            episode.state = PLAYING
            deal_scheduled(episode.table, config.game, episode.schedule)
            _play_to_the_caller(config, episode)
        elif episode.state == PLAYING and not is_reset:
            report.reward = _obey(config, episode, chosen[number], table)
        if position.fault:
            return number
        prefetch(stretch(masks, following * config.action_count, config.action_count))
        report.state, report.unit = episode.state, episode.schedule.unit
        report.leg = report.seat = episode.schedule.leg
        if episode.state == IDLE:
            clear(seen)
            continue
        if position.phase == OVER:
            allowed.size = 0
            allow(allowed, END_ACTION)
        else:
            list_allowed(position, table, allowed)
        if contains(episode.callers, position.seat):
            report.seat = position.seat
        prefetch(stretch(observations, following * config.width, config.width))
        observe_seat(episode.table, report.seat, seen)
        for place in range(allowed.size):
            mask[allowed.numbers[place]] = 1
    return -1


_call: Callable[[int, tuple[Any, ...]], int] = caller_like(step_tables)


@routine
def step_tables_at(
    address: int,
    config: BatchConfig,
    table: ActionList,
    episodes: Array[Episode],
    chosen: Array[int],
    is_reset: bool,
    reports: Array[StepReport],
    observations: Array[Float32],
    masks: Array[Int8],
) -> int:
    """Calls `step_tables`, or a specialized copy of it."""
    return _call(address, (config, table, episodes, chosen, is_reset, reports, observations, masks))
