"""The answer of a comparison in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from simkit.inputs.messages import listed
from simkit.rules.ruleset import MAX_MATCH_DEALS
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.paired import win_rate
from simkit_analysis.stats.ranking import Place
from simkit_analysis.tables.numbers import in_words, points_in_words

HANDICAP_HINT = " --handicap gives it to one."


def matches(lead: Estimate) -> str:
    return in_words(win_rate(lead), "of matches", percent=True)


def of_pair(a: str, b: str, margin: Estimate, wins: Estimate | None) -> str:
    lead = wins or margin
    if lead.value < 0:
        return of_pair(b, a, margin.times(-1), wins and wins.times(-1))
    if wins is None:
        if lead.low > 0:
            return f"{a} beats {b} by {points_in_words(margin, signed=False)}."
        return f"{a} and {b} can't be told apart: the margin for {a} is {points_in_words(margin)}."
    start = f"{a} beats {b}: it" if lead.low > 0 else f"{a} and {b} can't be told apart: {a}"
    return f"{start} wins {matches(wins)}, with a margin of {points_in_words(margin)}."


def of_mirror(a: str, b: str) -> str:
    return f"{a} and {b} can't be told apart: they are the same policy, so the margin is exactly 0."


def of_field(names: Sequence[str], places: Sequence[Place], against: str | None, won: bool) -> str:
    def record(place: Place) -> str:
        return (
            f"wins {matches(place.rating)}" if won else f"averages {points_in_words(place.rating)}"
        )

    best, second = places[:2]
    name, tied = names[best.policy], _joined([names[policy] for policy in best.tied])
    if name == against:
        start = f"No policy is shown to beat {name}" if tied else f"{name} beats all the others"
        return f"{start}: the closest, {names[second.policy]}, {record(second)} against it."
    detail = f"it {record(best)} against {against or 'the others'}"
    if tied:
        return f"{name} comes first of {len(names)} but can't be told apart from {tied}: {detail}."
    return f"{name} is the best of {len(names)}, ahead of {names[second.policy]}: {detail}."


def of_difference(row: Mapping[str, Any], against: str) -> str:
    """From a row of `differences`."""
    margin = Estimate.of_finite(row["margin"], row["low"], row["high"])
    lead, words = margin, points_in_words(margin)
    if "win_gain" in row:
        lead = Estimate.of_finite(row["win_gain"], row["win_gain_low"], row["win_gain_high"])
        words = f"{in_words(lead, 'of matches', percent=True, signed=True)} and {words}"
    start = "{} does better than {}" if lead.low > 0 else "{} and {} can't be told apart"
    return f"Against {against}, {start.format(row['a'], row['b'])}: the difference is {words}."


def turned_round(row: Mapping[str, Any]) -> dict[str, Any]:
    """A row's margin, for `b`."""
    margin = Estimate.of_finite(row["margin"], row["low"], row["high"]).times(-1)
    return dict(zip(("margin", "low", "high"), margin.finite(), strict=True))


def of_cycle(ring: Sequence[str]) -> str:
    return f"{ring[0]} beats {', which beats '.join((*ring[1:], ring[0]))}."


def of_unfinished(unfinished: int, matches: int) -> str:
    if not unfinished:
        return ""
    which = (
        "No match ended"
        if unfinished == matches
        else f"{unfinished:,} of {matches:,} matches did not end"
    )
    return (
        f"{which} within {MAX_MATCH_DEALS} deals, and such a match counts as half a win for each."
    )


def of_totals(totals: tuple[int, int], favoured: str | None) -> str:
    """`favoured` has the first total on either side. Without it the totals stay with the sides."""
    if favoured:
        return f"This is with {favoured} starting from {totals[0]:,} points against 0."
    if totals[0] != totals[1]:
        return (
            f"Side 0 started from {totals[0]:,} points and side 1 from {totals[1]:,}, so each "
            "policy had the head start in half the play." + HANDICAP_HINT
        )
    return f"Both sides started from {totals[0]:,} points." if totals[0] else ""


def too_soon(played: int, pairings: int) -> str:
    return f"There is no verdict yet: {played} of {pairings} pairings have been played."


def _joined(names: Sequence[str]) -> str:
    if len(names) > 4:
        names = [*names[:3], f"{len(names) - 3} more"]
    return listed(names, "and")
