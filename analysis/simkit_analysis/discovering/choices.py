"""Choices that arose in play, with each option's facts and what a teacher gives it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from simkit.engine.convert import game_of
from simkit.engine.pack.rng import as_signed
from simkit.errors import PolicyError
from simkit.learning.watching import SPAN, TERMS, WEIGHTS, add_gains, mark_journal, watch_deals
from simkit.policies.networks import context_of, shipped_network, tables_of
from simkit.policies.players import player_of
from simkit.policies.policy import Policy
from simkit.policies.strategy_cards import clauses_of
from simkit.rules.ruleset import Rules
from simkit.strategies.blitz.choosing import MAX_OFFERS, PASS, Journal, Offer, Scorer
from simkit.strategies.blitz.facts import FACTS
from simkit.strategies.blitz.tables import DISCARDING, TAKING, TICKS
from simkit.strategies.library import GRANDMASTER
from simkit_analysis.discovering.plan import Card
from simkit_analysis.discovering.terms import ALWAYS, SITUATIONS, pairs_of

CRITICS_SHARE = 0.6
"""The share of a network in what a discard is taken to be worth. Tables are less noisy."""
RAREST = 0.004  # the share of the options below which a term is not worth a line

Ints = NDArray[np.int64]


def watch(
    rules: Rules, policy: Policy, parts: tuple[str, ...], teacher: Policy, seed: int, deals: range
) -> Any:
    """The options that some parts of a policy meet against the teacher, with its points."""
    own, other, journal = player_of(policy, rules), player_of(teacher, rules), Journal.new()
    for part in parts:
        Scorer.at(getattr(own, part).context).journal = journal.pointer
    assert teacher.network
    critic = context_of(shipped_network(rules, GRANDMASTER))
    game, found, first = game_of(rules), [], deals.start
    while first < deals.stop:
        first = watch_deals(
            game, own, other, critic[0], journal, as_signed(seed), (first, deals.stop)
        )
        if first < 0:
            raise PolicyError(f"the policy {policy.name} made an illegal turn")
        mark_journal(game.rules, tables_of(teacher.network), journal, CRITICS_SHARE)
        offers = journal.memory["offers"][0, : journal.size].copy()
        offers["first"] -= np.arange(len(offers))  # so that it is 0 where a choice begins
        found.append(offers if journal.size < MAX_OFFERS else offers[:0])
    return np.concatenate(found, dtype=Offer.dtype)


@dataclass
class Decisions:
    """The choices of one part of the turn. `starts` has the place of each one's first option."""

    part: str
    facts: NDArray[np.int16]  # by fact and option
    options: Ints
    values: NDArray[np.float64]
    """The teacher's points, divided by the number of deals."""
    starts: Ints
    _held: dict[str, NDArray[np.bool_]] = field(default_factory=dict)

    @classmethod
    def among(cls, offers: Any, part: str, deals: int) -> Self:
        kinds, is_first = offers["kind"], offers["first"] == 0
        parts = np.where(kinds == TAKING, "take", np.where(kinds == DISCARDING, "discard", "play"))
        is_alone = is_first & np.append(is_first[1:], True)
        own = offers[(parts == part) & ~is_alone]
        starts = np.append(np.flatnonzero(own["first"] == 0), len(own))
        values = own["points"] / (TICKS * deals)
        return cls(part, own["facts"].T.copy(), own["option"].copy(), values, starts)

    def holds(self, condition: str) -> NDArray[np.bool_]:
        """For each option, whether a condition holds. None holds for passing."""
        if condition not in self._held:
            self._held[condition] = self._is_true(condition) & (self.options != PASS)
        return self._held[condition]

    def _is_true(self, condition: str) -> NDArray[np.bool_]:
        found = np.zeros(len(self.options), bool)
        for clause in clauses_of(self.part, condition):
            met = np.ones(len(self.options), bool)
            for name, (low, high) in clause.items():
                values = self.facts[FACTS[name].place]
                met &= (values >= low) & (values <= high)
            found |= met
        return found

    def scores(self, card: Card) -> Ints:
        scores = np.zeros(len(self.options), np.int64)
        for line in (line for line in card if line.part == self.part):
            scores += line.points * self.holds(line.condition)
        return scores

    def chosen(self, card: Card) -> Ints:
        """The option that a card takes in each choice. Of equal ones that is the first."""
        if not len(self.options):
            return np.zeros(0, np.int64)
        last = (1 << 32) - 1
        ranked = (self.scores(card) << 32) + (last - np.arange(len(self.options)))
        return last - (np.maximum.reduceat(ranked, self.starts[:-1]) & last)

    def worth(self, card: Card) -> float:
        """What the teacher makes of a card's choices, in points a deal and up to a constant."""
        return float(self.values[self.chosen(card)].sum())

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """The pairs of terms about an option in which each term makes a difference."""
        least = RAREST * len(self.options)

        def is_useful(one: str, other: str) -> bool:
            both = int(np.count_nonzero(self.holds(one) & self.holds(other)))
            alone = min(int(np.count_nonzero(self.holds(term))) for term in (one, other))
            every = int(np.count_nonzero(self.holds(ALWAYS)))
            if one == other:
                return both > least and (both < every or one == ALWAYS)
            return least < both < alone - least or (self.part == "play" and least < both == alone)

        return [pair for pair in pairs_of(self.part) if is_useful(*pair)]

    @cached_property
    def _terms(self) -> tuple[list[str], Ints]:
        """The terms about options, and for each option the set of those that hold."""
        names = list(dict.fromkeys(term for pair in pairs_of(self.part) for term in pair))
        sets = sum(self.holds(name).astype(np.int64) << at for at, name in enumerate(names))
        return names, np.asarray(sets)

    @cached_property
    def _situations(self) -> NDArray[np.float32]:
        """For each choice and each of `SITUATIONS`, 1 if it holds."""
        found = np.zeros((len(self.starts) - 1, TERMS), np.float32)
        for at, term in enumerate(SITUATIONS):
            found[:, at] = self._is_true(term)[self.starts[:-1]]
        return found

    def gains(self, card: Card, pairs: list[tuple[str, str]], within: str = ALWAYS) -> Any:
        """What one more line would gain, by pair of terms, by points from -`SPAN` and by situation.

        It is counted only where the situation `within` holds too.
        """
        (names, terms), situations = self._terms, self._situations
        if within != ALWAYS:
            situations = situations * situations[:, [list(SITUATIONS).index(within)]]
        numbers: Any = np.array([names.index(term) for pair in pairs for term in pair], np.int64)
        steps: Any = np.zeros((len(pairs), WEIGHTS, TERMS), np.float32)
        known: list[Any] = [self.starts, terms, self.scores(card), self.values, situations.ravel()]
        add_gains(*[*known, numbers, steps.ravel()])
        steps[:, SPAN:] = steps[:, SPAN:].cumsum(axis=1)
        steps[:, SPAN::-1] = steps[:, SPAN::-1].cumsum(axis=1)
        return steps[:, :, : len(SITUATIONS)]
