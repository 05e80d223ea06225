"""Whether the pile can be captured, and the plays that complete a capture."""

from simkit.cards import JOKER, NO_CARD, RED_THREE
from simkit.engine.capturing import (
    advance_capture,
    cards_to_keep_in_capture,
    is_frozen,
    may_capture_onto,
    owes_top_to_a_run,
    take_from_pile,
    top_card,
    top_is_for_a_run,
)
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.melds import NEW_MELD, may_start_group, wild_limit
from simkit.engine.opening import points_to_open
from simkit.engine.pack.cardsets import (
    BLACK_THREES,
    NATURALS,
    at_least,
    count,
    flag,
    in_runs,
    points_of,
    put,
    total,
    whole_ranks,
    wild_count,
)
from simkit.engine.plans.bounds import most_points, reaches_canastas, stranded, wild_points
from simkit.engine.plans.first_plays import (
    FirstPlays,
    cards_used,
    first_plays,
    list_first_plays,
    make_first_play,
)
from simkit.engine.plans.goals import begin_opening, make_opening, make_way_out, might_go_out
from simkit.engine.plans.laying import NO_HOME, only_home, put_whole
from simkit.engine.plans.nodes import Node, PlanSearch
from simkit.engine.plans.search import advance, carry_out, root
from simkit.engine.plans.wild_melds import meld_wilds
from simkit.engine.state import BY_PAIR, NO_LIMIT, PILE, TOP, Position, copy_for_plays, own_side
from simkit.engine.stock import capture_fault, take_fault, takes_on_offer, top_onto_run_fault
from simkit.native.bits import bit_at, bit_count
from simkit.native.jit import inline, routine
from simkit.native.records import scratch


@inline
def _capture_with_only_pair(position: Position, keep: int) -> bool:
    """Make the usual first play of a side that has opened, without listing the others."""
    rules, turn, side = position.rules, position.turn, own_side(position)
    rank = rank_of(turn.top)
    if turn.opening or count(position.hand.ranks, rank) != 3 or not is_frozen(position):
        return False
    if position.fault or turn.picked or position.recording or position.hand.size - 3 < keep:
        return False
    number = only_home(rules, side, rank, 3)
    if number == NO_HOME or owes_top_to_a_run(position):
        return False
    if number != NEW_MELD and not may_capture_onto(rules, side.melds[number]):
        return False
    put_whole(position, side, number, rank, 3, 0)
    position.capture.by = BY_PAIR
    advance_capture(position, side)
    return True


@routine
def capture_and_stay(position: Position, most_wilds: int) -> bool:
    """Make the first play, and open if need be, so that the turn can end with a discard."""
    keep = cards_to_keep_in_capture(position)
    if _capture_with_only_pair(position, keep):
        return True
    found, trial = scratch(FirstPlays), scratch(Position)
    found.every_suit = position.rules.runs and position.turn.opening
    list_first_plays(position, found)
    for wilds in range(min(most_wilds, wild_count(position.hand.ranks)) + 1):
        for place in range(found.size):
            if position.hand.size - 1 - cards_used(found.plays[place]) < keep:
                continue
            if not position.turn.opening:
                make_first_play(position, found.plays[place])
                return True
            copy_for_plays(trial, position)
            make_first_play(trial, found.plays[place])
            if not points_to_open(trial) or make_opening(trial, keep, wilds):
                copy_for_plays(position, trial)
                return True
    return False


@inline
def _might_empty_the_pile(position: Position) -> bool:
    rules, side, node = position.rules, own_side(position), scratch(Node)
    root(position, node, True)
    coming = 0 if owes_top_to_a_run(position) else position.pile_ranks
    wilds = wild_count(position.hand.ranks) + wild_count(coming)
    ranks = node.hand.ranks + (coming & (NATURALS | BLACK_THREES))
    for place in range(position.pile.size if rules.runs and coming else 0):
        put(node.hand, position.pile.cards[place])
    node.hand.ranks = ranks
    if stranded(rules, side, node.hand, node.run_cards, wilds) > 1:
        return False
    node.hand.ranks &= NATURALS
    return reaches_canastas(rules, side, node, wilds)


@routine
def _open_and_go_out(position: Position) -> bool:
    """Go out after a capture's first play, trying every opening that brings the buried cards."""
    search, opened = scratch(PlanSearch), scratch(Position)
    begin_opening(position, search, 0, True)
    while advance(position, search):
        copy_for_plays(opened, position)
        carry_out(opened, search)
        if make_way_out(opened):
            copy_for_plays(position, opened)
            return True
        search.visited += 500  # each try is a search of its own
    return False


@routine
def capture_and_go_out(position: Position) -> bool:
    if not _might_empty_the_pile(position):
        return False
    found, entered = scratch(FirstPlays), scratch(Position)
    found.every_suit = position.rules.runs
    list_first_plays(position, found)
    may_open_with_wilds = position.rules.wild_melds and position.turn.opening
    for alone in range(1 + (wild_count(position.hand.ranks) if may_open_with_wilds else 0)):
        for place in range(found.size):
            copy_for_plays(entered, position)
            make_first_play(entered, found.plays[place])
            if (not alone or meld_wilds(entered, alone)) and _open_and_go_out(entered):
                copy_for_plays(position, entered)
                return True
    return False


@inline
def _is_plain_capture(position: Position, most_wilds: int) -> bool:
    """Whether a pair takes the pile as a new group, and any opening needs only whole groups."""
    rules, side, hand = position.rules, own_side(position), position.hand
    rank = rank_of(top_card(position))
    if count(hand.ranks, rank) < 2 or not may_start_group(rules, side, rank):
        return False
    cards = hand.size + position.pile.size - count(position.pile_ranks, RED_THREE)
    if not position.turn.opening:
        return cards - 3 >= 2
    ranks = hand.ranks + flag(rank) & NATURALS
    groups = at_least(ranks, 3)
    naturals = ranks & whole_ranks(groups)
    each = min(rules.max_wilds, wild_limit(rules, rank, 3))
    wilds = min(min(most_wilds, wild_count(hand.ranks)), each * bit_count(groups))
    points = points_of(naturals) + wild_points(count(hand.ranks, JOKER), wilds)
    if at_least(naturals, min(rules.largest_group - rules.max_wilds + 1, 8)):
        return False  # a group might be too long
    # With room for the pairs too, the search's first try is sure to find an opening.
    tabled = total(ranks & whole_ranks(at_least(ranks, 2))) + wilds
    return points >= side.has.minimum and cards - tabled >= 2


@routine
def _search_for_capture(position: Position, most_wilds: int) -> bool:
    if capture_fault(position):
        return False
    if _is_plain_capture(position, most_wilds):
        return True
    top, hand = top_card(position), position.hand
    if position.turn.opening:
        node = scratch(Node)
        root(position, node, position.rules.meld_black_threes)
        put(node.hand, top)
        side, wilds = own_side(position), min(most_wilds, wild_count(hand.ranks))
        if (
            most_points(position.rules, side, node, count(hand.ranks, JOKER), wilds)
            < side.has.minimum
        ):
            return False
    else:
        found = scratch(FirstPlays)
        found.every_suit = False
        first_plays(position, hand, top, is_frozen(position), found)
        buried = position.pile.size - 1 - count(position.pile_ranks, RED_THREE)
        for place in range(found.size):
            if hand.size - cards_used(found.plays[place]) + buried >= 2:
                return True
        if not found.size:
            return False
    trial = scratch(Position)
    copy_for_plays(trial, position)
    take_from_pile(trial, PILE)
    return capture_and_stay(trial, most_wilds) or capture_and_go_out(trial)


@inline
def can_capture_with(position: Position, most_wilds: int) -> bool:
    """Whether a whole legal turn starts with the pile, spending so many wilds on an opening."""
    if not position.pile.size:
        return False
    top, hand = top_card(position), position.hand
    found = count(hand.ranks & NATURALS, rank_of(top)) >> 1
    if position.rules.capture_with_run:
        found |= bit_at(in_runs(hand.once | 1 << top), top)
    return (found != 0 or not is_frozen(position)) and _search_for_capture(position, most_wilds)


@inline
def can_capture(position: Position) -> bool:
    return can_capture_with(position, NO_LIMIT)


@routine
def _goes_out_with_top(position: Position) -> bool:
    trial = scratch(Position)
    copy_for_plays(trial, position)
    take_from_pile(trial, TOP)
    return capture_and_go_out(trial)


@inline
def can_take_top_onto_run(position: Position) -> bool:
    """Whether a whole legal turn starts with the top card taken onto a run.

    A hand of one card would have to go out.
    """
    if not top_is_for_a_run(position) or top_onto_run_fault(position):
        return False
    return position.hand.size >= 2 or _goes_out_with_top(position)


@routine
def legal_takes(position: Position) -> int:
    """The set of the takes with which a whole legal turn starts."""
    from_pile, otherwise = takes_on_offer(position)
    takes = 0 if take_fault(position, otherwise) else 1 << otherwise
    if from_pile == TOP or can_take_top_onto_run(position):
        takes |= 1 << TOP
    return takes | 1 << PILE if can_capture(position) else takes


@inline
def go_out(position: Position) -> bool:
    """After the take: go out if that can be done, with any capture that is under way."""
    if position.turn.top != NO_CARD:
        return capture_and_go_out(position)
    return might_go_out(position) and make_way_out(position)


@inline
def takes_from_pile(position: Position) -> int:
    """The set of the legal takes from the pile, for a seat that is asked for its take."""
    if can_take_top_onto_run(position):
        return legal_takes(position) & (1 << PILE | 1 << TOP)
    return 1 << takes_on_offer(position)[0]
