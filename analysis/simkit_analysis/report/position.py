"""A table of cards, as the `position` macro of position.html draws it on every page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from simkit.cards import (
    JOKER,
    RANK_NAMES,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    SUIT_WORDS,
    side_of,
    suit_of,
)
from simkit.inputs.messages import counted
from simkit.notation.cards import ANY_SUIT, in_hand_order, is_red_three, name_of, naturals, rank_in
from simkit.notation.positions.sizes import size_text

if TYPE_CHECKING:
    import jinja2

    from simkit.engine.state import Position
    from simkit.notation.positions.position_file import TypedPosition
    from simkit.rules.ruleset import Rules


STOCK_BACKS, MOST_RED_THREES = 3, 6
_CARD = re.compile(r"\b(10|[2-9JQKA])([CDHS])\b|\bJK\b")


class Button(NamedTuple):
    """A button. `order` is what a click sends, and `key` the letter that does the same."""

    order: str
    label: str
    key: str = ""
    is_on: bool = False


@dataclass
class Face:
    """One card. With no name it lies face down."""

    name: str = ""
    rank: str = ""
    symbol: str = ""
    spoken: str = ""
    marks: str = "back"
    button: Button | None = None


@dataclass
class Fan:
    cards: list[Face]
    caption: str = ""
    marks: str = ""
    number: int = 0
    """Of a meld, from 1."""
    button: Button | None = None
    can_choose: bool = False

    def mark(self, names: Iterable[str], mark: str) -> None:
        """One card for each of the names."""
        left = Counter(names)
        for card in reversed(self.cards):
            if left[card.name] > 0:
                left[card.name] -= 1
                card.marks += f" {mark}"


@dataclass
class Zone:
    title: str
    fans: list[Fan]
    facts: str = ""
    marks: str = ""
    buttons: list[Button] = field(default_factory=list)
    red_threes: int = 0


class DrawnPosition(NamedTuple):
    """A table's zones, from the far side to the near. `others` go round from the next seat."""

    others: list[Zone]
    theirs: Zone
    stock: Zone
    pile: Zone
    ours: Zone
    hand: Zone


def card_symbols(text: str, joker: str = "joker") -> str:
    """The text with a symbol for each card's suit."""
    symbols = dict(zip(SUIT_NAMES, SUIT_SYMBOLS, strict=True))
    return _CARD.sub(lambda card: card[1] + symbols[card[2]] if card[1] else joker, text)


def face(card: int) -> Face:
    """The face of a card, which may be forgotten or lack its suit."""
    name, rank = name_of(card), RANK_NAMES[rank_in(max(card, 0))]
    if card < 0:
        return Face(name, name, "", "a forgotten card", "forgotten")
    if rank_in(card) == JOKER:
        return Face(name, "Joker", "", "joker", "joker")
    if card >= ANY_SUIT:
        return Face(name, rank, "", name, f"bare r{rank}{' red' if is_red_three(card) else ''}")
    as_text = "\N{VARIATION SELECTOR-15}"  # or a phone draws the suit as an emoji
    symbol, suit = SUIT_SYMBOLS[suit_of(card)] + as_text, SUIT_WORDS[suit_of(card)]
    return Face(name, rank, symbol, f"{rank} of {suit}", f"{suit} r{rank}")


def sorted_fan(cards: Sequence[int], by_suit: bool = False) -> Fan:
    """The cards in the order of a hand. By suit, the colours alternate and wilds come last."""
    order = in_hand_order(cards)
    places = {card: "CDSH".index(SUIT_NAMES[suit_of(card)]) for card in naturals(cards) if by_suit}
    return Fan([face(card) for card in sorted(order, key=lambda card: places.get(card, 4))])


def hand_zone(title: str, shown: Sequence[int], size: int, size_words: str = "") -> Zone:
    """The cards beyond those `shown` lie face down."""
    backs = Fan([Face() for _ in range(size - len(shown))], marks="backs")
    fans = [sorted_fan(shown), *([backs] if backs.cards else [])]
    return Zone(title, fans, size_words or counted(size, "card"))


def melds_zone(
    title: str, melds: Sequence[Sequence[int]], rules: "Rules", facts: Iterable[str], threes: int
) -> Zone:
    from simkit.notation.melds import canasta_kind, meld_name

    fans, alike = [], Counter(meld_name(meld) for meld in melds if meld)
    for number, meld in enumerate(melds, 1):
        if meld:
            fan, kind = sorted_fan(meld), canasta_kind(meld, rules)
            fan.number, fan.marks = number, "canasta" if kind else ""
            fan.caption = f"#{number} {kind}".strip() if alike[meld_name(meld)] > 1 else kind
            fans.append(fan)
    return Zone(title, fans, " · ".join(facts), red_threes=min(threes, MOST_RED_THREES))


def _stock_zone(size: int | None) -> Zone:
    backs = [Face() for _ in range(STOCK_BACKS if size is None else min(size, STOCK_BACKS))]
    return Zone("Stock", [Fan(backs, marks="backs")], "" if size is None else counted(size, "card"))


def _pile_zone(cards: Sequence[int], facts: str) -> Zone:
    return Zone("Pile", [Fan([face(card) for card in cards])], facts)


def drawn_table(
    position: "Position",
    rules: "Rules",
    melds: Sequence[Sequence[Sequence[int]]],
    hands: Sequence[Zone],
    seat: int,
    sides: tuple[str, str] = ("Your side", "Their side"),
    pile: Sequence[int] | None = None,
) -> DrawnPosition:
    """Draw a table as `seat` sees it, with `melds` by side and `hands` by seat.

    No hand is read from `position`.
    """
    from simkit.engine.capturing import pile_is_spoilt
    from simkit.engine.convert import listed
    from simkit.notation.melds import side_facts

    ours, theirs = (
        melds_zone(
            title,
            melds[side],
            rules,
            side_facts(position, side),
            position.sides[side].has.red_threes,
        )
        for title, side in zip(sides, (side_of(seat), side_of(seat + 1)), strict=True)
    )
    pile = listed(position.pile) if pile is None else pile
    is_frozen = not rules.always_frozen and pile_is_spoilt(position)
    facts = counted(len(pile), "card") + (", frozen" if is_frozen else "")
    others = [hands[(seat + step) % len(hands)] for step in range(1, len(hands))]
    stock = _stock_zone(position.stock_size)
    return DrawnPosition(others, theirs, stock, _pile_zone(pile, facts), ours, hands[seat])


def drawn_position(typed: "TypedPosition") -> DrawnPosition:
    """Draw the table of a position file, which need not be one that can arise."""
    from simkit.notation.positions.sizes import hand_names

    ours, theirs = (
        melds_zone(
            title, melds, typed.rules, [f"total {total:,}", counted(threes, "red three")], threes
        )
        for title, melds, threes, total in zip(
            ("Your side", "Their side"), typed.melds, typed.red_threes, typed.totals, strict=True
        )
    )
    names, known = hand_names(typed.rules.players), [*typed.known, *[[]] * typed.rules.players]
    hands = [
        hand_zone(name.capitalize(), cards, sizes[0] if sizes else 0, _cards_text(sizes))
        for name, cards, sizes in zip(names, known, typed.hand_sizes, strict=False)
    ]
    title = f"Your hand, {'after' if typed.drawn else 'before'} the draw"
    is_counted = all(typed.other_hands) and len(typed.pile_sizes) == 1
    stock = max(typed.stock_size, 0) if is_counted else None
    if typed.stock_sizes and len(typed.stock_sizes) == 1:
        stock = typed.stock_sizes[0]
    return DrawnPosition(
        hands,
        theirs,
        _stock_zone(stock),
        _pile_zone(typed.pile, _cards_text(typed.pile_sizes)),
        ours,
        hand_zone(title, typed.hand, len(typed.hand)),
    )


def _cards_text(sizes: range | None) -> str:
    if sizes is None:
        return "size not known"
    return counted(sizes[0], "card") if len(sizes) == 1 else f"{size_text(sizes)} cards"


def templates(*packages: str) -> "jinja2.Environment":
    """An environment with the templates of these packages, and with `position.html`."""
    from simkit_analysis.document.page import environment

    return environment(*packages, __package__)
