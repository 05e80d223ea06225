"""What is to be played: the cells of a run, a comparison or a sweep, and how much of each."""

import secrets
from typing import Any

import msgspec

from simkit.errors import InputError
from simkit.inputs.values import parse_integer
from simkit.policies.policy import Policy
from simkit.rules.ruleset import MAX_TOTAL, Rules
from simkit.runs.request.limits import MAX_CELLS, MAX_SEED, MAX_UNITS
from simkit.store.kinds import RunKind


class Cell(msgspec.Struct, frozen=True):
    """One pairing of policies under one set of rules."""

    rules: Rules
    policies: tuple[Policy, Policy]
    seed: int
    legs: int = 1
    """2 plays every unit a second time, with the policies changing sides."""
    matches: bool = False
    """Whether a leg is a whole match or one deal."""
    totals: tuple[int, int] = (0, 0)
    """The totals of side 0 and side 1 before a leg's first deal."""
    handicap: bool = False
    """Whether those totals are the two policies' instead, and change sides with them."""

    @property
    def names(self) -> tuple[str, str]:
        """The policies' names, with a number each if two that differ were given the same."""
        first, second = self.policies
        if first.name == second.name and first != second:
            return f"{first.name} (1)", f"{second.name} (2)"
        return first.name, second.name

    @property
    def compiled(self) -> bool:
        return all(policy.compiled or not policy.runs_user_code for policy in self.policies)

    @property
    def runs_user_code(self) -> bool:
        return any(policy.runs_user_code for policy in self.policies)

    @property
    def pooled(self) -> bool:
        """Whether one policy plays itself on even terms, so that the sides are counted together."""
        return self.policies[0] == self.policies[1] and self.totals[0] == self.totals[1]

    @property
    def minimums_vary(self) -> bool:
        return self.matches or self.totals[0] != self.totals[1]


class RunSpec(msgspec.Struct, frozen=True):
    """All that decides the rows of a run folder."""

    kind: RunKind
    cells: tuple[Cell, ...]
    units: tuple[int, ...]
    """How many units each cell plays. Under a stopping rule, how many before its next look."""
    labels: tuple[str, ...] = ()
    """A name for each cell, or none at all."""
    settings: tuple[dict[str, Any], ...] = ()
    """What sets each cell apart, as JSON values, or nothing at all."""
    experiment: dict[str, Any] = {}
    """A comparison's or a sweep's own settings, as JSON values."""
    title: str = ""
    """The user's own, for the report and its first chart."""

    def __post_init__(self) -> None:
        count = len(self.cells)
        if not 1 <= count <= MAX_CELLS:
            raise InputError(f"A run has 1 to {MAX_CELLS:,} cells, not {count:,}.")
        if len(self.units) != count or {len(self.labels), len(self.settings)} - {0, count}:
            raise InputError("A run needs as many counts, labels and settings as it has cells.")
        if len({(cell.seed, cell.legs, cell.matches) for cell in self.cells}) > 1:
            raise InputError("The cells of a run share one seed and one kind of unit.")
        if self.cells[0].legs not in (1, 2):
            raise InputError("A unit has one leg or two.")
        for cell, units in zip(self.cells, self.units, strict=True):
            check_numbers(cell, units)

    @property
    def seed(self) -> int:
        return self.cells[0].seed

    @property
    def matches(self) -> bool:
        return self.cells[0].matches

    @property
    def counted(self) -> str:
        """The word for what `units` counts, which is also the name of its option."""
        return "matches" if self.matches else "deals"


def choose_seed(seed: int | None) -> int:
    """The seed given, or a new one that is short enough to type again."""
    return secrets.randbelow(10**9) if seed is None else parse_integer(seed)


def check_seed(seed: int) -> None:
    _check_whole(seed, 0, MAX_SEED, "The seed")


def check_count(count: int, counted: str = "deals") -> None:
    _check_whole(count, 1, MAX_UNITS, f"The number of {counted}")


def check_numbers(cell: Cell, *counts: int) -> None:
    """Refuse a cell's seed or totals, or a number of units to play of it, that is out of range."""
    check_seed(cell.seed)
    for count in counts:
        check_count(count, "matches" if cell.matches else "deals")
    for total in cell.totals:
        _check_whole(total, -MAX_TOTAL, MAX_TOTAL, "A starting total")


def _check_whole(value: object, low: int, high: int, what: str) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
