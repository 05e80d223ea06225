"""Numbers of cards as people remember them: `12`, `about 12` or `10-14`."""

import re

from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_integer, parse_integers, unquoted
from simkit.notation.cards import MOST_CARDS

ABOUT = 0.2  # of the number, to either side
_ABOUT = re.compile(
    r"(?:about|around|roughly|approx\w*\.?|ca?\.?|oko|~|≈)\s*(\S+)|(\d+)[ -]?(?:or so|ish|\?)"
)
_BETWEEN = re.compile(r"(?:between |from )?(\d+)\s*(?:-|–|—|\.\.|to|or|and)\s*(\d+)")


def read_count(value: object) -> int:
    if not 0 <= (number := parse_integer(value)) <= MOST_CARDS:
        raise InputError(f"{quoted(value)} is out of range")
    return number


def read_size(value: object) -> range | None:
    """The sizes that a number, a range or a guess allows, or None if it is not remembered."""
    text = unquoted(value).lower()
    if text in ("?", ""):
        return None
    if about := _ABOUT.fullmatch(text):
        middle = read_count(about[1] or about[2])
        reach = max(round(ABOUT * middle), 1)
        return range(max(middle - reach, 0), middle + reach + 1)
    if between := _BETWEEN.fullmatch(text):
        low, high = sorted(map(read_count, between.groups()))
        return range(low, high + 1)
    if not re.search(r"\d", text) or re.search(r"[a-z]{2}", text):
        raise InputError(f'{quoted(value)} is no size: write 12, "about 12" or "10-14"')
    return range(number := read_count(value), number + 1)


def read_sizes(value: object) -> tuple[range | None, ...]:
    if not isinstance(value, list):
        try:
            value = list(parse_integers(value))
        except InputError:
            value = re.split("[,;]", unquoted(value).strip("[]()"))
    return tuple(map(read_size, value))


def size_text(sizes: range) -> str:
    if len(sizes) > 2:
        return f"{sizes[0]} to {sizes[-1]}"
    return " or ".join(map(str, sizes))


def hand_names(players: int) -> list[str]:
    """The names of the other seats' hands, from the next one on."""
    return {
        2: ["the other hand"],
        4: ["the next player's hand", "your partner's hand", "the previous player's hand"],
    }.get(players, [f"hand {seat} after yours" for seat in range(1, players)])
