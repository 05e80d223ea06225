"""From a typed position to the engine's, refusing one that can't arise."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from simkit.cards import (
    BLACK_THREE,
    NO_CARD,
    RED_THREE,
    card_name,
    rank_of,
    side_of,
)
from simkit.engine import faults
from simkit.engine.convert import fill, game_of, listed
from simkit.engine.dealing import clear_table
from simkit.engine.pack.card_counts import enter
from simkit.engine.pack.cardsets import put
from simkit.engine.state import AFTER_TAKE, MELD, NONE, STOCK, TOP, Position, Table
from simkit.engine.turn import begin_turn
from simkit.engine.worlds import FORGOTTEN
from simkit.engine.written_turns import make_moves
from simkit.errors import InputError
from simkit.inputs.messages import Problems, key_name
from simkit.notation.cards import ANY_SUIT, MOST_CARDS, UNKNOWN, is_red_three
from simkit.notation.positions.hand_sizes import check_hand_sizes
from simkit.notation.positions.position_file import Cards, TypedPosition
from simkit.notation.positions.sizes import size_text
from simkit.notation.positions.suits import place_cards

MOST_OF_A_RANK = 15  # that the engine's hands have room for


def check_cards(typed: TypedPosition, problems: Problems) -> None:
    """Give every card its suit, and note all that is wrong whatever the other hands' sizes."""
    _table_of(typed, problems)


def _table_of(typed: TypedPosition, problems: Problems) -> tuple[Table, Counter[int]]:
    problems.found += _misplaced(typed)
    left, table = place_cards(typed, problems), Table.new()
    clear_table(table, game_of(typed.rules), *typed.totals)
    for side, whose in enumerate(("our", "their")):
        _lay_melds(table, side, typed.melds[side], whose, problems)
        table.position.sides[side].has.red_threes = typed.red_threes[side]
    if max(typed.totals) >= typed.rules.target and typed.totals[0] != typed.totals[1]:
        problems.found.append(
            f"totals: the match would be over, since {typed.rules.target:,} wins it"
        )
    return table, left


def check_sizes(typed: TypedPosition) -> None:
    _check_seats(typed)
    stock = typed.stock_size
    if stock < 0:
        wanted = sum(typed.other_hands) + len(typed.pile)
        raise InputError(
            f"the other hands and the pile need {wanted} cards, but only {wanted + stock} are left"
        )
    laid_out = sum(typed.red_threes) + sum(rank_of(card) == RED_THREE for card in typed.pile)
    if 2 * typed.rules.decks - laid_out > stock:
        raise InputError("the stock has no room for the red threes that nobody has laid out")
    check_hand_sizes(typed, stock)
    if typed.stock_sizes and stock not in typed.stock_sizes:
        raise InputError(
            f"{key_name('stock_size')} is {size_text(typed.stock_sizes)}, "
            f"but the other cards leave {stock}"
        )


def build_position(typed: TypedPosition) -> Position:
    """The engine's position, with seat 0 to move. All the sizes must be settled."""
    rules, problems = typed.rules, Problems()
    table, left = _table_of(typed, problems)
    position = table.position
    with problems.noting():
        check_sizes(typed)
    problems.raise_any()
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
    _set_phase(typed, position)
    return position


def recall_discards(position: Position) -> None:
    """Make up past turns from the pile, as if each card was discarded after a draw.

    Its bottom card is passed over, since that may have been turned up or have followed a capture.
    """
    pile, players = listed(position.pile), position.rules.players
    if position.stock_size:
        position.turns = len(pile)
        for turn, card in enumerate(pile):
            past = position.history[turn]
            past.seat, past.take = (turn - len(pile)) % players, STOCK
            past.discard = card if turn and card != FORGOTTEN else NO_CARD


def _misplaced(typed: TypedPosition) -> Iterator[str]:
    held = [typed.hand, *typed.known, *typed.melds[0], *typed.melds[1]]
    if any(UNKNOWN in cards for cards in held) or typed.pile[-1:] == [UNKNOWN]:
        yield "`?` can stand only for a card in the stock or under the top of the pile"
    if any(is_red_three(card) for cards in held for card in cards):
        yield f"a red three is never held or melded: count it in {key_name('our_red_threes')}"
    turned_up = {"none": 0, "any": 1, "covered": len(typed.pile) - 1}[typed.rules.upcard]
    if any(is_red_three(card) for card in typed.pile[max(turned_up, 0) :]):
        yield "a red three is never discarded, so it can't lie there in the pile"


def _check_seats(typed: TypedPosition) -> None:
    others = typed.rules.players - 1
    if len(typed.other_hands) != others or len(typed.known) > others:
        raise InputError(
            f"{key_name('other_hands')} and {key_name('known')} are for the other seats, "
            f"which number {others}"
        )
    if not typed.hand or min(typed.other_hands) < (0 if typed.lay_down_turns else 1):
        raise InputError("a hand is empty, so the deal would be over")
    for size, cards in zip(typed.other_hands, typed.known, strict=False):
        if len(cards) > size:
            raise InputError(
                f"{key_name('known')}: {len(cards)} cards don't fit in a hand of {size}"
            )


def _lay_melds(table: Table, side: int, melds: list[Cards], whose: str, problems: Problems) -> None:
    """Put a side's melds on the table, and note those that the engine's own checks refuse."""
    position, has, before = table.position, table.position.sides[side].has, len(problems.found)
    if any(card == UNKNOWN or rank_of(card) == RED_THREE for meld in melds for card in meld):
        return
    if sum(map(len, melds)) > MOST_CARDS or any(
        max(Counter(map(rank_of, meld)).values()) > MOST_OF_A_RANK for meld in melds
    ):
        problems.found.append(f"{whose} melds have more cards than the game")
        return
    for meld in melds:
        begin_turn(table, side)
        for card in meld:
            put(position.hand, card)
        make_moves(position, np.array([*meld, MELD], np.int8), len(meld) + 1)
        is_early = {BLACK_THREE} == set(map(rank_of, meld))
        if fault := position.fault or (faults.EARLY_BLACK_THREES if is_early else 0):
            cards = " ".join(map(card_name, meld))
            problems.found.append(f"{whose} meld {cards} is impossible: {faults.REASONS[fault]}")
            position.fault = 0
    if melds:
        has.opened_turn = 0
    if melds and has.points < has.minimum and len(problems.found) == before:
        problems.found.append(
            f"{whose} melds come to {has.points} points, but at a total of {has.total:,} "
            f"the opening minimum is {has.minimum}"
        )


def _set_stock(typed: TypedPosition, position: Position, left: Counter[int]) -> None:
    secret = sum(typed.other_hands) - sum(map(len, typed.known)) + typed.pile.count(UNKNOWN)
    threes = sum(copies for card, copies in left.items() if rank_of(card) == RED_THREE)
    if secret > left.total() - threes:
        raise InputError(
            f"the other hands and the pile need {secret} unseen cards, "
            f"but only {left.total() - threes} are left that are not red threes"
        )
    position.stock_size = typed.stock_size
    position.renewed = typed.pile_turned
    turned = typed.pile_turned and typed.rules.stock_end == "turn_pile"
    shuffled = typed.pile_turned and typed.rules.stock_end == "shuffle_pile"
    if typed.pile_turned and not (turned or shuffled):
        raise InputError(
            f"{key_name('pile_turned')}: in this game the pile never becomes the stock"
        )
    if (typed.stock and not turned) or (typed.shuffled and not shuffled):
        raise InputError("cards of the stock can be known only once the pile is turned")
    if len(typed.stock) > position.stock_size:
        raise InputError(f"{key_name('stock')}: only {position.stock_size} cards are left for it")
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
        raise InputError(
            f"{key_name('idle_turns')}: they come only with an empty stock, and short of a stall"
        )
    if typed.lay_down_turns >= (rules.players if lays_down else 1):
        raise InputError(
            f"{key_name('lay_down_turns')}: they come only with a spent stock, one for each seat"
        )
    position.idle_turns, position.lay_down_turns = typed.idle_turns, typed.lay_down_turns
    if typed.drawn and not typed.lay_down_turns:
        if len(typed.hand) < 2:
            raise InputError("after a draw the hand has two cards or more")
        position.phase = AFTER_TAKE
        position.turn.take = TOP if empty and rules.stock_end == "single_draws" else STOCK
    elif lays_down:
        position.phase, position.turn.take = AFTER_TAKE, NONE
