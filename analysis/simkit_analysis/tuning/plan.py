"""`tuning.json`: what a tuning was asked to do and how far it has come. Reading it runs nothing."""

from pathlib import Path
from typing import Annotated

import msgspec

from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.store.policy_copies import copy_in
from simkit_analysis.saving import (
    Saved,
    UnderRules,
)

MAX_GENERATIONS = 2_000
MAX_POPULATION = 200

_Count = Annotated[int, msgspec.Meta(ge=1)]


class Plan(UnderRules, frozen=True, kw_only=True):
    """All that decides the outcome of a tuning."""

    command: str
    totals: tuple[int, int]
    policy: Policy
    opponents: Annotated[tuple[Policy, ...], msgspec.Meta(min_length=1)]
    parameters: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    matches: bool
    units: _Count
    """Pairs that each candidate plays against each opponent."""
    check_units: _Count
    generations: Annotated[int, msgspec.Meta(ge=1, le=MAX_GENERATIONS)]
    population: Annotated[int, msgspec.Meta(ge=4, le=MAX_POPULATION)]
    step: Annotated[float, msgspec.Meta(gt=0, le=1)]
    seed: Annotated[int, msgspec.Meta(ge=0)]

    @property
    def policies(self) -> list[Policy]:
        return [self.policy, *self.opponents]


class Generation(msgspec.Struct, frozen=True):
    """The candidates of one generation and how they scored. Higher is better."""

    points: list[list[float]]
    scores: list[float]


class SavedTuning(Saved, kw_only=True):
    FILE = "tuning.json"
    plan: Plan
    signatures: list[str]
    history: list[Generation] = msgspec.field(default_factory=list)

    def __post_init__(self) -> None:
        plan = self.plan
        for generation in self.history:
            shape = [len(point) for point in generation.points], len(generation.scores)
            if shape != ([len(plan.parameters)] * plan.population, plan.population):
                raise ValueError("a generation doesn't fit its plan")

    @property
    def rules(self) -> Rules:
        return self.plan.rules

    def check(self) -> None:
        _ = self.rules

    @property
    def policies(self) -> list[Policy]:
        return self.plan.policies


def plan_in(folder: Path, plan: Plan) -> Plan:
    """With the folder's own copies of its policies, so that what is saved is what was measured."""
    policy, *opponents = (copy_in(folder, policy) for policy in plan.policies)
    return msgspec.structs.replace(plan, policy=policy, opponents=tuple(opponents))
