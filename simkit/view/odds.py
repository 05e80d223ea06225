"""Counting cards: what the seat to move has not seen, and what the next seat may hold."""

from simkit.cards import ACE, FOUR, JOKER, RED_THREE, TWO
from simkit.engine.capturing import captures_with_wild, capturing_alone, pile_is_spoilt
from simkit.engine.cards_and_sides import rank_of, side_of
from simkit.engine.pack.cardsets import (
    CARD_LIMIT,
    NATURALS,
    at_least,
    count,
    total,
    whole_ranks,
    wild_count,
)
from simkit.engine.state import Holdings, Position, seat_after
from simkit.engine.worlds import secret_cards, unseen_copies, unseen_ranks
from simkit.inference.risks import read_chance
from simkit.inference.weights import OpponentModel
from simkit.native.bits import contains, rarely
from simkit.native.jit import inline


@inline
def known_of_rank(position: Position, seat: int, rank: int) -> int:
    return count(position.seats[seat].known.ranks, rank)


@inline
def unseen_of_rank(position: Position, rank: int) -> int:
    return count(unseen_ranks(position), rank)


@inline
def unseen_cards(position: Position) -> int:
    return total(unseen_ranks(position))


@inline
def update_odds(position: Position) -> None:
    """Make `all_absent[n]` the chance that the next seat holds none of n given unseen cards."""
    unseen = unseen_cards(position) - unseen_of_rank(position, RED_THREE)
    held = secret_cards(position, seat_after(position, position.seat))
    rules, odds = position.rules, position.odds
    most = 7 * rules.decks + (0 if rules.always_frozen else 4 * rules.decks + rules.jokers)
    key = (unseen * 256 + held) * 256 + most
    if odds.key != key:
        odds.key = key
        chance = 1.0
        for cards in range(most + 1):
            odds.all_absent[cards] = chance
            chance *= max(unseen - held - cards, 0) / max(unseen - cards, 1)


@inline
def _no_group(position: Position, lacking: int, alike: int, wilds: int, absent: int) -> float:
    """The chance that `absent` given cards are not held, and no naturals for a group either.

    The next seat is `lacking` cards short of a pair, and `alike` are unseen. If it holds any
    of `wilds` unseen wilds, then one card short will do.
    """
    table = position.odds.all_absent
    if lacking <= 0 or absent < 0:
        return 0.0
    if lacking == 1:
        return table[absent + alike + wilds]
    just_one = table[max(absent + alike - 1, 0) + wilds] - table[absent + alike + wilds]
    return table[absent + alike] + alike * just_one


@inline
def _missing(position: Position, seat: int, card: int) -> int:
    """How many unseen copies must all be absent for a seat to lack a card. Far below 0: none."""
    if not 4 * FOUR <= card < 4 * ACE + 4:
        return 0
    return -99 if position.seats[seat].known.copies[card] else unseen_copies(position, card)


@inline
def _is_unfrozen(position: Position, theirs: Holdings) -> bool:
    return not (position.rules.always_frozen or pile_is_spoilt(position) or theirs.opened_turn < 0)


@inline
def capture_chance(position: Position, card: int, by_run: bool) -> float:
    """The chance that the next seat holds a first play for `card`. Needs `update_odds`.

    It is exact if that seat is as likely to hold any unseen card as any other.
    """
    rank, seat = rank_of(card), seat_after(position, position.seat)
    if rank < FOUR:
        return 0.0
    theirs = position.sides[side_of(seat)].has
    lacking, alike = 2 - known_of_rank(position, seat, rank), unseen_of_rank(position, rank)
    wilds = 0
    if _is_unfrozen(position, theirs):
        if contains(capturing_alone(position.rules, theirs), card):
            return 1.0
        if captures_with_wild(position.rules):
            wilds = unseen_of_rank(position, JOKER) + unseen_of_rank(position, TWO)
            if known_of_rank(position, seat, JOKER) + known_of_rank(position, seat, TWO):
                lacking, wilds = lacking - 1, 0
    if not (by_run and position.rules.capture_with_run):
        return 1.0 - _no_group(position, lacking, alike, wilds, 0)

    # With a, b, card, c, d in a row there is no run if b and c, b and d, or a and c are absent.
    a, b = _missing(position, seat, card - 8), _missing(position, seat, card - 4)
    c, d = _missing(position, seat, card + 4), _missing(position, seat, card + 8)
    return 1.0 - (
        _no_group(position, lacking, alike, wilds, b + c)
        + _no_group(position, lacking, alike, wilds, b + d)
        + _no_group(position, lacking, alike, wilds, a + c)
        - _no_group(position, lacking, alike, wilds, b + c + d)
        - _no_group(position, lacking, alike, wilds, a + b + c)
    )


@inline
def read_capture_chance(position: Position, model: OpponentModel, card: int) -> float:
    """The chance that the next seat could capture a discard, given how it has played."""
    update_odds(position)
    unseen, counted = unseen_of_rank(position, rank_of(card)), capture_chance(position, card, True)
    return read_chance(position, model, card, unseen, counted)


@inline
def _has_many_ways_to_lack(position: Position, seat: int) -> bool:
    """Whether a seat's chance to lack all the unseen cards that would capture is over 4^-18.

    That is far above what rounding loses, so a capture is then sure only with known cards.
    """
    held, rules = secret_cards(position, seat), position.rules
    elsewhere = unseen_cards(position) - unseen_of_rank(position, RED_THREE) - held
    useful = 4 * rules.decks * (1 + int(rules.capture_with_run))
    useful += 0 if rules.always_frozen else 4 * rules.decks + rules.jokers
    return held <= 18 and 3 * elsewhere >= 4 * useful


@inline
def _known_captures(position: Position, seat: int) -> int:
    """The mask of the cards that a seat's melds and known cards would capture with."""
    known, theirs = position.seats[seat].known, position.sides[side_of(seat)].has
    is_open = _is_unfrozen(position, theirs)
    has_wild = is_open and captures_with_wild(position.rules) and wild_count(known.ranks) > 0
    cards = whole_ranks(at_least(known.ranks, 2 - int(has_wild)))
    return (cards | capturing_alone(position.rules, theirs) * int(is_open)) & NATURALS


@inline
def is_sure_capture(position: Position, card: int) -> bool:
    """Whether `capture_chance` is 1, which seldom needs working out."""
    seat = seat_after(position, position.seat)
    known = position.seats[seat].known
    if contains(_known_captures(position, seat), card):
        return True
    # Every run has a card next to the captured one.
    near = known.copies[max(card - 4, 0)] | known.copies[min(card + 4, CARD_LIMIT - 1)]
    if _has_many_ways_to_lack(position, seat) and not (position.rules.capture_with_run and near):
        return False
    rarely()
    update_odds(position)
    return capture_chance(position, card, True) == 1
