"""The rows of an advice, and its sentences."""

from typing import Any

import msgspec

from simkit.judging.events import EVENTS
from simkit.judging.judge import Figures
from simkit_analysis.coaching.screening import over_worlds


class RankedTurn(msgspec.Struct, frozen=True):
    """`points` is our score less theirs at the end of the deal, and `win` our chance in the match.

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


def changes_of(best: Figures, second: Figures) -> list[Change]:
    """From two turns in the same worlds, played to the end."""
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
