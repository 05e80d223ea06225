"""`training.json`: what a training was asked to do, and its learning curve so far."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, preset_rules
from simkit.runs.limits import MAX_UNITS
from simkit.runs.store.files import write_whole
from simkit_analysis.experiments.records import read_json_record

RECORD = "training.json"
FORMAT = 1
STAGES = 10
MAX_STAGE_DEALS = 100_000  # as much as a kill can cost
MIN_STAGE_DEALS = 512


class Course(msgspec.Struct, frozen=True, kw_only=True):
    """All that decides the outcome of a training."""

    command: str
    game: str
    players: int
    options: dict[str, Any]
    start: Policy | None
    league: bool
    """Whether it plays itself, its past selves and the scripted players, beside `opponents`."""
    handover: bool = False
    """Whether it plays itself in deals that the scripted players have begun."""
    opponents: tuple[Policy, ...]
    deals: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNITS)]
    width: Annotated[int, msgspec.Meta(ge=64, le=256, multiple_of=64)]
    check_pairs: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNITS)]
    seed: Annotated[int, msgspec.Meta(ge=0)]

    @property
    def rules(self) -> Rules:
        return preset_rules(self.game, self.players, self.options)

    @property
    def policies(self) -> list[Policy]:
        return [*self.opponents, *filter(None, [self.start])]

    @property
    def stage_starts(self) -> range:
        """After each stage the network is measured and saved."""
        return range(
            0, self.deals, min(max(-(-self.deals // STAGES), MIN_STAGE_DEALS), MAX_STAGE_DEALS)
        )


class CurvePoint(msgspec.Struct, frozen=True):
    """The margin over the yardsticks after so many deals of training."""

    deals: int
    margin: float
    low: float | None
    high: float | None


class TrainingRecord(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    course: Course
    signatures: list[str]
    curve: list[CurvePoint] = []


def write_training(folder: Path, record: TrainingRecord) -> None:
    write_whole(folder, RECORD, msgspec.json.encode(record) + b"\n", sync=True)


def read_training(folder: Path) -> TrainingRecord:
    """Reading it runs nothing."""
    return read_json_record(folder / RECORD, TrainingRecord, FORMAT)
