"""What a meld may be, and the three plays: meld, add and join.

A meld or an add is made by picking cards from the hand one by one, and then putting them down.
"""

from simkit.cards import BLACK_THREE, FOUR, NO_CARD, RED_THREE
from simkit.engine import faults
from simkit.engine.bits import bit_count, lowest_bit
from simkit.engine.cardsets import (
    WILDS,
    copies,
    count,
    flag,
    is_one_rank,
    neighbours,
    rank_points,
    span,
    whole_rank,
    wild_count,
)
from simkit.engine.hands import give_up, give_up_rank, receive_buried
from simkit.engine.jit import inline, routine
from simkit.engine.state import (
    ADD,
    BY_ADD,
    BY_PAIR,
    BY_RUN,
    BY_WILD,
    JOIN,
    MAX_MELDS,
    MELD,
    NO_LIMIT,
    Meld,
    Options,
    Position,
    Side,
    own_side,
    refuse,
)

NEW_MELD = -1


@inline
def length_of(meld: Meld) -> int:
    return meld.naturals + meld.wilds


@inline
def is_canasta(rules: Options, meld: Meld) -> bool:
    return (length_of(meld) >= rules.canasta_size) & (meld.rank != BLACK_THREE)


@inline
def wild_limit(rules: Options, rank: int, naturals: int) -> int:
    if rank == BLACK_THREE:
        return 0
    return NO_LIMIT if naturals >= rules.naturals_for_any_wilds else rules.max_wilds


@inline
def may_start_group(rules: Options, side: Side, rank: int) -> bool:
    return rules.twin_groups or not side.has.groups[rank]


@inline
def is_frozen(position: Position) -> bool:
    return (
        position.rules.always_frozen
        or position.turn.opening
        or wild_count(position.pile_ranks) + count(position.pile_ranks, RED_THREE) > 0
    )


@inline
def shape_fault(rules: Options, cards: int, naturals: int, wilds: int) -> int:
    """Why these naturals (a mask and its number of cards) and wilds are no meld, or 0."""
    if naturals + wilds < 3:
        return faults.TOO_SHORT
    if naturals < 2:
        return faults.TOO_FEW_NATURALS
    lowest = lowest_bit(cards)
    rank = lowest >> 2
    if is_one_rank(cards):
        if rank == BLACK_THREE and not rules.meld_black_threes:
            return faults.NO_BLACK_THREES
        if wilds > wild_limit(rules, rank, naturals):
            return faults.WILD_ON_THREES if rank == BLACK_THREE else faults.TOO_MANY_WILDS
        return faults.CANASTA_CLOSED if naturals + wilds > rules.largest_group else 0
    if not rules.runs:
        return faults.MIXED_RANKS
    if rank < FOUR or bit_count(cards) != naturals or naturals > 11:
        return faults.NOT_A_RUN
    if cards != span(lowest, naturals):
        return faults.NOT_A_RUN
    if wilds:
        return faults.WILD_IN_RUN
    return faults.SAMBA_CLOSED if naturals > rules.canasta_size else 0


@inline
def _capture_fault(position: Position, number: int, naturals: int, wilds: int) -> int:
    """Why the picked cards may not be a capture's first play, or 0. Notes how it was made."""
    picked = position.turn.picked
    if not picked >> position.turn.top & 1:
        return faults.TOP_NOT_PLAYED
    one_rank = is_one_rank(picked & ~WILDS)
    if one_rank and naturals >= 3:
        position.capture.by = BY_PAIR
    elif number != NEW_MELD:
        position.capture.by = BY_ADD
    else:
        position.capture.by = BY_WILD if one_rank else BY_RUN
    if position.capture.by == BY_RUN:
        return 0 if position.rules.capture_with_run else faults.NO_RUN_CAPTURE
    if not is_frozen(position):
        return 0
    if wilds:
        return faults.WILD_ON_FROZEN
    return 0 if position.capture.by == BY_PAIR else faults.FROZEN_NEEDS_PAIR


@inline
def _count_meld(rules: Options, side: Side, meld: Meld, sign: int) -> None:
    finished = int(is_canasta(rules, meld))
    side.has.canastas += sign * finished
    side.has.unfinished += (
        sign * (1 - finished) * int(is_one_rank(meld.cards)) * (meld.naturals * flag(meld.rank))
    )


@inline
def _reshape(
    rules: Options, side: Side, number: int, cards: int, naturals: int, wilds: int
) -> None:
    """Store a meld's new shape, and bring the side's summary of its melds up to date."""
    has, meld, bit = side.has, side.melds[number], 1 << number
    rank = lowest_bit(cards) >> 2
    meld.cards, meld.rank, meld.naturals, meld.wilds = cards, rank, naturals, wilds
    _count_meld(rules, side, meld, 1)
    has.live |= bit
    if is_one_rank(cards):
        has.groups[rank] |= bit
        has.open = has.open & ~bit | bit * int(naturals + wilds < rules.largest_group)
        is_open = int(has.groups[rank] & has.open != 0)
        has.open_ranks = has.open_ranks & ~flag(rank) | is_open * flag(rank)
        return
    has.runs |= bit
    has.open = has.open & ~bit | bit * int(naturals < rules.canasta_size)
    has.run_cards = has.run_ends = 0
    runs = has.runs & has.open
    while runs:
        run = side.melds[lowest_bit(runs)].cards
        has.run_cards |= run
        has.run_ends |= neighbours(run) & ~run
        runs &= runs - 1


@inline
def _note_move(position: Position, move: int) -> None:
    if position.recording:
        position.moves[position.turn.moves] = move
        position.turn.moves += 1


@inline
def is_meld(side: Side, number: int) -> bool:
    return 0 <= number < MAX_MELDS and side.has.live >> number & 1 == 1


@inline
def pick(position: Position, card: int) -> None:
    """Take a card from the hand for the next play."""
    if give_up(position, card):
        turn, wild = position.turn, WILDS >> card & 1
        turn.picked |= 1 << card
        turn.picked_wilds += wild
        turn.picked_naturals += 1 - wild
        turn.picked_points += rank_points(card >> 2)
        _note_move(position, card)


@inline
def pick_rank(position: Position, rank: int) -> None:
    """Pick all the hand's naturals of a rank, which is much quicker than one by one."""
    turn, hand = position.turn, position.hand
    turn.picked |= hand.once & whole_rank(rank)
    turn.picked_naturals += count(hand.ranks, rank)
    turn.picked_points += count(hand.ranks, rank) * rank_points(rank)
    if position.recording:
        for card in range(4 * rank, 4 * rank + 4):
            for _ in range(copies(hand, card)):
                _note_move(position, card)
    give_up_rank(position, rank)


@routine
def put_down(position: Position, number: int) -> bool:
    """Add the picked cards to a meld, or lay them as a `NEW_MELD`."""
    rules, turn, side = position.rules, position.turn, own_side(position)
    if position.fault:
        return False
    picked_naturals, picked_wilds = turn.picked_naturals, turn.picked_wilds
    cards, naturals, wilds = turn.picked & ~WILDS, picked_naturals, picked_wilds
    if number != NEW_MELD:
        if not is_meld(side, number):
            return refuse(position, faults.NO_SUCH_MELD)
        if not turn.picked:
            return refuse(position, faults.NOTHING_ADDED)
        meld = side.melds[number]
        cards, naturals, wilds = cards | meld.cards, naturals + meld.naturals, wilds + meld.wilds

    fault = shape_fault(rules, cards, naturals, wilds)
    if turn.top != NO_CARD and not fault:
        fault = _capture_fault(position, number, picked_naturals, picked_wilds)
    if fault:
        return refuse(position, fault)

    if number == NEW_MELD:
        rank = lowest_bit(cards) >> 2
        if not may_start_group(rules, side, rank) and is_one_rank(cards):
            return refuse(position, faults.TWIN_GROUP)
        turn.black_threes |= rank == BLACK_THREE
        number = side.has.laid
        side.has.laid += 1
        side.melds[number].joins = 0
        _note_move(position, MELD)
    else:
        turn.touched_old_meld |= number < turn.first_new_meld
        _count_meld(rules, side, side.melds[number], -1)
        _note_move(position, ADD)
        _note_move(position, number)
    _reshape(rules, side, number, cards, naturals, wilds)

    side.has.points += turn.picked_points
    turn.points += turn.picked_points
    turn.plays += 1
    turn.picked = turn.picked_naturals = turn.picked_wilds = turn.picked_points = 0
    turn.top = NO_CARD
    if turn.buried and (not turn.opening or turn.points >= side.has.minimum):
        receive_buried(position)
    return True


@inline
def join_fault(rules: Options, one: Meld, other: Meld) -> int:
    cards = one.cards | other.cards
    return shape_fault(rules, cards, one.naturals + other.naturals, one.wilds + other.wilds)


@routine
def join(position: Position, source: int, target: int) -> bool:
    """Move meld `source` into meld `target`."""
    rules, turn, side = position.rules, position.turn, own_side(position)
    if position.fault:
        return False
    if turn.top != NO_CARD:
        return refuse(position, faults.TOP_NOT_PLAYED)
    if not (is_meld(side, source) and is_meld(side, target)):
        return refuse(position, faults.NO_SUCH_MELD)
    if source == target:
        return refuse(position, faults.SELF_JOIN)
    gone, kept = side.melds[source], side.melds[target]
    fault = join_fault(rules, gone, kept)
    if fault:
        return refuse(position, fault)

    _count_meld(rules, side, gone, -1)
    _count_meld(rules, side, kept, -1)
    others = ~(1 << source)
    side.has.live &= others
    side.has.open &= others
    side.has.runs &= others
    side.has.groups[gone.rank] &= others
    kept.joins += gone.joins + 1
    naturals, wilds = gone.naturals + kept.naturals, gone.wilds + kept.wilds
    _reshape(rules, side, target, gone.cards | kept.cards, naturals, wilds)

    turn.touched_old_meld |= min(source, target) < turn.first_new_meld
    turn.plays += 1
    _note_move(position, JOIN)
    _note_move(position, source)
    _note_move(position, target)
    return True
