"""The split of a margin in figures and in words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from simkit.inputs.messages import listed
from simkit_analysis.comparing.gains import gains_of
from simkit_analysis.comparing.why_sums import BucketSums, Split, leading_bucket
from simkit_analysis.stats.intervals import Estimate, Moments, rate
from simkit_analysis.stats.paired import Sample
from simkit_analysis.stats.patterns import above_zero
from simkit_analysis.tables.numbers import Shown, TextTable, margin_shown, points_in_words, show

TITLES = {
    "decision": "the decision that first differed",
    "pile": "the cards in the pile",
    "stage": "the stage of the deal",
    "opened": "who had opened",
    "a_threw": "what {a} threw",
    "b_threw": "what {b} would have thrown",
}
_THROWN = {
    "wild": "a wild",
    "black three": "a black three",
    "from a pair": "from a pair",
    "run card": "a card of a run",
    "thrown rank": "a rank already thrown",
    "single": "a single card",
    "nothing": "nothing",
}
_ROWS = {
    "a_threw": _THROWN,
    "b_threw": _THROWN,
    "stage": {
        "early": "early: rounds 1 to 3",
        "middle": "middle: rounds 4 to 7",
        "late": "late: from round 8",
    },
}
_NOTES = {
    "stage": "In a round, each player has one turn. The stock is spent once it has run out.",
    "opened": "“Its own side” is that of the player whose turn it is.",
}
_WHERE = {
    "decision": {
        "take": "in the choice of what to take",
        "tabling": "in the choice of what to table",
        "going out": "in the choice of when to go out",
        "discard": "in the choice of discard",
    },
    "pile": {
        "0 to 2": "on piles of two cards or fewer",
        "3 to 5": "on piles of three to five cards",
        "6 to 9": "on piles of six to nine cards",
        "10 or more": "on piles of ten cards or more",
    },
    "stage": {
        "early": "in the first three rounds",
        "middle": "in the fourth to seventh rounds",
        "late": "from the eighth round on",
        "stock spent": "once the stock has run out",
    },
    "opened": {
        "neither": "before either side has opened",
        "its own side": "while only the side to move has opened",
        "the other side": "while only the other side has opened",
        "both": "once both sides have opened",
    },
    "a_threw": {kind: f"where {{a}} throws {words}" for kind, words in _THROWN.items()},
    "b_threw": {kind: f"where {{b}} throws {words}" for kind, words in _THROWN.items()},
}
SCHEMA = pl.Schema(
    dict.fromkeys(("a", "b", "by", "bucket"), pl.String())
    | dict.fromkeys(("margin", "low", "high", "turns", "turns_low", "turns_high"), pl.Float64())
)
METHOD = (
    "A turn's worth is what {a}'s choice gains over {b}'s, if {b} plays on afterwards. Each split "
    "adds up to the margin, and each 95% interval holds on its own."
)


def _over_pairs(whole: Sample, total: int, squares: int) -> Moments:
    return Moments(whole.units, total, squares, 2 * total, 2 * whole.units, 4 * whole.units)


def _worth(bucket: BucketSums, whole: Sample) -> Estimate:
    moments = _over_pairs(whole, bucket.points, bucket.point_squares)
    return replace(whole, moments=moments, horizon=None).interval()


def why_rows(a: str, b: str, split: Split, whole: Sample) -> Iterator[tuple[Any, ...]]:
    for bucket in split.buckets:
        if bucket.forks or bucket.points:
            often = rate(_over_pairs(whole, bucket.forks, bucket.fork_squares))
            yield a, b, bucket.by, bucket.bucket, *_worth(bucket, whole).finite(), *often.finite()


def _where(a: str, b: str, by: str, bucket: str) -> str:
    return _WHERE[by][bucket].format(a=a, b=b)


def where_found(a: str, b: str, split: Split) -> str:
    """The situation that a split's examples come from."""
    if not any(bucket.turns for bucket in split.buckets):  # the folder doesn't tell which
        return "in one of these situations"
    bucket = leading_bucket(split.buckets)
    return _where(a, b, bucket.by, bucket.bucket) if bucket else ""


def finding(rows: pl.DataFrame) -> str:
    """For one pairing's rows of one split: where the policy that is ahead clearly gains."""
    a, b, by = rows["a", "b", "by"].row(0)
    a_leads = rows["margin"].sum() >= 0
    leader, other = (a, b) if a_leads else (b, a)
    clear, is_most = gains_of(rows.filter(pl.col("bucket").is_in([*_WHERE[by]])), a_leads)
    if clear.is_empty():
        return f"Where does {a} gain or lose against {b}, by {TITLES[by].format(a=a, b=b)}?"
    places = [_where(a, b, by, bucket) for bucket in clear["bucket"]]
    if len(places) > 2:
        places = [places[0], "in other situations"]
    gains = "gains most" if is_most else "clearly gains"
    return f"{leader} {gains} on {other} {listed(places, 'and')}"


def headline(a: str, b: str, split: Split, whole: Sample, names_both: bool) -> str:
    bucket, margin = leading_bucket(split.buckets), whole.interval()
    if not any(each.forks for each in split.buckets):
        return f"{a} and {b} never made different turns."
    if not bucket or margin.low <= 0 <= margin.high:
        return f"Neither {a} nor {b} has a clear lead to explain."
    leader, sign = (a, 1) if margin.value > 0 else (b, -1)
    worth = _worth(bucket, whole).times(sign)
    # A situation that holds all of the margin was not picked for its luck.
    rivals = 1 if bucket.points == whole.moments.total else sum(b.forks > 0 for b in split.buckets)
    if not above_zero([worth], rivals):
        return f"The lead of {leader} can't yet be traced to any one situation."
    over = f" over {b if sign > 0 else a}" if names_both else ""
    share = worth.value / abs(margin.value)
    return (
        f"{share:.0%} of {leader}'s lead{over} is won {_where(a, b, bucket.by, bucket.bucket)}: "
        f"{points_in_words(worth, signed=False)}, of {abs(margin.value):,.0f} in all."
    )


def text_tables(rows: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame, TextTable]]:
    """For one pairing's rows: each split's name, its rows, and those in words."""
    for (by,), split in rows.group_by("by", maintain_order=True):
        a, b = split["a"][0], split["b"][0]
        lines: list[list[str | Shown]] = [
            [
                _ROWS.get(by, {}).get(row["bucket"], row["bucket"]),
                show(
                    Estimate.of_finite(row["turns"], row["turns_low"], row["turns_high"]), digits=3
                ),
                *margin_shown(row),
            ]
            for row in split.to_dicts()
        ]
        title = f"{a} against {b}, by {TITLES[by].format(a=a, b=b)}"
        header = ["", "differing turns a deal", "points a deal"]
        yield by, split, TextTable(title, header, lines, note=_NOTES.get(by, ""))
