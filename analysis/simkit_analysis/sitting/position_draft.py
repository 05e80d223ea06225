"""A position that is being set up card by card. It need not yet be one that can arise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import dropwhile
from typing import Any, Self

from simkit.errors import InputError
from simkit.notation.cards import MOST_CARDS, UNKNOWN, cards_line
from simkit.notation.positions.position_file import TypedPosition, parse_position
from simkit.notation.positions.sizes import size_text
from simkit.notation.positions.writing import settings_text
from simkit.rules.ruleset import Rules

HAND, PILE, OURS, THEIRS, KNOWN = "hand", "pile", "our_melds", "their_melds", "known"
TICKS = ("drawn", "pile_turned", "concealed")

Place = tuple[str, int]
"""A key of the file, and for melds and known cards the place in its list."""


def _size_words(sizes: range | None) -> str:
    return size_text(range(sizes.start, min(sizes.stop, MOST_CARDS + 1))) if sizes else ""


def _is_given(value: object) -> bool:
    """Whether a field says anything. An empty one and a box with no tick don't, but a 0 does."""
    if isinstance(value, list):
        return any(map(_is_given, value))
    return value is not False and value != ""


@dataclass(frozen=True)
class PositionDraft:
    """The cards and the settings of a position file, as far as they are given."""

    rules: Rules
    cards: Mapping[str, Sequence[Sequence[int]]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The file's other keys."""

    @classmethod
    def read(cls, text: str) -> Self:
        typed = parse_position(text)
        pile = list(dropwhile(UNKNOWN.__eq__, typed.pile))
        is_listed = typed.pile_sizes == range(len(pile), len(pile) + 1)
        settings = {key: getattr(typed, key) for key in TICKS} | {
            "other_hands": list(map(_size_words, typed.hand_sizes)),
            "pile_size": "" if is_listed else _size_words(typed.pile_sizes),
            "stock_size": _size_words(typed.stock_sizes),
            "our_red_threes": typed.red_threes[0] or "",
            "their_red_threes": typed.red_threes[1] or "",
            "idle_turns": typed.idle_turns or "",
            "lay_down_turns": typed.lay_down_turns or "",
            "totals": list(typed.totals) if any(typed.totals) else ["", ""],
            "stock": cards_line(typed.stock),
            "shuffled": cards_line(typed.shuffled),
        }
        cards = {HAND: [typed.hand], PILE: [pile], KNOWN: typed.known}
        return cls(typed.rules, cards | {OURS: typed.melds[0], THEIRS: typed.melds[1]}, settings)

    @property
    def text(self) -> str:
        lists = {key: list(map(cards_line, self.lists(key))) for key in (OURS, THEIRS, KNOWN)}
        if_any = {PILE: cards_line(self.at((PILE, 0))), **lists, **self.settings}
        always = {"game": self.rules.game, "players": self.rules.players}
        always[HAND] = cards_line(self.at((HAND, 0)))
        return settings_text(always | {k: v for k, v in if_any.items() if _is_given(v)}, self.rules)

    @cached_property
    def typed(self) -> TypedPosition:
        """The draft as its file is read. Raises an `InputError` if a setting can't be."""
        return parse_position(self.text)

    def lists(self, key: str) -> list[Sequence[int]]:
        found = list(self.cards.get(key, ()))
        return found + [()] * (self.rules.players - 1 - len(found)) if key == KNOWN else found

    def at(self, place: Place) -> Sequence[int]:
        key, number = place
        return [*self.lists(key), ()][min(number, len(self.lists(key)))]

    def with_cards(self, place: Place, cards: Sequence[int]) -> Self:
        """The draft with these cards in a place.

        A place after the last meld begins a new one, and a meld with no card is gone.
        """
        if len(cards) > MOST_CARDS:
            raise InputError("no game has so many cards")
        (key, number), lists = place, self.lists(place[0])
        lists[number : number + 1] = [cards] if cards or key == KNOWN else []
        return replace(self, cards={**self.cards, key: lists})

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        return replace(self, settings={**self.settings, **settings})
