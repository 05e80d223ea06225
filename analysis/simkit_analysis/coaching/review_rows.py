"""The result of a review. Costs, luck and margins are in points, with 95% intervals."""

from typing import Any

import msgspec

from simkit.logs.reading import DealLog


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


class DealReview(msgspec.Struct, frozen=True):
    deal: int
    turns: list[ReviewedTurn]
    seats: list[SeatTotal]
    worlds: int
    seed: int
    notes: list[str]
    log: DealLog

    def data(self) -> dict[str, Any]:
        """What `simkit review --json` prints."""
        fields = msgspec.structs.asdict(self)
        del fields["log"]
        data: dict[str, Any] = msgspec.to_builtins(fields)
        return data
