"""Why one turn is worse than another, in a sentence, from what their rollouts counted."""

import numpy as np

from simkit.cards import JOKER, RANK_NAMES, card_name, rank_of
from simkit.judging.choices import Choice
from simkit.judging.events import EVENTS, LOSES_AT_ONCE
from simkit.judging.judge import Figures, Floats
from simkit_analysis.coaching.screening import gap_between, over_worlds
from simkit_analysis.tables.numbers import plus_minus

_RANK_WORDS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_TAKES = {"stock": "drawing", "pile": "capturing", "top": "taking the top card", "none": "passing"}
PLAINEST = 1.5  # the loss of the pile counts for so much more, since a player can see it coming
LEAST_SHARE = 0.15  # of the cost, that an event must account for


def reason(worse: Choice, better: Choice, figures: tuple[Figures, Figures], for_match: bool) -> str:
    """It names the event whose change of chance, times what the event is worth, explains most."""
    own, other = figures
    results = [(each.wins if for_match else each.points) for each in figures]
    cost, ends = gap_between(results[1], results[0]).value, results[1].end - results[0].end
    subject, instead = _named(worse, better)
    explained = {}
    for name in EVENTS.keys() & own.events.keys():
        change = other.events[name] - own.events[name]
        gap = over_worlds(change)
        if gap.low * gap.high > 0:
            both = np.concatenate([own.events[name], other.events[name]])
            worth = _slope(change, ends) or _slope(both, np.concatenate([r.end for r in results]))
            explained[name] = gap.value * worth * (PLAINEST if name == LOSES_AT_ONCE else 1), gap
    name = max(sorted(explained), key=lambda each: explained[each][0], default="")
    if not name or explained[name][0] < LEAST_SHARE * cost:
        return (
            f"{subject} does worse than {instead} in small ways: no capture, canasta or going out "
            "explains it alone."
        )
    gap = explained[name][1].times(100)
    return (
        f"{subject} {EVENTS[name].doing} {own.events[name].mean():.0%} of the time, against "
        f"{other.events[name].mean():.0%} for {instead} "
        f"(a gap of {plus_minus(abs(gap.value), gap.reach)})."
    )


def _slope(cause: Floats, effect: Floats) -> float:
    return float(np.cov(cause, effect)[0, 1] / cause.var(ddof=1)) if np.ptp(cause) else 0.0


def _named(worse: Choice, better: Choice) -> tuple[str, str]:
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
        thrown, instead = (_card(each, with_suits) for each in (worse.discard, better.discard))
        return f"Throwing the {thrown}", f"the {instead}"
    own, other = (sum(len(play.cards) for play in each.plays) for each in (worse, better))
    if own == other:
        return "Tabling this way", "the other"
    if own > other:
        return ("Tabling so much", "tabling less") if other else ("Tabling", "holding back")
    return ("Tabling so little", "tabling more") if own else ("Holding back", "tabling")


def _card(card: int, with_suit: bool) -> str:
    if rank_of(card) == JOKER:
        return "joker"
    name = RANK_NAMES[rank_of(card)]
    return card_name(card) if with_suit else _RANK_WORDS.get(name, name)
