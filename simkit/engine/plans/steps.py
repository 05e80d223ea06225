"""Steps: the small ways of tabling from which a turn's plays can be put together.

A step is a kind and a target. The target is a card, or for a group the lowest card of its rank.
"""

from typing import Annotated

from simkit.engine.cards_and_sides import rank_of
from simkit.engine.melds import NEW_MELD, length_of, may_start_group
from simkit.engine.pack.cardsets import (
    NATURAL_RANKS,
    NATURALS,
    at_least,
    count,
    run_starts,
    span,
    wild_count,
)
from simkit.engine.plans.bounds import canasta_ranks
from simkit.engine.plans.laying import add_wilds, build_group, longest_open_group, play_cards
from simkit.engine.plans.search import play_run
from simkit.engine.plans.tabling import (
    extend_run_with,
    join_melds,
    spare_cards,
    table_rank,
    wild_room,
)
from simkit.engine.state import NO_LIMIT, Options, Position, Side, own_side
from simkit.native.bits import bit_count, either, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, clear

STEP_KINDS = 9
(
    WHOLE_RANK,
    ALL_BUT_ONE,
    ALL_BUT_A_PAIR,
    CANASTA,  # the whole rank, and as many wilds as finish its group
    PAIR_WITH_WILD,
    ONE_WILD,
    EXTEND_RUN,
    NEW_RUN,  # three cards, from the target up
    SAMBA,  # all that the runs on the table lack for a samba, from the target up
) = range(STEP_KINDS)


class Steps(Record):
    targets: Annotated[Array[int], STEP_KINDS]  # a mask for each kind


@inline
def _ranks_to_table(position: Position, kept: int) -> int:
    """Flags of the ranks that have something to table after keeping so many cards."""
    ranks = position.hand.ranks & NATURALS
    return at_least(ranks, kept + 3) | at_least(ranks, kept + 1) & own_side(position).has.open_ranks


@inline
def list_steps(position: Position, steps: Steps) -> None:
    """List the steps that are worth trying. `make_step` may still refuse one."""
    rules, hand, has = position.rules, position.hand, own_side(position).has
    clear(steps)
    targets = steps.targets
    targets[WHOLE_RANK] = _ranks_to_table(position, 0)
    targets[ALL_BUT_ONE] = _ranks_to_table(position, 1)
    targets[ALL_BUT_A_PAIR] = _ranks_to_table(position, 2)
    if wild_count(hand.ranks):
        pairs = at_least(hand.ranks & NATURALS, 2) & ~has.open_ranks
        targets[CANASTA] = canasta_ranks(rules, hand.ranks + has.unfinished) & (
            pairs | has.open_ranks
        )
        targets[PAIR_WITH_WILD] = pairs & ~at_least(hand.ranks, 3)
        targets[ONE_WILD] = has.open_ranks & NATURAL_RANKS
    if rules.runs:
        targets[EXTEND_RUN] = hand.once & has.run_ends
        targets[NEW_RUN] = run_starts(hand.once, 3)
        targets[SAMBA] = run_starts(hand.once | has.run_cards, rules.canasta_size)


@inline
def runs_in_window(rules: Options, side: Side, runs: int, window: int) -> tuple[int, int]:
    """Those of some runs that could be part of one samba within a mask, and their cards.

    Where runs can't be joined, that is the longest alone.
    """
    chosen = cards = 0
    while runs:
        run = side.melds[lowest_bit(runs)].cards
        if not rules.joins_runs and not run & ~window and bit_count(run) > bit_count(cards):
            chosen = cards = 0
        fits = (run & (~window | cards) == 0) & (rules.joins_runs | (cards == 0))
        chosen |= either(fits, runs & -runs, 0)
        cards |= either(fits, run, 0)
        runs = without_lowest(runs)
    return chosen, cards


@inline
def _add_wilds(position: Position, rank: int, to_finish: bool) -> bool:
    rules, number = position.rules, longest_open_group(position, rank)
    if number == NEW_MELD:
        return False
    meld = own_side(position).melds[number]
    wilds = rules.canasta_size - length_of(meld) if to_finish else 1
    most = min(min(wild_count(position.hand.ranks), spare_cards(position)), wild_room(rules, meld))
    if not 0 < wilds <= most:
        return False
    add_wilds(position, number, wilds)
    return True


@inline
def _lay_pair(position: Position, rank: int) -> bool:
    rules = position.rules
    if not (rules.pair_takes_wild and spare_cards(position) >= 3):
        return False
    if not may_start_group(rules, own_side(position), rank):
        return False
    build_group(position, NEW_MELD, rank, 2, 1)
    return True


@inline
def _make_canasta(position: Position, rank: int) -> bool:
    is_new = longest_open_group(position, rank) == NEW_MELD
    if is_new and count(position.hand.ranks, rank) == 2:
        return _lay_pair(position, rank) and _add_wilds(position, rank, True)
    table_rank(position, rank, NO_LIMIT)
    return _add_wilds(position, rank, True)


@inline
def _make_samba(position: Position, low: int) -> bool:
    side, window = own_side(position), span(low, position.rules.canasta_size)
    runs, tabled = runs_in_window(position.rules, side, side.has.runs & side.has.open, window)
    cards = window & ~tabled
    if cards & ~position.hand.once or bit_count(cards) > spare_cards(position):
        return False
    play_run(position, runs, cards)
    return True


@inline
def _make_plays(position: Position, kind: int, target: int) -> bool:
    rank, plays = rank_of(target), position.turn.plays
    if kind <= ALL_BUT_A_PAIR:
        table_rank(position, rank, count(position.hand.ranks, rank) - (kind - WHOLE_RANK))
        return position.turn.plays > plays
    if kind == CANASTA:
        return _make_canasta(position, rank)
    if kind == PAIR_WITH_WILD:
        return _lay_pair(position, rank)
    if kind == ONE_WILD:
        return _add_wilds(position, rank, False)
    if kind == EXTEND_RUN:
        return spare_cards(position) > 0 and extend_run_with(position, target)
    if kind == NEW_RUN:
        return spare_cards(position) >= 3 and play_cards(position, NEW_MELD, span(target, 3))
    return _make_samba(position, target)


@routine
def make_step(position: Position, kind: int, target: int) -> bool:
    """Make a listed step and any joins that it allows, keeping enough cards to end the turn.

    False means that it can't be made. The position is then spoilt, so try it on a copy.
    """
    if not _make_plays(position, kind, target):
        return False
    join_melds(position)
    return True
