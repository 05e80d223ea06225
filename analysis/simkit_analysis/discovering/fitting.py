"""Fitting a card to a teacher's points: line by line, and then by changing one line at a time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np

from simkit.learning.watching import SPAN
from simkit.runs.workers.jobs import Threads
from simkit.runs.workers.pool import result_of
from simkit_analysis.discovering.choices import Decisions
from simkit_analysis.discovering.plan import Card, Line
from simkit_analysis.discovering.terms import ALWAYS, SITUATIONS, condition_of, terms_of

MAX_FACTS = 3
PRICE_OF_A_FACT = 1.5
"""The points a deal that a further fact in a line must gain, to be worth remembering."""
PAIRS_A_JOB = 128
NEARLY = 0.99  # of the best gain, within which middling points are preferred

_SITUATIONS = list(SITUATIONS)


def burden(card: Iterable[Line]) -> float:
    """What a card costs to remember, in points a deal."""
    return PRICE_OF_A_FACT * sum(len(terms_of(line.condition)) for line in card)


def without(card: Card, line: Line) -> Card:
    return tuple(each for each in card if each != line)


class Fitter:
    """Judges cards by what the teacher gives their choices."""

    def __init__(self, choices: Mapping[str, Decisions], pool: Threads) -> None:
        self.choices, self._pool = choices, pool
        self._found: dict[tuple[str, Card], list[tuple[float, Line]]] = {}

    def worth(self, card: Card) -> float:
        return sum(each.worth(card) for each in self.choices.values()) - burden(card)

    def fitted(self, card: Card, size: int) -> Card:
        """A card of at most so many lines, grown or cut from this one."""
        while len(card) > size:
            card = self.shorter(card)
        for _ in range(2):
            while len(card) < size and (lines := self.best_lines(card)):
                card = self._with_best_points((*card, lines[0]))
            for line in card:
                rest = without(card, line)
                # A teacher never does without a part, so it can't say how much that would cost.
                is_last = all(each.part != line.part for each in rest)
                lines = [x for x in self.best_lines(rest) if x.part == line.part or not is_last]
                card = max(
                    card, (*rest, *lines[:1]) if lines or not is_last else card, key=self.worth
                )
        return self._with_best_points(card)

    def shorter(self, card: Card) -> Card:
        """The card without the line that the teacher would miss least."""
        return max((without(card, line) for line in card), key=self.worth)

    def neighbours(self, card: Card, others: int) -> list[Card]:
        """Cards that differ in one line: in its points, or by one of so many in its place."""
        found: list[Card] = []
        for line in card:
            rest = without(card, line)
            found += [
                (*rest, line._replace(points=line.points + step))
                for step in (-1, 1, -3, 3)
                if 0 < abs(line.points + step) <= SPAN
            ]
            found += [(*rest, other) for other in self.best_lines(rest)[: others + 1]]
        by_play = {self._play_of(each): each for each in reversed([card, *found])}
        return [each for each in reversed(by_play.values()) if each != card]

    def plainest(self, card: Card) -> Card:
        """The card with points as near 0 as they can be without changing any choice."""
        play, lines = self._play_of(card), list(card)
        for at in [*range(len(lines))] * SPAN:
            smaller = lines[at]._replace(points=lines[at].points - int(np.sign(lines[at].points)))
            if self._play_of((*lines[:at], smaller, *lines[at + 1 :])) == play:
                lines[at] = smaller
        return tuple(line for line in lines if line.points)

    def _play_of(self, card: Card) -> int:
        return hash(b"".join(each.chosen(card).tobytes() for each in self.choices.values()))

    def _with_best_points(self, card: Card) -> Card:
        for at, line in enumerate(card):
            points = sorted(range(-SPAN, SPAN + 1), key=lambda each: abs(each - line.points))
            tried = (
                (*card[:at], line._replace(points=each), *card[at + 1 :])
                for each in [line.points, *filter(None, points[1:5])]
            )
            card = max(tried, key=self.choices[line.part].worth)
        return card

    def best_lines(self, card: Card) -> list[Line]:
        """The lines that would gain most, best first, and no two about the same options."""
        found = []
        for part, choices in self.choices.items():
            own = tuple(sorted(line for line in card if line.part == part))
            if (part, own) not in self._found:
                self._found[part, own] = self._search(choices, own)
            found += self._found[part, own]
        return [line for gain, line in sorted(found, reverse=True) if gain > 0]

    def _search(self, choices: Decisions, card: Card) -> list[tuple[float, Line]]:
        pairs, lines = choices.pairs, partial(self._lines, choices, card)
        jobs = [pairs[at : at + PAIRS_A_JOB] for at in range(0, len(pairs), PAIRS_A_JOB)]
        choices.gains(card, [])  # which works out what the threads share
        futures = [self._pool.submit(lambda job=job: [*lines(job, ALWAYS)]) for job in jobs]
        found = sorted((each for future in futures for each in result_of(future)), reverse=True)[:8]
        for place, (_, line, pair, situation) in enumerate(found):
            if situation != ALWAYS and len(terms_of(line.condition)) < MAX_FACTS:
                found[place] = max([found[place], *lines([pair], situation)])
        return [(gain, line) for gain, line, *_ in found]

    def _lines(
        self, choices: Decisions, card: Card, pairs: list[tuple[str, str]], within: str
    ) -> Iterator[tuple[float, Line, tuple[str, str], str]]:
        """For each pair of terms its best line, with the gain, the pair and the situation."""
        taken = {line.condition for line in card}
        for pair, gains in zip(pairs, choices.gains(card, pairs, within), strict=True):
            most = gains.max(axis=0) - PRICE_OF_A_FACT * (np.arange(len(_SITUATIONS)) > 0)
            for at in np.argsort(-most, kind="stable").tolist():
                condition = condition_of([*pair, within, _SITUATIONS[at]])
                facts = [re.findall(r"[a-z_]+", term)[-1] for term in terms_of(condition)]
                if condition not in taken and len(set(facts)) == len(facts):
                    near = np.flatnonzero(gains[:, at] >= NEARLY * gains[:, at].max()) - SPAN
                    # Middling points leave room for later lines on both sides.
                    points = int(min(near, key=lambda each: abs(abs(each) - SPAN // 3), default=0))
                    line = Line(choices.part, condition, points)
                    if points:
                        yield (
                            float(gains[:, at].max()) - burden([line]),
                            line,
                            pair,
                            _SITUATIONS[at],
                        )
                    break
