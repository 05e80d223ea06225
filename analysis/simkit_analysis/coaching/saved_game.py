"""`play.json`: a game with a person in it, with every turn so far."""

from typing import Annotated, Any

import msgspec

from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, stored_rules
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import check_numbers
from simkit_analysis.saving import Saved

FINISHED_DEALS = "deals.jsonl"
SEAT = 0  # the person's


class SavedGame(Saved, kw_only=True):
    FILE = "play.json"
    game: str
    players: int
    options: dict[str, Any]
    partner: Policy
    against: Policy
    seed: Annotated[int, msgspec.Meta(ge=0)]
    match: bool
    totals: tuple[int, int]
    deals: list[list[dict[str, Any]]] = msgspec.field(default_factory=list)
    """The turns of each deal, as a deal log spells them."""
    begun: dict[str, Any] | None = None
    """As much of the person's next turn as has been made."""

    @property
    def rules(self) -> Rules:
        return stored_rules(self.game, self.players, self.options)

    @property
    def policies(self) -> tuple[Policy, Policy]:
        return self.partner, self.against

    @property
    def cell(self) -> Cell:
        return Cell(self.rules, self.policies, self.seed, 1, self.match, self.totals)

    def check(self) -> None:
        check_numbers(self.cell)
