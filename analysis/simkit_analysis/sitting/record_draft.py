"""A typed record that is being written step by step, and in which any turn can be made anew."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import ClassVar, Self

from simkit.cards import TAKES
from simkit.engine.state import AFTER_TAKE
from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.notation.positions.card_words import read_cards
from simkit.notation.positions.typed_turns import read_orders
from simkit.notation.records.following import Reading
from simkit.notation.records.lines import FORMAT, ME, TypedDeal, rules_and_seats, typed_deals
from simkit.notation.records.reading import best_reading, read_deal
from simkit.notation.records.start import laid_out, seat_called
from simkit.notation.records.writing import rule_settings
from simkit.rules.ruleset import Rules, parse_totals

START = -1  # as the turn that is being written
_BOOKMARK = re.compile(r"^# Being written: turn (-?\d{1,4}), begun by (.*?):(.*)$", re.MULTILINE)
_ASIDE = re.compile(r"^# Set aside: turn (\d{1,4}): (.*\S)", re.MULTILINE)

Lines = Sequence[tuple[str, str]]
"""Each has a heading or a seat's name, and then its words."""


def _only_deal(text: str) -> TypedDeal:
    deal, *more = islice(typed_deals(text), 2)
    if more:
        raise InputError("this holds several deals. It can be reviewed, but not changed here")
    if stray := deal.stray:
        raise InputError(f"line {stray.number}: {quoted(stray.words)} is no turn")
    return deal


def _cards(key: str, words: str, rules: Rules) -> list[int]:
    return read_cards(words, rules.hand_size if key == "hand" else 1)


def _check_headings(deal: TypedDeal, rules: Rules, names: Sequence[str]) -> None:
    """Each must be readable, though the start of the deal need not be whole yet."""
    for key in ("hand", "pile"):
        if line := deal.one(key):
            with naming(f"line {line.number}: {key}"):
                _cards(key, line.words, rules)
    for line in deal.all("red threes"):
        with naming(f"line {line.number}"):
            laid_out(line, names)


def _unnumbered(error: InputError | None) -> str:
    """A person who clicks has no use for a line's number."""
    return re.sub(r"^line \d+: ", "", str(error or ""))


@lru_cache(maxsize=8)  # one click asks for the same reading several times
def _read(text: str, is_open: bool) -> tuple[Reading, str]:
    """The reading of a record, and what stopped it."""
    deal = _only_deal(text)
    deal.is_open = is_open
    try:
        reading, slip = best_reading(deal, None)
    except InputError as error:
        raise InputError(_unnumbered(error)) from None
    return reading, _unnumbered(slip)


@dataclass(frozen=True)
class RecordDraft:
    """Its text holds all of it: comments keep the place, and the half-made turns."""

    FILE: ClassVar[str] = "record.txt"
    headings: Lines
    turns: Lines = ()
    first: str = ""
    """Who began, unless that was the record's own seat."""
    at: int = START
    begun: str = ""
    aside: Mapping[int, str] = field(default_factory=dict)
    """By number, the half-made turns that wait while another is corrected."""

    @classmethod
    def new(cls, rules: Rules) -> Self:
        head = [("format", str(FORMAT)), ("game", rules.game), ("players", str(rules.players))]
        return cls([*head, *(("rule", setting) for setting in rule_settings(rules))])

    @classmethod
    def read(cls, text: str) -> Self:
        """A wrong turn is kept, to be put right. A heading that can't be read is refused."""
        deal, mark = _only_deal(text), _BOOKMARK.search(text)
        rules, names = rules_and_seats(deal, None)
        _check_headings(deal, rules, names)
        turns = [(line.key, line.words.strip()) for line in deal.turns]
        first = turns[0][0] if turns else mark[2] if mark else ""
        headings = [(line.key, line.words) for line in deal.headings]
        if not (
            deal.all("players") or deal.all("seats")
        ):  # or it would hang on the turns, which may change
            headings.append(("players", str(rules.players)))
        aside = {int(turn): words.strip() for turn, words in _ASIDE.findall(text)}
        at = int(mark[1]) if mark else len(turns)
        if mark and at >= 0 and mark[3].strip():
            aside[at] = mark[3].strip()
        draft = cls(headings, turns, names[seat_called(first, names)] if first else "", aside=aside)
        return draft.at_turn(min(at, draft.slip[0])) if deal.all("hand") and at >= 0 else draft

    @property
    def text(self) -> str:
        lines = [f"scores {words}" for words in self.words("scores")]
        if self.begun or not self.at == len(self.turns) > 0:
            first = self.names[self.first_seat]
            lines.append(f"# Being written: turn {self.at}, begun by {first}: {self.begun}")
        lines += [f"# Set aside: turn {turn}: {words}" for turn, words in self.aside.items()]
        return self._text(self.turns) + "".join(f"{line.rstrip()}\n" for line in lines)

    def _text(self, turns: Lines) -> str:
        """Without the scores, which must not stand in the way of a correction."""
        lines = [f"{key} {words}" for key, words in self.headings if key != "scores"]
        return "\n".join([*lines, *(f"{name}: {words}" for name, words in turns)]) + "\n"

    @cached_property
    def _table(self) -> tuple[Rules, tuple[str, ...]]:
        return rules_and_seats(_only_deal(self._text(self.turns)), None)

    @property
    def rules(self) -> Rules:
        return self._table[0]

    @property
    def names(self) -> tuple[str, ...]:
        return self._table[1]

    @property
    def own_seat(self) -> int:
        return seat_called("me", self.names)

    @property
    def first_seat(self) -> int:
        return self.names.index(self.first) if self.first else self.own_seat

    @property
    def mover(self) -> str:
        """Whose turn is being written. A draw of only red threes gives a seat two in a row."""
        if self.at <= 0:
            return self.names[self.first_seat]
        reading, _ = _read(self._text(self.turns), False)
        is_made = self.at < len(reading.turns)
        return self.names[reading.turns[self.at].seat if is_made else reading.table.position.seat]

    def words(self, key: str) -> list[str]:
        return [words for heading, words in self.headings if heading == key]

    def cards(self, key: str) -> list[int]:
        return _cards(key, " ".join(self.words(key)), self.rules)

    def pair(self, key: str) -> tuple[int, int] | None:
        """Our and their `totals` or `scores`, if they are given."""
        return next(map(parse_totals, self.words(key)), None)

    def _laid_out(self) -> list[tuple[str, int, str]]:
        """Each line of red threes, as the seat's name, their number and the line's words."""
        lines = _only_deal(self._text(())).all("red threes")
        laid = [(*laid_out(line, self.names), line.words) for line in lines]
        return [(self.names[seat], len(cards), words) for seat, cards, words in laid]

    def red_threes(self, name: str) -> int:
        """How many a seat was dealt."""
        return sum(count for holder, count, _ in self._laid_out() if holder == name)

    def with_red_threes(self, name: str, count: int) -> Self:
        if count == self.red_threes(name):
            return self
        kept = [words for holder, _, words in self._laid_out() if holder != name]
        return self.with_headings({"red threes": [*kept, f"{name} {count}" if count else ""]})

    def with_headings(self, changes: Mapping[str, Iterable[str]]) -> Self:
        new = {key: [" ".join(words.split()) for words in changes[key] if words] for key in changes}
        new = {key: lines for key, lines in new.items() if lines != self.words(key)}
        kept = [line for line in self.headings if line[0] not in new]
        return replace(self, headings=[*kept, *((key, each) for key in new for each in new[key])])

    def begun_by(self, first: str) -> Self:
        """The turns go round the table with the seat that began."""
        names, step = self.names, self.names.index(first) - self.first_seat
        moved = {name: names[(seat + step) % len(names)] for seat, name in enumerate(names)}
        moved[ME] = moved[names[self.own_seat]]
        turns = [(moved.get(name, name), words) for name, words in self.turns]
        return replace(self, first=first, turns=turns) if step else self

    @property
    def reading(self) -> Reading:
        """Up to the step that is to come."""
        reading, slip = _read(self._text([*self.turns[: self.at], (self.mover, self.begun)]), True)
        if slip:
            raise InputError(slip)
        return reading

    @property
    def slip(self) -> tuple[int, str]:
        """The number of the first turn that can't be so, and why. Else the next turn's number."""
        reading, why = _read(self._text(self.turns), False)
        return len(reading.turns), why

    @cached_property
    def false_scores(self) -> str:
        """Why the cards rule out the scores that are given, if they do."""

        def fault_in(text: str) -> str:
            try:
                return _unnumbered(read_deal(_only_deal(text), Path()).fault)
            except InputError as error:
                return _unnumbered(error)

        fault = fault_in(self.text) if self.words("scores") else ""
        return fault if fault and fault != fault_in(self._text(self.turns)) else ""

    def gone_on(self) -> Self:
        """At the first turn that is wrong or missing. What was begun of this one is dropped."""
        return replace(self, begun="").at_turn(self.slip[0])

    def at_turn(self, turn: int) -> Self:
        """Set any half-made turn aside, and take up as much of that turn's own as still fits."""
        if turn != START and not 0 <= turn <= self.slip[0]:
            raise InputError("an earlier turn must be put right first")
        aside = {**self.aside, **({self.at: self.begun} if self.begun else {})}
        begun = aside.pop(turn, "")
        draft = replace(self, at=turn, begun=begun, aside=aside)
        while turn != START:
            try:
                draft.reading  # noqa: B018
                break
            except InputError:
                if not draft.begun:
                    raise
                draft = draft.step_back()
        return draft

    def step_back(self) -> Self:
        """Without the last step of the half-made turn."""
        return replace(self, begun=self.begun.rpartition(";")[0].strip())

    def after(self, words: str) -> Self:
        """With one more step of the turn. Another seat is taken to have drawn, unless told."""
        verb, mover = read_orders(words, after_the_fact=True)[-1].verb, self.mover
        is_own = mover == self.names[self.own_seat]
        begun = self.begun
        if not (begun or is_own or read_orders(words, after_the_fact=True)[0].verb in TAKES):
            begun = "draw"
        draft = replace(self, begun="; ".join(filter(None, (begun, words))))
        if verb not in ("discard", "done"):
            so_far = draft.reading.begun
            assert so_far
            position = so_far.position
            if position.phase == AFTER_TAKE and (so_far.hand_size or position.turn.buried):
                return draft
        turns = [*self.turns[: self.at], (mover, draft.begun), *self.turns[self.at + 1 :]]
        draft = replace(draft, turns=turns)
        if draft.slip[0] <= self.at:
            raise InputError(draft.slip[1])
        return draft.gone_on()
