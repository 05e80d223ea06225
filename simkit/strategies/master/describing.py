"""From a position to its rows.

A candidate position is a copy that holds only the mover's own side, so all that is said here of
the other seats comes from the `FixedFeatures`.
"""

from simkit.cards import BLACK_THREE, FOUR
from simkit.engine.capturing import pile_is_spoilt
from simkit.engine.cards_and_sides import is_natural, rank_of, side_of, suit_of
from simkit.engine.going_out import canastas_lacking
from simkit.engine.pack.cardsets import (
    CARD_LIMIT,
    NATURALS,
    at_least,
    count,
    points_of,
    total,
    whole_ranks,
    whole_suit,
    wild_count,
)
from simkit.engine.plans.bounds import most_points, stranded
from simkit.engine.plans.nodes import Node
from simkit.engine.plans.search import root
from simkit.engine.scoring import table_score
from simkit.engine.state import NO_LIMIT, TOP, Options, Position, own_side
from simkit.engine.stock import can_renew
from simkit.native.bits import bit_at, bit_count, contains, either, highest_bit, lowest_bit
from simkit.native.jit import inline, routine
from simkit.native.lanes import Shorts16, load, store
from simkit.native.records import clear, copy, scratch
from simkit.strategies.master import features
from simkit.strategies.master.features import (
    DISCARDED,
    FIXED_SLOTS,
    HAND_SLOTS,
    NO_ROW,
    RANK_SLOTS,
    SUIT_SLOTS,
    TABLE_SLOTS,
    TABLED,
    THEIR_SUIT_SLOTS,
    TOP_SLOTS,
)
from simkit.strategies.master.fixed_features import (
    CERTAIN,
    FixedFeatures,
    by_rank,
    cover_lacking,
    group_shapes,
    size_grade,
)
from simkit.strategies.master.inference_features import (
    describe_hand_further,
    describe_risk,
    describe_suit_further,
)
from simkit.strategies.master.network import Accumulator, Network, add_changes, add_up, evaluate
from simkit.strategies.master.sambas import FAR, nearest_samba, run_makers, supply_grade
from simkit.view import ACE, JOKER, RED_THREE, TWO

_NATURAL_COUNT = ACE + 1 - FOUR
_TARGET_BITS = 9  # the way to the target is counted in steps of 512 points


@inline
def _unseen_grade(rules: Options, unseen: int) -> int:
    return either(rules.decks == 1, unseen, min(unseen, unseen + 3 >> 1))


@inline
def _describe_ranks(position: Position, fixed: FixedFeatures, to: Accumulator) -> None:
    """Pick each rank's rows. A store runs five slots over, into those that are written next."""
    held = by_rank(position.hand.ranks)
    short = by_rank(to.shorts)
    in_pile = by_rank(position.pile_ranks)
    building = features.BUILDING((held, short, by_rank(to.wild_states), 0, 0))
    contest = features.CONTEST((held, short, 0, 0, in_pile, 0))
    signals = features.SIGNALS((held, 0, 0, 0, 0, 0))
    store(to.rows, RANK_SLOTS, building + load(Shorts16, fixed.building, 0))
    store(to.rows, RANK_SLOTS + _NATURAL_COUNT, contest + load(Shorts16, fixed.contest, 0))
    store(to.rows, RANK_SLOTS + 2 * _NATURAL_COUNT, signals + load(Shorts16, fixed.signals, 0))


@routine
def _describe_suit(
    position: Position, fixed: FixedFeatures, suit: int, pile: int, to: Accumulator
) -> None:
    held, partners = position.hand.once, fixed.partner_cards
    to_be_had, plentiful = fixed.unseen_once | partners | pile, fixed.unseen_twice | partners
    gaps, tabled, as_near = nearest_samba(
        position.rules, own_side(position), suit, held, to_be_had, plentiful
    )
    lacking, supply = bit_count(gaps), supply_grade(gaps, to_be_had, plentiful)
    links = bit_count(run_makers(held) & fixed.unseen_once & whole_suit(suit))
    places = (
        bit_count(gaps & pile),
        bit_count(gaps & partners),
        bit_count(gaps & fixed.their_cards),
    )
    to.rows[SUIT_SLOTS + suit] = features.SAMBA_HOPE(
        (lacking, max(tabled - 2, 0), supply, as_near - 1, fixed.stage)
    )
    to.rows[SUIT_SLOTS + 4 + suit] = features.SAMBA_CARDS(
        (lacking, places[0], places[1], places[2], tabled, links)
    )
    if fixed.has_inferred:
        describe_suit_further(position, fixed, suit, gaps, tabled, to)
    gaps, tabled = fixed.their_gaps[suit], max(fixed.their_tabled[suit] - 2, 0)
    if bit_count(gaps) >= FAR:
        return
    supply = supply_grade(gaps, fixed.unseen_once | pile, fixed.unseen_twice)
    to.rows[THEIR_SUIT_SLOTS + suit] = features.THEIR_SAMBA(
        (bit_count(gaps), tabled, supply, bit_count(gaps & pile), bit_count(gaps & held))
    )


@inline
def _opening_progress(position: Position) -> int:
    """Grade the opening: 0 once made, 1 to 5 as the hand nears the minimum, and more beyond it."""
    side, hand, node = own_side(position), position.hand, scratch(Node)
    if side.has.laid:
        return 0
    root(position, node, False)
    points = most_points(
        position.rules, side, node, count(hand.ranks, JOKER), wild_count(hand.ranks)
    )
    surplus = points - side.has.minimum
    return 6 + (surplus >> 5) if surplus >= 0 else max(6 + (surplus >> 4), 1)


@inline
def _last_turns(position: Position) -> int:
    """Grade the end: 0 while there is a stock, 1 to 6 in a lay-down, and more towards a stall."""
    if position.stock_size or can_renew(position):
        return 0
    if position.rules.lay_down:
        return 1 + position.lay_down_turns
    idle = either(position.turn.plays > 0, 0, position.idle_turns + int(position.turn.take == TOP))
    return 7 + max(position.rules.stall_turns - idle, 0)


@inline
def _describe_hand(position: Position, fixed: FixedFeatures, moment: int, to: Accumulator) -> None:
    """Pick the rows that depend on which card is discarded, but for the suits and the top card."""
    rules, hand, side, rows = position.rules, position.hand, own_side(position), to.rows
    has, at = side.has, HAND_SLOTS
    _describe_ranks(position, fixed, to)
    wilds, lacking = wild_count(hand.ranks), canastas_lacking(rules, has)
    pile, points = size_grade(position.pile.size), points_of(hand.ranks)
    pairs, triples = at_least(hand.ranks & NATURALS, 2), at_least(hand.ranks & NATURALS, 3)
    rows[at] = features.WILDS_HELD(
        (count(hand.ranks, JOKER), count(hand.ranks, TWO), lacking, has.laid)
    )
    rows[at + 1] = features.BLACK_THREES_HELD((count(hand.ranks, BLACK_THREE), pile, moment))
    rows[at + 2] = features.HAND_POINTS((min(points >> 4, (points >> 6) + 15), fixed.threat))

    links = bit_count(hand.once & hand.once >> 4 & NATURALS) * int(rules.runs) >> 1
    ends = bit_count(hand.once & has.run_ends)
    rows[at + 3] = features.HAND_SHAPE(
        (bit_count(pairs & ~triples), bit_count(triples), links, ends)
    )

    needed = rules.canasta_size - min(wilds, rules.max_wilds)
    in_reach = bit_count(at_least(hand.ranks + has.unfinished & NATURALS, needed))
    stuck = stranded(rules, side, hand, has.run_cards, wilds)
    rows[at + 4] = features.WAY_OUT((stuck, lacking, in_reach, wilds, moment))

    spoilers = wild_count(position.pile_ranks) + count(position.pile_ranks, RED_THREE)
    rows[at + 5] = features.PILE((pile, spoilers, has.laid, fixed.their_opening == 0, moment))
    wanted = whole_ranks(pairs | has.open_ranks * int(not (rules.always_frozen or spoilers)))
    takers, progress = total(fixed.unseen & wanted), _opening_progress(position)
    if rules.capture_with_run:
        takers += bit_count(run_makers(hand.once) & fixed.unseen_once & ~wanted)
    takers = takers if rules.decks == 1 else takers + 3 >> 2
    rows[at + 6] = features.CAPTURE_HOPE((takers, pile, int(progress > 0) + int(0 < progress < 5)))
    rows[at + 7] = features.OPENING((progress, fixed.minimum * int(progress > 0), moment))

    state = _last_turns(position)
    standing = max((fixed.their_points - points) // 30 + 3, 0) if state else 0
    rows[at + 8] = features.LAST_TURNS((state, standing, moment))
    if fixed.has_inferred:
        describe_hand_further(position, fixed, moment, to)


@inline
def _describe_table(position: Position, fixed: FixedFeatures, moment: int, to: Accumulator) -> None:
    """Pick the rows that are the same whichever card is discarded."""
    rules, side, rows, at = position.rules, own_side(position), to.rows, TABLE_SLOTS
    has, cards, threat = side.has, position.hand.size, fixed.threat
    lacking, score = canastas_lacking(rules, has), table_score(position, side_of(position.seat))
    to.shorts, to.wild_states = group_shapes(rules, side)
    to.lead = score - fixed.their_score
    rows[at] = features.HAND_SIZE((min(cards, (cards >> 2) + 12), lacking, has.laid, moment))
    rows[at + 1] = features.RED_THREES((has.red_threes, cover_lacking(rules, has), threat))
    rows[at + 2] = features.CLOCK((fixed.turns_left, count(fixed.unseen, RED_THREE), moment))
    rows[at + 3] = features.RACE(
        (size_grade(fixed.their_fewest), fixed.their_lacking, size_grade(cards), lacking)
    )
    ours, theirs = has.total + score, fixed.their_total + fixed.their_score
    we_need = max(-(ours - rules.target >> _TARGET_BITS), 0)
    they_need = max(-(theirs - rules.target >> _TARGET_BITS), 0)
    rows[at + 4] = features.TO_TARGET((we_need, they_need))
    lead, nearest = max((ours - theirs + 128 >> 8) + 8, 0), min(we_need, they_need) + 1 >> 1
    rows[at + 5] = either(nearest < 5, features.MATCH_LEAD((lead, nearest, threat)), NO_ROW)


@inline
def _held_chance(fixed: FixedFeatures, card: int) -> int:
    """A rough chance that the next seat holds a card."""
    if card >= CARD_LIMIT or not is_natural(card):
        return 0
    copies = bit_at(fixed.unseen_once, card) + bit_at(fixed.unseen_twice, card)
    copies += bit_at(fixed.unseen_thrice, card)
    return either(contains(fixed.next_cards, card), CERTAIN, min(copies * fixed.share, CERTAIN - 1))


@inline
def _risk_grade(risk: int) -> int:
    """Grade a risk from 0 to 8, with a grade for each doubling or so."""
    return min(max((11 * highest_bit(risk * risk + 1) >> 4) - 4, int(risk > 0)), 8)


@inline
def _describe_top(position: Position, fixed: FixedFeatures, card: int, to: Accumulator) -> None:
    rules, rank, pile = position.rules, rank_of(card), size_grade(position.pile.size)
    opening = fixed.their_opening + 1 >> 1
    if not is_natural(card):
        to.rows[TOP_SLOTS + 1] = features.TOP_RISK((9 + rank, pile, opening))
        return
    known, unseen = count(fixed.next_ranks, rank), count(fixed.unseen, rank)
    expected = unseen * fixed.share
    by_pair = either(known > 0, expected, expected * (expected - fixed.share) // 2 // CERTAIN)
    is_open = not (rules.always_frozen or fixed.their_opening or pile_is_spoilt(position))
    if is_open:  # one natural will do, with a wild
        by_pair = max(by_pair, either(known > 0, CERTAIN, expected) // 2)
    by_run, run_is_known = 0, False
    if rules.capture_with_run:
        below, above = _held_chance(fixed, card - 4), _held_chance(fixed, card + 4)
        by_run = below * (_held_chance(fixed, card - 8) + above)
        by_run = (by_run + above * _held_chance(fixed, card + 8)) // CERTAIN
        run_is_known = contains(run_makers(fixed.next_cards), card)
    pair_risk = either(known >= 2, 9, _risk_grade(by_pair))
    run_risk = either(run_is_known, 9, _risk_grade(by_run))
    risk = max(max(pair_risk, run_risk), _risk_grade(by_pair + by_run))
    their_short = count(fixed.their_groups, rank)
    if their_short and is_open:
        risk = 9
    gaps = fixed.their_gaps[suit_of(card)] if rules.runs else 0
    their_lacking = either(contains(gaps, card), bit_count(gaps), NO_LIMIT)
    unseen = _unseen_grade(rules, unseen)
    to.rows[TOP_SLOTS] = features.TOP_RANK(
        (known, unseen, their_short, count(fixed.thrown, rank), count(fixed.refused, rank))
    )
    to.rows[TOP_SLOTS + 1] = features.TOP_RISK((risk, pile, opening))
    to.rows[TOP_SLOTS + 2] = features.TOP_RUN((pair_risk, run_risk, their_lacking))
    to.rows[TOP_SLOTS + 3] = features.TOP_BAIT(
        (count(position.pile_ranks, rank) - 1, count(position.hand.ranks, rank), pile, unseen)
    )


@routine
def _describe(
    position: Position, fixed: FixedFeatures, moment: int, suits: int, to: Accumulator
) -> None:
    """Pick a position's rows, but leave those of the suits that the mask `suits` has no card of."""
    _describe_table(position, fixed, moment, to)
    _describe_hand(position, fixed, moment, to)
    pile = fixed.pile_cards if position.pile.size else 0
    suits &= NATURALS * int(position.rules.runs)
    while suits:
        suit = suit_of(lowest_bit(suits))
        _describe_suit(position, fixed, suit, pile, to)
        suits &= ~whole_suit(suit)


@routine
def read_afresh(
    network: Network, position: Position, fixed: FixedFeatures, moment: int, to: Accumulator
) -> None:
    """Describe a position and sum its rows, with no earlier accumulator to start from."""
    clear(to.rows)
    store(to.rows, FIXED_SLOTS, load(Shorts16, fixed.rows, 0))
    _describe(position, fixed, moment, NATURALS, to)
    add_up(network, to)


@routine
def value_tabled(
    network: Network,
    position: Position,
    fixed: FixedFeatures,
    suits: int,
    before: Accumulator,
    to: Accumulator,
) -> int:
    """Value a position from the accumulator of one that has the same cards outside `suits`."""
    copy(to.rows, before.rows)
    _describe(position, fixed, TABLED, suits, to)
    add_changes(network, to, before)
    return evaluate(network, to)


@inline
def describe_discarded(
    position: Position, fixed: FixedFeatures, card: int, before: Accumulator, to: Accumulator
) -> None:
    """Describe the position after a discard, from the accumulator that all the discards share."""
    copy(to.rows, before.rows)
    to.shorts, to.wild_states, to.lead = before.shorts, before.wild_states, before.lead
    _describe_hand(position, fixed, DISCARDED, to)
    _describe_top(position, fixed, card, to)
    if fixed.has_inferred:
        describe_risk(position, fixed, card, to)
    if position.rules.runs and is_natural(card):
        _describe_suit(position, fixed, suit_of(card), fixed.pile_cards | 1 << card, to)
