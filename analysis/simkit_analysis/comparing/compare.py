"""Playing a comparison: every pairing on the same cards, and every deal from both sides."""

import logging
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import msgspec
import polars as pl

from simkit import defaults
from simkit.errors import InputError
from simkit.policies.policy import Policy
from simkit.rules.ruleset import parse_totals
from simkit.runs.playing.runner import Hooks, finish_run, play_request
from simkit.runs.reading.folder import Run, without_shards
from simkit.runs.request.requests import (
    Execution,
    Policies,
    RunFolderRequest,
    as_function,
    as_list,
)
from simkit.runs.request.spec import Cell, RunSpec
from simkit.runs.rows.tallies import FULL
from simkit.store.folder import Folder
from simkit.store.manifest import Manifest
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.comparing.entrants import line_up
from simkit_analysis.comparing.plan import ComparisonPlan, plan_of
from simkit_analysis.comparing.tallies import LUCK, PAIRED, PairedSums
from simkit_analysis.comparing.why import read_why

LEAST_PRECISION = 1e-6


@dataclass(frozen=True)
class CompareRequest(RunFolderRequest[Comparison]):
    """Play policies against each other into a run folder, as `simkit compare` does.

    `deals` and `matches` count pairs for each pairing. With `precision`, play goes on until every
    margin is known to within that many points a deal, and `deals` is the cap. `totals` belong
    to the sides, and `handicap` is a total that the first policy of each pairing starts with.
    `why` also splits each margin turn by turn.
    """

    NAME, DEALS, CAP = "compare", defaults.COMPARE_DEALS, defaults.COMPARE_CAP
    FLAGS: ClassVar[Mapping[str, str]] = {"compiled": "--uncompiled"}
    policies: Policies = ()
    _: KW_ONLY
    discards: bool = False
    against: str | Policy | None = None
    why: bool = False
    precision: float | None = None
    handicap: int | None = None

    @property
    def usual_units(self) -> int:
        return self.DEALS if self.precision is None else self.CAP

    def carry_out(self) -> Comparison:
        self._check()
        rules, handicap, totals = self.in_force, self.handicap, self.starting_totals
        entrants = line_up(
            as_list(self.policies), rules, self.discards, self.against, self.compiled
        )
        field, place = entrants.field, entrants.place
        if handicap and (any(totals) or (place is None and len(field) > 2)):
            raise InputError(
                "A handicap needs two policies or --against, and goes in place of totals."
            )
        names, cap = tuple(p.name for p in field), None if self.precision is None else self.units
        plan = ComparisonPlan(names, place, self.precision, cap, self.why, entrants.base)
        start = parse_totals((handicap, 0)) if handicap else totals
        unit = self.chosen_seed, 2, self.matches is not None, start, bool(handicap)
        cells = tuple(Cell(rules, (field[a], field[b]), *unit) for a, b in plan.pairings)
        spec = RunSpec(
            "compare",
            cells,
            (plan.goal.first_look if plan.goal else self.units,) * len(cells),
            labels=tuple(f"{names[a]} v {names[b]}" for a, b in plan.pairings),
            experiment=msgspec.to_builtins(plan),
            title=self.title,
        )
        settled = {"policies": entrants.named, "against": entrants.against}
        return Comparison(play_request(self, spec, _hooks(plan, cells), **settled))

    def _check(self) -> None:
        if self.why and (self.matches is not None or self.handicap):
            raise InputError(
                "--why splits the margin of single deals, so not of matches or with a handicap."
            )
        if self.precision is None:
            return
        if self.matches is not None:
            raise InputError(
                "A precision is in points a deal, so it goes with deals and not matches."
            )
        if not LEAST_PRECISION <= self.precision < math.inf:
            raise InputError(
                f"The precision must be {LEAST_PRECISION:f} or more, not {self.precision}."
            )


compare = as_function(CompareRequest)


def finish(folder: Folder[Manifest], execution: Execution) -> Run:
    """Go on with a stored comparison."""
    stored = without_shards(folder.path)
    return finish_run(folder, execution, _hooks(plan_of(stored), stored.cells))


def _hooks(plan: ComparisonPlan, cells: Sequence[Cell]) -> Hooks:
    goal = plan.goal

    def next_look(_units: tuple[int, ...], tallies: list[pl.DataFrame]) -> list[int]:
        assert goal
        samples = [PairedSums(*both, goal).margin() for both in zip(tallies, cells, strict=True)]
        return goal.next_look(samples)

    explain = _explain if plan.why else None
    return Hooks(FULL + PAIRED + LUCK, next_look if goal else None, afterwards=explain)


def _explain(run: Run, execution: Execution) -> None:
    from simkit_analysis.comparing.why_split import split_margins

    with suppress(InputError):  # a damaged split is made again
        if read_why(run):
            return
    logging.getLogger("simkit").info("Playing each differing turn both ways.")
    split_margins(run, execution.threads, execution.progress)
