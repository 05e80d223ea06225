"""`training.json`: what a training was asked to do, and its learning curve so far."""

from typing import Annotated, Literal

import msgspec

from simkit.policies.policy import Policy
from simkit.runs.request.limits import MAX_UNITS
from simkit.store.saved import Plan, SavedSearch

STAGES = 10
MAX_STAGE_DEALS = 100_000  # as much as a kill can cost
MIN_STAGE_DEALS = 512


class TrainingPlan(Plan, frozen=True, kw_only=True):
    """All that decides the outcome of a training."""

    start: Policy | None
    league: bool
    """Whether it plays itself, its past selves and the scripted players, beside `opponents`."""
    handover: bool = False
    """Whether it plays itself in deals that the scripted players have begun."""
    itself: bool = False
    kind: Literal["master", "grandmaster", "blitz"] = "master"
    """The player that is trained."""
    opponents: tuple[Policy, ...]
    deals: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNITS)]
    width: Annotated[int, msgspec.Meta(ge=64, le=256, multiple_of=64)]
    check_pairs: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNITS)]

    @property
    def plays_itself(self) -> bool:
        return self.league or self.handover or self.itself

    @property
    def stage_starts(self) -> range:
        """The first deal of each stage. After each one the network is measured and saved."""
        return range(
            0, self.deals, min(max(-(-self.deals // STAGES), MIN_STAGE_DEALS), MAX_STAGE_DEALS)
        )


class CurvePoint(msgspec.Struct, frozen=True):
    """The margin over the yardsticks after so many deals of training."""

    deals: int
    margin: float
    low: float | None
    high: float | None


class SavedTraining(SavedSearch, kw_only=True):
    FILE, KIND, NOUN = "training.json", "train", "training"
    plan: TrainingPlan = msgspec.field(name="course")
    curve: list[CurvePoint] = msgspec.field(default_factory=list)

    @property
    def steps(self) -> tuple[int, int, str]:
        return self.curve[-1].deals if self.curve else 0, self.plan.deals, "deals"

    @property
    def policy_names(self) -> list[str]:
        return [*dict.fromkeys([self.plan.kind, *super().policy_names])]
