"""A typed record that is being written step by step, and in which any turn can be made anew."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import ClassVar, Self

from simkit.cards import TAKES
from simkit.engine.state import AFTER_TAKE
from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.positions.card_words import plain_words, read_cards
from simkit.positions.typed_turns import read_orders
from simkit.records.following import Reading
from simkit.records.lines import FORMAT, TypedDeal, rules_and_seats, typed_deals
from simkit.records.reading import best_reading
from simkit.records.start import A_RED_THREE, laid_out, seat_called
from simkit.records.writing import rule_settings
from simkit.rules.ruleset import Rules

START = -1  # as the turn that is being written
_BOOKMARK = re.compile(r"^# Being written: turn (-?\d{1,4}), begun by (.*?):(.*)$", re.MULTILINE)

Lines = Sequence[tuple[str, str]]
"""Each has a heading or a seat's name, and then its words."""


def _only_deal(text: str) -> TypedDeal:
    deal, *more = islice(typed_deals(text), 2)
    if more:
        raise InputError("this holds several deals. It can be reviewed, but not changed here")
    if stray := deal.stray:
        raise InputError(f"line {stray.number}: {quoted(stray.words)} is no turn")
    return deal


@dataclass(frozen=True)
class RecordDraft:
    """Its text holds all of it: a comment keeps the place, and the half-made turn."""

    FILE: ClassVar[str] = "record.txt"
    headings: Lines
    turns: Lines = ()
    first: str = ""
    """Who began, unless that was the record's own seat."""
    at: int = START
    begun: str = ""

    @classmethod
    def new(cls, rules: Rules) -> Self:
        head = [("format", str(FORMAT)), ("game", rules.game), ("players", str(rules.players))]
        return cls([*head, *(("rule", setting) for setting in rule_settings(rules))])

    @classmethod
    def read(cls, text: str) -> Self:
        deal, mark = _only_deal(text), _BOOKMARK.search(text)
        _, names = rules_and_seats(deal, None)
        turns = [(line.key, line.words.strip()) for line in deal.turns]
        first = turns[0][0] if turns else mark[2] if mark else ""
        headings = [(line.key, line.words) for line in deal.headings]
        draft = cls(headings, turns, names[seat_called(first, names)] if first else "")
        if not deal.all("hand") or (mark and int(mark[1]) < 0):
            return draft.checked()
        draft = draft.gone_on()
        if mark and int(mark[1]) <= draft.at:
            return replace(draft, at=int(mark[1]), begun=mark[3].strip()).checked()
        return draft

    @property
    def text(self) -> str:
        is_plain = self.at == len(self.turns) > 0 and not self.begun
        mark = f"# Being written: turn {self.at}, begun by {self.mover(0)}: {self.begun}"
        return self._text(self.turns) + ("" if is_plain else f"{mark.rstrip()}\n")

    def _text(self, turns: Lines) -> str:
        lines = [f"{key} {words}" for key, words in self.headings if key != "scores"]
        lines += [f"{name}: {words}" for name, words in turns]
        lines += [f"{key} {words}" for key, words in self.headings if key == "scores"]
        return "\n".join(lines) + "\n"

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

    def mover(self, turn: int) -> str:
        first = self.names.index(self.first) if self.first else self.own_seat
        return self.names[(first + turn) % len(self.names)]

    def words(self, key: str) -> list[str]:
        return [words for heading, words in self.headings if heading == key]

    def cards(self, key: str) -> list[int]:
        return read_cards(A_RED_THREE.sub("3H", plain_words(" ".join(self.words(key)))))

    def red_threes(self, name: str) -> int:
        """How many a seat was dealt."""
        lines = _only_deal(self._text(())).all("red threes")
        laid = (laid_out(line, self.names, Counter()) for line in lines)
        return sum(len(cards) for seat, cards in laid if self.names[seat] == name)

    def with_headings(self, changes: Mapping[str, Iterable[str]]) -> Self:
        kept = [line for line in self.headings if line[0] not in changes]
        new = [(key, " ".join(words.split())) for key, lines in changes.items() for words in lines]
        return replace(self, headings=[*kept, *(line for line in new if line[1])])

    def _read(self, turns: Lines, is_open: bool = False) -> tuple[Reading, str]:
        """And what stopped the reading. A person who clicks has no use for a line's number."""
        deal = _only_deal(self._text(turns))
        deal.is_open = is_open
        try:
            reading, slip = best_reading(deal, None)
        except InputError as error:
            raise InputError(re.sub(r"^line \d+: ", "", str(error))) from None
        return reading, re.sub(r"^line \d+: ", "", str(slip or ""))

    @cached_property
    def reading(self) -> Reading:
        """Up to the step that is to come."""
        reading, slip = self._read(
            [*self.turns[: self.at], (self.mover(self.at), self.begun)], True
        )
        if slip:
            raise InputError(slip)
        return reading

    @cached_property
    def slip(self) -> tuple[int, str]:
        """The number of the first turn that can't be so, and why. Else the next turn's number."""
        reading, why = self._read(self.turns)
        return len(reading.turns), why

    def checked(self) -> Self:
        if self.at == START:
            self.cards("hand"), self.cards("pile"), self.rules
        else:
            self.reading  # noqa: B018
        return self

    def gone_on(self) -> Self:
        """At the first turn that is wrong or missing."""
        return self.at_turn(self.slip[0])

    def at_turn(self, turn: int) -> Self:
        if turn != START and not 0 <= turn <= self.slip[0]:
            raise InputError("an earlier turn must be put right first")
        draft = replace(self, at=turn, begun="")
        if turn != START:
            vars(draft)["slip"] = self.slip  # the turns are the same, and reading them takes time
        return draft.checked()

    def after(self, words: str) -> Self:
        """With one more step of the turn. Another seat is taken to have drawn, unless told."""
        verb, mover = read_orders(words, after_the_fact=True)[-1].verb, self.mover(self.at)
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
