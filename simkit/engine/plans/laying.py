"""Single melds and adds, with the cards that the hand would miss least."""

from simkit.cards import NO_CARD
from simkit.engine import faults
from simkit.engine.capturing import owes_top_to_a_run
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.hands import give_up, give_up_rank
from simkit.engine.melds import NEW_MELD, grow_group, length_of, may_start_group, number_for
from simkit.engine.pack.cardsets import (
    WILDS,
    Cards,
    count,
    in_runs,
    neighbours,
    rank_points,
    whole_rank,
    wild_count,
)
from simkit.engine.plays import count_play, pick, put_down
from simkit.engine.state import Options, Position, Side, own_side, refuse
from simkit.native.bit_sets import members
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine

NO_HOME = -2


@inline
def best_wild(hand: Cards) -> int:
    return lowest_bit(hand.once & WILDS)  # the joker is the lowest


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


@inline
def play_cards(position: Position, number: int, cards: int) -> bool:
    """Put one copy of each card of a mask on a meld, or down as a `NEW_MELD`."""
    for card in members(cards):
        pick(position, card)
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
def needs_checks(position: Position) -> bool:
    """Whether even a planned play must go card by card through the rules' checks."""
    under_way = position.fault | position.turn.picked != 0
    return under_way | position.turn.buried | position.recording | owes_top_to_a_run(position)


@inline
def only_home(rules: Options, side: Side, rank: int, naturals: int) -> int:
    """The rank's one open group, or else `NEW_MELD`, if that takes them all. If not, `NO_HOME`."""
    groups = side.has.groups[rank] & side.has.open
    if not groups:
        fits = 3 <= naturals <= rules.largest_group and may_start_group(rules, side, rank)
        return NEW_MELD if fits else NO_HOME
    number = lowest_bit(groups)
    fits = groups == 1 << number and length_of(side.melds[number]) + naturals <= rules.largest_group
    return number if fits else NO_HOME


@inline
def put_whole(
    position: Position, side: Side, number: int, rank: int, naturals: int, wilds: int
) -> None:
    """Play on a group with no checks, and with all the hand's `naturals` of the rank or none."""
    cards, points = 0, naturals * rank_points(rank)
    if naturals:
        cards = position.hand.once & whole_rank(rank)
        give_up_rank(position, rank)
    for _ in range(wilds):
        wild = best_wild(position.hand)
        give_up(position, wild)
        points += rank_points(rank_of(wild))
    number = number_for(side, number)
    grow_group(position.rules, side, number, rank, cards, naturals, wilds)
    count_play(position, side, number, points)


@inline
def build_group(position: Position, number: int, rank: int, naturals: int, wilds: int) -> None:
    """Make a play on a group that was planned to fit both the hand and the meld."""
    if needs_checks(position) | (naturals > 0) & (naturals < count(position.hand.ranks, rank)):
        play_group(position, number, rank, naturals, wilds)
    else:
        put_whole(position, own_side(position), number, rank, naturals, wilds)


@inline
def add_wilds(position: Position, number: int, wilds: int) -> None:
    """Add wilds that were planned to fit, which is quicker than `build_group`."""
    side = own_side(position)
    if needs_checks(position) or number == NEW_MELD:
        play_group(position, number, 0, 0, wilds)
    else:
        put_whole(position, side, number, side.melds[number].rank, 0, wilds)


@inline
def longest_open_group(position: Position, rank: int) -> int:
    """The number of the side's longest open group of a rank, or `NEW_MELD`."""
    side = own_side(position)
    groups = side.has.groups[rank] & side.has.open
    if not groups:
        return NEW_MELD
    best = lowest_bit(groups)
    while without_lowest(groups):
        groups = without_lowest(groups)
        if length_of(side.melds[lowest_bit(groups)]) > length_of(side.melds[best]):
            best = lowest_bit(groups)
    return best
