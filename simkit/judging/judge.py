"""One position's rollouts, as points of the deal and as chances in the match."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simkit.cards import ACE, other_side, side_of
from simkit.engine.convert import listed
from simkit.engine.pack.rng import as_signed, branch
from simkit.engine.state import Position
from simkit.engine.worlds import FORGOTTEN
from simkit.errors import InputError
from simkit.judging.choices import Chooser, TurnChoice, free_choice
from simkit.judging.match_equity import match_equity
from simkit.judging.outcomes import (
    Advisor,
    HeldRanks,
    Outcome,
    count_held,
    events_of,
    forget_match,
    play_out_worlds,
)
from simkit.policies.loading import with_settings
from simkit.policies.networks import context_of, opponent_model_for
from simkit.policies.players import player_of
from simkit.policies.policy import Policy
from simkit.policies.shipped import what_is_learnt
from simkit.rules.ruleset import Rules

NOISE_POINTS = 60
PILOT_WORLDS = 200
DECISIVE_SHARE = 0.05  # of the pilot's deals. If so many end the match, none is truncated
FEWEST_CUTS = 20
Floats = NDArray[np.float64]


class Coach:
    """What judges every position under one set of rules."""

    def __init__(self, rules: Rules, policy: Policy, reading: bool = True) -> None:
        network = policy.network
        names = {part.name for part in policy.parts.values()}
        if (
            not network
            or len(names) > 1
            or policy.runs_user_code
            or what_is_learnt(policy.take) != "network"
        ):
            raise InputError(
                f"{policy.name} can't judge turns. Name master, grandmaster or a trained player."
            )
        self.rules, self.policy, self.equity = rules, policy, match_equity(rules)
        self.noisy = player_of(with_settings(policy, {"noise": NOISE_POINTS}, rules), rules)
        self._kept = player_of(policy, rules), *context_of(network)
        self._model = opponent_model_for(network, rules) if reading else None
        self.advisor = Advisor.new()
        self.advisor.player.memory[:] = self._kept[0].memory
        self.advisor.context.memory[:] = self._kept[1].memory
        self.advisor.opponent_model = self._model.pointer if self._model else 0
        self.advisor.target = network.trained_for.target


class RolloutValues(NamedTuple):
    """A figure by world: as the advisor estimated it on truncation, and as the deal ended."""

    truncated: Floats
    end: Floats
    worlds_each: float = 1
    """Where there are many worlds, each item is the mean of so many."""

    def less(self, other: "RolloutValues") -> "RolloutValues":
        return self._replace(truncated=self.truncated - other.truncated, end=self.end - other.end)

    def where(self, chosen: NDArray[np.bool_]) -> "RolloutValues":
        return self._replace(truncated=self.truncated[chosen], end=self.end[chosen])


class Figures(NamedTuple):
    """Our score less theirs, and our chance in the match after the deal."""

    points: RolloutValues
    wins: RolloutValues
    events: dict[str, Floats]
    """By the names of `judging.events`, whether each happened. Only for whole rollouts."""


class Judge:
    """Rolls out the turns of one position.

    `for_points` has everybody play for this deal's points alone. The turns are listed in
    `position`, and the worlds go round its `versions` if it has any.
    """

    def __init__(
        self,
        coach: Coach,
        position: Position,
        seed: int,
        for_points: bool,
        versions: Sequence[Position] = (),
    ) -> None:
        self.coach, self.position, self.for_points = coach, position.copied(), for_points
        sides = side_of(position.seat), other_side(position.seat)
        self._totals = [position.sides[side].has.total for side in sides]
        copies = [each.copied() for each in versions or [position]]
        for each in [self.position, *copies] if for_points else ():
            forget_match(each, coach.advisor)
        self._versions: Any = np.concatenate([each.memory for each in copies], dtype=Position.dtype)
        is_forgotten = any(FORGOTTEN in listed(each.pile) for each in copies)
        self.chooser = Chooser(self.position, coach.advisor, coach.noisy, is_forgotten)
        self._key = branch(branch(as_signed(seed), position.turns), position.phase)
        self.rounds = 2 if coach.rules.players == 2 else 1
        """How many more turns of its own the seat plays before a rollout is truncated."""

    def outcomes(self, choice: TurnChoice, first: int, worlds: int, in_full: bool) -> Any:
        """Roll a choice out in the worlds of these numbers. It releases the GIL."""
        outcomes: Any = np.empty(worlds, Outcome.dtype)
        place = self._key, first, self.rounds, in_full or not self.can_truncate
        play_out_worlds(self._versions, choice.candidate, self.coach.advisor, *place, outcomes)
        return outcomes

    def held(self, worlds: int) -> NDArray[np.int64]:
        """How many cards each seat holds, by world, seat and rank."""
        held: Any = np.zeros(worlds, HeldRanks.dtype)
        count_held(self._versions, self.coach.advisor, self._key, held)
        counts: NDArray[np.int64] = held["ranks"][:, :, None] >> 4 * np.arange(ACE + 1) & 15
        return counts

    @functools.cached_property
    def _pilot(self) -> Any:
        # A policy can't be relied on to finish plays that it would not have begun.
        choice = self.chooser.choices()[0] if self.position.turn.plays else free_choice()
        return self.outcomes(choice, -PILOT_WORLDS, PILOT_WORLDS, True)

    @functools.cached_property
    def is_decisive(self) -> bool:
        """Whether this deal may well end the match, so that a margin alone says too little."""
        highest = np.maximum(*self._after(self._pilot))
        return bool(np.mean(highest >= self.coach.rules.target) >= DECISIVE_SHARE)

    @functools.cached_property
    def can_truncate(self) -> bool:
        return not self.is_decisive and bool(self._pilot["is_estimate"].sum() >= FEWEST_CUTS)

    def _after(self, outcomes: Any) -> tuple[Floats, Floats]:
        return self._totals[0] + outcomes["ours"], self._totals[1] + outcomes["theirs"]

    @functools.cached_property
    def _curve(self) -> tuple[Floats, Floats]:
        """The chance in the match by the truncated value, if the rest goes as in the pilot."""
        truncated = self._pilot[self._pilot["is_estimate"]]
        centre = np.mean(truncated["ours"] - truncated["theirs"] - truncated["estimate"])
        margins = truncated["estimate"].mean() + (truncated["estimate"].std() + 100) * np.linspace(
            -10, 10, 81
        )
        shifts = (margins[:, None] - truncated["estimate"] - centre) / 2
        ours, theirs = self._after(truncated)
        return margins, self.coach.equity.chances(ours + shifts, theirs - shifts).mean(axis=1)

    def figures(self, outcomes: Any) -> Figures:
        """Turn outcomes into points and wins. `end` means nothing for truncated rollouts."""
        points = (outcomes["ours"] - outcomes["theirs"]).astype(float)
        wins = self.coach.equity.chances(*self._after(outcomes))
        events = events_of(self.coach.rules, outcomes)
        if not self.can_truncate:
            return Figures(RolloutValues(points, points), RolloutValues(wins, wins), events)
        estimates = outcomes["estimate"]
        expected = np.where(outcomes["is_estimate"], np.interp(estimates, *self._curve), wins)
        return Figures(RolloutValues(estimates, points), RolloutValues(expected, wins), events)
