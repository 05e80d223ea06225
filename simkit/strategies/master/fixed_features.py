"""What the seat to move knows that none of its choices in this turn can change."""

from typing import Annotated

from simkit.cards import FOUR, RANK_POINTS
from simkit.engine.cards_and_sides import other_side, rank_of, side_of
from simkit.engine.going_out import canastas_lacking
from simkit.engine.melds import length_of
from simkit.engine.pack.cardsets import (
    CARD_LIMIT,
    NATURALS,
    Cards,
    at_least,
    count,
    flag,
    points_of,
    total,
    whole_ranks,
    wild_count,
)
from simkit.engine.plans.bounds import canasta_ranks, stranded
from simkit.engine.plans.tabling import wild_room
from simkit.engine.scoring import table_score
from simkit.engine.state import (
    NO_LIMIT,
    PILE,
    STOCK,
    Holdings,
    Options,
    Position,
    Side,
    own_side,
    past_turn,
    seat_after,
    their_side,
)
from simkit.engine.worlds import secret_cards, unseen_ranks
from simkit.inference.evidence import known_cards
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, either
from simkit.native.jit import inline, routine
from simkit.native.lanes import Bytes64, Shorts16, lane_min, lanes_above, load, nibbles, store
from simkit.native.records import Array, Int8, Int16, Record, clear, scratch
from simkit.strategies.master import features
from simkit.strategies.master.sambas import nearest_samba
from simkit.view import ACE, NO_CARD, RED_THREE

REMEMBERED_ROUNDS = 5
CERTAIN = 256  # chances are counted in 256ths
_POINT_GRADES = sum(RANK_POINTS[rank] // 10 << 4 * rank for rank in range(FOUR, ACE + 1))


class InferenceFeatures(Record):
    """What the second set of features adds. `inference_features.py` fills it in."""

    safe: int  # masks of the cards, by the risk of discarding them
    fairly_safe: int
    risky: int
    their_naturals: int  # counts, of their unfinished groups and the next seat's known cards
    their_samba_gaps: int
    helpers: int  # a grade of the cards that may yet help a samba of ours
    their_wild_row: int
    secrets: Annotated[Array[Int16], 16]  # as `building`
    risks: Annotated[Array[Int8], CARD_LIMIT]  # grades


class FixedFeatures(Record):
    """What no choice of this turn can change. Counts and masks are as in `pack.cardsets`."""

    unseen: int  # counts
    unseen_once: int  # masks of the cards with at least so many unseen copies
    unseen_twice: int
    unseen_thrice: int
    next_ranks: int  # counts of what the next seat is known to hold
    next_cards: int
    others_ranks: int  # the same for the other opponents
    their_cards: int  # of all opponents
    partner_ranks: int
    partner_cards: int
    pile_cards: int
    thrown: int  # by rank: 1 if the next seat has discarded it, and 2 if in its last two turns
    refused: int  # by rank: 1 if it has lately drawn with that on the pile, and 2 if just now
    their_groups: int  # as `group_shapes` gives them
    share: int  # the chance that the next seat holds any one unseen card
    minimum: int  # a grade of ours
    their_opening: int  # 0 once they have opened, or else a grade of their minimum
    their_lacking: int
    their_fewest: int  # cards in a hand
    their_total: int
    their_score: int  # on the table
    their_points: int  # expected in their hands
    partner_points: int
    threat: int  # from 0 to 3: how near they are to going out
    stage: int  # from 0 to 3: how much of the stock is left
    turns_left: int  # before the stock runs out
    their_gaps: Annotated[Array[int], 4]  # by suit, the mask of what their nearest samba lacks
    their_tabled: Annotated[Array[int], 4]  # and how many of its cards are on the table
    rows: Annotated[Array[Int16], 16]
    building: Annotated[Array[Int16], 16]  # by natural rank, what its rows owe to the fixed axes
    contest: Annotated[Array[Int16], 16]
    signals: Annotated[Array[Int16], 16]
    has_inferred: bool  # only for a network that reads hands
    inferred: InferenceFeatures


@inline
def size_grade(cards: int) -> int:
    """Grade a number of cards from 0 to 12: exactly up to 7, and then in ever wider steps."""
    return min(min(cards, cards + 7 >> 1), min((cards >> 2) + 6, (cards >> 3) + 8))


@inline
def cover_lacking(rules: Options, has: Holdings) -> int:
    """How far a side is from covering its red threes."""
    if not rules.red_three_cover:
        return int(has.laid == 0)
    return max(rules.red_three_cover - has.canastas, 0)


@inline
def group_shapes(rules: Options, side: Side) -> tuple[int, int]:
    """Describe each rank's longest open group by two numbers, each as counts by rank.

    The first is 0 for none, the cards that it is short of a canasta up to 4, or 5 for a canasta.
    The second is 0 if it is clean, 1 if it can take another wild, and otherwise 2.
    """
    shorts = wild_states = 0
    for number in members(side.has.open & ~side.has.runs):
        meld = side.melds[number]
        short = rules.canasta_size - length_of(meld)
        short, before = either(short > 0, min(short, 4), 5), count(shorts, meld.rank)
        wild_state = int(meld.wilds > 0) * (2 - int(wild_room(rules, meld) > 0))
        place = either((before == 0) | (short < before), flag(meld.rank), 0)
        shorts = shorts & ~whole_ranks(place) | short * place
        wild_states = wild_states & ~whole_ranks(place) | wild_state * place
    return shorts, wild_states


@inline
def _count_unseen(position: Position, fixed: FixedFeatures) -> None:
    hand, known = position.hand, position.seats[position.seat].known
    copies = load(Bytes64, position.hidden.copies, 0) + load(Bytes64, known.copies, 0)
    once, twice, thrice = lanes_above(copies, 0), lanes_above(copies, 1), lanes_above(copies, 2)
    fixed.unseen = unseen_ranks(position)
    fixed.unseen_once = (once & ~hand.once | twice & ~hand.twice | thrice & ~hand.thrice) & NATURALS
    fixed.unseen_twice = (twice & ~hand.once | thrice & ~hand.twice) & NATURALS
    fixed.unseen_thrice = thrice & ~hand.once & NATURALS
    fixed.pile_cards = 0
    for place in range(position.pile.size if position.rules.runs else 0):
        fixed.pile_cards |= 1 << position.pile.cards[place]


@inline
def _read_history(position: Position, fixed: FixedFeatures) -> None:
    """Note what the next seat's discards and draws say about the ranks that it doesn't want."""
    players, seat = position.rules.players, seat_after(position, position.seat)
    thrown = lately = refused = just_refused = 0
    turn = position.turns + 1 - players
    for rounds in range(REMEMBERED_ROUNDS):
        if turn < 0 or past_turn(position, turn).seat != seat:
            break
        past = past_turn(position, turn)
        if past.discard != NO_CARD:
            thrown |= flag(rank_of(past.discard))
        if turn and past.take == STOCK and past_turn(position, turn - 1).discard != NO_CARD:
            refused |= flag(rank_of(past_turn(position, turn - 1).discard))
        lately = either(rounds < 2, thrown, lately)
        just_refused = either(rounds < 1, refused, just_refused)
        turn -= players
    fixed.thrown, fixed.refused = thrown + lately, refused + just_refused


@inline
def _count_hands(position: Position, fixed: FixedFeatures) -> int:
    """Count the known cards, and return the partner with the fewest cards, or else the mover."""
    unseen = max(total(fixed.unseen) - count(fixed.unseen, RED_THREE), 1)
    average = points_of(fixed.unseen) * CERTAIN // unseen
    fixed.others_ranks = fixed.their_cards = fixed.partner_ranks = fixed.partner_cards = 0
    fixed.their_points = fixed.partner_points = 0
    fixed.their_fewest = fewest = NO_LIMIT
    seat = partner = position.seat
    for step in range(1, position.rules.players):
        seat = seat_after(position, seat)
        known, size = position.seats[seat].known, position.seats[seat].hand_size
        cards = known_cards(position, seat)
        points = points_of(known.ranks) + secret_cards(position, seat) * average // CERTAIN
        if side_of(seat) == side_of(position.seat):
            fixed.partner_ranks += known.ranks
            fixed.partner_cards |= cards
            fixed.partner_points += points
            partner, fewest = either(size < fewest, seat, partner), min(size, fewest)
            continue
        if step == 1:
            fixed.next_ranks, fixed.next_cards = known.ranks, cards
            fixed.share = secret_cards(position, seat) * CERTAIN // unseen
        else:
            fixed.others_ranks += known.ranks
        fixed.their_cards |= cards
        fixed.their_points += points
        fixed.their_fewest = min(fixed.their_fewest, size)
    return partner


@inline
def _fix_rows(position: Position, fixed: FixedFeatures, partner: int) -> None:
    rules, rows, seat = position.rules, fixed.rows, seat_after(position, position.seat)
    side, ours = position.sides[side_of(seat)], own_side(position).has
    theirs, lacking, threat = side.has, fixed.their_lacking, fixed.threat
    secret, known = size_grade(secret_cards(position, seat)), scratch(Cards)
    known.ranks, known.once = fixed.next_ranks, fixed.next_cards
    stuck = stranded(rules, side, known, theirs.run_cards, wild_count(known.ranks))
    clear(rows)
    rows[0] = features.NEXT_SEAT((secret, wild_count(known.ranks), lacking, theirs.laid))
    rows[1] = features.NEXT_WAY_OUT((stuck, secret, lacking))
    rows[2] = features.THEIR_OPENING((fixed.their_opening, position.turns // rules.players))
    rows[3] = features.THEIR_HANDS((fixed.their_points // 20, lacking))
    open_runs = bit_count(theirs.runs & theirs.open)
    rows[4] = features.THEIR_TABLE((bit_count(theirs.open_ranks), open_runs, threat))
    uncovered = cover_lacking(rules, theirs)
    rows[5] = features.THEIR_RED_THREES((theirs.red_threes, uncovered, fixed.stage))
    rows[6] = features.WILDS_UNSEEN((wild_count(fixed.unseen), fixed.stage))
    turn = position.turns + 1 - rules.players
    tabled = turn >= 0 and past_turn(position, turn).tabled
    captured = turn >= 0 and past_turn(position, turn).take == PILE
    rows[7] = features.HABITS((tabled, captured, theirs.captures, ours.captures))
    rows[8] = features.STOCK(((position.stock_size + 3) // 4, position.renewed))
    naturals = (fixed.next_ranks + theirs.unfinished) & NATURALS
    clean, in_reach = at_least(naturals, rules.canasta_size), canasta_ranks(rules, naturals)
    rows[11] = features.THEIR_REACH((bit_count(clean), bit_count(in_reach & ~clean), lacking))
    if partner != position.seat:
        public, wilds = position.seats[partner], wild_count(fixed.partner_ranks)
        cards = size_grade(public.hand_size)
        rows[9] = features.PARTNER((cards, wilds, public.has_played, canastas_lacking(rules, ours)))
        rows[10] = features.PARTNER_POINTS((fixed.partner_points // 20, threat))


@inline
def by_rank(counts: int) -> Shorts16:
    """Spread counts into a lane for each natural rank, with five to spare."""
    return nibbles(counts >> 4 * FOUR)


@inline
def _fix_ranks(rules: Options, fixed: FixedFeatures) -> None:
    """Add up once the axes that can't change, since a row's number is a sum over its axes."""
    unseen, partners = by_rank(fixed.unseen), by_rank(fixed.partner_ranks)
    if rules.decks > 1:
        unseen = lane_min(unseen, unseen + 3 >> 1)
    theirs, next_holds = by_rank(fixed.their_groups), by_rank(fixed.next_ranks)
    thrown, refused = by_rank(fixed.thrown), by_rank(fixed.refused)
    points, others = by_rank(_POINT_GRADES), by_rank(fixed.others_ranks)
    building = features.BUILDING((0, 0, 0, unseen, partners))
    contest = features.CONTEST((0, 0, theirs, next_holds, 0, unseen))
    signals = features.SIGNALS((0, thrown, refused, unseen, points, others))
    store(fixed.building, 0, building - features.BUILDING((0, 0, 0, 0, 0)))
    store(fixed.contest, 0, contest - features.CONTEST((0, 0, 0, 0, 0, 0)))
    store(fixed.signals, 0, signals - features.SIGNALS((0, 0, 0, 0, 0, 0)))


@routine
def fix_features(position: Position, fixed: FixedFeatures) -> None:
    rules, side = position.rules, their_side(position)
    fixed.has_inferred = False
    _count_unseen(position, fixed)
    _read_history(position, fixed)
    partner = _count_hands(position, fixed)
    fixed.their_groups = group_shapes(rules, side)[0]
    fixed.minimum = own_side(position).has.minimum // 30
    fixed.their_opening = 0 if side.has.laid else 1 + side.has.minimum // 30
    fixed.their_lacking = canastas_lacking(rules, side.has)
    fixed.their_total = side.has.total
    fixed.their_score = table_score(position, other_side(position.seat))
    is_short = int(fixed.their_fewest <= 2 + 2 * rules.draw)
    fixed.threat = max(2 - fixed.their_lacking, 0) + is_short * int(side.has.laid > 0)
    to_draw = max(position.stock_size - count(fixed.unseen, RED_THREE), 0)
    fixed.turns_left = (to_draw + rules.draw - 1) // rules.draw
    fixed.stage = min(fixed.turns_left // (3 * rules.players), 3)
    for suit in range(4 * int(rules.runs)):
        gaps, tabled, _ = nearest_samba(
            rules, side, suit, fixed.their_cards, NATURALS, fixed.unseen_once
        )
        fixed.their_gaps[suit], fixed.their_tabled[suit] = gaps, tabled
    _fix_rows(position, fixed, partner)
    _fix_ranks(rules, fixed)
