"""The lines of a typed record, sorted into deals. Its turns are left as they were typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from simkit.errors import InputError
from simkit.inputs.messages import listed, naming, quoted
from simkit.inputs.text import visible
from simkit.inputs.values import parse_integer, plain_name
from simkit.notation.card_names import in_latin
from simkit.notation.card_words import MAX_LENGTH
from simkit.notation.orders import begins_with_verb, without_comment
from simkit.notation.positions.position_file import names_rule_file, rules_beside
from simkit.notation.telling import seat_titles
from simkit.rules.presets import GAMES
from simkit.rules.ruleset import Rules, parse_options, parse_totals

FORMAT = 1
MAX_RECORD_SIZE = 1_000_000
MAX_TURNS = 500  # of one deal
ME = "me"
USUAL_SEATS = {
    2: (ME, "them"),
    4: (ME, "left", "partner", "right"),
    6: (ME, "left", "partner1", "opposite", "partner2", "right"),
}
_KEYS = ("format", "game", "deal", "players", "seats", "rule", "totals", "hand", "pile", "scores")
_HEADING = re.compile(rf"({'|'.join(_KEYS)}|red (?:threes?|3s?))\b\s*[:=]?\s*(.*)", re.IGNORECASE)
_BEFORE_THE_CARDS = ("players", "seats", "rule", "totals")
_GAME_NAMES = frozenset(map(plain_name, GAMES))


class RecordLine(NamedTuple):
    number: int
    key: str
    """What it gives, or for a turn the seat's name."""
    words: str
    called: str = ""
    """What messages call it, for somebody who sees no lines."""

    @property
    def place(self) -> str:
        return self.called or f"line {self.number}"


@dataclass
class TypedDeal:
    headings: list[RecordLine] = field(default_factory=list)
    turns: list[RecordLine] = field(default_factory=list)
    stray: RecordLine | None = None
    """The first line that is neither. Nothing after it is read."""
    is_open: bool = False
    """Whether the last turn is still being made."""
    titles: list[RecordLine] = field(default_factory=list)
    """The lines above the first heading that are none, and are passed over."""

    def all(self, key: str) -> list[RecordLine]:
        return [line for line in self.headings if line.key == key]

    def one(self, key: str) -> RecordLine | None:
        found = self.all(key)
        if len(found) > 1:
            raise InputError(f"{found[1].place}: `{key}` is given twice")
        return found[0] if found else None

    def points(self, key: str) -> tuple[int, int] | None:
        """The `totals` or the `scores`, ours and theirs."""
        if not (line := self.one(key)):
            return None
        with naming(f"{line.place}: {key}"):
            if re.fullmatch(r"-?[1-9],\d{3}", line.words):
                raise InputError(f"{quoted(line.words)} may be one number: put a space between two")
            return parse_totals(line.words)


def typed_deals(text: str) -> Iterator[TypedDeal]:
    """The deals of a record. Each begins with its `format` or its game, or with headings above."""
    deal, is_dealt = TypedDeal(), False
    for line, is_turn in _lines(text):
        if line.key in ("format", "game") and not is_turn and is_dealt:
            above = _headings_of_the_next(deal)
            yield _with_a_game(deal)
            deal, is_dealt = TypedDeal(above), False
        is_remark = not line.key or (is_turn and not begins_with_verb(line.words))
        if is_remark and not (is_dealt or deal.headings):
            deal.titles.append(line)
        elif deal.stray or not line.key:
            deal.stray = deal.stray or line
        else:
            (deal.turns if is_turn else deal.headings).append(line)
            is_dealt = is_dealt or is_turn or line.key == "hand"
    yield _with_a_game(deal)


def has_record_line(text: str, turns_only: bool) -> bool:
    """Whether a text has a turn, or else a game or a hand that is given with no `=`."""
    lines = (" ".join(line.partition("#")[0].split()) for line in text.split("\n"))
    for words in (words[:MAX_LENGTH] for words in lines if words and "=" not in words):
        line, is_turn = _line_of(0, words)
        if is_turn and begins_with_verb(line.words):
            return True
        if not (is_turn or turns_only) and line.key in ("game", "hand"):
            return True
    return False


def _lines(text: str) -> Iterator[tuple[RecordLine, bool]]:
    for number, typed in enumerate(visible(text).split("\n"), 1):
        words = without_comment(" ".join(typed.split())[: MAX_LENGTH + 1])
        if len(words) > MAX_LENGTH:
            raise InputError(f"line {number}: a line may have {MAX_LENGTH:,} characters")
        if words := words.strip():
            yield _line_of(number, words)


def _headings_of_the_next(deal: TypedDeal) -> list[RecordLine]:
    """Take from a deal the headings after its end that can only begin another."""
    end = (deal.turns or deal.all("hand"))[-1].number
    own, moved = list[RecordLine](), list[RecordLine]()
    is_next = False
    for line in deal.headings:
        is_next = is_next or (line.number > end and line.key == "deal")
        begins = bool(deal.turns) and line.number > end and line.key in _BEFORE_THE_CARDS
        (moved if is_next or begins else own).append(line)
    deal.headings = own
    return moved


def _with_a_game(deal: TypedDeal) -> TypedDeal:
    """The deal with a game. If no line names one, its title is taken for a misspelt one."""
    if deal.titles and not deal.all("game"):
        deal.headings.insert(0, deal.titles.pop()._replace(key="game"))
    return deal


def _line_of(number: int, words: str) -> tuple[RecordLine, bool]:
    """Read a line, and say whether it is a turn."""
    if heading := _HEADING.fullmatch(words):
        key = heading[1].lower()
        return RecordLine(number, "red threes" if key.startswith("red") else key, heading[2]), False
    if plain_name(words) in _GAME_NAMES or names_rule_file(words):
        return RecordLine(number, "game", words), False
    name, colon, turn = re.sub(r"^\d+[.)] ", "", words).partition(":")
    if colon:
        return RecordLine(number, seat_word(name), turn), True
    return RecordLine(number, "", words), False


def seat_word(name: str) -> str:
    word = in_latin(name).lower().strip()
    return {"i": ME, "they": "them", "opponent": "them"}.get(word, word)


def rules_and_seats(deal: TypedDeal, folder: Path | None) -> tuple[Rules, tuple[str, ...]]:
    """The rules and the seats' names, from headings that must all be well formed.

    The seats are in the order of play, and one of them is `ME` unless the first is meant.
    """
    for key in ("totals", "scores"):
        deal.points(key)
    for key in ("deal", "hand", "pile"):
        deal.one(key)
    if line := deal.one("format"):
        with naming(line.place):
            if parse_integer(line.words) != FORMAT:
                raise InputError(f"this version reads typed records of format {FORMAT}")
    if not (game := deal.one("game")):
        raise InputError(f"a typed record begins with its game: {listed(GAMES)}")
    names, players, options = _listed_seats(deal), None, dict[str, object]()
    if line := deal.one("players"):
        with naming(line.place):
            players = parse_integer(line.words)
    for line in deal.all("rule"):
        with naming(line.place):
            key, equals, value = line.words.partition("=")
            if not equals:
                raise InputError(f"{quoted(line.words)} should be KEY=VALUE, as in jokers=0")
            options |= parse_options({key: value})
    used = {turn.key for turn in deal.turns}
    players = players or len(names) or (2 if "them" in used else None)
    with naming(game.place):
        rules = rules_beside(game.words, folder, players, options, bool(deal.one("format")))
    if names and len(names) != rules.players:
        raise InputError(f"`seats` has {len(names)} names for {rules.players} players")
    return rules, names or USUAL_SEATS[rules.players]


def titles_of(deal: TypedDeal, names: Sequence[str]) -> tuple[str, ...]:
    """What a page calls each seat: by its name as that was typed, or else by its place."""
    usual = seat_titles(len(names), names.index(ME) if ME in names else 0)
    typed = _typed_names(line) if (line := deal.one("seats")) else names
    return tuple(
        title if name in USUAL_SEATS[len(names)] else own[:1].upper() + own[1:]
        for name, own, title in zip(names, typed, usual, strict=True)
    )


def _typed_names(seats: RecordLine) -> list[str]:
    return [name.strip() for name in seats.words.split("," if "," in seats.words else None)]


def _listed_seats(deal: TypedDeal) -> tuple[str, ...]:
    if not (line := deal.one("seats")):
        return ()
    names = tuple(map(seat_word, _typed_names(line)))
    if len(set(names)) < len(names) or not all(names):
        raise InputError(
            f"{line.place}: each seat needs a name of its own, in {quoted(line.words)}"
        )
    return names
