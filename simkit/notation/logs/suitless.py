"""Cards that were given without suits. The engine plays stand-ins, whose suits are never shown."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from simkit.cards import RANK_NAMES, RED_THREE, card_name, rank_of

_CARD_KEYS = ("hands", "pile", "red_threes", "replacements", "drew", "plays", "discard")


def rank_name(card: int) -> str:
    """A card's name without its suit: `Q`, or `red 3`."""
    return "red 3" if rank_of(card) == RED_THREE else RANK_NAMES[rank_of(card)]


def hide_suits(fields: Mapping[str, Any], bare: Collection[int]) -> dict[str, Any]:
    """A log's start or one of its turns, with the `bare` cards' suits moved to `stand_ins`."""
    ranks, stand_ins = {card_name(card): rank_name(card) for card in bare}, list[str]()

    def hidden(name: str) -> str:
        if name in ranks:
            stand_ins.append(name)
        return ranks.get(name, name)

    shown = _renamed(fields, hidden)
    return shown | {"stand_ins": stand_ins} if stand_ins else shown


def restore_suits(fields: Mapping[str, Any], stand_ins: Collection[int]) -> dict[str, Any]:
    """The reverse of `hide_suits`: each card that has no suit is the next stand-in of its rank."""
    left = list(stand_ins)

    def restored(name: str) -> str:
        card = next((each for each in left if rank_name(each).lower() == name.lower()), None)
        if card is None:
            return name
        left.remove(card)
        return card_name(card)

    return _renamed(fields, restored)


def _renamed(fields: Mapping[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    """The cards are taken in a fixed order, whatever that of the keys."""

    def changed(value: object, depth: int) -> object:
        if isinstance(value, str):
            return rename(value)
        if depth and isinstance(value, list):
            return [changed(item, depth - 1) for item in value]
        if depth and isinstance(value, Mapping):
            return {key: changed(item, depth - 1) for key, item in value.items()}
        return value

    return dict(fields) | {key: changed(fields[key], 3) for key in _CARD_KEYS if key in fields}
