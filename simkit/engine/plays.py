"""The three plays: meld, add and join.

A meld or an add is made by picking cards from the hand one by one, and then putting them down.
"""

from simkit.cards import NO_CARD, WILD_RANK
from simkit.engine import faults
from simkit.engine.capturing import advance_capture, first_play_fault, unplayed_top_fault
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.hands import give_up, holds
from simkit.engine.melds import (
    NEW_MELD,
    add_fault,
    grow_group,
    grow_run,
    is_meld,
    join_fault,
    may_start_group,
    merge,
    number_for,
    shape_fault,
)
from simkit.engine.pack.cardsets import WILDS, is_one_rank, lowest_rank, rank_points
from simkit.engine.state import (
    ADD,
    JOIN,
    MELD,
    Position,
    Side,
    own_side,
    refuse,
)
from simkit.native.bits import bit_at, rarely
from simkit.native.jit import inline, routine


@inline
def _note_move(position: Position, move: int) -> None:
    if position.recording:
        rarely()
        position.moves[position.turn.moves] = move
        position.turn.moves += 1


@inline
def pick(position: Position, card: int) -> None:
    """Take a card from the hand for the next play."""
    if holds(position, card):
        give_up(position, card)
        turn, wild = position.turn, bit_at(WILDS, card)
        turn.picked |= 1 << card
        turn.picked_wilds += wild
        turn.picked_naturals += 1 - wild
        turn.picked_points += rank_points(rank_of(card))
        _note_move(position, card)


@inline
def count_play(position: Position, side: Side, number: int, points: int) -> None:
    position.turn.touched |= 1 << number
    position.turn.plays += 1
    side.has.points += points


@routine
def put_down(position: Position, number: int) -> bool:
    """Add the picked cards to a meld, or lay them as a `NEW_MELD`."""
    rules, turn, side = position.rules, position.turn, own_side(position)
    if position.fault:
        return False
    cards, naturals, wilds = turn.picked & ~WILDS, turn.picked_naturals, turn.picked_wilds
    whole, all_naturals, all_wilds = cards, naturals, wilds
    if number != NEW_MELD:
        if not is_meld(side, number):
            return refuse(position, faults.NO_SUCH_MELD)
        if not turn.picked:
            return refuse(position, faults.NOTHING_ADDED)
        meld = side.melds[number]
        if add_fault(rules, meld, naturals, wilds):
            return refuse(position, add_fault(rules, meld, naturals, wilds))
        whole, all_naturals, all_wilds = (
            cards | meld.cards,
            naturals + meld.naturals,
            wilds + meld.wilds,
        )

    fault = shape_fault(rules, whole, all_naturals, all_wilds)
    if turn.top != NO_CARD and not fault:
        fault = first_play_fault(position, number, naturals, wilds)
    if fault:
        return refuse(position, fault)

    is_wild_meld = rules.wild_melds and not whole
    rank = WILD_RANK if is_wild_meld else lowest_rank(whole)
    is_group = is_wild_meld or is_one_rank(whole)
    if is_group and number == NEW_MELD and not may_start_group(rules, side, rank):
        return refuse(position, faults.TWIN_WILD_MELD if is_wild_meld else faults.TWIN_GROUP)

    grown = number_for(side, number)
    if is_group:
        grow_group(rules, side, grown, rank, cards, naturals, wilds)
    else:
        grow_run(rules, side, grown, cards)
    count_play(position, side, grown, turn.picked_points)
    _note_move(position, MELD if number == NEW_MELD else ADD)
    if number != NEW_MELD:
        _note_move(position, number)
    turn.picked = turn.picked_naturals = turn.picked_wilds = turn.picked_points = 0
    advance_capture(position, side)
    return True


@routine
def join(position: Position, source: int, target: int) -> bool:
    """Move meld `source` into meld `target`."""
    rules, turn, side = position.rules, position.turn, own_side(position)
    if position.fault:
        return False
    if turn.top != NO_CARD:
        return refuse(position, unplayed_top_fault(position))
    if not (is_meld(side, source) and is_meld(side, target)):
        return refuse(position, faults.NO_SUCH_MELD)
    if source == target:
        return refuse(position, faults.SELF_JOIN)
    fault = join_fault(rules, side.melds[source], side.melds[target])
    if fault:
        return refuse(position, fault)

    merge(rules, side, source, target)
    turn.touched |= 1 << source
    count_play(position, side, target, 0)
    _note_move(position, JOIN)
    _note_move(position, source)
    _note_move(position, target)
    return True
