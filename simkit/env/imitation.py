"""A policy's choices as observations and actions, for an agent to imitate."""

import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simkit.cards import TAKES, TWO, rank_of, side_of, suit_of
from simkit.engine.state import Position
from simkit.env import actions
from simkit.env.acting import lower_melds, melds_for
from simkit.env.actions import ANY_TWO, NUMBERS, SLOTS, Action, action_list, actions_for
from simkit.env.masks import Allowed, list_allowed
from simkit.env.observations import observation_size, observe
from simkit.errors import InputError
from simkit.native.bit_sets import members
from simkit.notation.cards import in_hand_order, is_run
from simkit.notation.logs.checking import tables_of
from simkit.notation.logs.reading import parse_log
from simkit.notation.model import Order, Play, Turn
from simkit.notation.moves import make_plays
from simkit.notation.turn import TurnInProgress
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, parse_totals
from simkit.runs.playing.policy_checks import check_policies
from simkit.runs.request.arguments import as_policy, rules_in_force
from simkit.runs.request.spec import Cell, check_numbers, choose_seed
from simkit.runs.workers.chunk import log_deal

MAX_DEALS = 100_000
_NO_ACTION = Action(-1)


class Choices(NamedTuple):
    """A row for each action, with the margin that the deal ended with for the side that chose."""

    observations: NDArray[np.int16]
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    margins: NDArray[np.int64]
    left_out: int
    """Single plays that the mask doesn't hold, and so have no row."""


def choices_of(
    game: str | os.PathLike[str] | Rules,
    policy: str | Policy = "master",
    *,
    against: str | Policy | None = None,
    deals: int = 1000,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = (0, 0),
    seed: int | None = None,
) -> Choices:
    """What a policy does at every seat, or as side 0 `against` another. It uses single plays."""
    in_force = rules_in_force(game, players, rules)
    if not 1 <= deals <= MAX_DEALS:
        raise InputError(f"deals must be from 1 to {MAX_DEALS:,}, not {deals:,}")
    both = as_policy(policy, in_force), as_policy(against or policy, in_force)
    cell = Cell(in_force, both, choose_seed(seed), totals=parse_totals(totals))
    check_numbers(cell, deals)
    check_policies(both, in_force)
    width = observation_size(in_force)
    rows, left_out = [], 0
    allowed: Any = Allowed.new()
    for unit in range(deals):
        log = parse_log(log_deal(cell, unit, 0, 0, cell.totals))
        scores = log.scores or (0, 0)
        for turn, table in zip(log.turns, tables_of(log), strict=False):
            side, making = side_of(turn.seat), TurnInProgress(table)
            for action in _actions(making, turn):
                if against and side:
                    continue
                observation: Any = np.zeros(width, np.int16)
                mask = np.zeros(len(actions_for(in_force)), np.int8)
                observe(making.position, 0, observation)
                list_allowed(making.position, action_list(), allowed)
                mask[allowed.numbers[: allowed.size]] = 1
                if action in NUMBERS and mask[NUMBERS[action]]:
                    rows.append(
                        (observation, mask, NUMBERS[action], scores[side] - scores[1 - side])
                    )
                else:
                    left_out += 1
    observations, masks, chosen, margins = (np.array([row[at] for row in rows]) for at in range(4))
    return Choices(observations, masks, chosen, margins, left_out)


def _actions(making: TurnInProgress, turn: Turn) -> Iterator[Action]:
    """Give each action of a turn, and then make it."""
    yield Action(actions.TAKE, TAKES.index(turn.take))
    making.apply(Order(turn.take))
    for whole in turn.plays:
        singles = _single_plays(making.position, whole)
        make_plays(trial := making.position.copied(), singles)
        # A wild may have to come with the card that makes the canasta.
        for play in [whole] if trial.fault else singles:
            yield _NO_ACTION if trial.fault else _action_of(making.position, play)
            making.apply(play)
    if not making.is_over:
        yield (
            Action(actions.END_TURN)
            if turn.discard is None
            else Action(actions.DISCARD, turn.discard)
        )


def _single_plays(position: Position, play: Play) -> list[Play]:
    """The least that can be played first, and then the other cards one by one."""
    if play.kind == "join":
        return [play]
    side, top = position.sides[side_of(position.seat)], position.turn.top
    old = members(side.melds[play.to].cards) if play.kind == "add" else []
    cards, to = list(in_hand_order(play.cards)), play.to if play.kind == "add" else side.has.laid
    if is_run([*cards, *old]):
        centre = old[0] if old else top if top in cards else cards[0]
        cards.sort(key=lambda card: abs(card - centre))
        between = [card for card in cards if min(centre, top) <= card <= max(centre, top)]
        first = cards[:3] if not old else between if top in cards else []
    else:
        cards.sort(key=lambda card: card != top)
        has_pair = top in cards and sum(rank_of(card) > TWO for card in cards) >= 3
        first = cards[:3] if has_pair or play.kind == "meld" else []
    for card in first:
        cards.remove(card)
    firsts = [Play(play.kind, in_hand_order(first), play.to)] if first else []
    return [*firsts, *(Play("add", (card,), to) for card in cards)]


def _action_of(position: Position, play: Play) -> Action:
    side = position.sides[side_of(position.seat)]
    cards = tuple(ANY_TWO if rank_of(card) == TWO else card for card in play.cards)
    if play.kind == "meld":
        return Action(actions.NEW, cards=cards)
    to_run, rank = side.has.runs >> play.to & 1, side.melds[play.to].rank

    def slot(melds: int, number: int) -> int:
        return members(melds).index(number) if melds >> number & 1 else SLOTS * SLOTS

    if play.kind == "join":
        low, high = sorted((play.to, play.source), key=lambda n: (side.melds[n].rank, n))
        kind = actions.JOIN_RUNS if to_run else actions.JOIN_GROUPS
        target = members(side.melds[high].cards)[0] if to_run else rank
        lower, upper = lower_melds(position, kind, target), melds_for(position, kind, target)
        if slot(upper, high) >= SLOTS:
            return Action(kind, target, -1)
        return Action(kind, target, slot(lower, low) * SLOTS + slot(upper, high))
    if len(cards) == 1:
        kind, target = (actions.TO_RUN, cards[0]) if to_run else (actions.TO_GROUP, rank)
        return Action(kind, target, slot(melds_for(position, kind, target), play.to), cards)
    others = list(cards)
    others.remove(position.turn.top)
    kind = actions.GAP_AND_TOP if to_run else actions.PAIR_AND_TOP
    suits = 0 if to_run else 4 * suit_of(others[0]) + suit_of(others[1])
    return Action(kind, suits, slot(melds_for(position, kind, 0), play.to))
