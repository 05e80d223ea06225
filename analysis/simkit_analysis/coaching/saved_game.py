"""`play.json`: a game with a person in it, with every turn so far."""

from typing import Annotated, Any

import msgspec

from simkit.policies.policy import Policy
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import check_numbers
from simkit.store.saved import Record

FINISHED_DEALS = "deals.jsonl"
SEAT = 0  # the person's


class SavedGame(Record, kw_only=True):
    FILE, KIND, NOUN = "play.json", "play", "game"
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
    def cell(self) -> Cell:
        return Cell(self.rules, (self.partner, self.against), self.seed, 1, self.match, self.totals)

    def check(self) -> None:
        check_numbers(self.cell)
