"""Plays to and from the moves of the compiled engine, and its refusals in words."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from simkit.cards import NO_CARD, TAKES, card_name, side_of
from simkit.engine import faults
from simkit.engine.convert import listed
from simkit.engine.state import ADD, HISTORY, JOIN, MAX_MELDS, MELD, Position, Table
from simkit.engine.stock import stock_is_public
from simkit.engine.turn import end_turn, make_take
from simkit.engine.written_turns import make_moves
from simkit.notation.cards import in_hand_order
from simkit.notation.melds import lacking_text
from simkit.notation.model import Play, Turn
from simkit.notation.telling import play_text


def plays_of(moves: list[int]) -> tuple[Play, ...]:
    """The plays that moves spell, as in `Position.moves`. Wilds are put last."""
    plays: list[Play] = []
    cards: list[int] = []
    rest = iter(moves)
    for move in rest:
        if move >= 0:
            cards.append(move)
            continue
        laid = in_hand_order(cards)
        if move == JOIN:
            plays.append(Play("join", source=next(rest), to=next(rest)))
        else:
            plays.append(Play("meld", laid) if move == MELD else Play("add", laid, next(rest)))
        cards = []
    return tuple(plays)


def encode_moves(plays: Iterable[Play]) -> NDArray[np.int8]:
    def number(meld: int) -> int:
        return meld if 0 <= meld < MAX_MELDS else MAX_MELDS

    moves: list[int] = []
    for play in plays:
        if play.kind == "join":
            moves += [JOIN, number(play.source), number(play.to)]
        else:
            moves += [*play.cards, *((MELD,) if play.kind == "meld" else (ADD, number(play.to)))]
    return np.array(moves, np.int8)


def make_plays(position: Position, plays: Iterable[Play]) -> None:
    moves = encode_moves(plays)
    make_moves(position, moves, len(moves))


def moves_of(position: Position) -> list[int]:
    """The moves of the turn in progress."""
    return list(cast(Any, position.moves)[: position.turn.moves].tolist())


def last_turn(position: Position) -> Turn:
    """The turn that has just been made, in a position that is recording."""
    past = position.history[(position.turns - 1) % HISTORY]
    moves = cast(Any, position.moves)[: position.last_moves].tolist() if past.tabled else []
    discard = None if past.discard == NO_CARD else past.discard
    return Turn(past.seat, TAKES[past.take], plays_of(moves), discard)


def drawn_from(table: Table) -> list[int]:
    """The cards that a draw would bring, with the red threes among them."""
    after = table.copied()
    make_take(after, TAKES.index("stock"))
    stock, left = listed(table.stock)[::-1], after.stock.size
    if after.position.renewed == table.position.renewed:
        return stock[: len(stock) - left]
    is_turned = stock_is_public(after.position)
    renewed = listed(after.position.turned if is_turned else after.reshuffled)
    return stock + renewed[left:][::-1]


def why_not_end(table: Table, position: Position, discard: int | None) -> str:
    """The rule that a turn at this table would break by ending in `position`, if any."""
    ended = table.copied()
    ended.position.memory[:] = position.memory
    end_turn(ended, NO_CARD if discard is None else discard)
    return reason_for(ended.position)


def reason_for(position: Position, turn: Turn | None = None) -> str:
    """The rule that was broken, with the figures or the play of a logged `turn` that break it."""
    fault, reason = position.fault, faults.REASONS[position.fault]
    has = position.sides[side_of(position.seat)].has
    if turn and fault == faults.WRONG_SEAT:
        return f"it is seat {position.seat}'s turn, not seat {turn.seat}'s"
    if fault == faults.OPENING_TOO_SMALL:
        return f"{reason}: {has.points} points of {has.minimum}"
    if fault in (faults.TOO_FEW_CANASTAS, faults.KIND_LACKING):
        return f"{reason}: it needs {lacking_text(position.rules, has)}"
    if fault == faults.NOT_IN_HAND:
        if position.turn.buried and position.lacking in listed(position.pile):
            first = "they come after the first play"
            if position.turn.opening:
                first = f"the opening is {has.points} points of {has.minimum}, and they don't count"
            return f"{card_name(position.lacking)} is among the pile's buried cards: {first}"
        return f"{card_name(position.lacking)} is not in the hand"
    if turn and fault in faults.OF_A_PLAY and position.turn.plays < len(turn.plays):
        return f"{reason} (in {play_text(turn.plays[position.turn.plays])})"
    return reason
