"""Reading deal logs. Only their form is checked here: what is legal is the checker's to say."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, TypeVar

import msgspec

from simkit.cards import (
    ENDS,
    JOKER,
    JOKER_CARD,
    PACK,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    TAKES,
    TWO,
    card_name,
    rank_of,
    suit_of,
)
from simkit.errors import InputError
from simkit.inputs.json_lines import read_json_values
from simkit.inputs.messages import naming, quoted
from simkit.inputs.text import FilePath, file_name, read_lines
from simkit.inputs.values import parse_integer, parse_name, plain_name
from simkit.notation.logs.suitless import restore_suits
from simkit.rules.ruleset import Rules, parse_totals, stored_rules

FORMAT = 1
MAX_LOG_SIZE = 4_000_000
MAX_STAND_INS = 200  # of one turn, or of the cards dealt
UPCARD = -1

T = TypeVar("T")


class Play(msgspec.Struct, frozen=True):
    """A new meld of `cards`, `cards` added to meld `to`, or meld `source` joined into `to`."""

    kind: Literal["meld", "add", "join"]
    cards: tuple[int, ...] = ()
    to: int = -1
    source: int = -1


def in_hand_order(cards: Iterable[int]) -> list[int]:
    """As a player holds them: rising, with the wilds last."""
    return sorted(cards, key=lambda card: (rank_of(card) in (JOKER, TWO), card))


def play_text(play: Play) -> str:
    """A play in a few words, for a message."""
    cards = " ".join(map(card_name, play.cards))
    if play.kind == "join":
        return f"join meld {play.source} to meld {play.to}"
    return f"meld {cards}" if play.kind == "meld" else f"add {cards} to meld {play.to}"


class Turn(msgspec.Struct, frozen=True):
    """One seat's take (one of `TAKES`), plays and discard."""

    seat: int
    take: str
    plays: tuple[Play, ...] = ()
    discard: int | None = None
    drew: tuple[int, ...] = ()
    """In a seat's log: what that seat saw drawn."""
    suitless: tuple[int, ...] = ()
    """In a seat's log: those of its cards that were given without suits."""


class DealLog(msgspec.Struct, frozen=True):
    """One deal as its log tells it. The pile is bottom first; both stocks are top first."""

    rules: Rules
    first: int
    totals: tuple[int, int]
    hands: tuple[tuple[int, ...], ...]
    pile: tuple[int, ...]
    stock: tuple[int, ...]
    reshuffled: tuple[int, ...] | None
    turns: tuple[Turn, ...]
    end: str | None
    scores: tuple[int, int] | None
    seat: int | None = None
    """Set in a seat's log, whose other hands and stock are empty."""
    red_threes: tuple[tuple[int, ...], ...] = ()
    """In a seat's log: those that each seat laid out before the first turn."""
    replacements: tuple[int, ...] = ()
    """And the cards that the seat drew for its own."""
    forgotten: tuple[int, ...] = ()
    """In a seat's log: the turns whose discards are made up. `UPCARD` stands for the first pile."""
    suitless: tuple[int, ...] = ()
    """In a seat's log: those of the cards dealt that were given without suits."""


def read_logs(path: FilePath, lines: Iterable[str] | None = None) -> Iterator[tuple[int, DealLog]]:
    """Each deal of a file (`-` is standard input), with the number of the line it starts on.

    A deal may take `MAX_LOG_SIZE` characters, and a file may hold any number of deals. Give its
    `lines` if it is already open.
    """
    for line, data in read_log_data(path, lines):
        with naming(f"{file_name(path)}, line {line}"):
            log = parse_log(data)
        yield line, log


def read_log_data(
    path: FilePath, lines: Iterable[str] | None = None
) -> Iterator[tuple[int, object]]:
    """As `read_logs`, but each is still the JSON that `parse_log` takes."""
    line, lines = 0, read_lines(path, MAX_LOG_SIZE) if lines is None else lines
    for line, value in read_json_values(lines, file_name(path), MAX_LOG_SIZE):
        for data in value if isinstance(value, list) and value else [value]:
            yield line, data
    if not line:
        raise InputError(f"{file_name(path)} is empty: it holds no deal log")


def parse_log(data: object) -> DealLog:
    """A deal log from its JSON object."""
    log = _Fields(data, "a deal log")
    log.optional("format", _check_format)
    game = log.required("game", lambda name: name)
    # In a whole log `seat` and `drew` are notes like any other.
    seat = None if "stock" in log.values else log.optional("seat", parse_integer)
    suitless = () if seat is None else log.take_stand_ins()
    hands = _each(
        log.required("hands", _list), _cards if seat is None else _any_cards, "the hand of seat"
    )
    players = log.optional("players", parse_integer)
    rules = stored_rules(
        game, len(hands) if players is None else players, log.optional("rules", _options)
    )
    first = log.optional("first", parse_integer) or 0
    if not 0 <= first < rules.players:
        raise InputError(f"first: the seats are 0 to {rules.players - 1}, not {first}")
    if seat is not None and not 0 <= seat < rules.players:
        raise InputError(f"seat: the seats are 0 to {rules.players - 1}, not {seat}")
    turn_of = parse_turn if seat is None else _seen_turn
    whole = DealLog(
        rules=rules,
        first=first,
        totals=log.optional("totals", parse_totals) or (0, 0),
        hands=hands,
        pile=log.required("pile", _cards),
        stock=log.required("stock", _cards) if seat is None else (),
        reshuffled=log.optional("reshuffled", _cards),
        turns=_each(log.required("turns", _list), turn_of, "turn"),
        end=log.optional("end", lambda end: parse_name(end, ENDS, "ending")),
        scores=log.optional("scores", parse_totals),
    )
    if seat is None:
        return whole
    return msgspec.structs.replace(
        whole,
        seat=seat,
        hands=tuple(hand if each == seat else () for each, hand in enumerate(hands)),
        red_threes=_each(log.optional("red_threes", _list) or (), _any_cards, "red threes of seat"),
        replacements=log.optional("replacements", _cards) or (),
        forgotten=_each(log.optional("forgotten", _list) or (), parse_integer, "forgotten turn"),
        suitless=suitless,
    )


def _spellings() -> dict[str, int]:
    cards = dict.fromkeys(("JK", "JOKER", "\N{PLAYING CARD BLACK JOKER}"), JOKER_CARD)
    for card in PACK:
        rank = card_name(card)[:-1]
        for face in {rank, rank.replace("10", "T")}:
            for suits in (SUIT_NAMES, SUIT_SYMBOLS, "♧♢♡♤"):
                cards[face + suits[suit_of(card)]] = cards[suits[suit_of(card)] + face] = card
    return cards


_CARDS = _spellings()
_UNSEEN = re.compile(r"[\s\u200b\ufe0e\ufe0f]")  # phones put a style selector after a suit


def parse_card(text: object) -> int:
    """A card in any letter case: `10S`, `ts`, `10♠`, `JK` or `Joker`."""
    card = _CARDS.get(_UNSEEN.sub("", text).upper()) if isinstance(text, str) else None
    if card is None:
        raise InputError(
            f"unknown card {quoted(text)}: write a rank and a suit, as in 7H, 10S or QD, or JK"
        )
    return card


class _Fields:
    """A JSON object whose keys may be in any letter case, and where null means left out."""

    def __init__(self, data: object, what: str) -> None:
        if not isinstance(data, Mapping):
            raise InputError(f"{what} must be a JSON object, not {quoted(data)}")
        self.what = what
        self.values: dict[str, object] = {}
        for key, value in data.items():
            if value is not None and self.values.setdefault(plain_name(key), value) is not value:
                raise InputError(f"the key {quoted(key)} is given twice")

    def take_stand_ins(self) -> tuple[int, ...]:
        """Give their suits to the cards that have none, and return those cards."""
        stand_ins = self.optional("stand_ins", _cards) or ()
        if len(stand_ins) > MAX_STAND_INS:
            raise InputError(f"stand_ins: there may be {MAX_STAND_INS}")
        if stand_ins:
            self.values = restore_suits(self.values, stand_ins)
        return tuple(sorted(set(stand_ins)))

    def optional(self, key: str, parse: Callable[[object], T]) -> T | None:
        return self.required(key, parse) if key in self.values else None

    def required(self, key: str, parse: Callable[[object], T]) -> T:
        if key not in self.values:
            raise InputError(f'{self.what} needs the key "{key}"')
        with naming(key):
            return parse(self.values[key])


def _list(items: object) -> Sequence[object]:
    if not isinstance(items, list | tuple):
        raise InputError(f"expected a list, not {quoted(items)}")
    return items


def _each(items: Sequence[object], parse: Callable[[object], T], what: str) -> tuple[T, ...]:
    parsed = []
    for index, item in enumerate(items):
        with naming(f"{what} {index}"):
            parsed.append(parse(item))
    return tuple(parsed)


def _cards(cards: object) -> tuple[int, ...]:
    names = cards.replace(",", " ").split() if isinstance(cards, str) else _list(cards)
    return tuple(map(parse_card, names))


def _any_cards(cards: object) -> tuple[int, ...]:
    return () if cards is None else _cards(cards)


def _check_format(value: object) -> None:
    if parse_integer(value) != FORMAT:
        raise InputError(f"this version reads format {FORMAT}, not {quoted(value)}")


def _options(options: object) -> Mapping[str, object]:
    if not isinstance(options, Mapping):
        raise InputError(f'expected an object such as {{"jokers": 0}}, not {quoted(options)}')
    return options


def parse_turn(data: object) -> Turn:
    turn = _Fields(data, "a turn")
    return Turn(
        seat=turn.required("seat", parse_integer),
        take=turn.required("take", lambda take: parse_name(take, TAKES, "take")),
        plays=_each(turn.optional("plays", _list) or (), _play, "play"),
        discard=turn.optional("discard", parse_card),
    )


def _seen_turn(data: object) -> Turn:
    turn = _Fields(data, "a turn")
    suitless, drew = turn.take_stand_ins(), turn.optional("drew", _cards)
    return msgspec.structs.replace(parse_turn(turn.values), drew=drew or (), suitless=suitless)


def _play(data: object) -> Play:
    play = _Fields(data, "a play")
    match [kind for kind in ("meld", "add", "join") if kind in play.values]:
        case ["meld"]:
            return Play("meld", play.required("meld", _cards))
        case ["add"]:
            return Play("add", play.required("add", _cards), play.required("to", parse_integer))
        case ["join"]:
            to, source = play.required("to", parse_integer), play.required("join", parse_integer)
            return Play("join", (), to, source)
    raise InputError('a play needs exactly one of the keys "meld", "add" and "join"')
