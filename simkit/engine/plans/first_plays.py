"""The plays with which a capture can begin, or a turn that takes the top card onto a run."""

from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine.capturing import (
    captures_with_wild,
    is_frozen,
    may_capture_onto,
    owes_top_to_a_run,
)
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.melds import NEW_MELD, is_run, length_of, may_start_group, wild_limit
from simkit.engine.pack.cardsets import (
    Cards,
    copy_cards,
    count,
    neighbours,
    remove,
    run_starts,
    span,
    whole_rank,
    whole_suit,
    wild_count,
)
from simkit.engine.plans.laying import best_wild, loosest_card, play_cards, play_group
from simkit.engine.plays import pick
from simkit.engine.state import Position, own_side
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, contains, highest_bit, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int8, Record, copy, scratch


class FirstPlay(Record):
    """The top card with the least that goes with it. More can always be added afterwards."""

    meld: int
    cards: int  # a mask, which may repeat the top card
    again: int  # a second copy of one of `cards`, or `NO_CARD`
    naturals: Int8  # more of the top card's rank, and
    wilds: Int8  # wilds that can't wait, since the top card makes a canasta that takes none


class FirstPlays(Record):
    every_suit: bool  # whether pairs that differ only in their suits are wanted
    size: int
    plays: Annotated[Array[FirstPlay], 128]


@inline
def _offer(found: FirstPlays, meld: int, cards: int, again: int) -> None:
    play = found.plays[found.size]
    play.meld, play.cards, play.again = meld, cards, again
    play.naturals = play.wilds = 0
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
    """Offer the pair that runs would miss least, and then, where suits matter, every other."""
    one, other = _loosest_pair(position, hand, rank_of(top))
    _offer_pair(found, meld, one, other)
    cards = hand.once & whole_rank(rank_of(top)) if found.every_suit else 0
    while cards and count(hand.ranks, rank_of(top)) > 2:
        low = lowest_bit(cards)
        cards = without_lowest(cards)
        partners = cards | hand.twice & 1 << low
        while partners:
            if 1 << low | partners & -partners != 1 << one | 1 << other:
                _offer_pair(found, meld, low, lowest_bit(partners))
            partners = without_lowest(partners)


@routine
def _offer_last_wilds(position: Position, hand: Cards, number: int, found: FirstPlays) -> None:
    rules, meld = position.rules, own_side(position).melds[number]
    if length_of(meld) + 1 != rules.canasta_size:
        return
    naturals = 0
    for wilds in range(1, wild_count(hand.ranks) + 1):
        while meld.wilds + wilds > wild_limit(rules, meld.rank, meld.naturals + 1 + naturals):
            naturals += 1
            if naturals > count(hand.ranks, meld.rank):
                return
        if rules.canasta_size + naturals + wilds <= rules.largest_group:
            _offer(found, number, 0, NO_CARD)
            found.plays[found.size - 1].naturals = naturals
            found.plays[found.size - 1].wilds = wilds


@routine
def _offer_run_ends(position: Position, found: FirstPlays) -> None:
    """Offer each run that a top card which was taken for a run extends, the longest first."""
    side, found.size = own_side(position), 0
    for length in range(position.rules.canasta_size - 1, 2, -1):
        for number in members(side.has.runs & side.has.open):
            run = side.melds[number]
            if run.naturals == length and contains(
                neighbours(run.cards) & ~run.cards, position.turn.top
            ):
                _offer(found, number, 0, NO_CARD)


@inline
def _offer_adds(position: Position, hand: Cards, top: int, found: FirstPlays) -> None:
    """Offer the top card of an unfrozen pile on a group, or on a run that it can reach."""
    side = own_side(position)
    for number in members(side.has.open & (side.has.groups[rank_of(top)] | side.has.runs)):
        run = side.melds[number].cards
        if not is_run(side, number):
            if may_capture_onto(position.rules, side.melds[number]):
                _offer(found, number, 0, NO_CARD)
                if not (position.rules.wilds_on_canasta or position.rules.unfrozen_needs_pair):
                    _offer_last_wilds(position, hand, number, found)
        elif run & whole_suit(top) and not contains(run, top):
            ends = run | 1 << top
            length = (highest_bit(ends) - lowest_bit(ends)) // 4 + 1
            gap = span(lowest_bit(ends), length) & ~ends
            bridging = 0 if position.rules.unfrozen_needs_pair else hand.once
            if length <= position.rules.canasta_size and not gap & ~bridging:
                _offer(found, number, gap, NO_CARD)


@inline
def first_plays(position: Position, hand: Cards, top: int, frozen: bool, found: FirstPlays) -> None:
    """List every first play, best first. `hand` does not hold the top card."""
    rules, side, rank = position.rules, own_side(position), rank_of(top)
    held = count(hand.ranks, rank)
    found.size = 0
    if not frozen:
        _offer_adds(position, hand, top, found)
    for number in members(side.has.groups[rank] & side.has.open if frozen and held >= 2 else 0):
        group = side.melds[number]
        if length_of(group) + 3 <= rules.largest_group and may_capture_onto(rules, group):
            _offer_naturals(position, hand, top, number, found)
    if held >= 2 and may_start_group(rules, side, rank):
        _offer_naturals(position, hand, top, NEW_MELD, found)
    if rules.capture_with_run:
        starts = run_starts(hand.once | 1 << top, 3) & span(top - 8, 3)
        while starts:
            _offer(found, NEW_MELD, span(highest_bit(starts), 3) & ~(1 << top), NO_CARD)
            starts &= ~(1 << highest_bit(starts))
    if not frozen and captures_with_wild(rules) and wild_count(hand.ranks):
        cards = hand.once & whole_rank(rank) if may_start_group(rules, side, rank) else 0
        for card in members(cards):
            _offer_pair(found, NEW_MELD, card, best_wild(hand))


@inline
def cards_used(play: FirstPlay) -> int:
    return bit_count(play.cards) + int(play.again != NO_CARD) + play.naturals + play.wilds


@inline
def make_first_play(position: Position, play: FirstPlay) -> None:
    pick(position, position.turn.top)
    if play.again != NO_CARD:
        pick(position, play.again)
    if not position.rules.wilds_on_canasta and play.wilds:
        rank = rank_of(position.turn.top)
        play_group(position, play.meld, rank, play.naturals, play.wilds)
    else:
        play_cards(position, play.meld, play.cards)


@inline
def list_first_plays(position: Position, found: FirstPlays) -> None:
    if owes_top_to_a_run(position):
        _offer_run_ends(position, found)
        return
    hand = scratch(Cards)
    copy_cards(hand, position.hand)
    remove(hand, position.turn.top)
    first_plays(position, hand, position.turn.top, is_frozen(position), found)
