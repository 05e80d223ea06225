"""Capturing the pile: when it may be taken, with which first play, and when its cards come."""

from simkit.cards import NO_CARD, RED_THREE
from simkit.engine import faults
from simkit.engine.cards_and_sides import is_natural, rank_of, side_of
from simkit.engine.hands import receive_openly
from simkit.engine.melds import NEW_MELD, fitting_cards, is_canasta, is_run
from simkit.engine.pack.cardsets import (
    WILDS,
    count,
    flag,
    is_one_rank,
    points_of,
    pop,
    rank_points,
    ranks_in,
    whole_ranks,
    wild_count,
)
from simkit.engine.state import (
    AFTER_TAKE,
    BY_ADD,
    BY_PAIR,
    BY_RUN,
    BY_WILD,
    PILE,
    SINGLE_DRAWS,
    TOP,
    Holdings,
    Meld,
    Options,
    Position,
    Side,
    own_side,
)
from simkit.native.bits import contains
from simkit.native.jit import inline


@inline
def top_card(position: Position) -> int:
    return position.pile.cards[position.pile.size - 1] if position.pile.size else NO_CARD


@inline
def pile_is_spoilt(position: Position) -> bool:
    """Whether the pile holds a wild or a red three, which freezes it for everybody."""
    return wild_count(position.pile_ranks) + count(position.pile_ranks, RED_THREE) > 0


@inline
def is_frozen(position: Position) -> bool:
    return position.rules.always_frozen or position.turn.opening or pile_is_spoilt(position)


@inline
def pile_fault(position: Position) -> int:
    """Why the seat may not capture, whatever cards it holds, or 0."""
    if not position.pile.size:
        return faults.EMPTY_PILE
    if not is_natural(top_card(position)):
        return faults.PILE_BLOCKED
    if position.hand.size == 1 and position.pile.size == 1:
        return faults.ONE_ON_ONE
    return 0


@inline
def capturing_alone(rules: Options, has: Holdings) -> int:
    """The mask of the top cards that capture an unfrozen pile by being added to a meld."""
    if rules.capture_onto_canasta:
        return fitting_cards(has)
    return whole_ranks(ranks_in(has.unfinished)) | has.run_ends


@inline
def top_fits_a_meld(position: Position) -> bool:
    return contains(capturing_alone(position.rules, own_side(position).has), top_card(position))


@inline
def may_capture_onto(rules: Options, meld: Meld) -> bool:
    return rules.capture_onto_canasta or not is_canasta(rules, meld)


@inline
def captures_with_wild(rules: Options) -> bool:
    """Whether one natural and a wild capture a pile that is not frozen."""
    return rules.pair_takes_wild and not rules.unfrozen_needs_pair


@inline
def top_is_for_a_run(position: Position) -> bool:
    """Whether the take `TOP` would now be onto a run, and not a single draw."""
    rules = position.rules
    return rules.top_onto_run and (rules.stock_end != SINGLE_DRAWS or position.stock_size > 0)


@inline
def owes_top_to_a_run(position: Position) -> bool:
    turn = position.turn
    return position.rules.top_onto_run and turn.take == TOP and turn.top != NO_CARD


@inline
def unplayed_top_fault(position: Position) -> int:
    return faults.TOP_NOT_ONTO_RUN if owes_top_to_a_run(position) else faults.TOP_NOT_PLAYED


@inline
def take_from_pile(position: Position, take: int) -> None:
    """Take the top card. In a capture the rest waits for the first play or the opening."""
    top = pop(position.pile)
    position.pile_ranks -= flag(rank_of(top))
    receive_openly(position, top)
    position.turn.take = take
    position.phase = AFTER_TAKE
    if take == PILE:
        position.turn.top = top
        position.turn.buried = True
        position.capture.size = position.pile.size + 1
        position.capture.side = side_of(position.seat)
        own_side(position).has.captured_points += rank_points(rank_of(top))
    elif top_is_for_a_run(position):
        position.turn.top = top


@inline
def first_play_fault(position: Position, number: int, naturals: int, wilds: int) -> int:
    """Why the picked cards may not be a capture's first play, or 0. Notes how it was made."""
    picked = position.turn.picked
    if not contains(picked, position.turn.top):
        return unplayed_top_fault(position)
    rules, side = position.rules, own_side(position)
    is_alone = number != NEW_MELD and naturals + wilds == 1
    if owes_top_to_a_run(position):
        return 0 if is_alone and is_run(side, number) else faults.TOP_NOT_ONTO_RUN
    if number != NEW_MELD and not may_capture_onto(rules, side.melds[number]):
        return faults.CAPTURE_ONTO_CANASTA
    one_rank = is_one_rank(picked & ~WILDS)
    if one_rank and naturals >= 3:
        position.capture.by = BY_PAIR
    elif number != NEW_MELD:
        position.capture.by = BY_ADD
    else:
        position.capture.by = BY_WILD if one_rank else BY_RUN
    if position.capture.by == BY_RUN:
        return 0 if rules.capture_with_run else faults.NO_RUN_CAPTURE
    if not is_frozen(position):
        is_pair = position.capture.by == BY_PAIR and not wilds
        return (
            faults.UNFROZEN_NEEDS_PAIR
            if rules.unfrozen_needs_pair and not (is_pair or is_alone)
            else 0
        )
    if wilds:
        return faults.WILD_ON_FROZEN
    return 0 if position.capture.by == BY_PAIR else faults.FROZEN_NEEDS_PAIR


@inline
def buried_to_come(position: Position) -> int:
    """How many captured cards are still to come into the hand."""
    if not position.turn.buried:
        return 0
    return position.pile.size - count(position.pile_ranks, RED_THREE)


@inline
def cards_to_keep_in_capture(position: Position) -> int:
    """How many cards must stay in the hand, so that with the buried ones the turn can end."""
    return max(2 - buried_to_come(position), 0)


@inline
def receive_buried(position: Position) -> None:
    own_side(position).has.captured_points += points_of(position.pile_ranks)
    for place in range(position.pile.size):
        receive_openly(position, position.pile.cards[place])
    position.pile.size = position.pile_ranks = 0
    position.turn.buried = False


@inline
def advance_capture(position: Position, side: Side) -> None:
    """After a play, note that the top card is down, and give the buried cards if they are due."""
    turn = position.turn
    turn.top = NO_CARD
    if turn.buried and (not turn.opening or side.has.points >= side.has.minimum):
        receive_buried(position)
