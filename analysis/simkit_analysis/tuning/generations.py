"""Carrying out a tuning's plan: generations of paired play, then a check on fresh cards."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from simkit.inputs.messages import listed
from simkit.policies import parameters_of, with_settings
from simkit.policies.policy import TUNED_FILE, Policy
from simkit.runs.request.caveats import caveats
from simkit.runs.request.requests import Progress
from simkit.runs.request.spec import Cell
from simkit_analysis.comparing.pairings import play_pairings
from simkit_analysis.comparing.provisos import of_totals, of_unfinished
from simkit_analysis.comparing.tallies import PairedSums
from simkit_analysis.document.leads import Lead
from simkit_analysis.policy_file import PolicyFile
from simkit_analysis.stats.paired import Sample, weighted_sum, win_rate
from simkit_analysis.tables.numbers import show
from simkit_analysis.tuning.evolution import Evolution, Settings, axis_of
from simkit_analysis.tuning.plan import SavedTuning, TuningPlan
from simkit_analysis.tuning.result import Tuning, verdict_of

POLICY_FILE = TUNED_FILE
DRIFT_SHARES = (0.004, 0.06, 1)  # of the check. A few deals show that most values do matter

log = logging.getLogger("simkit")


def cells_of(plan: TuningPlan, policies: Sequence[Policy], seed: int) -> list[Cell]:
    """The cells of each policy against each opponent, all on the same cards."""
    rules = plan.rules
    return [
        Cell(rules, (policy, opponent), seed, 2, plan.matches, plan.totals)
        for policy in policies
        for opponent in plan.opponents
    ]


class Tuner:
    """Goes on from wherever the history of a locked folder stops."""

    def __init__(
        self, folder: Path, saved: SavedTuning, threads: int | None, progress: Progress | None
    ) -> None:
        self._folder, self._saved, self._plan = folder, saved, saved.plan
        self._threads, self._progress = threads, progress
        self._trend, self._done = "", len(saved.history) * self._plan.pairs_a_generation
        self._checked: dict[tuple[object, ...], list[PairedSums]] = {}
        self._file = PolicyFile(folder, POLICY_FILE, self._plan.command)
        known = parameters_of(self._plan.policy)
        tuned = {name: known[name] for name in self._plan.parameters}
        self._before: Settings = {name: parameter.value for name, parameter in tuned.items()}
        self._evolution = Evolution(
            {name: axis_of(parameter) for name, parameter in tuned.items()},
            self._before,
            step=self._plan.step,
            population=self._plan.population,
            seed=self._plan.seed,
            history=saved.history,
        )
        for done in range(max(len(saved.history) - 1, 1), len(saved.history) + 1):
            self._file.claim(*self._policy_after(done), self._note_after(done))

    def finish(self) -> Tuning:
        plan, history = self._plan, self._saved.history
        while len(history) < plan.generations:
            history.append(self._evolution.advance(self._scores))
            self._saved.save(self._folder)
            self._file.write(*self._policy_after(len(history)), self._note_after(len(history)))
            log.info("Generation %d of %d: %s", len(history), plan.generations, self._trend)
        return self._check()

    def _scores(self, candidates: list[Settings]) -> list[float]:
        plan, number = self._plan, len(self._saved.history) + 1
        policies = [with_settings(plan.policy, settings) for settings in candidates]
        leads = [self._lead(sums) for sums in self._play(policies, plan.pairs, number)]
        usual = weighted_sum(leads, [1 / len(leads)] * len(leads))
        self._trend = f"candidates average {show(usual, signed=True)} points a deal"
        if plan.matches:
            self._trend = f"candidates win {show(win_rate(usual), percent=True)} of matches"
        means = np.reshape([lead.mean for lead in leads], (len(candidates), -1))
        return list(map(float, means.mean(axis=1)))

    def _check(self) -> Tuning:
        plan, found = self._plan, self._evolution.best()
        after = self._without_drift(found)
        tuned = replace(with_settings(plan.policy, after), name=str(self._file.path))
        played = self._play([plan.policy], plan.check_pairs, 0)
        played += self._on_fresh_cards(after, plan.check_pairs)
        pool = len(plan.opponents)
        weights = [-1 / pool] * pool + [1 / pool] * pool
        gain = weighted_sum([sums.margin() for sums in played], weights)
        win_gain = None
        if plan.matches:
            win_gain = weighted_sum([sums.wins() for sums in played], weights)
        verdict = verdict_of(Lead("tuned", plan.policy.name, gain, win_gain))
        unfinished, matches = sum(s.unfinished for s in played), 2 * sum(s.units for s in played)
        provisos = (
            of_unfinished(unfinished, matches),
            of_totals(plan.totals, None),
        )
        verdict = " ".join(filter(None, [verdict, *provisos]))
        self._file.claim(*self._policy_with(found), verdict)  # as releases up to 0.3 saved it
        self._file.write(*self._policy_with(after), verdict)
        opponents = self._opponents(played)
        seeds = plan.seed, self._seed(0)
        notes = [*caveats(cells_of(plan, [tuned], 0))]
        if idle := [name for name in after if after[name] != found[name]]:
            names = listed(idle, "and")
            notes.append(f"Tuning these changed no deal, so they keep their values: {names}.")
        return Tuning(
            replace(tuned, name=str(self._file.path)),
            self._file.path,
            verdict,
            gain,
            win_gain,
            self._before,
            after,
            opponents,
            *seeds,
            notes,
        )

    def _without_drift(self, found: Settings) -> Settings:
        """Put back each value that changes no deal of the check, since it moved only by chance."""

        def plays_alike(values: Settings, units: int) -> bool:
            pairs = self._on_fresh_cards(found, units), self._on_fresh_cards(found | values, units)
            return all(map(PairedSums.agrees_with, *pairs))

        def idle(values: Settings, units: int) -> Settings:
            """One at a time, as each of two may be idle only while the other stays."""
            if plays_alike(values, units):
                return values
            back: Settings = {}
            for name, value in values.items():
                if plays_alike(back | {name: value}, units):
                    back[name] = value
            return back

        values = {name: value for name, value in self._before.items() if value != found[name]}
        for share in DRIFT_SHARES:
            values = values and idle(values, math.ceil(self._plan.check_pairs * share))
        return found | values

    def _on_fresh_cards(self, settings: Settings, units: int) -> list[PairedSums]:
        """How the policy does with these values in the first deals of the check."""
        if (key := (units, *settings.values())) not in self._checked:
            policy = with_settings(self._plan.policy, settings)
            self._checked[key] = self._play([policy], units, 0)
        return self._checked[key]

    def _opponents(self, played: list[PairedSums]) -> list[Lead]:
        plan = self._plan
        return [
            Lead(version, other.name, sums.margin().interval(), wins)
            for number, other in enumerate(plan.opponents)
            for version, sums in zip(
                ("before", "after"), played[number :: len(plan.opponents)], strict=True
            )
            for wins in [sums.wins().interval() if plan.matches else None]
        ]

    def _play(self, policies: list[Policy], units: int, stage: int) -> list[PairedSums]:
        plan = self._plan
        in_all = plan.generations * plan.pairs_a_generation
        in_all += 2 * len(plan.opponents) * plan.check_pairs
        cells = cells_of(plan, policies, self._seed(stage))
        before = self._done
        self._done += len(cells) * units

        def tell(done: int, _wanted: int) -> None:
            if self._progress:
                self._progress(min(before + done, in_all), in_all)

        return play_pairings(cells, units, self._threads, tell)

    def _seed(self, stage: int) -> int:
        """The seed of a stage: 0 is the check, and the others are generations."""
        return self._plan.check_seed + stage

    def _lead(self, sums: PairedSums) -> Sample:
        return sums.wins() if self._plan.matches else sums.margin()

    def _policy_after(self, generations: int) -> tuple[Policy, str]:
        return self._policy_with(self._evolution.best(generations))

    def _policy_with(self, settings: Settings) -> tuple[Policy, str]:
        """The policy, and the path from the folder to any network."""
        policy = with_settings(self._plan.policy, settings)
        return policy, self._file.path_to_network(policy)

    def _note_after(self, generations: int) -> str:
        return f"After {generations} of {self._plan.generations} generations, and not yet checked."
