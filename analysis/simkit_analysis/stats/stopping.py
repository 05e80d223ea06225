"""Playing until the intervals are narrow enough."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simkit_analysis.stats.paired import Sample
from simkit_analysis.stats.ranking import pair_claims, ratings
from simkit_analysis.stats.sequence import Coverage

FIRST_LOOK = 200
LOOKS_TO_A_DOUBLING = 32
# A look that falls just short costs a round of small shards, so aim a little beyond the goal.
_SPARE = 1.015
_LONGEST_LEAP = 20


class Goal(NamedTuple):
    """Every margin and rating of a comparison within ±`precision`, in at most `cap` units."""

    precision: float
    cap: int
    policies: int
    against: int | None

    @property
    def first_look(self) -> int:
        return min(FIRST_LOOK, self.cap)

    def horizon(self, samples: Sequence[Sample]) -> float:
        """Where the confidence sequence is narrowest: where the widest pairing meets the goal."""
        claims = pair_claims(self.policies)
        needed = max(sample.units_needed(self.precision, claims) for sample in samples)
        return min(max(needed, FIRST_LOOK), self.cap)

    def is_met(self, samples: Sequence[Sample]) -> bool:
        horizon = self.horizon(samples)
        coverage = Coverage(pair_claims(self.policies), horizon)
        intervals = [sample.interval(coverage) for sample in samples]
        intervals += ratings(samples, self.policies, self.against, horizon)
        return all(interval.reach <= self.precision for interval in intervals)

    def next_look(self, samples: Sequence[Sample]) -> int:
        """The units that every pairing should have next. No more than it has means: stop."""
        units = samples[0].moments.units
        if units >= self.cap or self.is_met(samples):
            return units
        horizon = self.horizon(samples)
        # A distant horizon rests on a rough variance: go a tenth of the way and look again.
        aim = horizon / 10 if horizon > _LONGEST_LEAP * units else max(horizon, units) * _SPARE
        step = math.ceil(LOOKS_TO_A_DOUBLING * math.log2(aim / FIRST_LOOK))
        return min(math.ceil(FIRST_LOOK * 2 ** (step / LOOKS_TO_A_DOUBLING)), self.cap)
