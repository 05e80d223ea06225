"""From clicks to orders, and the cards that can be clicked."""

from collections.abc import Callable, Sequence

from simkit.cards import ACE, BLACK_THREE, DIAMONDS, FOUR, HEARTS, JOKER_CARD, RED_THREE, TWO
from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_integer
from simkit.notation.card_words import read_cards
from simkit.notation.cards import ANY_SUIT, UNKNOWN, names
from simkit.notation.model import MeldName, Order
from simkit.notation.telling import TAKE_VERBS
from simkit.rules.ruleset import Rules
from simkit_analysis.report.position import Button, Fan, Zone, face
from simkit_cli.table.session import Form

_TAKES = {verb: take for take, verb in TAKE_VERBS.items()} | {"done": "done"}


def one_card(name: str) -> int:
    if len(cards := read_cards(name)) != 1:
        raise InputError(f"{quoted(name)} is not one card")
    return cards[0]


def clicked_orders(
    click: str, chosen: Sequence[int], form: Form, meld_words: Callable[[int], str]
) -> list[Order]:
    """The orders for a click with some cards chosen. `meld_words` names a meld by its number."""

    def meld(number: str) -> MeldName:
        return MeldName(meld_words(index := parse_integer(number) - 1), index)

    kind, _, number = click.partition(" ")
    cards = tuple(chosen)
    if kind in ("meld", "add", "discard"):
        if not cards:
            raise InputError(f"first choose what to {kind}, by clicking on cards")
        return [Order(kind, cards, meld(number) if kind == "add" else MeldName())]
    if kind == "join":
        return [Order(kind, (), meld(form.get("to", "")), meld(form.get("from", "")))]
    if kind == "drew":
        return [Order("stock", cards)]
    if kind not in _TAKES:
        raise InputError(f"there is no order {quoted(click)}")
    return [Order(_TAKES[kind]), *([Order("with", cards)] if kind == "capture" and cards else [])]


def let_melds_take_cards(melds: Zone) -> None:
    for fan in melds.fans:
        fan.button = Button(f"add {fan.number}", "Add the chosen cards to")


def picker(rules: Rules) -> list[Fan]:
    """Every card, as rows of buttons. Where there are no runs, only the threes have suits."""
    ranks = [*range(FOUR, ACE + 1), TWO]
    rows = [
        [
            4 * (RED_THREE if suit in (DIAMONDS, HEARTS) else BLACK_THREE) + suit,
            *(4 * r + suit for r in ranks),
        ]
        for suit in range(4)
    ]
    bare = [4 * rank + ANY_SUIT for rank in ranks]
    last = [UNKNOWN, *([] if rules.runs else [row[0] for row in rows]), *bare, JOKER_CARD]
    fans = [Fan([face(card) for card in row]) for row in [*(rows if rules.runs else ()), last]]
    for fan in fans:
        fan.caption = fan.cards[0].symbol or "No suit"
        for card in fan.cards:
            card.button = Button(f"put {card.name}", f"Put {card.spoken}")
    return fans


def let_cards_be_lifted(fan: Fan, cards: Sequence[int], place: str) -> None:
    """Let a click take a card away. The fan may be sorted, or have more cards at its start."""
    left = dict(enumerate(names(cards)))
    for card in reversed(fan.cards):
        if found := [number for number, name in left.items() if name == card.name]:
            card.button = Button(f"lift {place} {found[-1]}", f"Take away {card.spoken}")
            del left[found[-1]]


def without(cards: Sequence[int], number: str) -> list[int]:
    return [card for place, card in enumerate(cards) if place != parse_integer(number)]
