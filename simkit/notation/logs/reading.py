"""Reading deal logs. Only their form is checked here: what is legal is the checker's to say."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from simkit.cards import ENDS, JOKER_CARD, PACK, TAKES, card_name
from simkit.errors import InputError
from simkit.inputs.json_lines import read_json_values
from simkit.inputs.messages import naming, quoted
from simkit.inputs.text import FilePath, file_name, read_lines
from simkit.inputs.values import parse_integer, parse_name, plain_name
from simkit.notation.card_words import parse_card
from simkit.notation.cards import name_of, without_suit
from simkit.notation.model import LOG_FORMAT, DealLog, Play, Turn
from simkit.rules.ruleset import parse_totals, stored_rules

MAX_LOG_SIZE = 4_000_000
MAX_STAND_INS = 200  # of one turn, or of the cards dealt

T = TypeVar("T")
_Small = Annotated[int, msgspec.Meta(ge=0, le=99)]
_CARD = {card_name(card): card for card in (*PACK, JOKER_CARD)}.__getitem__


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
    """Each log of a file with its line, still as the JSON that `parse_log` takes."""
    line, lines = 0, read_lines(path, MAX_LOG_SIZE) if lines is None else lines
    for line, value in read_json_values(lines, file_name(path), MAX_LOG_SIZE):
        for data in value if isinstance(value, list) and value else [value]:
            yield line, data
    if not line:
        raise InputError(f"{file_name(path)} is empty: it holds no deal log")


def parse_log(data: object) -> DealLog:
    """A deal log from its JSON object."""
    log = _JsonObject(data, "a deal log")
    log.optional("format", _check_format)
    game = log.required("game", lambda name: name)
    # In a whole log `seat` and `drew` are notes like any other.
    seat = None if "stock" in log.values else log.optional("seat", parse_integer)
    is_whole, suitless = seat is None, () if seat is None else log.take_stand_ins()
    hands = log.each("hands", log.cards if is_whole else log.any_cards, "the hand of seat", True)
    players = log.optional("players", parse_integer)
    rules = stored_rules(
        game, len(hands) if players is None else players, log.optional("rules", _options)
    )
    first = log.optional("first", parse_integer) or 0
    for key, number in (("first", first), ("seat", seat or 0)):
        if not 0 <= number < rules.players:
            raise InputError(f"{key}: the seats are 0 to {rules.players - 1}, not {number}")
    whole = DealLog(
        rules=rules,
        first=first,
        totals=log.optional("totals", parse_totals) or (0, 0),
        hands=tuple(hand if seat in (None, each) else () for each, hand in enumerate(hands)),
        pile=log.required("pile", log.cards),
        stock=log.required("stock", log.cards) if is_whole else (),
        reshuffled=log.optional("reshuffled", log.cards),
        turns=(is_whole and _usual_turns(log.values.get("turns")))
        or log.each("turns", lambda turn: parse_turn(turn, not is_whole), "turn", True),
        end=log.optional("end", lambda end: parse_name(end, ENDS, "ending")),
        scores=log.optional("scores", parse_totals),
    )
    if is_whole:
        return whole
    return replace(
        whole,
        seat=seat,
        red_threes=log.each("red_threes", log.any_cards, "red threes of seat"),
        replacements=log.optional("replacements", log.cards) or (),
        forgotten=log.each("forgotten", parse_integer, "forgotten turn"),
        suitless=suitless,
    )


def parse_turn(data: object, is_seen: bool = False) -> Turn:
    """A turn from its JSON object. `is_seen` says that it is from a seat's log."""
    turn = _JsonObject(data, "a turn")
    return Turn(
        suitless=turn.take_stand_ins() if is_seen else (),
        drew=(is_seen and turn.optional("drew", turn.cards)) or (),
        seat=turn.required("seat", parse_integer),
        take=turn.required("take", lambda take: parse_name(take, TAKES, "take")),
        plays=turn.each("plays", lambda play: _play(play, turn.cards), "play"),
        discard=turn.optional("discard", turn.card),
    )


class _UsualPlay(msgspec.Struct, forbid_unknown_fields=True):
    meld: list[str] | None = None
    add: list[str] | None = None
    join: _Small | None = None
    to: _Small | None = None

    def parsed(self) -> Play:
        meld, add, join, to = self.meld, self.add, self.join, self.to
        if meld and (add, join, to) == (None, None, None):
            return Play("meld", tuple(map(_CARD, meld)))
        if add and to is not None and (meld, join) == (None, None):
            return Play("add", tuple(map(_CARD, add)), to)
        if join is not None and to is not None and (meld, add) == (None, None):
            return Play("join", (), to, join)
        raise KeyError


class _UsualTurn(msgspec.Struct, forbid_unknown_fields=True):
    seat: _Small
    take: Literal[TAKES]  # type: ignore[valid-type]
    plays: tuple[_UsualPlay, ...] = ()
    discard: str | None = None

    def parsed(self) -> Turn:
        discard = None if self.discard is None else _CARD(self.discard)
        return Turn(self.seat, self.take, tuple(map(_UsualPlay.parsed, self.plays)), discard)


def _usual_turns(turns: object) -> tuple[Turn, ...]:
    """Read turns quickly if all are spelt as the program writes them, and otherwise read none."""
    try:
        return tuple(map(_UsualTurn.parsed, msgspec.convert(turns, list[_UsualTurn])))
    except (msgspec.ValidationError, KeyError):
        return ()


def readable_part(data: object) -> DealLog | None:
    """A malformed log as far as its turns can be read, if any can."""
    fields = {plain_name(key): data[key] for key in data} if isinstance(data, Mapping) else {}
    if not isinstance(turns := fields.get("turns"), list):
        return None

    def first(count: int) -> DealLog | None:
        try:
            return parse_log(fields | {"turns": turns[:count], "end": None, "scores": None})
        except InputError:
            return None

    count = bisect_left(range(1, len(turns) + 1), True, key=lambda count: first(count) is None)
    return first(count) if count else None


class _JsonObject:
    """A JSON object whose keys may be in any letter case, and where null means left out."""

    def __init__(self, data: object, what: str) -> None:
        if not isinstance(data, Mapping):
            raise InputError(f"{what} must be a JSON object, not {quoted(data)}")
        self.what, self._stand_ins = what, list[int]()
        self.values: dict[str, object] = {}
        for key, value in data.items():
            if value is not None and self.values.setdefault(plain_name(key), value) is not value:
                raise InputError(f"the key {quoted(key)} is given twice")

    def take_stand_ins(self) -> tuple[int, ...]:
        """Return the cards that stand for those with no suit, which are then read in order."""
        self._stand_ins = list(self.optional("stand_ins", self.cards) or ())
        if len(self._stand_ins) > MAX_STAND_INS:
            raise InputError(f"stand_ins: there may be {MAX_STAND_INS}")
        return tuple(sorted(set(self._stand_ins)))

    def card(self, name: object) -> int:
        for card in self._stand_ins:
            if isinstance(name, str) and name_of(without_suit(card)).lower() == name.lower():
                self._stand_ins.remove(card)
                return card
        return parse_card(name)

    def cards(self, cards: object) -> tuple[int, ...]:
        names = cards.replace(",", " ").split() if isinstance(cards, str) else _list(cards)
        return tuple(map(self.card if self._stand_ins else parse_card, names))

    def any_cards(self, cards: object) -> tuple[int, ...]:
        return () if cards is None else self.cards(cards)

    def optional(self, key: str, parse: Callable[[object], T]) -> T | None:
        return self.required(key, parse) if key in self.values else None

    def required(self, key: str, parse: Callable[[object], T]) -> T:
        if key not in self.values:
            raise InputError(f'{self.what} needs the key "{key}"')
        with naming(key):
            return parse(self.values[key])

    def each(
        self, key: str, parse: Callable[[object], T], what: str, is_required: bool = False
    ) -> tuple[T, ...]:
        parsed = []
        for index, item in enumerate(
            (self.required if is_required else self.optional)(key, _list) or ()
        ):
            with naming(f"{what} {index}"):
                parsed.append(parse(item))
        return tuple(parsed)


def _list(items: object) -> Sequence[object]:
    if not isinstance(items, list | tuple):
        raise InputError(f"expected a list, not {quoted(items)}")
    return items


def _check_format(value: object) -> None:
    if parse_integer(value) != LOG_FORMAT:
        raise InputError(f"this version reads format {LOG_FORMAT}, not {quoted(value)}")


def _options(options: object) -> Mapping[str, object]:
    if not isinstance(options, Mapping):
        raise InputError(f'expected an object such as {{"jokers": 0}}, not {quoted(options)}')
    return options


def _play(data: object, cards: Callable[[object], tuple[int, ...]]) -> Play:
    play = _JsonObject(data, "a play")
    match [kind for kind in ("meld", "add", "join") if kind in play.values]:
        case ["meld"]:
            return Play("meld", play.required("meld", cards))
        case ["add"]:
            return Play("add", play.required("add", cards), play.required("to", parse_integer))
        case ["join"]:
            to, source = play.required("to", parse_integer), play.required("join", parse_integer)
            return Play("join", (), to, source)
    raise InputError('a play needs exactly one of the keys "meld", "add" and "join"')
