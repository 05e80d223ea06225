"""The rounds of a search: first a card is fitted to a teacher, and then play improves it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from simkit.policies import load_policy
from simkit.policies.networks import playing_with
from simkit.policies.policy import Policy
from simkit.policies.strategy_cards import is_card, lines_of
from simkit.runs.request.caveats import is_made_for
from simkit.runs.request.spec import Cell
from simkit.runs.workers.jobs import Threads
from simkit.runs.workers.pool import result_of
from simkit.strategies.library import BLITZ
from simkit_analysis.comparing.pairings import play_pairings
from simkit_analysis.discovering.choices import Decisions, watch
from simkit_analysis.discovering.fitting import Fitter, burden
from simkit_analysis.discovering.plan import FITTING_ROUNDS, ROUNDS, Card, DiscoveryPlan, Line
from simkit_analysis.stats.paired import Sample
from simkit_analysis.training.league import stage_ready
from simkit_analysis.training.train import plan_for

WATCHED_DEALS, WATCHED_A_JOB = 2400, 300  # for each round
ADAPTING_DEALS = 100_000
HEATS = ((0.1, 12), (0.25, 4), (1, 1))
"""Of a race: its share of the final's deals, and how many cards go on from it."""
FIRST_LINES = {"take": {"true": 3}, "play": {"goes_out": 3}}
MOST_ENTRANTS = 60
OTHER_LINES = 3  # that are tried in the place of each


class Search:
    """Each round depends only on the plan and on the cards of the rounds before it."""

    def __init__(self, plan: DiscoveryPlan, pool: Threads) -> None:
        self._plan, self._pool, self._rules = plan, pool, plan.rules
        self._watched: dict[tuple[int, Card | None], Any] = {}

    def next_card(self, cards: Sequence[Card]) -> Card:
        """The card after one more round."""
        fitter = self.fitter(cards)
        if len(cards) < FITTING_ROUNDS:
            return fitter.fitted(cards[-1] if cards else self._first_card(), self._plan.lines)
        card = self._race(fitter, cards[-1], len(cards))
        return fitter.plainest(card) if len(cards) == ROUNDS - 1 else card

    def fitter(self, cards: Sequence[Card]) -> Fitter:
        """On the teacher's own choices, and on those into which the latest cards get."""
        players = [*enumerate([None, *cards])]
        offers = [self._watch(*each) for each in dict.fromkeys([players[0], *players[-2:]])]
        every, deals = np.concatenate(offers), WATCHED_DEALS * len(offers)
        choices = {part: Decisions.among(every, part, deals) for part in self._plan.parts}
        return Fitter(choices, self._pool)

    def margins(
        self, pairs: Sequence[tuple[Policy, Policy]], units: int, stage: int
    ) -> list[Sample]:
        """Of each first policy over the second, all on the stage's own cards."""
        cells = [Cell(self._rules, pair, self.seed(stage), 2) for pair in pairs]
        return [sums.margin() for sums in play_pairings(cells, units, self._pool.count)]

    def seed(self, stage: int) -> int:
        """Stage 0 is the verdict's. No two stages have the same seed."""
        return self._plan.check_seed + stage

    def _first_card(self) -> Card:
        """The lines of the policy to start from, and for the take and the play at least one."""
        lines: list[Line] = []
        for part in self._plan.parts:
            own = self._plan.start.parts[part]
            found = lines_of(part, own) if is_card(own) else FIRST_LINES.get(part, {})
            lines += [Line(part, *line) for line in found.items()]
        return tuple(lines)

    @cached_property
    def _teacher(self) -> Policy:
        """`blitz`, after a short training if these are not the rules that it knows."""
        if is_made_for(blitz := load_policy(BLITZ, self._rules), self._rules):
            return blitz
        plan = plan_for(self._rules, blitz, (), ADAPTING_DEALS, None, self._plan.seed)
        league = stage_ready(plan, self._pool)
        for stage in range(len(plan.stage_starts)):
            data = league.train_stage(stage, self._pool, lambda done: None)
        return playing_with(data, self._rules)

    def _watch(self, number: int, card: Card | None) -> Any:
        if (number, card) not in self._watched:
            plan, teacher = self._plan, self._teacher
            taught = replace(plan.start, **{part: teacher.parts[part] for part in plan.parts})
            asked = self._rules, taught if card is None else plan.playing(card), plan.parts, teacher
            jobs = [
                self._pool.submit(watch, *asked, self.seed(-1), range(at, at + WATCHED_A_JOB))
                for at in range(number * WATCHED_DEALS, (number + 1) * WATCHED_DEALS, WATCHED_A_JOB)
            ]
            kept = [*self._watched.items()]
            found = np.concatenate([result_of(job) for job in jobs])
            self._watched = dict([*kept[:1], *kept[1:][-1:], ((number, card), found)])
        return self._watched[number, card]

    def _race(self, fitter: Fitter, card: Card, number: int) -> Card:
        """The best in play, of a card and those that differ from it in one line."""
        others = [(*card, line) for line in fitter.best_lines(card)[:OTHER_LINES]]
        others = [
            *others[: OTHER_LINES * (len(card) < self._plan.lines)],
            *fitter.neighbours(card, OTHER_LINES),
        ]
        order = np.random.default_rng([self._plan.seed, number]).permutation(len(others))
        totals = dict.fromkeys([card, *(others[at] for at in order[:MOST_ENTRANTS])], 0.0)
        played = 0
        for heat, (share, going_on) in enumerate(HEATS):
            units = max(round(share * self._plan.race_pairs), 1)
            pairs = [(self._plan.playing(each), self._teacher) for each in totals]
            margins = self.margins(pairs, units, len(HEATS) * number + heat)
            played += units
            for each, margin in zip(totals, margins, strict=True):
                totals[each] += units * margin.mean
            merits = {each: total / played - burden(each) for each, total in totals.items()}
            best = sorted(totals, key=merits.__getitem__, reverse=True)[:going_on]
            totals = {each: totals[each] for each in [card, *best]}
        return best[0]
