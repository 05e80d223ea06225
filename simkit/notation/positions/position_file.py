"""Reading a position file. Only its form is checked here."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from simkit.cards import all_cards
from simkit.errors import InputError
from simkit.inputs.messages import Problems, key_name, quoted
from simkit.inputs.toml import read_toml
from simkit.inputs.values import parse_boolean, parse_integer, parse_name, unquoted
from simkit.notation.card_words import read_cards
from simkit.notation.cards import MOST_CARDS, UNKNOWN
from simkit.notation.positions.sizes import read_count, read_size, read_sizes, size_text
from simkit.rules.presets import preset
from simkit.rules.ruleset import (
    Rules,
    parse_options,
    parse_totals,
    preset_rules,
    rules_in_file,
    stored_rules,
)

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
    shuffled: Cards
    idle_turns: int
    lay_down_turns: int
    concealed: bool
    hand_sizes: tuple[range | None, ...]
    """As far as they are remembered. Each of `other_hands` is 0 until it is settled."""
    pile_sizes: range
    stock_sizes: range | None
    assumed: list[str]

    @property
    def stock_size(self) -> int:
        """The number of cards that are nowhere else, and so in the stock."""
        tabled = sum(len(meld) for side in self.melds for meld in side) + sum(self.red_threes)
        placed = len(self.hand) + sum(self.other_hands) + len(self.pile) + tabled
        return len(all_cards(self.rules.decks, self.rules.jokers)) - placed


def parse_position(
    text: str,
    folder: Path | None = None,
    options: Mapping[str, object] | None = None,
    problems: Problems | None = None,
) -> TypedPosition:
    """Read the text of a position file.

    A rule file is looked for in any `folder`, and `options` come on top of the file's own. Given
    `problems`, it leaves out the keys that can't be read, and adds their faults to those.
    """

    def make(table: dict[str, Any], found: Problems) -> TypedPosition:
        return _position_of(table, folder, parse_options(options or {}), found)

    def strictly(table: dict[str, Any]) -> TypedPosition:
        typed = make(table, found := Problems())
        found.raise_any()
        return typed

    try:
        return read_toml(text, strictly)
    except InputError:
        if problems is None:
            raise
        return read_toml(text, lambda table: make(table, problems))


def _position_of(
    typed: dict[str, Any], folder: Path | None, options: dict[str, Any], problems: Problems
) -> TypedPosition:
    if not typed:
        raise InputError("it is empty. A position needs `game` and `hand`")
    table: dict[str, Any] = {}
    for key, value in typed.items():
        with problems.noting():
            if table.setdefault(name := parse_name(key, KEYS, "key"), value) is not value:
                raise InputError(f"{name}: given twice")
    problems.found += [f"a position needs `{key}`" for key in ("game", "hand") if key not in table]

    def get(key: str, parse: Callable[[Any], T], default: T) -> T:
        with problems.noting(key):
            return parse(table[key]) if key in table else default
        return default

    if get("format", parse_integer, FORMAT) != FORMAT:
        raise InputError(f"this version reads positions of format {FORMAT}")
    sizes: tuple[range | None, ...] = get("other_hands", read_sizes, tuple[range | None, ...]())
    before, pile, no_lists = len(problems.found), get("pile", _cards, Cards()), list[Cards]()
    if len(problems.found) > before:
        table.pop("pile_size", None)
    hands = table.get("other_hands")
    is_list = len(sizes) > 1 or isinstance(hands, list) or unquoted(hands).startswith("[")
    is_one_guess = len(sizes) == 1 and (sizes[0] is None or len(sizes[0]) > 1)
    shows_players = bool(sizes) and (is_list or not is_one_guess)
    players = get("players", parse_integer, len(sizes) + 1 if shows_players else None)
    pile_sizes = get("pile_size", read_size, None) or range(len(pile), len(pile) + 1)
    if pile_sizes[-1] < len(pile):
        said = size_text(pile_sizes)
        problems.found.append(
            f"{key_name('pile_size')} is {said}, but the pile lists {len(pile)} cards"
        )
    pile_sizes = range(max(pile_sizes[0], len(pile)), max(pile_sizes[-1], len(pile)) + 1)
    changes = get("rules", _options, dict[str, object]()) | options
    keys: dict[str, Any] = {
        "hand": get("hand", _cards, Cards()),
        "drawn": get("drawn", parse_boolean, False),
        "melds": (get("our_melds", _lists, no_lists), get("their_melds", _lists, no_lists)),
        "red_threes": (
            get("our_red_threes", read_count, 0),
            get("their_red_threes", read_count, 0),
        ),
        "known": get("known", lambda value: _lists(value, keep_empty=True), no_lists),
        "totals": get("totals", parse_totals, (0, 0)),
        "pile_turned": get("pile_turned", parse_boolean, False),
        "stock": get("stock", _cards, Cards()),
        "stock_sizes": get("stock_size", read_size, None),
        "shuffled": get("shuffled", _cards, Cards()),
        "idle_turns": get("idle_turns", read_count, 0),
        "lay_down_turns": get("lay_down_turns", read_count, 0),
        "concealed": get("concealed", parse_boolean, False),
    }
    rules = None
    with problems.noting():
        if "game" in table:
            rules = rules_beside(table["game"], folder, players, changes, "format" in table)
    if rules is None:
        problems.raise_any()
    assert rules
    if not sizes or is_one_guess:
        sizes = (sizes or (None,)) * (rules.players - 1)
    is_told = "players" in table or (is_list and shows_players and not is_one_guess)
    guessed = not is_told and len(preset(rules.game).table_sizes) > 1
    return TypedPosition(
        rules=rules,
        pile=[UNKNOWN] * (pile_sizes[0] - len(pile)) + pile,
        other_hands=tuple(each[0] if each and len(each) == 1 else 0 for each in sizes),
        hand_sizes=sizes,
        pile_sizes=pile_sizes,
        assumed=[f"There are taken to be {rules.players} players."] if guessed else [],
        **keys,
    )


def rules_beside(
    game: object,
    folder: Path | None,
    players: int | None,
    options: Mapping[str, object],
    has_format: bool,
) -> Rules:
    """The rules of a game that a file names, or of a rule file near it."""
    make = stored_rules if has_format else preset_rules
    if folder and names_rule_file(game):
        return rules_in_file(folder / unquoted(game), players, options, make)
    refuse_rule_file(game)
    return make(unquoted(game), players, options)


def names_rule_file(game: object) -> bool:
    return unquoted(game).lower().endswith(".toml")


def refuse_rule_file(game: object) -> None:
    if names_rule_file(game):
        raise InputError(
            f"the rule file {quoted(game)} can't be opened from here. Name the game, and write the "
            "house rules into this file"
        )


def _options(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise InputError("put the options that differ under a [rules] heading, at the end")
    return dict(parse_options(value))


def _cards(value: object, is_meld: bool = False) -> Cards:
    text = ",".join(map(unquoted, value)) if isinstance(value, list) else unquoted(value)
    return read_cards(text, is_meld=is_meld)


def _lists(value: object, keep_empty: bool = False) -> list[Cards]:
    """A list of melds, or one line of them parted by `|`, `;` or commas."""
    if not isinstance(value, list):
        text = unquoted(value).strip("[]")
        # Commas part the melds only where spaces part the cards.
        by_commas = not re.search(r"[|;]", text) and re.search(r"[^\s,]\s+[^\s,]", text)
        value = re.split("," if by_commas else r"[|;]", text)
    lists, room = list[Cards](), MOST_CARDS
    for item in value:
        cards = _cards(item, is_meld=not keep_empty)
        if (room := room - max(len(cards), 1)) < 0:
            raise InputError(f"these are more than the {MOST_CARDS} cards of the largest game")
        lists += [cards] if cards or keep_empty else []
    if not keep_empty and len(lists) > 2 and all(len(cards) == 1 for cards in lists):
        raise InputError('write each meld as one item, as in ["Q Q Q", "5 5 JK"]')
    return lists
