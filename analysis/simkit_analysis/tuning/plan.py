"""`tuning.json`: what a tuning was asked to do and how far it has come. Reading it runs nothing."""

from typing import Annotated

import msgspec

from simkit.policies.policy import Policy
from simkit.store.saved import Plan, SavedSearch

MAX_GENERATIONS = 2_000
MAX_POPULATION = 200

_Count = Annotated[int, msgspec.Meta(ge=1)]


class TuningPlan(Plan, frozen=True, kw_only=True):
    """All that decides the outcome of a tuning."""

    totals: tuple[int, int]
    policy: Policy
    opponents: Annotated[tuple[Policy, ...], msgspec.Meta(min_length=1)]
    parameters: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    matches: bool
    pairs: _Count = msgspec.field(name="units")
    """Pairs that each candidate plays against each opponent."""
    check_pairs: _Count = msgspec.field(name="check_units")
    generations: Annotated[int, msgspec.Meta(ge=1, le=MAX_GENERATIONS)]
    population: Annotated[int, msgspec.Meta(ge=4, le=MAX_POPULATION)]
    step: Annotated[float, msgspec.Meta(gt=0, le=1)]

    @property
    def pairs_a_generation(self) -> int:
        return self.population * len(self.opponents) * self.pairs


class Generation(msgspec.Struct, frozen=True):
    """The candidates of one generation and how they scored. Higher is better."""

    points: list[list[float]]
    scores: list[float]


class SavedTuning(SavedSearch, kw_only=True):
    FILE, KIND, NOUN, COUNTED = "tuning.json", "tune", "tuning", "pairs"
    plan: TuningPlan
    history: list[Generation] = msgspec.field(default_factory=list)

    def __post_init__(self) -> None:
        plan = self.plan
        for generation in self.history:
            shape = [len(point) for point in generation.points], len(generation.scores)
            if shape != ([len(plan.parameters)] * plan.population, plan.population):
                raise ValueError("a generation doesn't fit its plan")

    @property
    def steps(self) -> tuple[int, int, str]:
        return len(self.history), self.plan.generations, "generations"
