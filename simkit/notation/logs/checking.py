"""Checking and scoring a deal log, with the same compiled rules that play the deals."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

import msgspec

from simkit.cards import ENDS, NO_CARD, TAKES, all_cards, card_name
from simkit.engine.convert import fill, game_of
from simkit.engine.dealing import clear_table, deal
from simkit.engine.pack.cardsets import MAX_CARDS
from simkit.engine.scoring import final_score
from simkit.engine.state import OVER, Table
from simkit.engine.written_turns import make_turn
from simkit.errors import InputError
from simkit.notation.logs.reading import parse_log
from simkit.notation.model import DealLog, Turn
from simkit.notation.moves import encode_moves, reason_for


class Verdict(msgspec.Struct, frozen=True):
    """A legal deal's `end` and `scores`, or an illegal one's `reason` and first illegal `turn`."""

    legal: bool
    end: str | None = None
    scores: tuple[int, int] | None = None
    turn: int | None = None
    reason: str | None = None


class IllegalDealError(InputError):
    def __init__(self, turn: int | None, reason: str) -> None:
        super().__init__(reason if turn is None else f"turn {turn}: {reason}")
        self.turn, self.reason = turn, reason


def check_deal(log: DealLog | Mapping[str, object]) -> Verdict:
    """Judge a deal log. One that is malformed raises `InputError`."""
    log = log if isinstance(log, DealLog) else parse_log(log)
    if log.seat is not None:
        raise InputError(
            f"this log holds only what seat {log.seat} saw, so it can't be scored. "
            "`simkit replay` checks and tells it"
        )
    try:
        *_, table = tables_of(log)
    except IllegalDealError as error:
        return Verdict(False, turn=error.turn, reason=error.reason)
    if table.position.phase != OVER:
        return Verdict(False, turn=len(log.turns), reason="the log stops before the deal is over")
    end, scores = ENDS[table.position.end], (final_score(table, 0), final_score(table, 1))
    if log.end not in (None, end):
        return Verdict(False, reason=f"the deal's end is {end}, not {log.end}")
    if log.scores not in (None, scores):
        return Verdict(False, reason=f"the scores are {list(scores)}, not {list(log.scores or ())}")
    return Verdict(True, end, scores)


def dealt_table(log: DealLog) -> Table:
    _check_cards(log)
    table = Table.new()
    clear_table(table, game_of(log.rules), *log.totals)
    fill(table.stock, [*chain(*log.hands), *log.pile, *log.stock][::-1])
    table.scripted = True
    fill(table.reshuffled, list(log.reshuffled or ())[:MAX_CARDS][::-1])
    deal(table, log.first)
    if table.position.pile.size != len(log.pile):
        raise IllegalDealError(None, f"the pile does not start as upcard = {log.rules.upcard} says")
    return table


def tables_of(log: DealLog) -> Iterator[Table]:
    """One table, as it stands before each turn and after the last. Raises `IllegalDealError`."""
    table = dealt_table(log)
    for number, turn in enumerate(log.turns):
        yield table
        make_logged_turn(table, turn, number)
    yield table


def make_logged_turn(table: Table, turn: Turn, number: int) -> None:
    seat, discard = min(max(turn.seat, -1), 99), NO_CARD if turn.discard is None else turn.discard
    if fault := make_turn(table, seat, TAKES.index(turn.take), encode_moves(turn.plays), discard):
        table.position.fault = fault
        raise IllegalDealError(number, reason_for(table.position, turn))


def _check_cards(log: DealLog) -> None:
    rules = log.rules
    if len(log.hands) != rules.players:
        raise IllegalDealError(
            None, f"there are {len(log.hands)} hands for {rules.players} players"
        )
    for seat, hand in enumerate(log.hands):
        if len(hand) != rules.hand_size:
            reason = f"seat {seat} is dealt {len(hand)} cards, not {rules.hand_size}"
            raise IllegalDealError(None, reason)
    given = Counter(chain(*log.hands, log.pile, log.stock))
    wanted = Counter(all_cards(rules.decks, rules.jokers))
    for card in () if given.items() == wanted.items() else (given - wanted) + (wanted - given):
        reason = f"the game has {wanted[card]} of {card_name(card)}, and the log has {given[card]}"
        raise IllegalDealError(None, reason)
