"""The sentences that a page opens with, worked out from its tables."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from simkit.inputs.messages import listed
from simkit_analysis.document.leads import Lead
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import pattern_of
from simkit_analysis.tables.catalogue import Frames
from simkit_analysis.tables.figures import estimate_of, shown
from simkit_analysis.tables.numbers import show

Row = dict[str, Any]

_CONTRASTS = (
    ("scores", "score", "A side’s mean score for a deal"),
    ("closure", "ended_out", "The share of deals that end by going out"),
    ("closure", "turns", "The mean number of turns in a deal"),
    ("captures", "captures", "The number of captures a deal"),
    ("matches", "match_length", "The mean number of deals in a match"),
)


def findings(frames: Frames) -> list[str]:
    subjects = frames.subjects
    if len(subjects.tables) > 1:
        return [line for contrast in _CONTRASTS for line in _contrast(frames, *contrast)]
    lines = [
        *_margin(frames),
        *(_score(frames) if len(subjects.sides) == 1 else _contrast(frames, *_CONTRASTS[0])),
        *_closure(frames),
        *(_play(frames) if len(subjects.sides) == 1 else _contrast(frames, *_CONTRASTS[3])),
        *_first_player(frames),
        *_matches(frames),
    ]
    if subjects.tables[0].moments("units")[0].units == 1:
        lines.append("That is too little play for an average to have an interval.")
    return lines


def _rows(frames: Frames, table: str) -> dict[str, Row]:
    return {row["name"]: row for row in frames.pooled(table).iter_rows(named=True)}


def _say(figure: Row | Estimate, noun: str = "", signed: bool = False) -> str:
    """A figure within a sentence: `45.9 turns (44.6 to 47.3)`."""
    text = show(figure, signed=signed) if isinstance(figure, Estimate) else shown(figure)
    if text.value == "1":
        noun = noun.removesuffix("s")
    interval = f"({text.interval})" if " to " in text.interval else ""
    return " ".join(word for word in (text.value, noun, interval) if word)


def _contrast(frames: Frames, table: str, name: str, what: str) -> Iterator[str]:
    rows = frames.pooled(table).filter(name=name).drop_nulls("value")
    each = [f"{_say(row)} for {row['subject']}" for row in rows.to_dicts()]
    if len(rows) <= 3:
        yield from [f"{what} is {listed(each, 'and')}."] if each else []
    elif apart := pattern_of([*map(estimate_of, rows.to_dicts())]).apart:
        yield f"{what} differs: it is {each[apart[0]]}, and {each[apart[1]]}."
    else:
        yield f"{what} is {each[0]}, and no two of the {len(each)} clearly differ."


def _margin(frames: Frames) -> Iterator[str]:
    sides = frames.subjects.sides
    if len(sides) != 2 or sides[0].cell.legs == 2:  # a comparison gives its own verdict
        return
    margin = intervals.mean(sides[0].tallies.margin("score", sides[0].members[0][0]))
    yield Lead(sides[0].label, sides[1].label, margin).verdict
    yield from _contrast(frames, "match_wins", "wins", "The share of matches won")


def _score(frames: Frames) -> Iterator[str]:
    line = f"A side scores {_say(_rows(frames, 'scores')['score'], 'points')} a deal on average."
    parts = frames.pooled("score_parts").filter(pl.col("name") != "score", pl.col("value") > 0)
    if (largest := pattern_of([*map(estimate_of, parts.to_dicts())]).highest) is not None:
        row = parts.row(largest, named=True)
        line += f" The largest part is {row['figure'].lower()} at {_say(row)}."
    yield line


def _play(frames: Frames) -> Iterator[str]:
    bonuses, captures = _rows(frames, "bonuses"), _rows(frames, "captures")
    nouns = {"clean": "clean canastas", "dirty": "dirty canastas", "sambas": "sambas"}
    made = [(bonuses[name], noun) for name, noun in nouns.items() if name in bonuses]
    if any(row["count"] for row, _ in made):
        yield f"In a deal, a side makes {listed((_say(*each) for each in made), 'and')}."
    else:
        yield "No canasta was made."
    if captures["captures"]["count"]:
        piles, cards = _say(captures["captures"], "piles"), _say(captures["size"], "cards")
        yield f"A side captures {piles} a deal, of {cards} on average."
    else:
        yield "The pile was never captured."


def _closure(frames: Frames) -> Iterator[str]:
    rows = _rows(frames, "closure")
    line = f"A player goes out in {_say(rows['ended_out'])} of deals"
    if "ended_stalled" in rows and rows["ended_stalled"]["count"]:
        line += f", and {_say(rows['ended_stalled'])} stall"
    yield f"{line}. A deal lasts {_say(rows['turns'], 'turns')}."


def _first_player(frames: Frames) -> Iterator[str]:
    margin = estimate_of(_rows(frames, "first_player")["first_margin"])
    if margin.low > 0:
        yield f"The side that moves first ends {_say(margin, 'points')} a deal ahead."
    elif margin.high < 0:
        behind = _say(margin.times(-1), "points")
        yield f"The side that moves first ends {behind} a deal behind."
    elif margin.high - margin.low < float("inf"):
        lead = _say(margin, "points", signed=True)
        yield f"Moving first shows no clear advantage: its margin is {lead} a deal."


def _matches(frames: Frames) -> Iterator[str]:
    rows = _rows(frames, "matches")
    if not rows:
        return
    line = f"A match lasts {_say(rows['match_length'], 'deals')}"
    if rows["unfinished"]["count"]:
        line += f", and {_say(rows['unfinished'])} are broken off unfinished"
    yield f"{line}."
