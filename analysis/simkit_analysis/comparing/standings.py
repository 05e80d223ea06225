"""What a comparison's deals say: margins, a ranking, cycles, and where the margins come from."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import polars as pl
import polars.selectors as cs

from simkit.inputs.messages import listed
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.request.caveats import caveat
from simkit.runs.rows.tallies import FULL
from simkit_analysis.comparing import provisos
from simkit_analysis.comparing.plan import plan_of
from simkit_analysis.comparing.tallies import PAIRED, Luck, PairedSums, luck_by_cell, margin_parts
from simkit_analysis.comparing.why import Explanation, examples_frame, read_why, why_frame
from simkit_analysis.document.leads import Lead, frame_of
from simkit_analysis.stats import ranking, series
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.paired import Sample, weighted_sum
from simkit_analysis.stats.ranking import Pairing, Place
from simkit_analysis.tables.names import short_names
from simkit_analysis.tables.subjects import Tallies, policy_names


@dataclass(frozen=True, kw_only=True)
class Matchup(Lead):
    """How one pairing went. Its figures of luck and skill are about ordinary deals."""

    cell: int
    units: int
    deals: int
    unfinished: int
    deals_won: Estimate
    spread: Estimate
    deals_to_show: Estimate

    @property
    def matches_to_show(self) -> Estimate | None:
        return self.win_rate and series.matches_to_show(self.win_rate)

    def reversed(self) -> Self:
        return replace(super().reversed(), deals_won=series.complement(self.deals_won))


@dataclass(frozen=True, kw_only=True)
class Rating(Lead):
    """A policy's mean lead over its opponents."""

    tier: int
    tied: list[str]
    """The policies below it that it is not shown to rate above."""


@dataclass(frozen=True, kw_only=True)
class EarlyLead(Lead):
    """A pairing's margin after its first `deals`."""

    deals: int


class Standings:
    """The figures of a comparison, as records and as frames."""

    def __init__(self, run: Run | str | os.PathLike[str], *, short: bool = False) -> None:
        self.run = run if isinstance(run, Run) else open_run(run)
        self._plan = plan_of(self.run)
        shown = short_names(policy_names(self.run.cells)) if short else {}
        self.policies = tuple(shown.get(name, name) for name in self._plan.policies)
        # A comparison that was extended to a set number of deals has no goal any more.
        self._goal = self._plan.goal if self.run.manifest.stopping_rule else None
        self._claims = ranking.pair_claims(len(self.policies))
        self._field = len(self.policies), self._plan.against
        self._wins = Estimate if self.run.spec.matches else None

    @property
    def against(self) -> str | None:
        """The policy that all the others played, unless it was a round robin."""
        return None if self._plan.against is None else self.policies[self._plan.against]

    @property
    def precision(self) -> float | None:
        return self._goal.precision if self._goal else None

    @property
    def cap(self) -> int | None:
        """The most pairs that a pairing may play for the sake of the precision."""
        return self._goal.cap if self._goal else None

    @property
    def precision_met(self) -> bool | None:
        """Whether the precision was reached, or None if none was asked for."""
        return bool(self._places) and self._goal.is_met(self._margins) if self._goal else None

    @cached_property
    def verdict(self) -> str:
        """The answer in a sentence, and then whatever changes its meaning."""
        if not self._places:
            played = f"{len(self._sums)} of {len(self.run.cells)} pairings have been played"
            return f"There is no verdict yet: {played}."
        cell, matches = self.run.cells[0], 2 * sum(self.run.units_played)
        favoured = self.policies[0] if self.against is None else f"each opponent of {self.against}"
        unfinished = sum(sums.unfinished for sums in self._sums.values())
        said = [
            "There is no verdict on matches." if unfinished == matches else self._answer(),
            provisos.of_unfinished(unfinished, matches),
            provisos.of_totals(
                cell.totals, favoured if cell.handicap else None, " --handicap gives it to one."
            ),
            "" if self.run.complete else "Play was interrupted, and this is the result so far.",
            caveat(self.run.cells),
        ]
        return " ".join(filter(None, said))

    def _answer(self) -> str:
        if len(self.policies) == 2:
            [sums], [lead] = self._sums.values(), self._matchups
            same = "can't be told apart: they are the same policy, so the margin is exactly 0"
            return f"{lead.a} and {lead.b} {same}." if sums.mirrored else lead.verdict
        best, (first, second, *_) = self._ratings[0], self._entries
        if best.a == self.against:
            start = "No policy is shown to beat {}" if best.tied else "{} beats all the others"
            return f"{start.format(best.a)}: the closest, {first.a}, {first.record} against it."
        count, detail = len(self._entries), f"it {best.record} against {best.b}"
        if not best.tied:
            return f"{best.a} is the best of {count}, ahead of {second.a}: {detail}."
        tied = best.tied if len(best.tied) <= 4 else [*best.tied[:3], f"{len(best.tied) - 3} more"]
        rivals = listed(tied, "and")
        return f"{best.a} comes first of {count} but can't be told apart from {rivals}: {detail}."

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """A row for each pairing. `margin` is in points a deal, in favour of `a`.

        `deals_won`, `spread`, `deals_to_show` and `matches_to_show` are about ordinary deals.
        """
        wins, luck = self._wins, ("deals_won", "spread", "deals_to_show")
        kinds: dict[str, object] = {"a": str, "b": str, "margin": Estimate, "win_rate": wins}
        kinds |= {"units": int, "deals": int, "unfinished": wins and int, "cell": int}
        kinds |= dict.fromkeys(luck, Estimate) | {"matches_to_show": wins}
        return frame_of(self._matchups, **kinds).cast({cs.contains("_to_show"): pl.Int64})

    @cached_property
    def differences(self) -> pl.DataFrame:
        """With `against`, a row for any two of the others: `a`'s margin less `b`'s, on the same
        cards. `a` is the higher in the ranking, and `win_gain` its extra share of matches."""
        return frame_of(self._differences, a=str, b=str, margin=Estimate, win_gain=self._wins)

    @cached_property
    def leaders(self) -> list[str]:
        """The first in the ranking, and those that it is not shown to rate above, but `against`."""
        found = (name for first in self._entries[:1] for name in (first.a, *first.tied))
        return [name for name in found if name != self.against]

    @cached_property
    def ranking(self) -> pl.DataFrame:
        """The policies, best first, by the mean margin or win rate over their opponents."""
        frame = frame_of(self._ratings, tier=int, a=str, margin=Estimate, win_rate=self._wins)
        return frame.rename({"a": "policy"})

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        """Rings in which each policy beats the next, and the last the first."""
        leads = (matchup.deciding for matchup in self._matchups)
        rings = ranking.cycles(dict(zip(self._sums, leads, strict=True)))
        return [tuple(self.policies[policy] for policy in ring) for ring in rings]

    @cached_property
    def parts(self) -> pl.DataFrame:
        """Each pairing's margin, in parts that add up to it."""
        pairings = zip(self._matchups, self._sums.values(), strict=True)
        parts = (part for whole, sums in pairings for part in self._parts(whole, [sums], [1.0]))
        return frame_of(parts, a=str, b=str, part=str, margin=Estimate)

    @cached_property
    def ranking_parts(self) -> pl.DataFrame:
        """The `margin` of each policy in the ranking, in parts that add up to it."""
        parts = (part for own in self._rating_parts.values() for part in own)
        return frame_of(parts, a=str, part=str, margin=Estimate).rename({"a": "policy"})

    @cached_property
    def history(self) -> pl.DataFrame:
        """Each pairing's margin after ever more of its deals."""
        leads = (lead for matchup in self._matchups for lead in self._so_far(matchup))
        return frame_of(leads, a=str, b=str, deals=int, margin=Estimate)

    @cached_property
    def why(self) -> pl.DataFrame:
        """After `why=True`: each pairing's margin, split `by` six things into a row for each
        `bucket`. `turns` is how often in a deal the two policies differ there."""
        return why_frame(each for why in self._explanations for each in why.situations)

    @cached_property
    def why_verdicts(self) -> list[str]:
        """For each pairing, a sentence on where its margin is won."""
        return [why.verdict for why in self._explanations]

    @cached_property
    def why_examples(self) -> pl.DataFrame:
        """The costliest positions from there, as `advise` reads them, with both policies' turns
        and the `points` by which `a`'s does better on average, from `low` to `high`."""
        return examples_frame(self._explanations)

    @cached_property
    def _sums(self) -> dict[Pairing, PairedSums]:
        return {
            self._plan.pairings[cell]: PairedSums(tally, self.run.cells[cell], self._goal)
            for cell, tally in self.run.tallies(PAIRED).items()
        }

    @cached_property
    def _margins(self) -> list[Sample]:
        return [sums.margin() for sums in self._sums.values()]

    @cached_property
    def _leads(self) -> list[Sample]:
        """What decides who is better: matches won, where matches are played."""
        return [sums.wins() for sums in self._sums.values()] if self._wins else self._margins

    @cached_property
    def _places(self) -> list[Place]:
        """The ranking's places, which are empty until every pairing has played."""
        is_whole = len(self._sums) == len(self.run.cells)
        return ranking.rank(self._leads, *self._field) if is_whole else []

    @cached_property
    def _matchups(self) -> list[Matchup]:
        found, luck = [], luck_by_cell(self.run)
        for (a, b), sums in self._sums.items():
            cell, margin = self._plan.pairings.index((a, b)), sums.margin().interval(self._claims)
            won, spread, standardised = luck.get(cell, Luck())
            matchup = Matchup(
                self.policies[a],
                self.policies[b],
                margin,
                sums.wins().interval(self._claims) if self._wins else None,
                cell=cell,
                units=sums.units,
                deals=sums.deals,
                unfinished=sums.unfinished,
                deals_won=won,
                spread=spread,
                deals_to_show=series.deals_to_show(margin, standardised, won),
            )
            found.append(matchup)
        return found

    @cached_property
    def _ratings(self) -> list[Rating]:
        margins = ranking.ratings(self._margins, *self._field) if self._places else []
        return [
            Rating(
                self.policies[place.policy],
                self.against or ("the others" if len(margins) > 2 else "the other"),
                margins[place.policy],
                place.rating if self._wins else None,
                tier=place.tier,
                tied=[self.policies[policy] for policy in place.tied],
            )
            for place in self._places
        ]

    @cached_property
    def _entries(self) -> list[Rating]:
        """The ratings, best first, without the policy that they all played against."""
        return [rating for rating in self._ratings if rating.a != self.against]

    @cached_property
    def _weights(self) -> dict[str, list[float]]:
        return dict(zip(self.policies, ranking.rating_weights(*self._field).tolist(), strict=True))

    @cached_property
    def _differences(self) -> list[Lead]:
        found = []
        for a, b in combinations((e.a for e in self._entries if self.against is not None), 2):
            weights = [x - y for x, y in zip(self._weights[a], self._weights[b], strict=True)]
            wins = weighted_sum(self._leads, weights, self._claims) if self._wins else None
            found.append(Lead(a, b, weighted_sum(self._margins, weights, self._claims), wins))
        return found

    @cached_property
    def _rating_parts(self) -> dict[str, list[Lead]]:
        sums = [*self._sums.values()]
        return {r.a: [*self._parts(r, sums, self._weights[r.a])] for r in self._ratings}

    @cached_property
    def _explanations(self) -> list[Explanation]:
        found = zip(self._matchups, read_why(self.run), self._margins, strict=False)
        return [
            Explanation(lead.a, lead.b, split, whole, len(self._sums) > 1)
            for lead, split, whole in found
        ]

    @cached_property
    def _tallies(self) -> Tallies:
        return Tallies(pl.concat(self.run.tallies(FULL).values()), self.run.cells)

    def _so_far(self, matchup: Matchup) -> list[EarlyLead]:
        whole = self._sums[self._plan.pairings[matchup.cell]].margin()
        return [
            EarlyLead(matchup.a, matchup.b, margin, deals=moments.base)
            for moments in self._tallies.margin_so_far(matchup.cell)
            for margin in [replace(whole, moments=moments).interval(self._claims)]
        ]

    def _parts(
        self, whole: Lead, pairings: Sequence[PairedSums], weights: Sequence[float]
    ) -> Iterator[Lead]:
        played = [(sums, weight) for sums, weight in zip(pairings, weights, strict=True) if weight]
        for measure, label in margin_parts(self.run.cells[0].rules):
            samples = [sums.margin(measure) for sums, _ in played]
            yield Lead(whole.a, whole.b, weighted_sum(samples, [w for _, w in played]), part=label)
