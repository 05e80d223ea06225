"""A cell: all that decides the rows of a unit, besides the unit's number."""

import msgspec

from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules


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
