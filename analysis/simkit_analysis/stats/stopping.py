"""Playing until the intervals are narrow enough."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simkit_analysis.stats.paired import Sample
from simkit_analysis.stats.ranking import pair_claims, ratings

FIRST_LOOK = 200
LOOKS_TO_A_DOUBLING = 32
# A look that falls just short costs a round of shards and a renumbering, so aim a little beyond.
_SPARE = 1.02
_LONGEST_LEAP = 20


class Goal(NamedTuple):
    """Every margin and rating within ±`precision`, in at most `cap` units for each pairing."""

    precision: float
    cap: int
    policies: int
    against: int | None

    @property
    def first_look(self) -> int:
        return min(FIRST_LOOK, self.cap)

    def horizon(self, sample: Sample) -> float:
        """Where a pairing's confidence sequence is narrowest: where it should meet the goal."""
        needed = sample.units_needed(self.precision, pair_claims(self.policies))
        return min(max(needed, FIRST_LOOK), self.cap)

    def is_met(self, samples: Sequence[Sample]) -> bool:
        return not any(self._too_wide(samples))

    def next_look(self, samples: Sequence[Sample]) -> list[int]:
        """The units that each pairing should have next. No more than they have means: stop."""
        furthest = max(map(self.horizon, samples))
        # A distant horizon rests on a rough variance: go a tenth of the way and look again.
        rough = furthest > _LONGEST_LEAP * max(sample.units for sample in samples)
        limit = furthest / 10 if rough else math.inf
        return [
            self._look(min(max(self.horizon(sample), sample.units) * _SPARE, limit))
            if too_wide
            else sample.units
            for sample, too_wide in zip(samples, self._too_wide(samples), strict=True)
        ]

    def _too_wide(self, samples: Sequence[Sample]) -> list[bool]:
        claims = pair_claims(self.policies)
        wide = [sample.interval(claims).reach > self.precision for sample in samples]
        if any(wide):
            return wide
        # A rating is a mean of margins, but wider than they are if they all move together.
        rated = ratings(samples, self.policies, self.against)
        return [any(rating.reach > self.precision for rating in rated)] * len(samples)

    def _look(self, units: float) -> int:
        """The first look of the schedule that has at least this many units."""
        step = math.ceil(LOOKS_TO_A_DOUBLING * math.log2(units / FIRST_LOOK))
        return min(math.ceil(FIRST_LOOK * 2 ** (step / LOOKS_TO_A_DOUBLING)), self.cap)
