"""`play.json`: a game with a person in it, with every turn so far."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec

from simkit.inputs.text import read_text
from simkit.policies.policy import Policy
from simkit.runs.request.spec import Cell, check_numbers
from simkit.store.saved import MAX_SAVED_BYTES, Extent, FolderRecord

FINISHED_DEALS = "deals.jsonl"
SEAT = 0  # the person's


class _FinishedDeal(msgspec.Struct):
    scores: tuple[int, int]


class GivenHint(msgspec.Struct, frozen=True):
    """A hint that the person was given, as the turn that following it would make."""

    deal: int
    number: int
    has_drawn: bool
    turn: dict[str, Any]


class SavedGame(FolderRecord, kw_only=True):
    FILE, KIND, NOUN = "play.json", "play", "game"
    game: str
    players: int
    options: dict[str, Any]
    partner: Policy
    against: Policy
    seed: Annotated[int, msgspec.Meta(ge=0)]
    match: bool
    totals: tuple[int, int]
    command: str = ""
    """One that deals the same game again."""
    deals: list[list[dict[str, Any]]] = msgspec.field(default_factory=list)
    """The turns of each deal, as a deal log spells them."""
    begun: dict[str, Any] | None = None
    """As much of the person's next turn as has been made."""
    hints: list[GivenHint] = msgspec.field(default_factory=list)

    @property
    def cell(self) -> Cell:
        return Cell(self.rules, (self.partner, self.against), self.seed, 1, self.match, self.totals)

    def check(self) -> None:
        check_numbers(self.cell)

    def scores(self, folder: Path) -> list[tuple[int, int]]:
        """The finished deals' scores, from their file, since playing the turns again is slow."""
        file, scores = folder / FINISHED_DEALS, []
        for line in read_text(file, MAX_SAVED_BYTES).splitlines() if file.exists() else ():
            with suppress(msgspec.DecodeError):  # its owner may have added notes
                scores.append(msgspec.json.decode(line, type=_FinishedDeal).scores)
        return scores

    def extent(self, folder: Path) -> Extent:
        scores = self.scores(folder)
        ours, theirs = map(sum, zip(self.totals, *scores, strict=True))
        is_won = ours != theirs and max(ours, theirs) >= self.rules.target
        return Extent(len(scores), "deals", bool(scores) and (is_won or not self.match))
