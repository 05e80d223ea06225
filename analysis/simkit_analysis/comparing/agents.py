"""Comparing a policy with an agent: any function from observations and masks to actions."""

import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simkit.env.stepping import ENDED, PLAYING
from simkit.env.table_batch import CALLER, TableBatch
from simkit.errors import InputError
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.request.arguments import as_policy, rules_in_force
from simkit.runs.request.caveats import caveat
from simkit.runs.request.spec import Cell, choose_seed
from simkit_analysis.comparing.tallies import sample_of_legs
from simkit_analysis.document.blocks import Document
from simkit_analysis.document.leads import Lead
from simkit_analysis.document.result import Result

MAX_PAIRS = 10_000_000
Agent = Callable[[NDArray[np.float32], NDArray[np.int8]], ArrayLike]


@dataclass(frozen=True)
class AgentComparison(Result):
    """The agent's margin in points a deal, with its 95% interval."""

    verdict: str
    margin: float
    low: float | None
    high: float | None
    pairs: int
    seed: int

    def _fields(self) -> dict[str, Any]:
        return asdict(self)

    def document(self) -> Document:
        played = f"{self.pairs:,} pairs of deals. Seed {self.seed}"
        return Document("An agent compared", findings=[self.verdict], closing=played)


def compare_agent(
    game: str | os.PathLike[str] | Rules,
    agent: Agent,
    against: str | Policy = "club",
    *,
    deals: int = 2000,
    batch: int = 1024,
    name: str = "the agent",
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = (0, 0),
    seed: int | None = None,
) -> AgentComparison:
    """The agent plays a whole side, in the pairs of `deals` that `compare` plays for this seed."""
    if not 1 <= deals <= MAX_PAIRS:
        raise InputError(f"deals must be from 1 to {MAX_PAIRS:,}, not {deals:,}")
    in_force, seed = rules_in_force(game, players, rules), choose_seed(seed)
    opponent = as_policy(against, in_force)
    tables = TableBatch(in_force, min(batch, 2 * deals), CALLER, opponent, totals, False, seed)
    tables.play_pairs(deals)
    stepped, leads, ended = tables.reset(), np.zeros((deals, 2), np.int64), 0
    while ended < 2 * deals:
        playing = np.flatnonzero(stepped.reports["state"] == PLAYING)
        chosen = np.zeros(tables.count, np.int64)
        if len(playing):
            chosen[playing] = _checked(
                agent(stepped.observations[playing], stepped.masks[playing]), len(playing)
            )
        stepped = tables.step(chosen)
        over = stepped.reports[stepped.reports["state"] == ENDED]
        leads[over["unit"], over["leg"]] = over["reward"]
        ended += len(over)
    margin = sample_of_legs(leads).interval()
    verdict = Lead(name, opponent.name, margin).verdict
    verdict = f"{verdict} {caveat([Cell(in_force, (opponent, opponent), seed)])}".strip()
    return AgentComparison(
        verdict[0].upper() + verdict[1:] if verdict.startswith("the ") else verdict,
        *margin.finite(),
        deals,
        seed,
    )


def _checked(actions: ArrayLike, count: int) -> Any:
    found = np.asarray(actions)
    if found.shape != (count,) or found.dtype.kind not in "iu":
        raise InputError(
            f"The agent must return a whole number for each of its {count} rows, "
            f"not {found.dtype} of shape {found.shape}."
        )
    return found
