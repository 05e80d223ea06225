"""Checking and scoring a deal log, with the same compiled rules that play the deals."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

import msgspec
import numpy as np

from simkit.cards import ENDS, NO_CARD, TAKES, all_cards, card_name, side_of
from simkit.engine import faults
from simkit.engine.cardsets import MAX_CARDS
from simkit.engine.convert import fill, game_of, listed
from simkit.engine.dealing import clear_table, deal
from simkit.engine.scoring import final_score
from simkit.engine.state import ADD, JOIN, MAX_MELDS, MELD, OVER, Table
from simkit.engine.written_turns import make_turn
from simkit.errors import InputError
from simkit.logs.reading import DealLog, Turn, parse_log, play_text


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


def tables_of(log: DealLog) -> Iterator[Table]:
    """One table, as it stands before each turn and after the last. Raises `IllegalDealError`."""
    _check_cards(log)
    table = Table.new()
    clear_table(table, game_of(log.rules), *log.totals)
    fill(table.stock, [*chain(*log.hands), *log.pile, *log.stock][::-1])
    table.scripted = True
    fill(table.reshuffled, list(log.reshuffled or ())[:MAX_CARDS][::-1])
    deal(table, log.first)
    if table.position.pile.size != len(log.pile):
        raise IllegalDealError(None, f"the pile does not start as upcard = {log.rules.upcard} says")
    for number, turn in enumerate(log.turns):
        yield table
        seat, moves = min(max(turn.seat, -1), 99), np.array(_moves(turn), np.int8)
        discard = NO_CARD if turn.discard is None else turn.discard
        if fault := make_turn(table, seat, TAKES.index(turn.take), moves, discard):
            raise IllegalDealError(number, _reason(fault, turn, table))
    yield table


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
    for card in (given - wanted) + (wanted - given):
        reason = f"the game has {wanted[card]} of {card_name(card)}, and the log has {given[card]}"
        raise IllegalDealError(None, reason)


def _moves(turn: Turn) -> list[int]:
    def number(meld: int) -> int:
        return meld if 0 <= meld < MAX_MELDS else MAX_MELDS

    moves: list[int] = []
    for play in turn.plays:
        if play.kind == "join":
            moves += [JOIN, number(play.source), number(play.to)]
        else:
            moves += [*play.cards, *((MELD,) if play.kind == "meld" else (ADD, number(play.to)))]
    return moves


def _reason(fault: int, turn: Turn, table: Table) -> str:
    """The rule, with the play or the figures that break it."""
    position, reason = table.position, faults.REASONS[fault]
    if fault == faults.WRONG_SEAT:
        return f"it is seat {position.seat}'s turn, not seat {turn.seat}'s"
    if fault == faults.OPENING_TOO_SMALL:
        has = position.sides[side_of(position.seat)].has
        return f"{reason}: {has.points} points of {has.minimum}"
    if fault == faults.NOT_IN_HAND:
        has = position.sides[side_of(position.seat)].has
        if position.turn.buried and position.lacking in listed(position.pile):
            first = "they come after the first play"
            if position.turn.opening:
                first = f"the opening is {has.points} points of {has.minimum}, and they don't count"
            return f"{card_name(position.lacking)} is among the pile's buried cards: {first}"
        return f"{card_name(position.lacking)} is not in the hand"
    if fault in faults.OF_A_PLAY and position.turn.plays < len(turn.plays):
        return f"{reason} (in {play_text(turn.plays[position.turn.plays])})"
    return reason
