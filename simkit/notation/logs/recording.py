"""Playing one deal a turn at a time from Python, and writing down what happens."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from simkit.cards import ENDS, NO_CARD, TAKES, card_name
from simkit.engine.convert import game_of, listed
from simkit.engine.dealing import deal
from simkit.engine.kernel import start_deal
from simkit.engine.matches import Schedule, first_player
from simkit.engine.scoring import final_score
from simkit.engine.state import (
    ADD,
    HISTORY,
    JOIN,
    MAX_MELDS,
    MELD,
    OVER,
    SHUFFLE_PILE,
    Position,
    Table,
)
from simkit.engine.turn_loop import Player, play_on
from simkit.engine.written_turns import make_moves
from simkit.notation.logs.reading import FORMAT, Play, Turn, in_hand_order
from simkit.rules.ruleset import Rules


def names(cards: Iterable[int]) -> list[str]:
    return [card_name(card) for card in cards]


def plays_of(moves: list[int]) -> list[Play]:
    """The plays that moves spell, as in `Position.moves`. Wilds are put last."""
    plays: list[Play] = []
    cards: list[int] = []
    rest = iter(moves)
    for move in rest:
        if move >= 0:
            cards.append(move)
            continue
        laid = tuple(in_hand_order(cards))
        if move == JOIN:
            plays.append(Play("join", source=next(rest), to=next(rest)))
        else:
            plays.append(Play("meld", laid) if move == MELD else Play("add", laid, next(rest)))
        cards = []
    return plays


def spelt(plays: Iterable[Play]) -> NDArray[np.int8]:
    """The moves of some plays."""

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
    moves = spelt(plays)
    make_moves(position, moves, len(moves))


def logged_turn(turn: Turn) -> dict[str, Any]:
    if_any = {
        "drew": names(turn.drew),
        "plays": [logged_play(play) for play in turn.plays],
        "discard": turn.discard is not None and card_name(turn.discard),
    }
    return {"seat": turn.seat, "take": turn.take} | {k: v for k, v in if_any.items() if v}


def log_head(rules: Rules, first: int, totals: Sequence[int]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "game": rules.game,
        "players": rules.players,
        "rules": {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in rules.stored_options().items()
        },
        "first": first,
        "totals": [int(total) for total in totals],
    }


def logged_play(play: Play) -> dict[str, Any]:
    what = play.source if play.kind == "join" else names(list(play.cards))
    return {play.kind: what} if play.kind == "meld" else {play.kind: what, "to": play.to}


def moves_of(position: Position) -> list[int]:
    """The moves of the turn in progress."""
    return list(cast(Any, position.moves)[: position.turn.moves].tolist())


class Dealer:
    """The deal that a schedule has reached, with its log so far."""

    def __init__(self, rules: Rules, schedule: Schedule) -> None:
        game, self.table = game_of(rules), Table.new()
        self.table.position.recording = True
        first = first_player(game, schedule)
        start_deal(self.table, game, schedule)
        pack = names(listed(self.table.stock))[::-1]
        deal(self.table, first)
        dealt = rules.players * rules.hand_size
        pile = names(listed(self.table.position.pile))
        self.log: dict[str, Any] = log_head(
            rules, first, [schedule.totals[0], schedule.totals[1]]
        ) | {
            "hands": [pack[at : at + rules.hand_size] for at in range(0, dealt, rules.hand_size)],
            "pile": pile,
            "stock": pack[dealt + len(pile) :],
            "turns": [],
        }

    def turns(self, players: tuple[Player, Player]) -> Iterator[Position]:
        """Gives the position before each turn and then plays it, until the end or a fault."""
        table, position = self.table, self.table.position
        while position.phase != OVER:
            yield position
            if not play_on(table, *players, position.turns + 1):
                return
            self.log["turns"].append(last_turn(position))
        self.note_end()

    def note_end(self) -> None:
        table, position = self.table, self.table.position
        if position.renewed and position.rules.stock_end == SHUFFLE_PILE:
            self.log["reshuffled"] = names(listed(table.reshuffled))[::-1]
        if position.phase == OVER:
            self.log["end"] = ENDS[position.end]
            self.log["scores"] = [final_score(table, side) for side in (0, 1)]


def last_turn(position: Position) -> dict[str, Any]:
    past = position.history[(position.turns - 1) % HISTORY]
    turn: dict[str, Any] = {"seat": past.seat, "take": TAKES[past.take]}
    if past.tabled:
        moves = cast(Any, position.moves)[: position.last_moves].tolist()
        turn["plays"] = [logged_play(play) for play in plays_of(moves)]
    if past.discard != NO_CARD:
        turn["discard"] = card_name(past.discard)
    return turn
