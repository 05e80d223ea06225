"""Whether the pile can be captured, and the plays that complete a capture."""

from typing import Annotated

from simkit.cards import JOKER, NO_CARD, RED_THREE
from simkit.engine.bits import bit_count, highest_bit, lowest_bit
from simkit.engine.cardsets import (
    BLACK_THREES,
    NATURALS,
    Cards,
    at_least,
    copy_cards,
    count,
    flag,
    in_runs,
    points_of,
    put,
    remove,
    run_starts,
    span,
    total,
    whole_rank,
    whole_suit,
    wild_count,
)
from simkit.engine.hands import buried_to_come, top_card
from simkit.engine.jit import inline, routine
from simkit.engine.melds import NEW_MELD, is_frozen, length_of, may_start_group
from simkit.engine.plans.bounds import most_points, reaches_canastas, stranded, wild_points
from simkit.engine.plans.goals import begin_opening, make_opening, make_way_out, points_to_open
from simkit.engine.plans.laying import best_wild, loosest_card, play_cards
from simkit.engine.plans.nodes import Node, Search
from simkit.engine.plans.search import advance, carry_out, root
from simkit.engine.plays import pick
from simkit.engine.records import Array, Record, copy, scratch
from simkit.engine.state import NO_LIMIT, PILE, Position, copy_for_plays, own_side
from simkit.engine.stock import pile_fault
from simkit.engine.turn import take_from_pile


class FirstPlay(Record):
    """The top card with the least that goes with it. More can always be added afterwards."""

    meld: int
    cards: int  # a mask, which may repeat the top card
    again: int  # a second copy of one of `cards`, or `NO_CARD`


class FirstPlays(Record):
    every_suit: bool  # whether pairs that differ only in their suits are wanted
    size: int
    plays: Annotated[Array[FirstPlay], 128]


@inline
def _offer(found: FirstPlays, meld: int, cards: int, again: int) -> None:
    play = found.plays[found.size]
    play.meld, play.cards, play.again = meld, cards, again
    found.size += 1


@inline
def _offer_pair(found: FirstPlays, meld: int, one: int, other: int) -> None:
    _offer(found, meld, 1 << one | 1 << other, one if one == other else NO_CARD)


@inline
def _loosest_pair(position: Position, hand: Cards, rank: int) -> tuple[int, int]:
    if count(hand.ranks, rank) == 2:
        cards = hand.once & whole_rank(rank)
        return lowest_bit(cards), highest_bit(cards)
    rest = scratch(Cards)
    copy(rest, hand)
    one = loosest_card(position, rest, rank)
    remove(rest, one)
    return one, loosest_card(position, rest, rank)


@inline
def _offer_naturals(
    position: Position, hand: Cards, top: int, meld: int, found: FirstPlays
) -> None:
    """The pair that runs would miss least, and then, where suits matter, every other."""
    one, other = _loosest_pair(position, hand, top >> 2)
    _offer_pair(found, meld, one, other)
    cards = hand.once & whole_rank(top >> 2) if found.every_suit else 0
    while cards and count(hand.ranks, top >> 2) > 2:
        low = lowest_bit(cards)
        cards &= cards - 1
        partners = cards | hand.twice & 1 << low
        while partners:
            if 1 << low | partners & -partners != 1 << one | 1 << other:
                _offer_pair(found, meld, low, lowest_bit(partners))
            partners &= partners - 1


@inline
def _offer_adds(position: Position, hand: Cards, top: int, found: FirstPlays) -> None:
    """On a pile that is not frozen: the top card on a group, or on a run that it can reach."""
    side = own_side(position)
    melds = side.has.open & (side.has.groups[top >> 2] | side.has.runs)
    while melds:
        number = lowest_bit(melds)
        melds &= melds - 1
        run = side.melds[number].cards
        if not side.has.runs >> number & 1:
            _offer(found, number, 0, NO_CARD)
        elif run & whole_suit(top) and not run >> top & 1:
            ends = run | 1 << top
            length = (highest_bit(ends) - lowest_bit(ends)) // 4 + 1
            gap = span(lowest_bit(ends), length) & ~ends
            if length <= position.rules.canasta_size and not gap & ~hand.once:
                _offer(found, number, gap, NO_CARD)


@inline
def _first_plays(
    position: Position, hand: Cards, top: int, frozen: bool, found: FirstPlays
) -> None:
    """Every first play, best first. `hand` does not hold the top card."""
    rules, side, rank = position.rules, own_side(position), top >> 2
    held = count(hand.ranks, rank)
    found.size = 0
    if not frozen:
        _offer_adds(position, hand, top, found)
    groups = side.has.groups[rank] & side.has.open if frozen and held >= 2 else 0
    while groups:
        if length_of(side.melds[lowest_bit(groups)]) + 3 <= rules.largest_group:
            _offer_naturals(position, hand, top, lowest_bit(groups), found)
        groups &= groups - 1
    if held >= 2 and may_start_group(rules, side, rank):
        _offer_naturals(position, hand, top, NEW_MELD, found)
    if rules.capture_with_run:
        starts = run_starts(hand.once | 1 << top, 3) & span(top - 8, 3)
        while starts:
            _offer(found, NEW_MELD, span(highest_bit(starts), 3) & ~(1 << top), NO_CARD)
            starts &= ~(1 << highest_bit(starts))
    if not frozen and rules.max_wilds and wild_count(hand.ranks):
        cards = hand.once & whole_rank(rank) if may_start_group(rules, side, rank) else 0
        while cards:
            _offer_pair(found, NEW_MELD, lowest_bit(cards), best_wild(hand))
            cards &= cards - 1


@inline
def _cards_used(play: FirstPlay) -> int:
    return bit_count(play.cards) + int(play.again != NO_CARD)


@inline
def _make_first_play(position: Position, play: FirstPlay) -> None:
    pick(position, position.turn.top)
    if play.again != NO_CARD:
        pick(position, play.again)
    play_cards(position, play.meld, play.cards)


@inline
def _list_first_plays(position: Position, found: FirstPlays) -> None:
    hand = scratch(Cards)
    copy_cards(hand, position.hand)
    remove(hand, position.turn.top)
    _first_plays(position, hand, position.turn.top, is_frozen(position), found)


@routine
def capture_and_stay(position: Position, most_wilds: int) -> bool:
    """Make the first play, and open if need be, so that the turn can end with a discard."""
    found, trial = scratch(FirstPlays), scratch(Position)
    found.every_suit = position.rules.runs and position.turn.opening
    _list_first_plays(position, found)
    keep = max(2 - buried_to_come(position), 0)
    for wilds in range(min(most_wilds, wild_count(position.hand.ranks)) + 1):
        for place in range(found.size):
            if position.hand.size - 1 - _cards_used(found.plays[place]) < keep:
                continue
            if not position.turn.opening:
                _make_first_play(position, found.plays[place])
                return True
            copy_for_plays(trial, position)
            _make_first_play(trial, found.plays[place])
            if not points_to_open(trial) or make_opening(trial, keep, wilds):
                copy_for_plays(position, trial)
                return True
    return False


@inline
def _might_empty_the_pile(position: Position) -> bool:
    rules, side, node = position.rules, own_side(position), scratch(Node)
    root(position, node, True)
    wilds = wild_count(position.hand.ranks) + wild_count(position.pile_ranks)
    ranks = node.hand.ranks + (position.pile_ranks & (NATURALS | BLACK_THREES))
    for place in range(position.pile.size if rules.runs else 0):
        put(node.hand, position.pile.cards[place])
    node.hand.ranks = ranks
    if stranded(rules, side, node.hand, node.run_cards, wilds) > 1:
        return False
    node.hand.ranks &= NATURALS
    return reaches_canastas(rules, side, node, wilds)


@routine
def capture_and_go_out(position: Position) -> bool:
    """Try every first play and every opening, since only then do the buried cards come."""
    if not _might_empty_the_pile(position):
        return False
    found, search = scratch(FirstPlays), scratch(Search)
    entered, opened = scratch(Position), scratch(Position)
    found.every_suit = position.rules.runs
    _list_first_plays(position, found)
    for place in range(found.size):
        copy_for_plays(entered, position)
        _make_first_play(entered, found.plays[place])
        begin_opening(entered, search, 0, True)
        while advance(entered, search):
            copy_for_plays(opened, entered)
            carry_out(opened, search)
            if make_way_out(opened):
                copy_for_plays(position, opened)
                return True
            search.visited += 500  # each try is a search of its own
    return False


@inline
def _is_plain_capture(position: Position, most_wilds: int) -> bool:
    """Whether a pair takes the pile as a new group, and any opening needs only whole groups."""
    rules, side, hand = position.rules, own_side(position), position.hand
    rank = top_card(position) >> 2
    if count(hand.ranks, rank) < 2 or not may_start_group(rules, side, rank):
        return False
    cards = hand.size + position.pile.size - count(position.pile_ranks, RED_THREE)
    if not position.turn.opening:
        return cards - 3 >= 2
    ranks = hand.ranks + flag(rank) & NATURALS
    groups = at_least(ranks, 3)
    naturals = ranks & 15 * groups
    wilds = min(min(most_wilds, wild_count(hand.ranks)), rules.max_wilds * bit_count(groups))
    points = points_of(naturals) + wild_points(count(hand.ranks, JOKER), wilds)
    if at_least(naturals, min(rules.largest_group - rules.max_wilds + 1, 8)):
        return False  # a group might be too long
    return points >= side.has.minimum and cards - total(naturals) - wilds >= 2


@routine
def _search_for_capture(position: Position, most_wilds: int) -> bool:
    if pile_fault(position):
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
        _first_plays(position, hand, top, is_frozen(position), found)
        buried = position.pile.size - 1 - count(position.pile_ranks, RED_THREE)
        for place in range(found.size):
            if hand.size - _cards_used(found.plays[place]) + buried >= 2:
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
    found = count(hand.ranks & NATURALS, top >> 2) >> 1
    if position.rules.capture_with_run:
        found |= in_runs(hand.once | 1 << top) >> top & 1
    return (found != 0 or not is_frozen(position)) and _search_for_capture(position, most_wilds)


@inline
def can_capture(position: Position) -> bool:
    return can_capture_with(position, NO_LIMIT)
