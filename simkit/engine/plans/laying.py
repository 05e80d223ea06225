"""Single melds and adds, with the cards that the hand would miss least."""

from simkit.cards import JOKER, JOKER_CARD, NO_CARD, TWO
from simkit.engine import faults
from simkit.engine.bits import lowest_bit, rarely
from simkit.engine.cardsets import (
    Cards,
    count,
    in_runs,
    neighbours,
    rank_points,
    whole_rank,
    wild_count,
)
from simkit.engine.hands import give_up, give_up_rank
from simkit.engine.jit import inline, routine
from simkit.engine.melds import grow_group, number_for
from simkit.engine.plays import count_play, note_move, note_rank, pick, put_down
from simkit.engine.state import Position, own_side, refuse


@inline
def best_wild(hand: Cards) -> int:
    return JOKER_CARD if count(hand.ranks, JOKER) else lowest_bit(hand.once & whole_rank(TWO))


@inline
def loosest_card(position: Position, hand: Cards, rank: int) -> int:
    """The card of a rank that runs would miss least, or `NO_CARD`."""
    cards = hand.once & whole_rank(rank)
    if not cards:
        return NO_CARD
    if position.rules.runs:
        run_cards = own_side(position).has.run_cards
        wanted = in_runs(hand.once | run_cards) & ~hand.twice
        if cards & ~wanted:
            cards &= ~wanted
            near = neighbours(hand.once) & ~hand.twice
            cards = cards & ~near if cards & ~near else cards
    return lowest_bit(cards)


@routine
def play_cards(position: Position, number: int, cards: int) -> bool:
    """Put one copy of each card of a mask on a meld, or down as a `NEW_MELD`."""
    while cards:
        pick(position, lowest_bit(cards))
        cards &= cards - 1
    return put_down(position, number)


@routine
def play_group(position: Position, number: int, rank: int, naturals: int, wilds: int) -> bool:
    """Put naturals and wilds (jokers first) on a group, or down as a `NEW_MELD`."""
    hand = position.hand
    if naturals + wilds > hand.size:
        return refuse(position, faults.NOT_IN_HAND)
    for _ in range(naturals):
        pick(position, loosest_card(position, hand, rank))
    for _ in range(wilds):
        pick(position, best_wild(hand) if wild_count(hand.ranks) else NO_CARD)
    return put_down(position, number)


@inline
def _hand_over(position: Position, card: int) -> None:
    give_up(position, card)
    note_move(position, card)


@routine
def _hand_over_some(position: Position, rank: int, naturals: int) -> int:
    """Returns their mask."""
    cards = 0
    for _ in range(naturals):
        card = loosest_card(position, position.hand, rank)
        _hand_over(position, card)
        cards |= 1 << card
    return cards


@inline
def build(position: Position, number: int, rank: int, naturals: int, wilds: int) -> None:
    """The same as `play_group`, for a play that was planned to fit both the hand and the meld.

    That is not checked again, unless the play is a capture's first or cards were picked before.
    """
    turn, hand, side = position.turn, position.hand, own_side(position)
    if position.fault | turn.picked | turn.top - NO_CARD:
        rarely()
        play_group(position, number, rank, naturals, wilds)
        return
    cards, points = 0, naturals * rank_points(rank)
    if naturals and naturals == count(hand.ranks, rank):
        cards = hand.once & whole_rank(rank)
        if position.recording:
            rarely()
            note_rank(position, rank)
        give_up_rank(position, rank)
    elif naturals:
        rarely()
        cards = _hand_over_some(position, rank, naturals)
    for _ in range(wilds):
        wild = best_wild(hand)
        _hand_over(position, wild)
        points += rank_points(wild >> 2)
    grown = number_for(side, number)
    grow_group(position.rules, side, grown, rank, cards, naturals, wilds)
    count_play(position, number, grown, points)


@routine
def build_group(position: Position, number: int, rank: int, naturals: int, wilds: int) -> None:
    build(position, number, rank, naturals, wilds)


@routine
def add_wilds(position: Position, number: int, wilds: int) -> None:
    if number >= 0:  # always, but the optimiser can't know
        build(position, number, own_side(position).melds[number].rank, 0, wilds)
