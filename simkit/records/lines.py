"""The lines of a typed record, sorted into deals. Its turns are left as they were typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from simkit.errors import InputError
from simkit.inputs.messages import listed, naming, quoted
from simkit.inputs.values import parse_integer, plain_name
from simkit.positions.card_words import plain_words
from simkit.positions.position_file import names_rule_file, rules_beside
from simkit.rules.presets import GAMES
from simkit.rules.ruleset import Rules, parse_options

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
_COMMENT = re.compile(r"^\s*#.*|#(?!\d).*")  # `#3` names a meld


class Line(NamedTuple):
    number: int
    key: str
    """What it gives, or for a turn the seat's name."""
    words: str


@dataclass
class TypedDeal:
    headings: list[Line] = field(default_factory=list)
    turns: list[Line] = field(default_factory=list)
    stray: Line | None = None
    """The first line that is neither. Nothing after it is read."""
    is_open: bool = False
    """Whether the last turn is still being made."""

    def all(self, key: str) -> list[Line]:
        return [line for line in self.headings if line.key == key]

    def one(self, key: str) -> Line | None:
        found = self.all(key)
        if len(found) > 1:
            raise InputError(f"line {found[1].number}: `{key}` is given twice")
        return found[0] if found else None


def typed_deals(text: str) -> Iterator[TypedDeal]:
    """Each begins with its `format` or its game."""
    deal = TypedDeal()
    for number, typed in enumerate(text.split("\n"), 1):
        if not (words := " ".join(_COMMENT.sub("", typed).split())):
            continue
        line, is_turn = _line_of(number, words)
        if line.key in ("format", "game") and not is_turn and (deal.turns or deal.all("hand")):
            yield deal
            deal = TypedDeal()
        if not (line.key or deal.headings):
            line = line._replace(key="game")
        if deal.stray or not line.key:
            deal.stray = deal.stray or line
        else:
            (deal.turns if is_turn else deal.headings).append(line)
    yield deal


def _line_of(number: int, words: str) -> tuple[Line, bool]:
    if heading := _HEADING.fullmatch(words):
        key = heading[1].lower()
        return Line(number, "red threes" if key.startswith("red") else key, heading[2]), False
    if plain_name(words) in map(plain_name, GAMES) or names_rule_file(words):
        return Line(number, "game", words), False
    name, colon, turn = re.sub(r"^\d+[.)] ", "", words).partition(":")
    return Line(number, seat_word(name) if colon else "", turn if colon else words), bool(colon)


def seat_word(name: str) -> str:
    word = plain_words(name).strip()
    return {"i": ME, "they": "them", "opponent": "them"}.get(word, word)


def rules_and_seats(deal: TypedDeal, folder: Path | None) -> tuple[Rules, tuple[str, ...]]:
    """The seats are in the order of play, and one of them is `ME` unless the first is meant."""
    if line := deal.one("format"):
        with naming(f"line {line.number}"):
            if parse_integer(line.words) != FORMAT:
                raise InputError(f"this version reads typed records of format {FORMAT}")
    if not (game := deal.one("game")):
        raise InputError(f"a typed record begins with its game: {listed(GAMES)}")
    names, players, options = _listed_seats(deal), None, dict[str, object]()
    if line := deal.one("players"):
        with naming(f"line {line.number}"):
            players = parse_integer(line.words)
    for line in deal.all("rule"):
        with naming(f"line {line.number}"):
            key, equals, value = line.words.partition("=")
            if not equals:
                raise InputError(f"{quoted(line.words)} should be KEY=VALUE, as in jokers=0")
            options |= parse_options({key: value})
    used = {turn.key for turn in deal.turns}
    players = players or len(names) or (2 if "them" in used else None)
    with naming(f"line {game.number}"):
        rules = rules_beside(game.words, folder, players, options, bool(deal.one("format")))
    if names and len(names) != rules.players:
        raise InputError(f"`seats` has {len(names)} names for {rules.players} players")
    return rules, names or USUAL_SEATS[rules.players]


def _listed_seats(deal: TypedDeal) -> tuple[str, ...]:
    if not (line := deal.one("seats")):
        return ()
    names = tuple(map(seat_word, line.words.split("," if "," in line.words else None)))
    if len(set(names)) < len(names) or not all(names):
        raise InputError(f"line {line.number}: each seat needs a name of its own")
    return names
