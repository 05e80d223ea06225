"""Which actions are allowed: those after which the turn can still be brought to a legal end."""

from typing import Annotated

from simkit.cards import BLACK_THREE, NO_CARD, TWO, WILD_RANK
from simkit.engine.going_out import going_out_fault, is_concealed
from simkit.engine.melds import add_fault, may_start_group, shape_fault
from simkit.engine.opening import opening_fault, points_to_open
from simkit.engine.pack.cardsets import (
    BLACK_THREES,
    CARD_LIMIT,
    NATURALS,
    WILDS,
    at_least,
    flag,
    is_one_rank,
    lowest_rank,
    ranks_in,
    run_starts,
    whole_rank,
    whole_suit,
    wild_count,
)
from simkit.engine.plans.captures import go_out, legal_takes
from simkit.engine.plans.goals import might_go_out, might_open
from simkit.engine.plans.steps import STEP_KINDS, Steps, list_steps
from simkit.engine.plans.tabling import might_play
from simkit.engine.state import BEFORE_TAKE, Position, copy_for_plays, own_side
from simkit.engine.stock import in_lay_down
from simkit.env import actions
from simkit.env.acting import make_plays_of, melds_from_slot, open_as_planned, open_runs
from simkit.env.actions import ACTION_COUNT, ANY_TWO, ActionEntry, ActionList
from simkit.native.bit_sets import members
from simkit.native.bits import bit_at, bit_count, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int16, Record, scratch


class Allowed(Record):
    size: int
    numbers: Annotated[Array[Int16], ACTION_COUNT]


@inline
def allow(allowed: Allowed, action: int) -> None:
    allowed.numbers[allowed.size] = action
    allowed.size += 1


@inline
def _can_end(position: Position) -> bool:
    """Whether a discard, or an end without one, would now be legal."""
    goes_out = position.hand.size <= 1 and not in_lay_down(position)
    position.concealed = goes_out and is_concealed(position)
    fault = going_out_fault(position, goes_out) or opening_fault(position)
    position.concealed = False
    return not (fault or position.fault) and position.turn.top == NO_CARD


@routine
def _can_finish(trial: Position) -> bool:
    """Whether the turn can end, perhaps after `open` or `go out`, which the next mask allows."""
    if _can_end(trial):
        return True
    if not trial.hand.size:
        return False
    if points_to_open(trial):
        opened = scratch(Position)
        copy_for_plays(opened, trial)
        if open_as_planned(opened) and _can_end(opened):
            return True
    return not trial.turn.buried and go_out(trial) and _can_end(trial)


@routine
def _try(position: Position, table: ActionList, action: int, allowed: Allowed) -> None:
    trial, entry = scratch(Position), table.entries[action]
    copy_for_plays(trial, position)
    if make_plays_of(trial, entry):
        is_whole = entry.kind in (actions.OPEN, actions.GO_OUT)
        if _can_end(trial) if is_whole else _can_finish(trial):
            allow(allowed, action)


@inline
def _spare_cards(position: Position) -> int:
    """How many cards a plain play may use, and leave a turn that a discard is sure to end."""
    turn, threes = position.turn, own_side(position).has.groups[BLACK_THREE]
    is_bound = turn.top != NO_CARD or turn.buried or threes != 0 or points_to_open(position) > 0
    return 0 if is_bound else position.hand.size - 2


@inline
def _fits(position: Position, entry: ActionEntry, melds: int) -> bool:
    """Whether a plain play is legal, on the lowest of `melds` or as a new one."""
    rules, side = position.rules, own_side(position)
    cards, naturals, wilds = entry.once & ~WILDS, entry.naturals, entry.wilds
    if entry.kind == actions.NEW:
        may_start = not is_one_rank(cards) or may_start_group(rules, side, lowest_rank(cards))
        return may_start and not shape_fault(rules, cards, naturals, wilds)
    meld = side.melds[lowest_bit(melds)]
    fault = shape_fault(rules, cards | meld.cards, naturals + meld.naturals, wilds + meld.wilds)
    return not (fault or add_fault(rules, meld, naturals, wilds))


@routine
def _try_block(
    position: Position, table: ActionList, number: int, has_twins: bool, allowed: Allowed
) -> None:
    """Try the plays of a block that the hand has the cards for."""
    hand, block, spare = position.hand, table.blocks[number], _spare_cards(position)
    once = hand.once | int(hand.once & whole_rank(TWO) != 0) << ANY_TWO
    held = block.every if has_twins else block.lone
    for place in range(actions.BLOCK_CARDS):
        need, card = block.needs[place], block.needs[place].card
        copies = bit_at(once, card) + bit_at(hand.twice, card) + bit_at(hand.thrice, card)
        held &= ~need.lacking[copies]
    for place in members(held):
        action = block.start + place
        entry = table.entries[action]
        melds = 1 if entry.kind == actions.NEW else melds_from_slot(position, entry)
        if not melds:
            continue
        if not 0 < entry.naturals + entry.wilds <= spare:
            _try(position, table, action, allowed)
        elif _fits(position, entry, melds):
            allow(allowed, action)


@inline
def _try_single_plays(position: Position, table: ActionList, allowed: Allowed) -> None:
    hand, has, is_wild = position.hand, own_side(position).has, position.hand.once & WILDS != 0
    ranks = at_least(hand.ranks & (NATURALS | BLACK_THREES), 3 - int(is_wild))
    if position.rules.wild_melds and wild_count(hand.ranks) >= 3:
        ranks |= flag(WILD_RANK)
    while ranks:
        _try_block(position, table, actions.NEW_GROUPS + lowest_rank(ranks), False, allowed)
        ranks = without_lowest(ranks)
    has_twins = bit_count(has.open & ~has.runs) > bit_count(has.open_ranks)
    ranks = has.open_ranks if is_wild or has_twins else has.open_ranks & ranks_in(hand.ranks)
    while ranks:
        rank = lowest_rank(ranks)
        groups = bit_count(has.groups[rank] & has.open)
        _try_block(position, table, actions.ON_GROUPS + rank, groups > 1, allowed)
        ranks = without_lowest(ranks)
    cards = run_starts(hand.once, 3) | (hand.once | has.run_cards) & has.run_ends
    for card in members(cards if position.rules.runs else 0):
        runs = bit_count(open_runs(own_side(position), whole_suit(card), 0))
        _try_block(position, table, actions.ON_RUNS + card, runs > 1, allowed)


@inline
def _try_steps(position: Position, table: ActionList, allowed: Allowed) -> None:
    steps = scratch(Steps)
    list_steps(position, steps)
    for kind in range(STEP_KINDS):
        for target in members(steps.targets[kind]):
            _try(position, table, table.steps[kind * CARD_LIMIT + target], allowed)


@inline
def _try_plays(position: Position, table: ActionList, allowed: Allowed) -> None:
    is_capturing, must_open = position.turn.top != NO_CARD, points_to_open(position) > 0
    if is_capturing or (not position.turn.buried and might_go_out(position)):
        _try(position, table, actions.OUT_ACTION, allowed)
    if is_capturing or must_open:
        if is_capturing or might_open(position, wild_count(position.hand.ranks)):
            _try(position, table, actions.OPEN_ACTION, allowed)
        if not allowed.size:
            return
    _try_single_plays(position, table, allowed)
    if is_capturing:
        _try_block(position, table, actions.CAPTURES, True, allowed)
    else:
        _try_steps(position, table, allowed)


@routine
def list_allowed(position: Position, table: ActionList, allowed: Allowed) -> None:
    """List the allowed actions, from the position alone, which holds only what the seat knows."""
    allowed.size = 0
    if position.phase == BEFORE_TAKE:
        for take in members(legal_takes(position)):
            allow(allowed, take)
        return
    if position.turn.top != NO_CARD or position.turn.plays or might_play(position):
        _try_plays(position, table, allowed)
    if not _can_end(position):
        return
    cards = 0 if in_lay_down(position) else position.hand.once
    if not cards:
        allow(allowed, actions.END_ACTION)
    for card in members(cards):
        allow(allowed, table.discards[card])
