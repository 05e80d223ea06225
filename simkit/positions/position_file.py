"""Reading a position file. Only its form is checked here."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from simkit.cards import ACE, TWO, rank_of
from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.inputs.text import FilePath, file_name, read_text
from simkit.inputs.toml import read_toml
from simkit.inputs.values import parse_boolean, parse_integer, parse_integers, parse_name, unquoted
from simkit.positions.card_words import ANY_SUIT, UNKNOWN, read_cards
from simkit.rules.ruleset import Rules, parse_totals, preset_rules

FORMAT = 1
MAX_POSITION_FILE_SIZE = 100_000

KEYS = (
    "format", "game", "players", "rules", "hand", "drawn", "our_melds", "their_melds",
    "our_red_threes", "their_red_threes", "pile", "pile_size", "other_hands", "known", "totals",
    "pile_turned", "stock", "stock_size", "shuffled", "idle_turns", "lay_down_turns", "concealed",
)  # fmt: skip

T = TypeVar("T")
Cards = list[int]


class TypedPosition(NamedTuple):
    """A position as typed. Pairs are ours and theirs; other seats go round from the next one."""

    rules: Rules
    hand: Cards
    drawn: bool
    melds: tuple[list[Cards], list[Cards]]
    red_threes: tuple[int, int]
    pile: Cards
    other_hands: tuple[int, ...]
    known: list[Cards]
    totals: tuple[int, int]
    pile_turned: bool
    stock: Cards
    stock_size: int  # as counted, or `UNKNOWN`
    shuffled: Cards
    idle_turns: int
    lay_down_turns: int
    concealed: bool

    def bare_ranks(self) -> set[int]:
        """Those that advice should name without a suit, since the hand had none for them."""
        bare = {rank_of(card - ANY_SUIT) for card in self.hand + self.pile if card >= ANY_SUIT}
        return bare if self.rules.runs or not bare else set(range(TWO, ACE + 1))


def read_position(path: FilePath) -> TypedPosition:
    text = read_text(path, MAX_POSITION_FILE_SIZE)
    with naming(file_name(path)):
        return parse_position(text)


def parse_position(text: str) -> TypedPosition:
    return read_toml(text, _position_of)


def _position_of(typed: dict[str, Any]) -> TypedPosition:
    if not typed:
        raise InputError("it is empty. A position needs `game`, `hand` and `other_hands`")
    table: dict[str, Any] = {}
    for key, value in typed.items():
        if table.setdefault(name := parse_name(key, KEYS, "key"), value) is not value:
            raise InputError(f"{name}: given twice")

    def get(key: str, parse: Callable[[Any], T], default: T | None = None) -> T:
        if key not in table:
            if default is None:
                raise InputError(f"a position needs `{key}`")
            return default
        with naming(key):
            return parse(table[key])

    if get("format", parse_integer, FORMAT) != FORMAT:
        raise InputError(f"this version reads positions of format {FORMAT}")
    other_hands = get("other_hands", parse_integers)
    players = get("players", parse_integer, len(other_hands) + 1)
    rules = preset_rules(
        get("game", unquoted), players, get("rules", _options, dict[str, object]())
    )
    pile = get("pile", _cards, Cards())
    pile_size = get("pile_size", _small, len(pile))
    if pile_size < len(pile):
        raise InputError(f"pile_size is {pile_size}, but the pile lists {len(pile)} cards")
    return TypedPosition(
        rules=rules,
        hand=get("hand", _cards),
        drawn=get("drawn", parse_boolean, False),
        melds=(get("our_melds", _lists, []), get("their_melds", _lists, [])),
        red_threes=(get("our_red_threes", _small, 0), get("their_red_threes", _small, 0)),
        pile=[UNKNOWN] * (pile_size - len(pile)) + pile,
        other_hands=other_hands,
        known=get("known", lambda value: _lists(value, keep_empty=True), []),
        totals=get("totals", parse_totals, (0, 0)),
        pile_turned=get("pile_turned", parse_boolean, False),
        stock=get("stock", _cards, []),
        stock_size=get("stock_size", _small, UNKNOWN),
        shuffled=get("shuffled", _cards, []),
        idle_turns=get("idle_turns", _small, 0),
        lay_down_turns=get("lay_down_turns", _small, 0),
        concealed=get("concealed", parse_boolean, False),
    )


def _options(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise InputError("put the options that differ under a [rules] heading, at the end")
    return value


def _small(value: object) -> int:
    if not 0 <= (number := parse_integer(value)) <= 165:
        raise InputError(f"{quoted(value)} is out of range")
    return number


def _cards(value: object) -> Cards:
    text = " ".join(map(unquoted, value)) if isinstance(value, list) else unquoted(value)
    return read_cards(text)


def _lists(value: object, keep_empty: bool = False) -> list[Cards]:
    """A list of melds, or one line of them parted by `|`, `;` or commas."""
    if not isinstance(value, list):
        text = unquoted(value).strip("[]")
        # Commas part the melds only where spaces part the cards.
        by_commas = not re.search(r"[|;]", text) and re.search(r"[^\s,]\s+[^\s,]", text)
        value = re.split("," if by_commas else r"[|;]", text)
    lists = [cards for cards in map(_cards, value) if cards or keep_empty]
    if not keep_empty and len(lists) > 2 and all(len(cards) == 1 for cards in lists):
        raise InputError('write each meld as one item, as in ["Q Q Q", "5 5 JK"]')
    return lists
