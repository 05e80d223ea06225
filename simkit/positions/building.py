"""From a typed position to the engine's, refusing one that can't arise."""

from collections import Counter

import numpy as np

from simkit.cards import (
    BLACK_THREE,
    DIAMONDS,
    FOUR,
    HEARTS,
    JOKER,
    RANK_NAMES,
    RED_THREE,
    TWO,
    all_cards,
    card_name,
    rank_of,
    side_of,
)
from simkit.engine import faults
from simkit.engine.convert import fill, game_of
from simkit.engine.dealing import clear_table
from simkit.engine.pack.card_counts import enter
from simkit.engine.pack.cardsets import put
from simkit.engine.state import AFTER_TAKE, MELD, NONE, STOCK, TOP, Position, Table
from simkit.engine.turn import begin_turn
from simkit.engine.worlds import FORGOTTEN
from simkit.engine.written_turns import make_moves
from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.positions.card_words import ANY_SUIT, UNKNOWN
from simkit.positions.hand_sizes import check_hand_sizes
from simkit.positions.position_file import Cards, TypedPosition


def build_position(typed: TypedPosition) -> Position:
    """Seat 0 is to move."""
    rules = typed.rules
    left = _place_cards(typed)
    _check_seats(typed)
    table = Table.new()
    position = table.position
    clear_table(table, game_of(rules), *typed.totals)
    for side, whose in enumerate(("our", "their")):
        _lay_melds(table, side, typed.melds[side], whose)
        position.sides[side].has.red_threes = typed.red_threes[side]
    for card in typed.hand:
        put(table.hands[0], card)
    begin_turn(table, 0)

    position.hidden.memory[:] = 0
    for card in [*left.elements(), *typed.hand]:
        enter(position.hidden, card)
    known = [[], *typed.known, *[[]] * rules.players]
    for seat, size in enumerate((len(typed.hand), *typed.other_hands)):
        public = position.seats[seat]
        public.hand_size = size
        public.has_played = bool(typed.melds[side_of(seat)]) and not (seat == 0 and typed.concealed)
        for card in known[seat]:
            enter(public.known, card)
    fill(position.pile, [FORGOTTEN if card == UNKNOWN else card for card in typed.pile])
    position.pile_ranks = sum(1 << 4 * (rank_of(card)) for card in typed.pile if card != UNKNOWN)
    _set_stock(typed, position, left)
    check_hand_sizes(typed, position.stock_size)
    _set_phase(typed, position)
    return position


def _place_cards(typed: TypedPosition) -> Counter[int]:
    """Give suits to cards that were typed without, and return the cards that are unseen."""
    rules = typed.rules
    everything = Counter(all_cards(rules.decks, rules.jokers))
    left = everything.copy()
    held = [typed.hand, *typed.known, *typed.melds[0], *typed.melds[1]]
    if any(UNKNOWN in cards for cards in held) or typed.pile[-1:] == [UNKNOWN]:
        raise InputError("`?` can stand only for a card in the stock or under the top of the pile")
    if any(rank_of(card) == RED_THREE for cards in held for card in cards):
        raise InputError("a red three is never held or melded: count it in our_red_threes")
    turned_up = {"none": 0, "any": 1, "covered": len(typed.pile) - 1}[rules.upcard]
    if any(rank_of(card) == RED_THREE for card in typed.pile[max(turned_up, 0) :]):
        raise InputError("a red three is never discarded, so it can't lie there in the pile")
    lists = {"hand": [typed.hand], "known": typed.known, "pile": [typed.pile]}
    lists |= {"stock": [typed.stock], "our_melds": typed.melds[0], "their_melds": typed.melds[1]}
    places = [
        (card, key, cards, at)
        for key in lists
        for cards in lists[key]
        for at, card in enumerate(cards)
        if card != UNKNOWN
    ]
    for card, key, cards, at in sorted(places, key=lambda place: place[0]):
        with naming(key):
            if card >= ANY_SUIT:
                in_group = key.endswith("melds") and len(_natural_ranks(cards)) == 1
                card = cards[at] = _with_a_suit(card, rules.runs and not in_group, left)
            left[card] -= 1
            if left[card] < 0:
                raise InputError(
                    f"{card_name(card)} is there too often: the game has only {everything[card]}"
                )
    for _ in range(sum(typed.red_threes)):
        three = max((4 * RED_THREE + DIAMONDS, 4 * RED_THREE + HEARTS), key=left.__getitem__)
        if not left[three]:
            raise InputError(f"the game has only {2 * rules.decks} red threes")
        left[three] -= 1
    return left


def _natural_ranks(cards: Cards) -> set[int]:
    return {rank_of(card % ANY_SUIT) for card in cards} - {JOKER, TWO}


def _with_a_suit(card: int, may_run: bool, left: Counter[int]) -> int:
    rank = rank_of(card - ANY_SUIT)
    if may_run and rank >= FOUR:
        raise InputError(f"the {RANK_NAMES[rank]} needs its suit, since this game has runs")
    card = max(range(4 * rank, 4 * rank + 4), key=left.__getitem__)
    if not left[card]:
        raise InputError(f"there are more {RANK_NAMES[rank]}s than the game has")
    return card


def _check_seats(typed: TypedPosition) -> None:
    others = typed.rules.players - 1
    if len(typed.other_hands) != others or len(typed.known) > others:
        raise InputError(f"other_hands and known are for the other seats, which number {others}")
    if not typed.hand or min(typed.other_hands) < (0 if typed.lay_down_turns else 1):
        raise InputError("a hand is empty, so the deal would be over")
    for size, cards in zip(typed.other_hands, typed.known, strict=False):
        if len(cards) > size:
            raise InputError(f"known: {len(cards)} cards don't fit in a hand of {size}")
    if max(typed.other_hands) > 165:
        raise InputError("other_hands: a hand has more cards than the game")
    if max(typed.totals) >= typed.rules.target and typed.totals[0] != typed.totals[1]:
        raise InputError(f"totals: the match would be over, since {typed.rules.target:,} wins it")


def _lay_melds(table: Table, side: int, melds: list[Cards], whose: str) -> None:
    """The engine's own checks judge each meld."""
    position, has = table.position, table.position.sides[side].has
    for meld in melds:
        begin_turn(table, side)
        for card in meld:
            put(position.hand, card)
        make_moves(position, np.array([*meld, MELD], np.int8), len(meld) + 1)
        fault = position.fault or (faults.EARLY_BLACK_THREES if has.groups[BLACK_THREE] else 0)
        if fault:
            cards = " ".join(map(card_name, meld))
            raise InputError(f"{whose} meld {cards} is impossible: {faults.REASONS[fault]}")
    if melds:
        has.opened_turn = 0
        if has.points < has.minimum:
            raise InputError(
                f"{whose} melds come to {has.points} points, but at a total of {has.total:,} "
                f"the opening minimum is {has.minimum}"
            )


def _set_stock(typed: TypedPosition, position: Position, left: Counter[int]) -> None:
    """The stock is whatever is nowhere else."""
    secret = sum(typed.other_hands) - sum(map(len, typed.known)) + typed.pile.count(UNKNOWN)
    threes = sum(copies for card, copies in left.items() if rank_of(card) == RED_THREE)
    if secret > left.total() - threes:
        raise InputError(
            f"the other hands and the pile need {secret} unseen cards, "
            f"but only {left.total() - threes} are left that are not red threes"
        )
    position.stock_size = left.total() - secret + len(typed.stock) - typed.stock.count(UNKNOWN)
    if typed.stock_size not in (UNKNOWN, position.stock_size):
        raise InputError(
            f"stock_size is {typed.stock_size}, but the other cards leave {position.stock_size}"
        )
    position.renewed = typed.pile_turned
    turned = typed.pile_turned and typed.rules.stock_end == "turn_pile"
    shuffled = typed.pile_turned and typed.rules.stock_end == "shuffle_pile"
    if typed.pile_turned and not (turned or shuffled):
        raise InputError("pile_turned: in this game the pile never becomes the stock")
    if (typed.stock and not turned) or (typed.shuffled and not shuffled):
        raise InputError("cards of the stock can be known only once the pile is turned")
    if len(typed.stock) > position.stock_size:
        raise InputError(f"stock: only {position.stock_size} cards are left for it")
    if turned:
        cards = typed.stock + [UNKNOWN] * (position.stock_size - len(typed.stock))
        fill(position.turned, [FORGOTTEN if card == UNKNOWN else card for card in cards[::-1]])
    elif shuffled:
        cards = [card for card in typed.shuffled if 0 <= card < ANY_SUIT][:165]
        fill(position.turned, cards or list(left.elements()))


def _set_phase(typed: TypedPosition, position: Position) -> None:
    rules, empty = typed.rules, position.stock_size == 0
    can_renew = position.rules.lay_down and not typed.pile_turned and bool(typed.pile)
    lays_down = position.rules.lay_down and empty and not can_renew
    if typed.idle_turns >= (rules.stall_turns if empty else 1):
        raise InputError("idle_turns: they come only with an empty stock, and short of a stall")
    if typed.lay_down_turns >= (rules.players if lays_down else 1):
        raise InputError("lay_down_turns: they come only with a spent stock, one for each seat")
    position.idle_turns, position.lay_down_turns = typed.idle_turns, typed.lay_down_turns
    if typed.drawn and not typed.lay_down_turns:
        if len(typed.hand) < 2:
            raise InputError("after a draw the hand has two cards or more")
        position.phase = AFTER_TAKE
        position.turn.take = TOP if empty and rules.stock_end == "single_draws" else STOCK
    elif lays_down:
        position.phase, position.turn.take = AFTER_TAKE, NONE
