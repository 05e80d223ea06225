"""The plays with which a capture can begin."""

from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine.capturing import is_frozen
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.melds import NEW_MELD, is_run, length_of, may_start_group
from simkit.engine.pack.cardsets import (
    Cards,
    copy_cards,
    count,
    remove,
    run_starts,
    span,
    whole_rank,
    whole_suit,
    wild_count,
)
from simkit.engine.plans.laying import best_wild, loosest_card, play_cards
from simkit.engine.plays import pick
from simkit.engine.state import Position, own_side
from simkit.native.bits import bit_count, contains, highest_bit, lowest_bit, without_lowest
from simkit.native.jit import inline
from simkit.native.records import Array, Record, copy, scratch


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


@inline
def _offer_adds(position: Position, hand: Cards, top: int, found: FirstPlays) -> None:
    """On a pile that is not frozen: the top card on a group, or on a run that it can reach."""
    side = own_side(position)
    melds = side.has.open & (side.has.groups[rank_of(top)] | side.has.runs)
    while melds:
        number = lowest_bit(melds)
        melds = without_lowest(melds)
        run = side.melds[number].cards
        if not is_run(side, number):
            _offer(found, number, 0, NO_CARD)
        elif run & whole_suit(top) and not contains(run, top):
            ends = run | 1 << top
            length = (highest_bit(ends) - lowest_bit(ends)) // 4 + 1
            gap = span(lowest_bit(ends), length) & ~ends
            if length <= position.rules.canasta_size and not gap & ~hand.once:
                _offer(found, number, gap, NO_CARD)


@inline
def first_plays(position: Position, hand: Cards, top: int, frozen: bool, found: FirstPlays) -> None:
    """Every first play, best first. `hand` does not hold the top card."""
    rules, side, rank = position.rules, own_side(position), rank_of(top)
    held = count(hand.ranks, rank)
    found.size = 0
    if not frozen:
        _offer_adds(position, hand, top, found)
    groups = side.has.groups[rank] & side.has.open if frozen and held >= 2 else 0
    while groups:
        if length_of(side.melds[lowest_bit(groups)]) + 3 <= rules.largest_group:
            _offer_naturals(position, hand, top, lowest_bit(groups), found)
        groups = without_lowest(groups)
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
            cards = without_lowest(cards)


@inline
def cards_used(play: FirstPlay) -> int:
    return bit_count(play.cards) + int(play.again != NO_CARD)


@inline
def make_first_play(position: Position, play: FirstPlay) -> None:
    pick(position, position.turn.top)
    if play.again != NO_CARD:
        pick(position, play.again)
    play_cards(position, play.meld, play.cards)


@inline
def list_first_plays(position: Position, found: FirstPlays) -> None:
    hand = scratch(Cards)
    copy_cards(hand, position.hand)
    remove(hand, position.turn.top)
    first_plays(position, hand, position.turn.top, is_frozen(position), found)
