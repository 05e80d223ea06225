"""What the person at the table is shown."""

import textwrap
from collections.abc import Iterator

from simkit.cards import NO_CARD, TAKES, card_name, side_of
from simkit.engine.capturing import is_frozen, owes_top_to_a_run
from simkit.engine.convert import cards_of, counted_in, listed
from simkit.engine.opening import points_to_open
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import AFTER_TAKE, Position
from simkit.engine.stock import in_lay_down
from simkit.inputs.messages import counted
from simkit.native.bit_sets import members
from simkit.notation.cards import cards_text, names
from simkit.notation.melds import BothMelds, Melds, side_facts
from simkit.notation.telling import TAKE_VERBS
from simkit_analysis.report.position import card_symbols

WIDTH = 78
HELP = """\
draw                  draw from the stock
capture               take the pile. Then play its top card, or say it at once: capture with 9 9
top                   take the top card alone, where the rules allow it: top onto 5H-7H
pass                  with the stock gone: take nothing
meld 9 9 9            lay a new meld. A run is 5H 6H 7H, or 5H-7H
add 2 to the 9s       add to a meld. `add 8H` will do if it fits only one. #3 is meld number 3
join 4H-6H to 7H-9H   make two melds one
discard K             end the turn. `done` ends one that has no discard
undo                  take back your last play or capture. `undo all` takes back all of them
hint                  ask what grandmaster would do
why                   ask why, and what the next player probably holds
table                 show the table again
quit                  stop. The game is saved
Several can go on one line: meld 9 9 9; discard K"""


def with_symbols(text: str) -> str:
    return card_symbols(text, "JK")


def seat_name(seat: int, players: int) -> str:
    if players == 2 or not seat:
        return "Your opponent" if seat else "You"
    return f"Seat {seat} ({('partner', 'opponent')[side_of(seat)]})"


def _line(label: str, text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent=f"  {label:13}", subsequent_indent=" " * 15)


def _side(position: Position, side: int, melds: Melds) -> Iterator[str]:
    size, threes = position.rules.canasta_size, position.sides[side].has.red_threes
    facts = [*side_facts(position, side), counted(threes, "red three")]
    yield _line(("Your side", "Their side")[side], ", ".join(facts))
    for number, meld in enumerate(melds, 1):
        if meld:
            yield _line(
                f"  #{number}", cards_text(meld) + ("  (finished)" if len(meld) >= size else "")
            )


def table_text(position: Position, melds: BothMelds) -> str:
    lines = ["", *_side(position, 1, melds[1]), *_side(position, 0, melds[0])]
    others = []
    for seat in range(1, position.rules.players):
        public = position.seats[seat]
        known = f" (with {cards_text(counted_in(public.known))})" if public.known.ranks else ""
        others.append(f"{seat_name(seat, position.rules.players)} {public.hand_size}{known}")
    *buried, top = names(listed(position.pile)) or ["empty"]
    pile = f"{top} on top of {' '.join(buried[::-1])}" if buried else top
    is_shut = position.pile.size and is_frozen(position) and not position.rules.always_frozen
    lines += [
        _line("Other hands", ", ".join(others)),
        _line("Stock", counted(position.stock_size, "card")),
        _line("Pile", f"{pile} (frozen for you)" if is_shut else pile),
        _line("Your hand", cards_text(cards_of(position.hand))),
    ]
    return "\n".join(lines)


def prompt_for(position: Position) -> str:
    if position.phase != AFTER_TAKE:
        takes = members(legal_takes(position))
        return " or ".join(TAKE_VERBS[TAKES[take]] for take in takes)
    if owes_top_to_a_run(position):
        return f"add the {card_name(position.turn.top)} to its run"
    if position.turn.top != NO_CARD:
        return f"meld or add the {card_name(position.turn.top)}"
    if position.turn.plays and (points := points_to_open(position)):
        return f"meld {points} points more to open, or undo"
    return "meld, add or " + ("done" if in_lay_down(position) else "discard")
