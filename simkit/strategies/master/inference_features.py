"""The second set of features: risks by the opponent model, what the others know of the mover's
hand, a closer look at sambas, and wild melds."""

import math

from simkit.cards import WILD_RANK
from simkit.engine.cards_and_sides import is_natural, rank_of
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
from simkit.engine.state import BEFORE_TAKE, Evidence, Options, Position, Side, own_side, their_side
from simkit.engine.worlds import secret_cards
from simkit.inference.evidence import read_evidence
from simkit.inference.risks import card_rows, corrected, might_be_captured, next_evidence, weight_of
from simkit.inference.weights import OpponentModel
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, lowest_bit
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
from simkit.strategies.master.fixed_features import FixedFeatures, by_rank, size_grade
from simkit.strategies.master.network import Accumulator
from simkit.strategies.master.sambas import FAR, fewest_lacking
from simkit.view.odds import capture_chance, update_odds

RISK_GRADES = 20  # of the square root of the chance, since small risks differ most
SAFE, FAIRLY_SAFE, RISKY = 3, 7, 13  # grades: up to 4%, up to 16%, and from 42%


@inline
def _cards_in_reach(position: Position, fixed: FixedFeatures) -> int:
    """The naturals that this turn could end by discarding."""
    cards = position.hand.once
    if position.phase == BEFORE_TAKE or position.turn.buried:
        cards |= fixed.pile_cards if position.rules.runs else 15 * ranks_in(position.pile_ranks)
    return cards & NATURALS


@inline
def _read_risks(position: Position, model: OpponentModel, fixed: FixedFeatures) -> None:
    """Grade each discard's risk, without the pile's size, so that it holds after a capture too."""
    inferred = fixed.inferred
    evidence = next_evidence(position)
    cards = _cards_in_reach(position, fixed)
    update_odds(position)
    clear(inferred.risks)
    safe = fairly_safe = risky = 0
    while cards:
        card = lowest_bit(cards)
        alike = 1 << card if position.rules.runs else whole_rank(rank_of(card))
        counted, grade = capture_chance(position, card, True), 0
        if might_be_captured(position, counted):
            rows = card_rows(position, evidence, card, count(fixed.unseen, rank_of(card)), counted)
            grade = int(RISK_GRADES * math.sqrt(corrected(counted, weight_of(model, rows))))
        inferred.risks[lowest_bit(alike)] = grade
        safe |= alike * int(grade <= SAFE)
        fairly_safe |= alike * int(SAFE < grade <= FAIRLY_SAFE)
        risky |= alike * int(grade >= RISKY)
        cards &= ~alike
    inferred.safe, inferred.fairly_safe, inferred.risky = safe, fairly_safe, risky


@inline
def _longest_wild_meld(side: Side) -> int:
    longest = 0
    for number in members(side.has.groups[WILD_RANK] & side.has.open):
        longest = max(longest, side.melds[number].wilds)
    return longest


@inline
def _has_wild_rows(rules: Options) -> bool:
    return rules.wild_melds or rules.asks_for_kinds


@inline
def _fix_secrets(position: Position, fixed: FixedFeatures) -> None:
    """Note what the seat that discards to us has seen us pass, and is itself known to hold."""
    own, players = scratch(Evidence), position.rules.players
    read_evidence(position, position.seat, own)
    passed = ranks_in(own.thrown | own.refused)
    long_ago = at_least(own.thrown, 3) & ~ranks_in(own.refused)
    giver = position.seats[(position.seat + players - 1) % players].known.ranks
    unseen = by_rank(fixed.unseen)
    if position.rules.decks > 1:
        unseen = lane_min(unseen, unseen + 1 >> 1)
    secret_rows = features.SECRETS(
        (0, 0, 0, by_rank(2 * passed - long_ago), by_rank(giver), unseen)
    )
    store(fixed.inferred.secrets, 0, secret_rows - features.SECRETS((0, 0, 0, 0, 0, 0)))


@routine
def infer_features(position: Position, model: OpponentModel, fixed: FixedFeatures) -> None:
    """Add the features that rest on the opponent model, after `fix_features`."""
    rules, inferred = position.rules, fixed.inferred
    theirs = their_side(position)
    fixed.has_inferred = True
    _read_risks(position, model, fixed)
    _fix_secrets(position, fixed)
    inferred.their_naturals = fixed.next_ranks + theirs.has.unfinished & NATURALS
    inferred.their_samba_gaps = 0
    for suit in range(4 * int(rules.runs)):
        if bit_count(fixed.their_gaps[suit]) < FAR - 1:
            inferred.their_samba_gaps |= fixed.their_gaps[suit]
    helpers = 0 if rules.players > 2 else fixed.turns_left >> 1
    for step in range(2, rules.players, 2):
        helpers += secret_cards(position, (position.seat + step) % rules.players)
    inferred.helpers = helpers + 3 >> 2
    inferred.their_wild_row = NO_ROW
    if _has_wild_rows(rules):
        wilds = wild_count(fixed.next_ranks + fixed.others_ranks)
        unseen, sambas = wild_count(fixed.unseen) + 2 >> 2, kind_lacking(rules, theirs.has, SAMBA)
        inferred.their_wild_row = features.THEIR_WILD_MELD(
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
def describe_hand_further(
    position: Position, fixed: FixedFeatures, moment: int, to: Accumulator
) -> None:
    rules, hand, inferred, rows = position.rules, position.hand, fixed.inferred, to.rows
    side, pile, at = own_side(position), _pile_grade(position), MORE_HAND_SLOTS
    safe, fairly_safe = _held(hand, inferred.safe), _held(hand, inferred.fairly_safe)
    rows[at] = features.SAFE_CARDS(
        (safe, fairly_safe, _held(hand, inferred.risky) + 1 >> 1, pile, moment == DISCARDED)
    )
    ours = _canastas_gained(rules, hand.ranks + side.has.unfinished & NATURALS, position.pile_ranks)
    theirs = _canastas_gained(rules, inferred.their_naturals, position.pile_ranks)
    rows[at + 1] = features.PILE_WORTH((ours, theirs, pile, moment))
    known = position.seats[position.seat].known.ranks
    shown, secret = size_grade(total(known)), size_grade(hand.size - total(known))
    rows[at + 2] = features.EXPOSURE((shown, secret, pile >> 1))
    if _has_wild_rows(rules):
        unseen, sambas = wild_count(fixed.unseen) + 2 >> 2, kind_lacking(rules, side.has, SAMBA)
        rows[at + 3] = features.WILD_MELD(
            (_longest_wild_meld(side), wild_count(hand.ranks), unseen, sambas)
        )
        rows[at + 4] = inferred.their_wild_row
    secrets = features.SECRETS((by_rank(hand.ranks), by_rank(known), pile >> 1, 0, 0, 0))
    store(rows, SECRET_SLOTS, secrets + load(Shorts16, inferred.secrets, 0))


@inline
def describe_suit_further(
    position: Position, fixed: FixedFeatures, suit: int, gaps: int, tabled: int, to: Accumulator
) -> None:
    """Pick a suit's rows from `gaps`, which its nearest samba lacks. Scarce cards cost more."""
    hand, has, wanted = position.hand, own_side(position).has, gaps & ~fixed.partner_cards
    once, twice = bit_count(wanted & fixed.unseen_once), bit_count(wanted & fixed.unseen_twice)
    thrice = bit_count(wanted & fixed.unseen_thrice)
    cost = bit_count(gaps) + 7 * bit_count(wanted) - 4 * once - twice - thrice
    doubled = hand.twice | hand.once & has.run_cards
    second = FAR + 1 - min(fewest_lacking(position.rules, suit, doubled), FAR + 1)
    to.rows[MORE_SUIT_SLOTS + suit] = features.SAMBA_ODDS(
        (cost, tabled + 1 >> 2 if tabled < 6 else 2, fixed.stage, second)
    )
    to.rows[MORE_SUIT_SLOTS + 4 + suit] = NO_ROW
    if bit_count(wanted) < FAR:
        to.rows[MORE_SUIT_SLOTS + 4 + suit] = features.SAMBA_HELP(
            (bit_count(wanted), max(tabled - 2, 0), once + twice + thrice, fixed.inferred.helpers)
        )


@inline
def describe_risk(position: Position, fixed: FixedFeatures, card: int, to: Accumulator) -> None:
    """Pick the rows for the risk that the discard of `card` runs."""
    if not is_natural(card):
        return
    rules, inferred = position.rules, fixed.inferred
    risk = inferred.risks[card if rules.runs else 4 * rank_of(card)]
    pile = position.pile.size
    gain = _canastas_gained(rules, inferred.their_naturals, position.pile_ranks)
    cards = (fixed.pile_cards if pile > 1 else 0) | 1 << card
    to.rows[READ_SLOTS] = features.READ_RISK((risk, size_grade(pile), fixed.their_lacking))
    to.rows[READ_SLOTS + 1] = features.READ_STAKE(
        (risk >> 1, gain, bit_count(cards & inferred.their_samba_gaps), _pile_grade(position))
    )
