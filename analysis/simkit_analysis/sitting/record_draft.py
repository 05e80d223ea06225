"""A typed record that is being written step by step, and in which any turn can be made anew."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice, takewhile, zip_longest
from pathlib import Path
from typing import Self

from simkit.cards import TAKES
from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.inputs.text import visible
from simkit.notation.card_words import read_cards
from simkit.notation.logs.transcript import check_scores
from simkit.notation.model import Order
from simkit.notation.orders import without_comment
from simkit.notation.records.following import RecordFollower
from simkit.notation.records.lines import (
    FORMAT,
    ME,
    RecordLine,
    TypedDeal,
    rules_and_seats,
    titles_of,
    typed_deals,
)
from simkit.notation.records.reading import best_reading, read_deal
from simkit.notation.records.start import laid_out, seat_called
from simkit.notation.records.writing import rule_settings
from simkit.notation.telling import orders_text
from simkit.rules.ruleset import Rules

START = -1  # as the turn that is being written
_BOOKMARK = re.compile(r"^# Being written: turn (-?\d{1,4}), begun by (.*?):(.*)$", re.MULTILINE)
_ASIDE = re.compile(r"^# Set aside: turn (\d{1,4}): (.*\S)", re.MULTILINE)


def _only_deal(text: str) -> TypedDeal:
    deal, *more = islice(typed_deals(text), 2)
    if more:
        raise InputError("this holds several deals. It can be reviewed, but not changed here")
    if stray := deal.stray:
        raise InputError(f"{stray.place}: {quoted(stray.words)} is no turn")
    return deal


def _cards(key: str, words: str, rules: Rules) -> list[int]:
    return read_cards(words, rules.hand_size if key == "hand" else 1)


def _check_headings(deal: TypedDeal, rules: Rules, names: Sequence[str]) -> None:
    """Refuse a heading that can't be read, though the start of the deal need not be whole yet."""
    for key in ("hand", "pile"):
        if line := deal.one(key):
            with naming(f"{line.place}: {key}"):
                _cards(key, line.words, rules)
    for line in deal.all("red threes"):
        with naming(line.place):
            laid_out(line, names)


@lru_cache(maxsize=8)  # one click asks for the same reading several times
def _read(
    headings: tuple[RecordLine, ...], turns: tuple[RecordLine, ...], is_open: bool
) -> tuple[RecordFollower, str]:
    """The reading of a record, and what stopped it."""
    reading, slip = best_reading(TypedDeal(list(headings), list(turns), is_open=is_open), None)
    return reading, str(slip or "")


@dataclass(frozen=True)
class RecordDraft:
    """A record's lines as they were typed, and the place at which it is being written.

    Its text holds all of it, since comments keep the place and the half-made turns.
    """

    lines: tuple[str, ...]
    first: str = ""
    """Who began, unless that was the record's own seat."""
    at: int = START
    begun: str = ""
    aside: Mapping[int, str] = field(default_factory=dict)
    """By number, the half-made turns that wait while another is corrected."""

    @classmethod
    def new(cls, rules: Rules) -> Self:
        head = f"format {FORMAT}", f"game {rules.game}", f"players {rules.players}"
        return cls((*head, *(f"rule {setting}" for setting in rule_settings(rules))))

    @classmethod
    def read(cls, text: str) -> Self:
        """Read a record. A wrong turn is kept, to be put right, but a bad heading is refused."""
        text = re.sub(r"\r\n?", "\n", visible(text))
        deal, mark = _only_deal(text), _BOOKMARK.search(text)
        rules, names = rules_and_seats(deal, None)
        _check_headings(deal, rules, names)
        if deal.all("hand") and not (mark and int(mark[1]) == START):
            best_reading(replace(deal, turns=[]), None)  # which names the line of a wrong start
        first = deal.turns[0].key if deal.turns else mark[2] if mark else ""
        aside = {int(turn): words.strip() for turn, words in _ASIDE.findall(text)}
        at = int(mark[1]) if mark else len(deal.turns)
        if mark and at >= 0 and mark[3].strip():
            aside[at] = mark[3].strip()
        lines = (
            line
            for line in text.rstrip().split("\n")
            if not (_BOOKMARK.match(line) or _ASIDE.match(line))
        )
        draft = cls(tuple(lines), names[seat_called(first, names)] if first else "", aside=aside)
        if not (deal.all("players") or deal.all("seats")):  # or the turns would decide the table
            draft = draft.with_headings({"players": [str(rules.players)]})
        return draft.at_turn(min(at, draft.slip[0])) if deal.all("hand") and at >= 0 else draft

    @property
    def text(self) -> str:
        lines = list(self.lines)
        if self.begun or not self.at == len(self.turns) > 0:
            first = self.names[self.first_seat]
            lines.append(f"# Being written: turn {self.at}, begun by {first}: {self.begun}")
        lines += [f"# Set aside: turn {turn}: {words}" for turn, words in self.aside.items()]
        return "".join(f"{line.rstrip()}\n" for line in lines)

    @cached_property
    def deal(self) -> TypedDeal:
        """The lines, which messages call by their turns and not by their numbers."""
        deal = _only_deal("\n".join(self.lines))
        headings = [
            line._replace(called="the scores" if line.key == "scores" else "the start")
            for line in deal.headings
        ]
        return TypedDeal(
            headings, [line._replace(called=f"turn {n}") for n, line in enumerate(deal.turns)]
        )

    @property
    def turns(self) -> list[RecordLine]:
        return self.deal.turns

    def _read(
        self, turns: Sequence[RecordLine], is_open: bool = False
    ) -> tuple[RecordFollower, str]:
        return _read(tuple(self.deal.headings), tuple(turns), is_open)

    def _with_line(self, line: RecordLine, words: str | None) -> Self:
        """The draft with other words on a line, or with none. Any comment on it stays."""
        typed = self.lines[line.number - 1]
        comment = typed[len(without_comment(typed).rstrip()) :]
        new = f"{words}{comment}" if words else comment.strip()
        above, below = self.lines[: line.number - 1], self.lines[line.number :]
        return replace(self, lines=(*above, *filter(None, [new]), *below))

    def _with_new_line(self, words: str, before: Iterable[RecordLine]) -> Self:
        """The draft with a line above the first of these, or else at the end."""
        at = next((line.number - 1 for line in before), len(self.lines))
        return replace(self, lines=(*self.lines[:at], words, *self.lines[at:]))

    @cached_property
    def _table(self) -> tuple[Rules, tuple[str, ...]]:
        return rules_and_seats(self.deal, None)

    @property
    def rules(self) -> Rules:
        return self._table[0]

    @property
    def names(self) -> tuple[str, ...]:
        return self._table[1]

    @property
    def titles(self) -> dict[str, str]:
        """What a page calls the seat of each name."""
        titles = titles_of(self.deal, self.names)
        return {ME: titles[self.own_seat], **dict(zip(self.names, titles, strict=True))}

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
        reading, _ = self._read(self.turns)
        is_made = self.at < len(reading.turns)
        return self.names[reading.turns[self.at].seat if is_made else reading.table.position.seat]

    def words(self, key: str) -> list[str]:
        return [line.words for line in self.deal.all(key)]

    def cards(self, key: str) -> list[int]:
        return _cards(key, " ".join(self.words(key)), self.rules)

    def pair(self, key: str) -> tuple[int, int] | None:
        """Our and their `totals` or `scores`, if they are given."""
        return self.deal.points(key)

    def _laid_out(self) -> list[tuple[str, int, str]]:
        """Each line of red threes, as the seat's name, their number and the line's words."""
        laid = [(*laid_out(line, self.names), line.words) for line in self.deal.all("red threes")]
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
        """The draft with these words on the lines of each heading."""
        draft = self
        for key, new in changes.items():
            pairs = list(zip_longest(draft.deal.all(key), filter(None, new)))
            for line, words in reversed(pairs):  # so that the lines above keep their numbers
                if not line:
                    below = () if key == "scores" else draft.turns
                    draft = draft._with_new_line(f"{key} {words}", below)
                elif words != line.words:
                    draft = draft._with_line(line, words and f"{key} {words}")
        return draft

    def begun_by(self, first: str) -> Self:
        """The draft with another seat to begin. The turns go round the table with it."""
        names, step = self.names, self.names.index(first) - self.first_seat
        moved = {name: names[(seat + step) % len(names)] for seat, name in enumerate(names)}
        moved[ME], draft = moved[names[self.own_seat]], self
        for line in self.turns if step else ():
            draft = draft._with_line(line, f"{moved.get(line.key, line.key)}:{line.words}")
        return replace(draft, first=first) if step else self

    @property
    def reading(self) -> RecordFollower:
        """The reading up to the step that is to come."""
        begun = RecordLine(len(self.lines) + 1, self.mover, self.begun, f"turn {self.at}")
        reading, slip = self._read([*self.turns[: self.at], begun], True)
        if slip:
            raise InputError(slip)
        return reading

    @property
    def slip(self) -> tuple[int, str]:
        """The number of the first turn that can't be so, and why. Else the next turn's number."""
        reading, why = self._read(self.turns)
        return len(reading.turns), why

    @cached_property
    def false_scores(self) -> str:
        """Why the cards rule out the scores that are given, if they do."""
        try:
            reading, slip = self._read(self.turns)
            if not slip:
                check_scores(reading.log, reading.table)
        except InputError as error:
            return str(error)
        return ""

    @property
    def fault(self) -> str:
        """What would cut a review short."""
        try:
            return str(read_deal(self.deal, Path()).fault or "")
        except InputError as error:
            return str(error)

    def gone_on(self) -> Self:
        """The draft at its first wrong or missing turn. What was begun of this one is dropped."""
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

    def with_turn_before(self, turn: int) -> Self:
        """The draft at a new, empty turn above this one.

        Above the first, it is that of the seat before.
        """
        mover = self.at_turn(turn).mover if turn else self.names[self.first_seat - 1]
        draft = self._with_new_line(f"{mover}:", self.turns[turn:])._renumbered(turn, 1)
        return (draft._reseated(turn + 1) if turn else replace(draft, first=mover)).at_turn(turn)

    def without_turn(self, turn: int) -> Self:
        """The draft without a turn. Without the first, the deal is begun by the next seat."""
        draft = self._with_line(self.turns[turn], None)._renumbered(turn, -1)
        if turn or not draft.turns:
            return draft._reseated(turn).gone_on()
        return replace(draft, first=self.names[(self.first_seat + 1) % len(self.names)]).gone_on()

    def _renumbered(self, turn: int, step: int) -> Self:
        """The draft with all half-made turns set aside, and those from `turn` on moved a step."""
        waiting = {**self.aside, self.at: self.begun}
        aside = {
            at + step * (at >= turn): words
            for at, words in waiting.items()
            if words and (at, step) != (turn, -1)
        }
        return replace(self, begun="", aside=aside)

    def _reseated(self, start: int) -> Self:
        """The draft with the others' turns from `start` to the person's next passed round.

        Clicks give each turn to the next seat, so one that is missed or doubled shifts the rest.
        """
        own, names, draft = (ME, self.names[self.own_seat]), self.names, self
        before = self.turns[start - 1].key if start else names[self.first_seat - 1]
        theirs = list(takewhile(lambda line: line.key not in own, self.turns[start:]))
        seat = names.index(before) if before in names else self.own_seat
        seats = [names[(seat + step + 1) % len(names)] for step in range(len(theirs))]
        for line, name in () if own[1] in seats else zip(theirs, seats, strict=True):
            draft = draft._with_line(line, f"{name}:{line.words}") if name != line.key else draft
        return draft

    def step_back(self) -> Self:
        """The draft without the last step of the half-made turn."""
        return replace(self, begun=self.begun.rpartition(";")[0].strip())

    def after(self, *orders: Order) -> Self:
        """The draft with more steps of the turn.

        Another seat is taken to have drawn, unless told.
        """
        mover = self.mover
        if not (self.begun or mover == self.names[self.own_seat] or orders[0].kind in TAKES):
            orders = Order("stock"), *orders
        draft = replace(self, begun="; ".join(filter(None, (self.begun, orders_text(orders)))))
        begun = draft.reading.begun
        if begun and not begun.has_ended and (begun.hand_size or begun.position.turn.buried):
            return draft
        if self.at < len(self.turns):
            draft = draft._with_line(self.turns[self.at], f"{mover}: {draft.begun}")
        else:
            end = max((line.number for line in self.turns), default=0)
            below = (line for line in self.deal.all("scores") if line.number > end)
            draft = draft._with_new_line(f"{mover}: {draft.begun}", below)
        if draft.slip[0] <= self.at:
            raise InputError(draft.slip[1])
        return draft.gone_on()
