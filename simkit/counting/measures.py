"""What the tallies count, and what each count is divided by.

A tally is one long frame of integers. A row holds, for one `measure` of one `owner` at one
`key`, the sums over units of the measure (`total`), of its square (`squares`) and of its
product with its base (`cross`).
"""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from simkit.rules.ruleset import Rules

# Owners 0 and 1 are the cell's two policies, whichever side they sit on.
BOTH = 2
"""The owner of the two sides' sum. Its base counts every deal twice."""
TABLE = 3
"""The owner of what belongs to neither side, such as the length of a deal."""

KEYS = ["cell", "measure", "owner", "key"]
SUMS = ["total", "squares", "cross"]
# A billion squared scores pass 64 bits. Any Parquet reader knows this type; few know Int128.
SCHEMA = pl.Schema(
    {"cell": pl.Int16(), "measure": pl.String(), "owner": pl.Int8(), "key": pl.Int64()}
    | dict.fromkeys(SUMS, pl.Decimal(38, 0))
)


class ScorePart(NamedTuple):
    """A part of the score: `points` for each of `measure`."""

    measure: str
    label: str
    points: int


def has_dirty(rules: Rules) -> bool:
    return rules.max_wilds > 0 or rules.after_canasta == "any"


def score_parts(rules: Rules) -> list[ScorePart]:
    """The parts that add up to a score exactly, without those that these rules don't have."""
    parts = [
        ScorePart("table_points", "Tabled cards", 1),
        ScorePart("clean", "Clean canastas", rules.clean_bonus),
        ScorePart("dirty", "Dirty canastas", rules.dirty_bonus if has_dirty(rules) else 0),
        ScorePart("sambas", "Sambas", rules.samba_bonus if rules.runs else 0),
        ScorePart("wild_canastas", "Wild canastas", rules.wild_bonus if rules.wild_melds else 0),
        ScorePart("out", "Going out", rules.going_out_bonus),
        ScorePart("concealed", "Going out concealed", rules.concealed_bonus),
        ScorePart("red_three_points", "Red threes", 1),
        ScorePart("hand_points", "Cards left in hand", -1),
    ]
    return [part for part in parts if part.points]


# `a/b` is the column `a` on the base `b` at the same key. All else is on the base `deals`.
def column_of(measure: str) -> str:
    return measure.partition("/")[0]


def base_of(measure: str) -> str:
    return measure.partition("/")[2] or "deals"


SHAPE = 100
"""A meld's shape is its rank times this, plus its length: 1207 is seven queens."""

SCORE_BAND = 100
"""The width of a bar in the histogram of scores."""

LEAD_BANDS = 10


def lead_band(rules: Rules) -> int:
    """The width of the `LEAD_BANDS` bands of leads, beyond which one more holds all the rest."""
    return max(rules.target // (2 * LEAD_BANDS), 1)


CHECKPOINTS = sorted({round(2 ** (step / 4)) for step in range(4 * 62)})
"""The numbers of units at which the margin so far can be read."""

HAND_DEALS = 50_000
"""Starting hands must be dealt again to be counted, so only about this many of a cell's are."""
HAND_KINDS = {
    "wilds": "Wilds",
    "pairs": "Pairs",
    "triples": "Triples",
    "longest_run": "Longest run",
    "red_threes": "Red threes",
}


def in_schema(rows: pl.DataFrame, cell: int) -> pl.DataFrame:
    """Rows of integers as one cell's tally."""
    return rows.with_columns(cell=cell).select(SCHEMA.names()).cast(SCHEMA)


def merge(tallies: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The tally of all the shards together. Neither order nor grouping changes it."""
    merged = SCHEMA.to_frame()
    waiting: list[pl.DataFrame] = []
    for frame in tallies:
        waiting.append(frame)
        # Folding only when as much is waiting as is merged keeps memory flat and time linear.
        if sum(map(len, waiting)) > max(len(merged), 100_000):
            merged, waiting = _fold([merged, *waiting]), []
    return _fold([merged, *waiting]).sort(KEYS)


def _fold(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames).group_by(KEYS).agg(pl.col(SUMS).sum())
