"""Quick and optimistic tests that rule out most hands, and most branches of a search."""

from simkit.cards import BLACK_THREE
from simkit.engine.going_out import kind_lacking
from simkit.engine.melds import WILD_CANASTA, wild_melds_of
from simkit.engine.pack.cardsets import (
    ALL_RANKS,
    BLACK_THREES,
    JOKER_POINTS,
    NATURAL_RANKS,
    NATURALS,
    TWO_POINTS,
    Cards,
    at_least,
    count,
    counts_of,
    highest_rank,
    in_runs,
    lowest_rank,
    points_of,
    rank_points,
    ranks_in,
    run_starts,
    total,
    whole_rank,
    whole_ranks,
    whole_suit,
)
from simkit.engine.plans.nodes import Node
from simkit.engine.state import NO_LIMIT, Options, Side
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, either, lowest_bit, without_lowest
from simkit.native.jit import inline, routine


@inline
def wild_points(jokers: int, wilds: int) -> int:
    """The worth of the best `wilds` wilds."""
    return TWO_POINTS * wilds + (JOKER_POINTS - TWO_POINTS) * min(jokers, wilds)


@inline
def run_material(rules: Options, hand: int, run_cards: int) -> int:
    """The cards of a hand's mask that could end up in a run."""
    return hand & in_runs(hand | run_cards) if rules.runs else 0


@inline
def stranded(rules: Options, side: Side, hand: Cards, run_cards: int, wilds: int) -> int:
    """A lower bound on the number of the hand's cards that can't be tabled."""
    ranks = hand.ranks & (NATURALS | BLACK_THREES)
    threes = count(ranks, BLACK_THREE)
    cards = either((threes >= 3) & rules.meld_black_threes, 0, threes)
    helped = side.has.open_ranks | at_least(ranks, 3)
    helped |= ranks_in(run_material(rules, hand.once, run_cards))
    short = ranks & whole_ranks(NATURAL_RANKS & ~helped)
    cards += bit_count(short & ALL_RANKS)
    usable = wilds if rules.pair_takes_wild else 0
    return cards + 2 * max(0, bit_count(short & 2 * ALL_RANKS) - usable)


@routine
def _most_sambas(rules: Options, side: Side, node: Node, starts: int) -> int:
    sambas = 0
    while starts:
        suit = whole_suit(lowest_bit(starts))
        starts &= ~suit
        hand = node.hand
        cards = bit_count(hand.once & suit) + bit_count(hand.twice & suit)
        cards += bit_count(hand.thrice & suit)
        for number in members(node.melds & side.has.runs):
            cards += bit_count(side.melds[number].cards & suit)
        sambas += cards // rules.canasta_size
    return sambas


@inline
def _most_wild_canastas(rules: Options, side: Side, wilds: int) -> int:
    for number in members(wild_melds_of(rules, side.has) & side.has.open):
        wilds += side.melds[number].wilds
    return wilds // rules.canasta_size


@inline
def canasta_ranks(rules: Options, naturals: int) -> int:
    """Flags of the ranks with enough naturals for a canasta."""
    return at_least(naturals & NATURALS, rules.canasta_size - rules.max_wilds)


@inline
def reaches_canastas(rules: Options, side: Side, node: Node, wilds: int) -> bool:
    """Whether the canastas for going out might yet be made, with `wilds` more wilds."""
    missing = rules.canastas_to_go_out - node.canastas
    if (missing > 0 or rules.sambas_to_go_out > 0) and rules.runs:
        starts = run_starts(node.hand.once | node.run_cards, rules.canasta_size)
        sambas = _most_sambas(rules, side, node, starts) if starts else 0
        if rules.asks_for_kinds and node.sambas + sambas < rules.sambas_to_go_out:
            return False
        missing -= sambas
    if rules.wild_melds:
        wild_canastas = _most_wild_canastas(rules, side, wilds)
        if wild_canastas < kind_lacking(rules, side.has, WILD_CANASTA):
            return False
        missing -= wild_canastas
    if rules.asks_for_kinds:
        of_groups = rules.clean_to_go_out + rules.dirty_to_go_out - node.clean - node.dirty
        missing = max(missing, of_groups)
    if missing <= 0:
        return True

    naturals = node.hand.ranks + node.unfinished
    ranks = canasta_ranks(rules, naturals)
    prices = 0  # a byte for each price in wilds, counting the canastas to be had for it
    while ranks:
        rank = lowest_rank(ranks)
        ranks = without_lowest(ranks)
        cards = left = count(naturals, rank)
        for number in members(side.has.groups[rank] & node.melds):
            cards += side.melds[number].wilds
        while left >= rules.canasta_size - rules.max_wilds:
            prices += 1 << 8 * min(max(rules.canasta_size - cards, 0), 6)
            cards = max(cards - rules.canasta_size, 0)
            left -= rules.canasta_size - rules.max_wilds if rules.twin_groups else left
    for _ in range(missing):
        if not prices:
            return False
        price = lowest_bit(prices) >> 3
        prices -= 1 << 8 * price
        wilds -= price
    return wilds >= 0


@inline
def most_points(rules: Options, side: Side, node: Node, jokers: int, wilds: int) -> int:
    """The most that a plan for an opening could come to, with `wilds` wilds in all."""
    ranks, hand = node.hand.ranks, node.hand
    groups = at_least(ranks, 3) | side.has.open_ranks
    naturals = ranks & whole_ranks(groups)
    if rules.runs:
        cards = run_material(rules, hand.once, node.run_cards) & ~(whole_ranks(groups))
        naturals += counts_of(cards) + counts_of(cards & hand.twice)
    points = node.points + points_of(naturals)
    if not wilds:
        return points

    pairs = at_least(ranks, 2) & ~groups & NATURAL_RANKS if rules.pair_takes_wild else 0
    homes = total(ranks >> 1 & 7 * (groups & NATURAL_RANKS)) if rules.twin_groups else 0
    homes = max(homes, bit_count(at_least(ranks, 3))) + bit_count(node.melds & ~side.has.runs)
    for _ in range(min(wilds - node.wilds, bit_count(pairs))):
        rank = highest_rank(pairs)
        pairs &= ~whole_rank(rank)
        points += 2 * rank_points(rank)
        homes += 1
    room = node.wilds + homes * rules.max_wilds
    if rules.naturals_for_any_wilds != NO_LIMIT and canasta_ranks(
        rules, ranks + side.has.unfinished
    ) | (node.canastas > 0):
        room = wilds
    if rules.wild_melds and (wilds >= 3 or wild_melds_of(rules, side.has)):
        room = wilds
    return points + wild_points(jokers, min(wilds, room))
