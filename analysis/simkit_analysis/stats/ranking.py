"""From the margins of pairings to ratings, tiers and cycles, and how long to play for them."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.paired import Floats, Sample, weighted_sum

Pairing = tuple[int, int]

FIRST_LOOK = 200
LOOKS_TO_A_DOUBLING = 32
# A look that falls just short costs a round of shards and a renumbering, so aim a little beyond.
_SPARE = 1.02
_LONGEST_LEAP = 20


class Place(NamedTuple):
    policy: int
    tier: int
    rating: Estimate
    tied: list[int]
    """The policies below it that it is not shown to rate above."""


def pairings(policies: int, against: int | None) -> list[Pairing]:
    """Who plays whom: everybody everybody else, or everybody the one policy `against`."""
    if against is None:
        return list(combinations(range(policies), 2))
    return [(policy, against) for policy in range(policies) if policy != against]


def pair_claims(policies: int) -> int:
    """The number of claims: one for any two policies, whether or not they ever meet."""
    return policies * (policies - 1) // 2


def rating_weights(policies: int, against: int | None) -> Floats:
    """Each policy's rating as weights on the pairings: its mean margin over its opponents."""
    played = pairings(policies, against)
    weights = np.zeros((policies, len(played)))
    for cell, (a, b) in enumerate(played):
        weights[a, cell] = 1
        weights[b, cell] = -1 if against is None else 0
    return weights / (policies - 1) if against is None else weights


def ratings(samples: Sequence[Sample], policies: int, against: int | None) -> list[Estimate]:
    claims = _ranking_claims(policies, against)
    return [weighted_sum(samples, row, claims) for row in rating_weights(policies, against)]


def rank(samples: Sequence[Sample], policies: int, against: int | None) -> list[Place]:
    """The policies, best first. Each is shown to rate above every policy of a later tier."""
    claims = _ranking_claims(policies, against)
    weights = rating_weights(policies, against)
    rated = ratings(samples, policies, against)
    order = sorted(range(policies), key=lambda policy: -rated[policy].value)
    places, tier, tied_until = [], 0, -1
    for place, policy in enumerate(order):
        tier += place > tied_until
        tied = [
            later
            for later in order[place + 1 :]
            if weighted_sum(samples, weights[policy] - weights[later], claims).low <= 0
        ]
        tied_until = max([tied_until, *map(order.index, tied)])
        places.append(Place(policy, tier, rated[policy], tied))
    return places


def cycles(margins: Mapping[Pairing, Estimate]) -> list[tuple[int, ...]]:
    """Rings in which each policy is shown to beat the next: the shortest through each such win."""
    wins = [(a, b) for (a, b), margin in margins.items() if margin.low > 0]
    wins += [(b, a) for (a, b), margin in margins.items() if margin.high < 0]
    rings = set()
    for winner, loser in wins:
        if ring := _shortest_path(wins, loser, winner):
            start = ring.index(min(ring))
            rings.add(ring[start:] + ring[:start])
    return sorted(rings, key=lambda ring: (len(ring), ring))


def _shortest_path(wins: list[Pairing], start: int, goal: int) -> tuple[int, ...] | None:
    paths: dict[int, tuple[int, ...]] = {start: (start,)}
    queue = [start]
    for policy in queue:
        for winner, loser in wins:
            if winner == policy and loser not in paths:
                paths[loser] = (*paths[policy], loser)
                queue.append(loser)
    return paths.get(goal)


def _ranking_claims(policies: int, against: int | None) -> int:
    # Ratings are claims of their own, beside their differences, unless they are just margins.
    own = policies if against is None and policies > 2 else 0
    return pair_claims(policies) + own


class Goal(NamedTuple):
    """A stopping rule: every margin and rating within ±`precision`, or `cap` units a pairing."""

    precision: float
    cap: int
    policies: int
    against: int | None

    @property
    def first_look(self) -> int:
        return min(FIRST_LOOK, self.cap)

    def horizon(self, sample: Sample) -> float:
        """The units at which a pairing should meet the goal, and its intervals be narrowest."""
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
