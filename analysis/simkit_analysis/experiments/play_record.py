"""`play.json`: a game at the terminal, with every turn so far. Reading it runs nothing."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, preset_rules
from simkit.runs.store.files import write_whole
from simkit_analysis.experiments.records import read_json_record

RECORD = "play.json"
FINISHED_DEALS = "deals.jsonl"
FORMAT = 1


class PlayRecord(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    game: str
    players: int
    options: dict[str, Any]
    partner: Policy
    against: Policy
    seed: Annotated[int, msgspec.Meta(ge=0)]
    match: bool
    totals: tuple[int, int]
    deals: list[list[dict[str, Any]]] = []
    """The turns of each deal, as a deal log spells them."""
    begun: dict[str, Any] | None = None
    """As much of the person's next turn as has been made."""

    @property
    def rules(self) -> Rules:
        return preset_rules(self.game, self.players, self.options)

    @property
    def policies(self) -> tuple[Policy, Policy]:
        return self.partner, self.against


def write_play(folder: Path, record: PlayRecord) -> None:
    write_whole(folder, RECORD, msgspec.json.encode(record) + b"\n", sync=True)


def read_play(folder: Path) -> PlayRecord:
    return read_json_record(folder / RECORD, PlayRecord, FORMAT)
