"""The result of a review. Costs, luck and margins are in points, with 95% intervals."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from simkit.cards import side_of
from simkit.notation.model import DealLog
from simkit.notation.telling import Step, steps_text
from simkit_analysis.coaching.screening import summed
from simkit_analysis.document.blocks import (
    Block,
    DataTable,
    Document,
    SmallPrint,
    TableRow,
    Verbatim,
)
from simkit_analysis.document.result import Result
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.numbers import Shown, plus_minus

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
    gist: str | None = None
    """The reason without its figures."""
    hinted: bool = False
    """Whether it made a choice that a hint gave. That choice costs nothing."""
    played_steps: Sequence[Step] = ()
    best_steps: Sequence[Step] = ()
    """The parts of `played` and of `best`."""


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


class AccountEntry(msgspec.Struct, frozen=True):
    """A line of the account."""

    item: str
    points: float
    low: float
    high: float


class Account(msgspec.Struct, frozen=True):
    """The `entries` add up to the `margin` by which `side` won the deal."""

    side: int
    margin: int
    entries: list[AccountEntry]


class DealReview(msgspec.Struct, Result, frozen=True):
    deal: int
    turns: list[ReviewedTurn]
    seats: list[SeatTotal]
    worlds: int
    seed: int
    notes: list[str]
    log: DealLog
    account: Account | None = None
    """None unless the scores are known."""
    titles: tuple[str, ...] = ()
    """What a typed record calls each seat."""
    own_notes: Sequence[str] = ()
    """Those of the notes that are on this deal, and not on its rules or its judge."""

    @property
    def mistakes(self) -> list[ReviewedTurn]:
        """The turns that were mistakes, the biggest first."""
        return sorted((row for row in self.turns if row.mistake), key=lambda row: -row.cost)

    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = msgspec.structs.asdict(self) | {"report": None}
        del fields["log"], fields["titles"], fields["own_notes"]
        fields["turns"] = [msgspec.structs.asdict(row) for row in self.turns]
        for row in fields["turns"]:
            del row["played_steps"], row["best_steps"]
        return fields

    def document(self) -> Document:
        choices: list[TableRow] = [
            (
                Shown(str(row.turn)),
                Shown(str(row.seat)),
                _brief(row.played_steps),
                "" if row.best == row.played else _brief(row.best_steps),
                _cost(row) if row.cost or row.best != row.played else "",
                row.grade or "",
            )
            for row in self.turns
        ]
        totals = [
            (
                *(Shown(str(count)) for count in (seat.seat, seat.choices, seat.mistakes)),
                _cost(seat),
                Shown(plus_minus(seat.luck, seat.luck_high - seat.luck, signed=True)),
            )
            for seat in self.seats
        ]
        method = f"In points, with 95% intervals from {self.worlds:,} worlds, seed {self.seed}."
        if any(row.for_match for row in self.turns):
            method += (
                "\nThis deal could end the match, so a cost is the lost chance of winning it, "
                "in points."
            )
        header = ["turn", "seat", "played", "best, if another", "cost", ""]
        blocks: list[Block] = [
            *map(_mistake_text, self.mistakes),
            DataTable("Every choice", header, choices),
            DataTable("", ["seat", "choices", "mistakes", "cost", "luck"], totals),
            *([_account_table(self.account)] if self.account else []),
            SmallPrint(method),
        ]
        return Document("A review", [f"Deal {self.deal}"], blocks=blocks, notes=self.notes)


def _brief(steps: Sequence[Step]) -> str:
    return steps_text(steps, short_draw=True)


def total_cost(rows: Iterable[ReviewedTurn | SeatTotal]) -> Estimate:
    return summed([Estimate(row.cost, row.cost_low, row.cost_high) for row in rows])


def _cost(row: ReviewedTurn | SeatTotal) -> Shown:
    return Shown(plus_minus(row.cost, row.cost_high - row.cost))


def _mistake_text(row: ReviewedTurn) -> Verbatim:
    drew = f", and drew {row.drew}" if row.drew else ""
    return Verbatim(
        f"Turn {row.turn}, seat {row.seat}: a {row.grade}, which cost {_cost(row)} points.\n"
        f"  Held:   {row.hand}{drew}\n"
        f"  Played: {_brief(row.played_steps)}\n"
        f"  Better: {_brief(row.best_steps)}\n  {row.reason}"
    )


def _account_table(account: Account) -> DataTable:
    rows: list[TableRow] = [
        (entry.item, Shown(plus_minus(entry.points, entry.high - entry.points, signed=True)))
        for entry in account.entries
    ]
    margin = Shown(f"{account.margin:+,}".replace("-", "−"))
    return DataTable(
        "The account", ["", "points"], [*rows, (f"side {account.side}'s margin", margin)]
    )


def account_of(seats: Sequence[SeatTotal], scores: tuple[int, int], owner: str = "") -> Account:
    """The account of the first seat's side. Seats that were not reviewed are unexplained.

    `owner` is any other word for whose the luck and the errors are.
    """
    side, items = side_of(seats[0].seat), dict[str, Estimate]()
    for each in (side, 1 - side):
        own = [seat for seat in seats if side_of(seat.seat) == each]
        sign = 1 if each == side else -1
        whose = owner or (f"side {each}'s" if len(seats) > 1 else f"seat {seats[0].seat}'s")
        if own:
            luck = summed([Estimate(seat.luck, seat.luck_low, seat.luck_high) for seat in own])
            cost = total_cost(own)
            items |= {f"{whose} luck": luck.times(sign), f"{whose} errors": cost.times(-sign)}
    margin = scores[side] - scores[1 - side]
    rest = summed([Estimate(margin, margin, margin), *(each.times(-1) for each in items.values())])
    entries = [
        AccountEntry(item, *points) for item, points in (items | {"unexplained": rest}).items()
    ]
    return Account(side, margin, entries)
