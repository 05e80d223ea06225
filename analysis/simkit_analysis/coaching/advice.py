"""The result of `advise`: its rows, and all that it says."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from simkit import defaults
from simkit.inputs.messages import listed
from simkit.judging.judge import Figures
from simkit.judging.outcomes import EVENTS
from simkit.notation.positions.sizes import size_text
from simkit_analysis.coaching.reads import Read, reads_text
from simkit_analysis.coaching.screening import gap_between, over_worlds
from simkit_analysis.document.blocks import (
    Block,
    DataTable,
    Document,
    SmallPrint,
    TableRow,
    Verbatim,
)
from simkit_analysis.document.result import Result
from simkit_analysis.stats.intervals import LEVEL
from simkit_analysis.tables.numbers import Shown, plus_minus

_DETAILS = 4  # ranks and suits, among those whose chances clearly change

FEWEST_WORLDS = 20


class TurnFigures(NamedTuple):
    """A turn's figures as text."""

    win: str
    win_cost: str
    points: str
    cost: str


class RankedTurn(msgspec.Struct, frozen=True):
    """One turn of an advice, with its figures.

    `points` is our score less theirs at the end of the deal, and `win` our chance in the match.
    `cost` and `win_cost` are what the best turn has more of them.
    """

    text: str
    take: str | None
    discard: str | None
    points: float
    low: float
    high: float
    cost: float
    cost_low: float
    cost_high: float
    too_close: bool
    win: float
    win_low: float
    win_high: float
    win_cost: float
    win_cost_low: float
    win_cost_high: float
    plays: list[dict[str, Any]]
    tried: bool
    """Whether the user named it."""
    reason: str | None = None
    """Why it does worse than the best."""
    gist: str | None = None
    """The reason without its figures."""

    def in_words(self, decimals: int = 1) -> TurnFigures:
        """The figures with their ±. `decimals` is for the cost in chances."""
        win_reach = max(self.win_high - self.win, self.win - self.win_low)
        return TurnFigures(
            plus_minus(self.win, win_reach, 1, percent=True),
            plus_minus(self.win_cost, self.win_cost_high - self.win_cost, decimals, percent=True),
            plus_minus(self.points, self.high - self.points, signed=True),
            plus_minus(self.cost, self.cost_high - self.cost),
        )


class Change(msgspec.Struct, frozen=True):
    """The chance of an event after the best turn and after the next, and their difference."""

    event: str
    best: float
    next: float
    change: float
    low: float
    high: float
    is_detail: bool
    """Whether it is about one rank or one suit."""


class Advice(msgspec.Struct, Result, frozen=True):
    """The result of `advise`.

    `position` is the text of a position file, and `considered` counts the turns screened.
    """

    verdict: str
    turns: list[RankedTurn]
    position: str
    considered: int
    worlds: int
    seed: int
    ranked_by: str = "win"
    changes: list[Change] = []
    """What the best turn changes against the next best."""
    notes: list[str] = []
    """Among them is each assumption that was made."""
    reads: list[Read] = []
    policy: str = defaults.JUDGE
    """The player that judged."""
    turn: int | None = None
    """Its number, if the position was taken from a deal."""

    def _fields(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def document(self) -> Document:
        header = ["turn", "wins the match", "cost", "points", "cost", ""]
        rows = [_row(turn, turn is self.turns[0]) for turn in self.turns]
        second = [f"The next best: {turn.reason}" for turn in self.turns[1:2]]
        method = (
            f"Points are our score less theirs for this deal, with {self.policy} playing every "
            f"seat after this turn.\n95% intervals from {self.worlds:,} worlds, seed {self.seed}."
        )
        if self.considered > len(self.turns):
            method += f" Shown are {len(self.turns)} of {self.considered} turns."
        blocks: list[Block] = [
            *([] if self.turn is None else [Verbatim(self.position)]),
            self.verdict,
            DataTable("", header, rows),
            "\n".join([*second, reads_text(self.reads)]),
            _changes_table(self.changes),
            SmallPrint(method),
        ]
        return Document("Advice", blocks=blocks, notes=self.notes)


def _row(turn: RankedTurn, is_best: bool) -> TableRow:
    figures = turn.in_words(2)
    if is_best:
        figures = figures._replace(win_cost="", cost="")
    marks = {"yours": turn.tried, "too close to call": turn.too_close}
    return turn.text, *map(Shown, figures), ", ".join(mark for mark in marks if marks[mark])


def _changes_table(changes: list[Change]) -> DataTable:
    clear = [each for each in changes if each.is_detail and each.low * each.high > 0]
    shown = [each for each in changes if not each.is_detail and each.best + each.next]
    rows: list[TableRow] = [
        (
            each.event,
            Shown(f"{each.best:.0%}"),
            Shown(f"{each.next:.0%}"),
            Shown(plus_minus(100 * each.change, 100 * (each.high - each.change), 1, signed=True))
            if each.change or each.high > each.low
            else Shown("none seen"),
        )
        for each in shown + sorted(clear, key=lambda each: -abs(each.change))[:_DETAILS]
    ]
    title = "What the best turn changes against the next best"
    return DataTable(title, ["the chance that", "best", "next", "change"], rows)


def changes_of(best: Figures, second: Figures) -> list[Change]:
    """How the events' chances differ between two turns, played to the end in the same worlds."""
    pairs = ((name, one, second.events[name]) for name, one in best.events.items())
    return [
        Change(
            name,
            float(one.mean()),
            float(other.mean()),
            *over_worlds(one - other),
            name not in EVENTS,
        )
        for name, one, other in pairs
        if name in EVENTS or one.any() or other.any()
    ]


def _cost(turn: RankedTurn, by_points: bool) -> str:
    if by_points:
        return f"{turn.cost:,.0f} points ({turn.cost_low:,.0f} to {turn.cost_high:,.0f})"
    low, high = 100 * turn.win_cost_low, 100 * turn.win_cost_high
    return f"{turn.win_cost:.2%} of the match ({low:.2f} to {high:.2f})"


def verdict_of(turns: list[RankedTurn], by_points: bool, wins_match: bool) -> str:
    """The advice in a sentence or two. `wins_match` is whether the best turn is sure to."""
    best, *others = turns
    if wins_match:
        verdict = f"The best turn is to {best.text}. That goes out and wins the match."
    elif not others:
        verdict = f"There is only one turn: {best.text}."
    elif close := [turn for turn in others if turn.too_close]:
        rivals = "another" if len(close) == 1 else f"{len(close)} others"
        verdict = (
            f"Too close to call. The best tried is to {best.text}, but {rivals} may be as good."
        )
    else:
        verdict = (
            f"The best turn is to {best.text}. The next best costs {_cost(others[0], by_points)}."
        )
    tried = [turn for turn in turns if turn.tried]
    if len(tried) == 1 and others:
        result = "is the best" if tried[0] is best else f"costs {_cost(tried[0], by_points)}"
        return f"{verdict} Your turn {result}."
    return verdict


def worth_remembering(
    sizes: Mapping[str, Sequence[int]],
    texts: Sequence[str],
    figures: Sequence[Figures],
    by_points: bool,
) -> list[str]:
    """Notes on whether another turn beats the first, and best, in either half of a size's range."""
    if not sizes or len(figures) < 2:
        return []
    best, *others = (each.points if by_points else each.wins for each in figures)
    level, notes, idle = 1 - (1 - LEVEL) / (2 * len(sizes) * len(others)), [], []
    for name, by_version in sizes.items():
        size, found = np.resize(by_version, len(best.end)), []
        for half in (size <= (size.min() + size.max()) // 2, size > (size.min() + size.max()) // 2):
            for text, other in (
                zip(texts[1:], others, strict=True) if half.sum() >= FEWEST_WORLDS else ()
            ):
                gain = gap_between(other.where(half), best.where(half), level)
                found.append((gain.low, gain, text, range(size[half].min(), size[half].max() + 1)))
        if clear := [each for each in found if each[0] > 0]:
            _, gain, text, span = max(clear, key=lambda each: each[0])
            by = (
                f"{plus_minus(gain.value, gain.reach)} points"
                if by_points
                else f"{plus_minus(gain.value, gain.reach, 2, percent=True)} of the match"
            )
            notes.append(
                f"The size of {name} is worth remembering. With {size_text(span)} cards it is "
                f"better to {text}, by {by}."
            )
        else:
            idle.append(name)
    if idle:
        notes.append(
            f"Within these ranges, no other turn is shown to be better "
            f"for any size of {listed(idle)}."
        )
    return notes
