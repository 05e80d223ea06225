"""Writing a seat's log as a typed record."""

import json

from simkit.cards import side_of
from simkit.notation.logs.forgetting import suitless_after
from simkit.notation.logs.reading import UPCARD, DealLog
from simkit.notation.logs.seat_logs import tables_seen
from simkit.notation.logs.transcript import cards_text, name_of
from simkit.notation.positions.telling import turn_words
from simkit.notation.records.lines import FORMAT, USUAL_SEATS
from simkit.rules.ruleset import Rules

_TAKES = {"stock": "draw", "pile": "capture", "top": "top", "none": "pass"}


def rule_settings(rules: Rules) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in rules.stored_options().items()]


def record_text(log: DealLog, deal: int) -> str:
    rules, seat = log.rules, log.seat or 0
    seats = [USUAL_SEATS[rules.players][each - seat] for each in range(rules.players)]
    lines = [f"format {FORMAT}", f"game {rules.game}", f"deal {deal}", f"seats {' '.join(seats)}"]
    lines += [f"rule {setting}" for setting in rule_settings(rules)]
    if any(log.totals):
        lines.append(f"totals {_ours_first(log.totals, seat)}")
    lines.append(f"hand {cards_text([*log.hands[seat], *log.replacements], log.suitless)}")
    lines += [
        f"red threes {seats[each]} {cards_text(cards, log.suitless)}"
        for each, cards in enumerate(log.red_threes)
        if cards and each != seat
    ]
    if log.pile and UPCARD not in log.forgotten:
        lines.append(f"pile {' '.join(name_of(card, log.suitless) for card in log.pile)}")
    for number, (turn, table) in enumerate(zip(log.turns, tables_seen(log), strict=False)):
        bare, runs = turn.suitless, suitless_after(log, number + 1).melds[side_of(turn.seat)]
        _, *words = turn_words(table.position, turn.take, turn.plays, turn.discard, bare, runs)
        take = f"{_TAKES[turn.take]} {' '.join(name_of(card, bare) for card in turn.drew)}".strip()
        if number in log.forgotten:
            words[-1] = "discard ?"
        lines.append(f"{seats[turn.seat]}: {'; '.join([take, *words])}")
    if log.scores:
        lines.append(f"scores {_ours_first(log.scores, seat)}")
    return "\n".join(lines) + "\n"


def _ours_first(pair: tuple[int, int], seat: int) -> str:
    return f"{pair[side_of(seat)]} {pair[1 - side_of(seat)]}"
