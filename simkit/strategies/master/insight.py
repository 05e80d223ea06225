"""The second set of features: risks as the habits read them, what the others know of the mover's
hand, a closer look at sambas, and wild melds."""

import math

from simkit.cards import WILD_RANK
from simkit.engine.cards_and_sides import is_natural, other_side, rank_of
from simkit.engine.going_out import kind_lacking
from simkit.engine.melds import SAMBA
from simkit.engine.pack.cardsets import (
    NATURALS,
    Cards,
    at_least,
    count,
    ranks_in,
    total,
    whole_rank,
    wild_count,
)
from simkit.engine.state import (
    BEFORE_TAKE,
    Options,
    Position,
    Side,
    Signs,
    own_side,
)
from simkit.habits.risks import card_rows, corrected, might_be_captured, next_signs, weight_of
from simkit.habits.signs import read_signs
from simkit.habits.weights import Habits
from simkit.native.bits import bit_count, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.lanes import Shorts16, lane_min, load, store
from simkit.native.records import clear, scratch
from simkit.strategies.master import features
from simkit.strategies.master.features import (
    DISCARDED,
    MORE_HAND_SLOTS,
    MORE_SUIT_SLOTS,
    NO_ROW,
    READ_SLOTS,
    SECRET_SLOTS,
)
from simkit.strategies.master.network import Reading
from simkit.strategies.master.outlook import Outlook, by_rank, size_grade
from simkit.strategies.master.sambas import FAR, fewest_lacking
from simkit.view.odds import capture_chance, secret_cards, update_odds

RISK_GRADES = 20  # of the square root of the chance, since small risks differ most
SAFE, FAIRLY_SAFE, RISKY = 3, 7, 13  # grades: up to 4%, up to 16%, and from 42%


@inline
def _cards_in_reach(position: Position, outlook: Outlook) -> int:
    """The naturals that this turn could end by discarding."""
    cards = position.hand.once
    if position.phase == BEFORE_TAKE or position.turn.buried:
        cards |= outlook.pile_cards if position.rules.runs else 15 * ranks_in(position.pile_ranks)
    return cards & NATURALS


@inline
def _read_risks(position: Position, habits: Habits, outlook: Outlook) -> None:
    """The weight for the pile's size is left out, so that these hold after a capture too."""
    insight, signs, cards = (
        outlook.insight,
        next_signs(position),
        _cards_in_reach(position, outlook),
    )
    update_odds(position)
    clear(insight.risks)
    safe = fairly_safe = risky = 0
    while cards:
        card = lowest_bit(cards)
        alike = 1 << card if position.rules.runs else whole_rank(rank_of(card))
        counted, grade = capture_chance(position, card, True), 0
        if might_be_captured(position, counted):
            rows = card_rows(position, signs, card, count(outlook.unseen, rank_of(card)), counted)
            grade = int(RISK_GRADES * math.sqrt(corrected(counted, weight_of(habits, rows))))
        insight.risks[lowest_bit(alike)] = grade
        safe |= alike * int(grade <= SAFE)
        fairly_safe |= alike * int(SAFE < grade <= FAIRLY_SAFE)
        risky |= alike * int(grade >= RISKY)
        cards &= ~alike
    insight.safe, insight.fairly_safe, insight.risky = safe, fairly_safe, risky


@inline
def _longest_wild_meld(side: Side) -> int:
    longest, melds = 0, side.has.groups[WILD_RANK] & side.has.open
    while melds:
        longest, melds = max(longest, side.melds[lowest_bit(melds)].wilds), without_lowest(melds)
    return longest


@inline
def _has_wild_rows(rules: Options) -> bool:
    return rules.wild_melds or rules.asks_for_kinds


@inline
def _fix_secrets(position: Position, outlook: Outlook) -> None:
    """What the seat that discards to us has seen us pass, and is itself known to hold."""
    own, players = scratch(Signs), position.rules.players
    read_signs(position, position.seat, own)
    passed = ranks_in(own.thrown | own.refused)
    long_ago = at_least(own.thrown, 3) & ~ranks_in(own.refused)
    giver = position.seats[(position.seat + players - 1) % players].known.ranks
    unseen = by_rank(outlook.unseen)
    if position.rules.decks > 1:
        unseen = lane_min(unseen, unseen + 1 >> 1)
    fixed = features.SECRETS((0, 0, 0, by_rank(2 * passed - long_ago), by_rank(giver), unseen))
    store(outlook.insight.secrets, 0, fixed - features.SECRETS((0, 0, 0, 0, 0, 0)))


@routine
def gain_insight(position: Position, habits: Habits, outlook: Outlook) -> None:
    """After `look_out`."""
    rules, insight = position.rules, outlook.insight
    theirs = position.sides[other_side(position.seat)]
    outlook.has_insight = True
    _read_risks(position, habits, outlook)
    _fix_secrets(position, outlook)
    insight.their_naturals = outlook.next_ranks + theirs.has.unfinished & NATURALS
    insight.their_samba_gaps = 0
    for suit in range(4 * int(rules.runs)):
        if bit_count(outlook.their_gaps[suit]) < FAR - 1:
            insight.their_samba_gaps |= outlook.their_gaps[suit]
    helpers = 0 if rules.players > 2 else outlook.turns_left >> 1
    for step in range(2, rules.players, 2):
        helpers += secret_cards(position, (position.seat + step) % rules.players)
    insight.helpers = helpers + 3 >> 2
    insight.their_wild_row = NO_ROW
    if _has_wild_rows(rules):
        wilds = wild_count(outlook.next_ranks + outlook.others_ranks)
        unseen, sambas = wild_count(outlook.unseen) + 2 >> 2, kind_lacking(rules, theirs.has, SAMBA)
        insight.their_wild_row = features.THEIR_WILD_MELD(
            (_longest_wild_meld(theirs), wilds, unseen, sambas)
        )


@inline
def _held(hand: Cards, cards: int) -> int:
    return bit_count(hand.once & cards) + bit_count(hand.twice & cards)


@inline
def _canastas_gained(rules: Options, naturals: int, pile: int) -> int:
    """How many ranks the pile would bring within a wild of a canasta."""
    nearly = rules.canasta_size - 1
    return bit_count(at_least(naturals + (pile & NATURALS), nearly) & ~at_least(naturals, nearly))


@inline
def _pile_grade(position: Position) -> int:
    return size_grade(position.pile.size) + 1 >> 1


@inline
def describe_hand_further(position: Position, outlook: Outlook, moment: int, to: Reading) -> None:
    rules, hand, insight, rows = position.rules, position.hand, outlook.insight, to.rows
    side, pile, at = own_side(position), _pile_grade(position), MORE_HAND_SLOTS
    safe, fairly_safe = _held(hand, insight.safe), _held(hand, insight.fairly_safe)
    rows[at] = features.SAFE_CARDS(
        (safe, fairly_safe, _held(hand, insight.risky) + 1 >> 1, pile, moment == DISCARDED)
    )
    ours = _canastas_gained(rules, hand.ranks + side.has.unfinished & NATURALS, position.pile_ranks)
    theirs = _canastas_gained(rules, insight.their_naturals, position.pile_ranks)
    rows[at + 1] = features.PILE_WORTH((ours, theirs, pile, moment))
    known = position.seats[position.seat].known.ranks
    shown, secret = size_grade(total(known)), size_grade(hand.size - total(known))
    rows[at + 2] = features.EXPOSURE((shown, secret, pile >> 1))
    if _has_wild_rows(rules):
        unseen, sambas = wild_count(outlook.unseen) + 2 >> 2, kind_lacking(rules, side.has, SAMBA)
        rows[at + 3] = features.WILD_MELD(
            (_longest_wild_meld(side), wild_count(hand.ranks), unseen, sambas)
        )
        rows[at + 4] = insight.their_wild_row
    secrets = features.SECRETS((by_rank(hand.ranks), by_rank(known), pile >> 1, 0, 0, 0))
    store(rows, SECRET_SLOTS, secrets + load(Shorts16, insight.secrets, 0))


@inline
def describe_suit_further(
    position: Position, outlook: Outlook, suit: int, gaps: int, tabled: int, to: Reading
) -> None:
    """`gaps` are the cards that the nearest samba lacks. Each costs the more, the scarcer it is."""
    hand, has, wanted = position.hand, own_side(position).has, gaps & ~outlook.partner_cards
    once, twice = bit_count(wanted & outlook.unseen_once), bit_count(wanted & outlook.unseen_twice)
    thrice = bit_count(wanted & outlook.unseen_thrice)
    cost = bit_count(gaps) + 7 * bit_count(wanted) - 4 * once - twice - thrice
    doubled = hand.twice | hand.once & has.run_cards
    second = FAR + 1 - min(fewest_lacking(position.rules, suit, doubled), FAR + 1)
    to.rows[MORE_SUIT_SLOTS + suit] = features.SAMBA_ODDS(
        (cost, tabled + 1 >> 2 if tabled < 6 else 2, outlook.stage, second)
    )
    to.rows[MORE_SUIT_SLOTS + 4 + suit] = NO_ROW
    if bit_count(wanted) < FAR:
        to.rows[MORE_SUIT_SLOTS + 4 + suit] = features.SAMBA_HELP(
            (bit_count(wanted), max(tabled - 2, 0), once + twice + thrice, outlook.insight.helpers)
        )


@inline
def describe_risk(position: Position, outlook: Outlook, card: int, to: Reading) -> None:
    """After the discard of `card`."""
    if not is_natural(card):
        return
    rules, insight = position.rules, outlook.insight
    risk = insight.risks[card if rules.runs else 4 * rank_of(card)]
    pile, gain = (
        position.pile.size,
        _canastas_gained(rules, insight.their_naturals, position.pile_ranks),
    )
    cards = (outlook.pile_cards if pile > 1 else 0) | 1 << card
    to.rows[READ_SLOTS] = features.READ_RISK((risk, size_grade(pile), outlook.their_lacking))
    to.rows[READ_SLOTS + 1] = features.READ_STAKE(
        (risk >> 1, gain, bit_count(cards & insight.their_samba_gaps), _pile_grade(position))
    )
