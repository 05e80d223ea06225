"""The result of a review. Costs, luck and margins are in points, with 95% intervals."""

from typing import Any

import msgspec

from simkit.notation.logs.reading import DealLog

GRADES = {"blunder": 250, "mistake": 80, "slip": 0}
"""Each with the least cost that earns it."""


class ReviewedTurn(msgspec.Struct, frozen=True):
    """A turn that had a choice. `margin` is what its side could expect of the deal after it."""

    turn: int
    seat: int
    played: str
    best: str
    cost: float
    cost_low: float
    cost_high: float
    mistake: bool
    for_match: bool
    """Whether the deal might end the match, so that `cost` is a lost chance of winning it."""
    margin: float
    margin_low: float
    margin_high: float
    grade: str | None = None
    """One of `GRADES`, if it is a `mistake`."""
    reason: str | None = None
    hand: str = ""
    """Before the take."""
    drew: str = ""


class SeatTotal(msgspec.Struct, frozen=True):
    seat: int
    cost: float
    cost_low: float
    cost_high: float
    luck: float
    luck_low: float
    luck_high: float
    choices: int
    mistakes: int


class Entry(msgspec.Struct, frozen=True):
    """A line of the account."""

    item: str
    points: float
    low: float
    high: float


class Account(msgspec.Struct, frozen=True):
    """The `entries` add up to the `margin` by which `side` won the deal."""

    side: int
    margin: int
    entries: list[Entry]


class DealReview(msgspec.Struct, frozen=True):
    deal: int
    turns: list[ReviewedTurn]
    seats: list[SeatTotal]
    worlds: int
    seed: int
    notes: list[str]
    log: DealLog
    account: Account | None = None
    """None unless the scores are known."""

    @property
    def mistakes(self) -> list[ReviewedTurn]:
        """The biggest first."""
        return sorted((row for row in self.turns if row.mistake), key=lambda row: -row.cost)

    def data(self) -> dict[str, Any]:
        """What `simkit review --json` prints."""
        fields = msgspec.structs.asdict(self)
        del fields["log"]
        data: dict[str, Any] = msgspec.to_builtins(fields)
        return data
