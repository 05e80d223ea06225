"""Why one turn is worse than another, in a sentence, from what their rollouts counted."""

from typing import NamedTuple

import numpy as np

from simkit.cards import rank_of
from simkit.judging.choices import TurnChoice
from simkit.judging.judge import Figures, Judge
from simkit.judging.outcomes import EVENTS, GOES_OUT_FIRST, LOSES_AT_ONCE
from simkit.notation.cards import as_given, name_of, without_suit
from simkit.notation.model import StandIns
from simkit.rules.ruleset import Rules
from simkit_analysis.coaching.screening import gap_between, over_worlds, wins_outright
from simkit_analysis.stats.paired import Floats
from simkit_analysis.tables.numbers import plus_minus

_RANK_WORDS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace", "JK": "joker"}
_TAKES = {"stock": "drawing", "pile": "capturing", "top": "taking the top card", "none": "passing"}
PLAIN_LOSS = 0.1  # if it loses the pile so much more often, no subtler reason is looked for
LEAST_SHARE = 0.15  # of the cost, that an event must account for


class Reason(NamedTuple):
    """Why a turn is worse, in two forms."""

    gist: str
    """As a club player would say it."""
    measured: str
    """With its figures."""


def reason(
    judge: Judge,
    worse: TurnChoice,
    better: TurnChoice,
    own: Figures,
    other: Figures,
    stand_ins: StandIns,
) -> Reason:
    """Name the event whose change of chance, times what the event is worth, explains most."""
    subject, instead = _named(worse, better, stand_ins)

    def told(doing: str, one: Floats, two: Floats) -> Reason:
        gap = over_worlds(100 * (one - two))
        often = f"{'only ' if gap.value < 0 else ''}{one.mean():.0%} of the time"
        return Reason(
            f"{subject} {doing} {'less' if gap.value < 0 else 'more'} often than {instead}.",
            f"{subject} {doing} {often}, against {two.mean():.0%} for {instead} "
            f"(a gap of {plus_minus(abs(gap.value), gap.reach)}).",
        )

    if not judge.for_points and wins_outright(better, other) and not worse.goes_out:
        return Reason(*[f"{subject} leaves open a match that going out wins at once."] * 2)
    cost = gap_between(other.points, own.points)
    if judge.is_decisive and not judge.for_points and cost.low <= 0:
        return told("wins the match", own.wins.end, other.wins.end)
    losses = own.events[LOSES_AT_ONCE], other.events[LOSES_AT_ONCE]
    if over_worlds(losses[0] - losses[1]).low > PLAIN_LOSS:
        return told(EVENTS[LOSES_AT_ONCE].doing, *losses)
    explained = {}
    for name in (name for name in EVENTS if name in own.events):
        if worse.goes_out != better.goes_out and name == GOES_OUT_FIRST:
            continue  # that is the choice itself
        gap = over_worlds(other.events[name] - own.events[name])
        if gap.low * gap.high > 0:
            explained[name] = gap.value * _worth(name, judge.coach.rules, own, other)
    name = max(explained, key=explained.__getitem__, default="")
    if name and explained[name] > max(LEAST_SHARE * cost.value, 0):
        return told(EVENTS[name].doing, own.events[name], other.events[name])
    return Reason(*[f"{subject} gives away a little here and there, compared with {instead}."] * 2)


def _worth(name: str, rules: Rules, own: Figures, other: Figures) -> float:
    """A bonus, or else how the margin moved in the worlds where only one turn led to the event."""
    if bonus := EVENTS[name].bonus:
        points: int = getattr(rules, bonus)
        return EVENTS[name].sign * points
    change = other.events[name] - own.events[name]
    if not np.ptp(change):
        return float(np.mean(other.points.end - own.points.end) / change[0])
    return float(np.cov(change, other.points.end - own.points.end)[0, 1] / change.var(ddof=1))


def _named(worse: TurnChoice, better: TurnChoice, stand_ins: StandIns) -> tuple[str, str]:
    """The two turns, by the first thing in which they differ."""
    if worse.take and better.take and worse.take != better.take:
        return _TAKES[worse.take].capitalize(), _TAKES[better.take]
    if worse.goes_out != better.goes_out:
        return ("Going out", "playing on") if worse.goes_out else ("Playing on", "going out")
    if (
        worse.discard is not None
        and better.discard is not None
        and worse.result[:2] == better.result[:2]
    ):
        with_suits = rank_of(worse.discard) == rank_of(better.discard)
        cards = as_given((worse.discard, better.discard), stand_ins.playable)
        thrown, instead = (_card(card if with_suits else without_suit(card)) for card in cards)
        return f"Throwing the {thrown}", f"the {instead}"
    own, other = (sum(len(play.cards) for play in each.plays) for each in (worse, better))
    if own == other:
        return "Melding this way", "the other way"
    if own > other:
        return ("Melding more cards", "melding fewer") if other else ("Melding", "holding back")
    return ("Melding fewer cards", "melding more") if own else ("Holding back", "melding")


def _card(card: int) -> str:
    return _RANK_WORDS.get(name := name_of(card), name)
