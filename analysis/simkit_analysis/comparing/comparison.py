"""What a comparison's deals say: margins, a ranking, cycles, and where the margins come from."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import polars as pl

from simkit.runs.reading.folder import Run, open_run
from simkit.runs.request.caveats import caveat
from simkit.runs.rows.tallies import FULL
from simkit_analysis.comparing import verdicts
from simkit_analysis.comparing.design import design_of
from simkit_analysis.comparing.luck_tally import Luck, luck_by_cell
from simkit_analysis.comparing.pair_tally import PAIRED, PairedSums, margin_parts
from simkit_analysis.comparing.why_sums import Split, read_why
from simkit_analysis.comparing.why_wording import SCHEMA, headline, where_found, why_rows
from simkit_analysis.stats import ranking, series
from simkit_analysis.stats.paired import Sample, weighted_sum, win_rate
from simkit_analysis.stats.ranking import Place
from simkit_analysis.tables.names import short_names
from simkit_analysis.tables.subjects import policy_names
from simkit_analysis.tables.tallies import Tallies

_MARGIN = dict.fromkeys(("margin", "low", "high"), pl.Float64())
_WINS = dict.fromkeys(("win_rate", "win_low", "win_high"), pl.Float64())
_ENDS = ("", "_low", "_high")


class Comparison:
    """The result of `compare`, or of a comparison's folder, finished or not.

    The intervals of `pairs` hold all at once with 95% confidence, and so do those of `ranking`
    together with its tiers. Those of the parts and of luck hold each on its own. With `short`,
    the policies go by the names that pages and charts show.
    """

    def __init__(self, run: Run | str | os.PathLike[str], *, short: bool = False) -> None:
        self.run = run if isinstance(run, Run) else open_run(run)
        self._design = design_of(self.run)
        shown = short_names(policy_names(self.run.cells)) if short else {}
        self.policies = tuple(shown.get(name, name) for name in self._design.policies)
        # A comparison that was extended to a set number of deals has no goal any more.
        self._goal = self._design.goal if self.run.manifest.stopping_rule else None
        self._sums = {
            self._design.pairings[cell]: PairedSums(tally, self.run.cells[cell], self._goal)
            for cell, tally in self.run.tallies(PAIRED).items()
        }
        self._whole = len(self._sums) == len(self.run.cells)
        self._margins = [sums.margin() for sums in self._sums.values()]
        self._claims = ranking.pair_claims(len(self.policies))

    def __repr__(self) -> str:
        return f"<Comparison {self.run.path}: {self.verdict}>"

    @property
    def against(self) -> str | None:
        """The policy that all the others played, unless it was a round robin."""
        return None if self._design.against is None else self.policies[self._design.against]

    @property
    def precision(self) -> float | None:
        return self._goal.precision if self._goal else None

    @property
    def cap(self) -> int | None:
        """The most pairs that a pairing may play for the sake of the precision."""
        return self._goal.cap if self._goal else None

    @property
    def precision_met(self) -> bool | None:
        """False if play stopped at the cap or was interrupted. None if no precision was asked."""
        return self._whole and self._goal.is_met(self._margins) if self._goal else None

    @cached_property
    def verdict(self) -> str:
        """The answer in a sentence, and then whatever changes its meaning."""
        if not self._whole:
            return verdicts.too_soon(len(self._sums), len(self.run.cells))
        cell, played = self.run.cells[0], 2 * sum(self.run.units_played)
        favoured = self.policies[0] if self.against is None else f"each opponent of {self.against}"
        provisos = [
            verdicts.of_unfinished(sum(sums.unfinished for sums in self._sums.values()), played),
            verdicts.of_totals(cell.totals, favoured if cell.handicap else None),
            "" if self.run.complete else "Play was interrupted, and this is the result so far.",
            caveat(self.run.cells),
        ]
        return " ".join(filter(None, [self._answer(), *provisos]))

    def _answer(self) -> str:
        if self._matches and all(s.unfinished == 2 * s.units for s in self._sums.values()):
            return "There is no verdict on matches."
        if len(self.policies) > 2:
            return verdicts.of_field(self.policies, self._places, self.against, self._matches)
        [((a, b), sums)] = self._sums.items()
        if sums.mirrored:
            return verdicts.of_mirror(self.policies[a], self.policies[b])
        margin = sums.margin().interval(self._claims)
        wins = sums.wins().interval(self._claims) if self._matches else None
        return verdicts.of_pair(self.policies[a], self.policies[b], margin, wins)

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """A row for each pairing. `margin` is in points a deal, in favour of `a`.

        `deals_won`, `spread`, `deals_to_show` and `matches_to_show` are about ordinary deals.
        """
        schema = {"a": pl.String(), "b": pl.String(), **_MARGIN, **(_WINS if self._matches else {})}
        counts = ["units", "deals", *(["unfinished"] if self._matches else []), "cell"]
        rows = []
        for (a, b), sums in self._sums.items():
            figures = [*sums.margin().interval(self._claims).finite()]
            played = [sums.units, sums.deals]
            if self._matches:
                figures += win_rate(sums.wins().interval(self._claims)).finite()
                played.append(sums.unfinished)
            cell = self._design.pairings.index((a, b))
            rows.append((self.policies[a], self.policies[b], *figures, *played, cell))
        frame = pl.DataFrame(rows, schema | dict.fromkeys(counts, pl.Int64()), orient="row")
        return frame.hstack(self._luck())

    def _luck(self) -> pl.DataFrame:
        kinds = {"deals_won": pl.Float64, "spread": pl.Float64, "deals_to_show": pl.Int64}
        kinds |= {"matches_to_show": pl.Int64} if self._matches else {}
        rows, by_cell = [], luck_by_cell(self.run)
        for pairing, sums in self._sums.items():
            won, spread, standardised = by_cell.get(self._design.pairings.index(pairing), Luck())
            margin = sums.margin().interval(self._claims)
            found = [won, spread, series.deals_to_show(margin, standardised, won)]
            if self._matches:
                found.append(series.matches_to_show(win_rate(sums.wins().interval(self._claims))))
            rows.append([end if math.isfinite(end) else None for each in found for end in each])
        schema = {name + end: kind for name, kind in kinds.items() for end in _ENDS}
        return pl.DataFrame(rows, schema, orient="row")

    @cached_property
    def differences(self) -> pl.DataFrame:
        """With `against`, a row for any two of the others: `a`'s margin less `b`'s, on the same
        cards. `a` is the higher in the ranking, and `win_gain` its extra share of matches."""
        schema = {"a": pl.String(), "b": pl.String(), **_MARGIN}
        if self._matches:
            schema |= {f"win_gain{end}": pl.Float64() for end in _ENDS}
        weights, rows = ranking.rating_weights(*self._field), []
        entries = [] if self.against is None or not self._whole else self._entries
        for a, b in combinations([place.policy for place in entries], 2):
            samples = [self._margins, self._leads] if self._matches else [self._margins]
            found = (weighted_sum(each, weights[a] - weights[b], self._claims) for each in samples)
            ends = [end for estimate in found for end in estimate.finite()]
            rows.append((self.policies[a], self.policies[b], *ends))
        return pl.DataFrame(rows, schema, orient="row")

    @cached_property
    def leaders(self) -> list[str]:
        """The first in the ranking, and those that it is not shown to rate above, but `against`."""
        first = self._entries[:1] if self._whole else []
        found = [policy for place in first for policy in (place.policy, *place.tied)]
        return [self.policies[policy] for policy in found if policy != self._design.against]

    @cached_property
    def ranking(self) -> pl.DataFrame:
        """Best first, by the mean margin over a policy's opponents, or by its mean win rate."""
        schema = {"tier": pl.Int64(), "policy": pl.String(), **_MARGIN}
        if not self._whole:
            return pl.DataFrame(schema=schema | (_WINS if self._matches else {}))
        margins = ranking.ratings(self._margins, *self._field)
        rows = [
            (
                place.tier,
                self.policies[place.policy],
                *margins[place.policy].finite(),
                *(win_rate(place.rating).finite() if self._matches else ()),
            )
            for place in self._places
        ]
        return pl.DataFrame(rows, schema | (_WINS if self._matches else {}), orient="row")

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        """Rings in which each policy beats the next, and the last the first."""
        leads = [sample.interval(self._claims) for sample in self._leads]
        rings = ranking.cycles(dict(zip(self._sums, leads, strict=True)))
        return [tuple(self.policies[policy] for policy in ring) for ring in rings]

    @cached_property
    def parts(self) -> pl.DataFrame:
        """Each pairing's margin, in parts that add up to it."""
        rows = [
            (self.policies[a], self.policies[b], *part)
            for (a, b), sums in self._sums.items()
            for part in self._parts([sums], [1.0])
        ]
        names = dict.fromkeys(("a", "b", "part"), pl.String())
        return pl.DataFrame(rows, names | _MARGIN, orient="row")

    @cached_property
    def ranking_parts(self) -> pl.DataFrame:
        """The `margin` of each policy in the ranking, in parts that add up to it."""
        weights = ranking.rating_weights(*self._field)
        rows = [
            (self.policies[place.policy], *part)
            for place in (self._places if self._whole else ())
            for part in self._parts(list(self._sums.values()), weights[place.policy].tolist())
        ]
        names = dict.fromkeys(("policy", "part"), pl.String())
        return pl.DataFrame(rows, names | _MARGIN, orient="row")

    @cached_property
    def history(self) -> pl.DataFrame:
        """Each pairing's margin after ever more of its deals."""
        rows = []
        for cell, tally in self.run.tallies(FULL).items():
            a, b = self._design.pairings[cell]
            whole = self._sums[a, b].margin()
            for moments in Tallies(tally, self.run.cells).margin_so_far(cell):
                so_far = replace(whole, moments=moments).interval(self._claims)
                rows.append((self.policies[a], self.policies[b], moments.base, *so_far.finite()))
        columns = {"a": pl.String(), "b": pl.String(), "deals": pl.Int64()}
        return pl.DataFrame(rows, columns | _MARGIN, orient="row")

    @cached_property
    def why(self) -> pl.DataFrame:
        """After `why=True`: each pairing's margin, split `by` six things into a row for each
        `bucket`. `turns` is how often in a deal the two policies differ there."""
        rows = [row for split in self._splits for row in why_rows(*split)]
        return pl.DataFrame(rows, SCHEMA, orient="row")

    @cached_property
    def why_verdicts(self) -> list[str]:
        """For each pairing, a sentence on where its margin is won."""
        return [headline(*split, len(self._splits) > 1) for split in self._splits]

    @cached_property
    def why_examples(self) -> pl.DataFrame:
        """The costliest positions from there, as `advise` reads them, with both policies' turns
        and the `points` by which `a`'s did better on those cards."""
        rows = [
            (a, b, where_found(a, b, split), each.position, each.a, each.b, each.points)
            for a, b, split, _ in self._splits
            for each in split.examples
        ]
        names = ("a", "b", "where", "position", "a_plays", "b_plays")
        schema = dict.fromkeys(names, pl.String()) | {"points": pl.Int64()}
        return pl.DataFrame(rows, schema, orient="row")

    @cached_property
    def _splits(self) -> list[tuple[str, str, Split, Sample]]:
        found = zip(self._sums.items(), read_why(self.run), strict=False)
        return [
            (self.policies[a], self.policies[b], split, sums.margin())
            for ((a, b), sums), split in found
        ]

    @property
    def _matches(self) -> bool:
        return self.run.spec.matches

    @property
    def _field(self) -> tuple[int, int | None]:
        return len(self.policies), self._design.against

    @cached_property
    def _leads(self) -> list[Sample]:
        """What decides who is better: matches won, where matches are played."""
        return [sums.wins() for sums in self._sums.values()] if self._matches else self._margins

    @cached_property
    def _places(self) -> list[Place]:
        return ranking.rank(self._leads, *self._field)

    @property
    def _entries(self) -> list[Place]:
        return [place for place in self._places if place.policy != self._design.against]

    def _parts(
        self, pairings: Sequence[PairedSums], weights: Sequence[float]
    ) -> Iterator[tuple[str, float, float | None, float | None]]:
        for measure, label in margin_parts(self.run.cells[0].rules):
            samples = [sums.margin(measure) for sums in pairings]
            yield label, *weighted_sum(samples, weights).finite()
