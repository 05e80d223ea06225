"""A comparison's own settings, as its manifest keeps them."""

from typing import Annotated

import msgspec

from simkit.errors import InputError
from simkit.runs.reading.folder import Run
from simkit.store.files import FolderError
from simkit.store.manifest import MANIFEST
from simkit_analysis.stats import ranking
from simkit_analysis.stats.ranking import Goal, Pairing


class ComparisonPlan(msgspec.Struct, frozen=True):
    policies: tuple[str, ...]
    against: int | None = None
    precision: Annotated[float, msgspec.Meta(gt=0)] | None = None
    cap: Annotated[int, msgspec.Meta(gt=0)] | None = None
    why: bool = False
    discards_of: str = ""
    """With `--discards`, the policy whose take and play they all have."""

    @property
    def pairings(self) -> list[Pairing]:
        return ranking.pairings(len(self.policies), self.against)

    @property
    def goal(self) -> Goal | None:
        if self.precision is None or self.cap is None:
            return None
        return Goal(self.precision, self.cap, len(self.policies), self.against)


def plan_of(run: Run) -> ComparisonPlan:
    if run.spec.kind != "compare":
        raise InputError(f"{run.path} holds a {run.spec.kind}, not a comparison.")
    try:
        plan = msgspec.convert(run.spec.experiment, ComparisonPlan)
    except msgspec.ValidationError as error:
        raise FolderError(f"{run.path / MANIFEST} is damaged: {error}.") from error
    if len(plan.policies) > len(run.cells) + 1 or len(plan.pairings) != len(run.cells):
        raise FolderError(f"{run.path / MANIFEST} is damaged: its cells don't fit its policies.")
    return plan
