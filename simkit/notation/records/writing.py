"""Writing a seat's log as a typed record."""

import json
from itertools import islice

from simkit.cards import side_of
from simkit.notation.cards import as_given, cards_line, cards_text
from simkit.notation.logs.scenes import scenes_of
from simkit.notation.model import UPCARD, DealLog, Order
from simkit.notation.records.lines import FORMAT, USUAL_SEATS
from simkit.notation.telling import orders_text, turn_orders
from simkit.rules.ruleset import Rules


def rule_settings(rules: Rules) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in rules.stored_options().items()]


def record_text(log: DealLog, deal: int) -> str:
    rules, seat = log.rules, log.seat or 0
    seats = [USUAL_SEATS[rules.players][each - seat] for each in range(rules.players)]
    lines = [f"format {FORMAT}", f"game {rules.game}", f"deal {deal}", f"seats {' '.join(seats)}"]
    lines += [f"rule {setting}" for setting in rule_settings(rules)]
    if any(log.totals):
        lines.append(f"totals {_ours_first(log.totals, seat)}")
    hand = as_given([*log.hands[seat], *log.replacements], log.suitless)
    lines.append(f"hand {cards_text(hand)}")
    lines += [
        f"red threes {seats[each]} {cards_text(as_given(cards, log.suitless))}"
        for each, cards in enumerate(log.red_threes)
        if cards and each != seat
    ]
    if log.pile and UPCARD not in log.forgotten:
        lines.append(f"pile {cards_line(as_given(log.pile, log.suitless))}")
    for scene in islice(scenes_of(log), len(log.turns)):
        turn = scene.given
        orders = turn_orders(scene.table.position, turn, scene.stand_ins.melds)
        lines.append(f"{seats[turn.seat]}: {orders_text([Order(turn.take, turn.drew), *orders])}")
    if log.scores:
        lines.append(f"scores {_ours_first(log.scores, seat)}")
    return "\n".join(lines) + "\n"


def _ours_first(pair: tuple[int, int], seat: int) -> str:
    return f"{pair[side_of(seat)]} {pair[1 - side_of(seat)]}"
