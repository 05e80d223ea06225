"""Writing deal logs, and playing a deal from Python so as to log it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from simkit.cards import ENDS
from simkit.engine.convert import game_of, listed
from simkit.engine.dealing import deal
from simkit.engine.kernel import start_deal
from simkit.engine.matches import Schedule, first_player
from simkit.engine.scoring import final_score
from simkit.engine.state import OVER, SHUFFLE_PILE, Position, Table
from simkit.engine.turn_loop import Player, play_on
from simkit.notation.cards import as_given, name_of, names
from simkit.notation.model import LOG_FORMAT, DealLog, Play, Turn
from simkit.notation.moves import last_turn
from simkit.rules.ruleset import Rules


def log_data(log: DealLog) -> dict[str, Any]:
    """Either kind of log as its JSON object."""

    def given(cards: Sequence[int]) -> list[str]:
        return names(as_given(cards, log.suitless))

    data = _head(log.rules, log.first, log.totals)
    data |= {"hands": [given(hand) or None for hand in log.hands], "pile": given(log.pile)}
    if log.seat is None:
        data["stock"] = names(log.stock)
    else:
        data |= {"seat": log.seat, "replacements": given(log.replacements)}
        data["red_threes"] = [given(cards) for cards in log.red_threes]
    data |= _stand_ins([*log.hands, log.pile, *log.red_threes, log.replacements], log.suitless)
    data["turns"] = [logged_turn(turn) for turn in log.turns]
    if_any = {
        "reshuffled": names(log.reshuffled or ()),
        "end": log.end,
        "scores": log.scores,
        "forgotten": list(log.forgotten),
    }
    return data | {key: value for key, value in if_any.items() if value}


def logged_turn(turn: Turn) -> dict[str, Any]:
    given = turn.as_given() if turn.suitless else turn
    data: dict[str, Any] = {"seat": turn.seat, "take": turn.take}
    if turn.drew:
        data["drew"] = names(given.drew)
    if turn.plays:
        data["plays"] = [logged_play(play) for play in given.plays]
    if given.discard is not None:
        data["discard"] = name_of(given.discard)
    if turn.suitless:
        data |= _stand_ins([turn.drew, *(order.cards for order in turn.orders)], turn.suitless)
    return data


def logged_play(play: Play) -> dict[str, Any]:
    what = play.source if play.kind == "join" else names(play.cards)
    return {play.kind: what} if play.kind == "meld" else {play.kind: what, "to": play.to}


def _stand_ins(lists: Sequence[Sequence[int]], suitless: Sequence[int]) -> dict[str, list[str]]:
    """The key for the cards that are played for those with no suit, in the order of reading."""
    cards = [card for card in chain(*lists) if card in suitless]
    return {"stand_ins": names(cards)} if cards else {}


def _head(rules: Rules, first: int, totals: Sequence[int]) -> dict[str, Any]:
    return {
        "format": LOG_FORMAT,
        "game": rules.game,
        "players": rules.players,
        "rules": {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in rules.stored_options().items()
        },
        "first": first,
        "totals": [int(total) for total in totals],
    }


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
        self.log: dict[str, Any] = _head(rules, first, [schedule.totals[0], schedule.totals[1]]) | {
            "hands": [pack[at : at + rules.hand_size] for at in range(0, dealt, rules.hand_size)],
            "pile": pile,
            "stock": pack[dealt + len(pile) :],
            "turns": [],
        }

    def turns(self, players: tuple[Player, Player]) -> Iterator[Position]:
        """Give the position before each turn and then play it, until the end or a fault."""
        table, position = self.table, self.table.position
        while position.phase != OVER:
            yield position
            if not play_on(table, *players, position.turns + 1):
                return
            self.note_turn()
        self.note_end()

    def note_turn(self) -> None:
        """Add the turn that has just been made to the log."""
        self.log["turns"].append(logged_turn(last_turn(self.table.position)))

    def note_end(self) -> None:
        table, position = self.table, self.table.position
        if position.renewed and position.rules.stock_end == SHUFFLE_PILE:
            self.log["reshuffled"] = names(listed(table.reshuffled))[::-1]
        if position.phase == OVER:
            self.log["end"] = ENDS[position.end]
            self.log["scores"] = [final_score(table, side) for side in (0, 1)]
