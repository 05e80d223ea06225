"""From clicks to the words of a turn, which the same readers take as from a terminal."""

from collections.abc import Callable, Sequence

from simkit.cards import ACE, BLACK_THREE, DIAMONDS, FOUR, HEARTS, JOKER_CARD, RED_THREE, TWO
from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_integer
from simkit.notation.positions.card_words import ANY_SUIT, UNKNOWN, read_cards, typed_name
from simkit.rules.ruleset import Rules
from simkit_analysis.report.position import Button, Fan, Zone, face
from simkit_cli.table.desk import Form


def one_card(name: str) -> int:
    if len(cards := read_cards(name)) != 1:
        raise InputError(f"{quoted(name)} is not one card")
    return cards[0]


def clicked_words(
    order: str, chosen: Sequence[str], form: Form, meld_name: Callable[[int], str]
) -> str:
    """`meld_name` gets a meld's number from 1."""
    verb, _, number = order.partition(" ")
    cards = " ".join(typed_name(one_card(name)) for name in chosen)
    if verb in ("meld", "add", "discard") and not cards:
        raise InputError(f"first choose what to {verb}, by clicking on cards")
    match verb:
        case "draw" | "top" | "pass" | "done":
            return verb
        case "drew":
            return f"draw {cards}".strip()
        case "capture":
            return f"capture with {cards}" if cards else verb
        case "meld" | "discard":
            return f"{verb} {cards}"
        case "add":
            return f"add {cards} to {meld_name(parse_integer(number))}"
        case "join":
            source, to = (meld_name(parse_integer(form.get(key, ""))) for key in ("from", "to"))
            return f"join {source} to {to}"
    raise InputError(f"there is no order {quoted(order)}")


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
        for card in fan.cards:
            card.button = Button(f"put {card.name}", f"Put {card.spoken}")
    return fans


def let_cards_be_lifted(fan: Fan, cards: Sequence[int], place: str) -> None:
    """A click takes a card away again. The fan may be sorted, or have more cards at its start."""
    left = dict(enumerate(map(typed_name, cards)))
    for card in reversed(fan.cards):
        if found := [number for number, name in left.items() if name == card.name]:
            card.button = Button(f"lift {place} {found[-1]}", f"Take away {card.spoken}")
            del left[found[-1]]


def without(cards: Sequence[int], number: str) -> list[int]:
    return [card for place, card in enumerate(cards) if place != parse_integer(number)]
