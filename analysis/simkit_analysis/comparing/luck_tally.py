"""The sums that say how one ordinary deal goes: who wins it, and how widely its margin spreads.

They are rows of the common tally's shape, whose keys are the bundles of units.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from simkit.counting.measures import TABLE, in_schema
from simkit.runs.reading.folder import Run
from simkit.runs.request.spec import Cell
from simkit.runs.rows.tallies import Reducer
from simkit_analysis.stats.intervals import UNKNOWN, Estimate, Moments, share
from simkit_analysis.stats.paired import BUNDLES
from simkit_analysis.stats.spread import Powers, standard_deviation, standardised_mean

if TYPE_CHECKING:
    from simkit.engine.kernel import Batch

_MEASURES = ("luck_deals", "luck_margin", "luck_squares", "luck_half_wins")
NOT_KEPT = (
    "An earlier release played this with --summary-only, and kept no sums of single deals. So how "
    "often a deal is won, its spread and the deals that show skill can't be had from this folder."
)


class LuckCounter:
    def __init__(self, cell: Cell) -> None:
        self._sums = np.zeros((len(_MEASURES), BUNDLES), np.int64)

    def add(self, batch: "Batch") -> None:
        from simkit.runs.rows.frames import deal_columns

        deals = deal_columns(batch)
        margin = np.subtract(deals["score_0"], deals["score_1"], dtype=np.int64)
        margin *= 1 - 2 * deals["leg"]
        each = np.ones_like(margin), margin, margin * margin, np.sign(margin) + 1
        bundle = deals["unit"] % BUNDLES
        for sums, values in zip(self._sums, each, strict=True):
            np.add.at(sums, bundle, values)

    def frame(self, number: int) -> pl.DataFrame:
        measure, bundle = np.divmod(np.arange(self._sums.size), BUNDLES)
        rows = pl.DataFrame(
            {
                "measure": pl.Series(_MEASURES).gather(measure),
                "key": bundle,
                "total": self._sums.ravel(),
            }
        )
        return in_schema(rows.with_columns(owner=TABLE, squares=0, cross=0), number)


LUCK = Reducer({"luck-1": LuckCounter})


class Luck(NamedTuple):
    """How single deals go for a cell's first policy."""

    deals_won: Estimate = UNKNOWN
    """A level deal is half a win."""
    spread: Estimate = UNKNOWN
    standardised_margin: Estimate = UNKNOWN


def knows_luck(run: Run) -> bool:
    """Whether a run has these sums. Rows can be counted again, but older tallies can't."""
    return LUCK.is_within(run.manifest.tallies or LUCK.name)


def luck_by_cell(run: Run) -> dict[int, Luck]:
    tallies = run.tallies(LUCK) if knows_luck(run) else {}
    return {cell: luck_of(tally) for cell, tally in tallies.items()}


def luck_of(tally: pl.DataFrame) -> Luck:
    """The luck in a tally, whose bundles of whole units are the independent observations."""
    rows = tally.filter(pl.col("measure").is_in(_MEASURES)).sort("key")
    sums = np.array(
        [rows.filter(measure=name)["total"].cast(pl.Int128).to_list() for name in _MEASURES], object
    )
    sums = sums[:, sums[0] > 0]
    bundles, powers, halves, won = sums.shape[1], sums[:3], 2 * sums[0], sums[3]
    margins = Powers.of(bundles, powers.sum(axis=1), powers @ powers.T)
    wins = Moments(bundles, won.sum(), won @ won, won @ halves, halves.sum(), halves @ halves)
    spread = standard_deviation(margins, units=int(sums[0].sum()) // 2)
    return Luck(share(wins), spread, standardised_mean(margins))
