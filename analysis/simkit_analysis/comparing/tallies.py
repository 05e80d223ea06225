"""The sums of a comparison: over deals played from both sides, and of how single deals go.

They are rows of the common tally's shape, whose keys from 0 are the bundles of units. For pairs,
key -1 holds a measure's exact moments over units, and key -2 its squares over single deals.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from simkit.counting.measures import SUMS, TABLE, in_schema, score_parts
from simkit.rules.ruleset import Rules
from simkit.runs.reading.folder import Run
from simkit.runs.request.spec import Cell
from simkit.runs.rows.tallies import Reducer
from simkit_analysis.stats.intervals import UNKNOWN, Estimate, Moments, share
from simkit_analysis.stats.paired import BUNDLES, Floats, Sample
from simkit_analysis.stats.ranking import Goal
from simkit_analysis.stats.spread import Powers, standard_deviation, standardised_mean

if TYPE_CHECKING:
    from simkit.engine.kernel import Batch


Integers = NDArray[np.int64]

_PREFIX = "paired_"
_EXACT, _SINGLE = -1, -2
# One match that goes the other way moves its unit's win rate by 1/2, and both move it by 1.
_WIN_SWING = 0.5**0.5

_MEASURES = ("luck_deals", "luck_margin", "luck_squares", "luck_half_wins")
NOT_KEPT = (
    "An earlier release played this with --summary-only, and kept no sums of single deals. So how "
    "often a deal is won, its spread and the deals that show skill can't be had from this folder."
)


class MarginPart(NamedTuple):
    measure: str
    label: str


def margin_parts(rules: Rules) -> list[MarginPart]:
    """The parts that add up to a margin. Captured piles are taken out of the tabled cards."""
    parts = [MarginPart(part.measure, part.label) for part in score_parts(rules)]
    return [*parts, MarginPart("captured_points", "Captured piles")]


class _Sums(NamedTuple):
    """A tally's three kinds of rows, by measure."""

    exact: dict[str, list[int]]
    single: dict[str, list[int]]
    bundles: dict[str, Floats]


class PairCounter:
    def __init__(self, cell: Cell) -> None:
        self._cell, self._units = cell, 0
        self._names: list[str] = []
        self._moments: Any = 0  # by measure, in Python's integers, which can't overflow
        self._bundles: Any = 0

    def add(self, batch: "Batch") -> None:
        from simkit.runs.rows.frames import deal_columns

        deals = deal_columns(batch)
        unit, named = deals["unit"], dict(_leads(deals, self._cell))
        self._names = ["deals", *named]
        leads = np.array([np.ones_like(unit), *named.values()], np.int64)
        if self._cell.matches:
            starts = np.flatnonzero(np.diff(unit, prepend=-1))
            sums, unit = np.add.reduceat(leads, starts, axis=1), unit[starts]
        else:
            sums, unit = leads[:, ::2] + leads[:, 1::2], unit[::2]
        self._units += len(unit)
        # These fit 64 bits for as many deals as a batch holds, at the highest bonuses too.
        squares, singles = (np.einsum("ij,ij->i", each, each) for each in (sums, leads))
        new = sums.sum(axis=1), squares, np.einsum("ij,j->i", sums, sums[0]), singles
        self._moments += np.array(new).T.astype(object)
        bundle = unit % BUNDLES
        self._bundles += np.array([np.bincount(bundle, row, BUNDLES) for row in sums], np.int64)

    def sums(self) -> _Sums:
        sums = _Sums({"units": [self._units, 0, 0]}, {}, {})
        for name, moments, bundles in zip(self._names, self._moments, self._bundles, strict=True):
            sums.exact[name], sums.single[name] = list(moments[:3]), [0, moments[3], 0]
            sums.bundles[name] = bundles.astype(float)
        return sums

    def frame(self, number: int) -> pl.DataFrame:
        exact, single, _ = self.sums()
        rows = [(name, _EXACT, *sums) for name, sums in exact.items()]
        rows += [(name, _SINGLE, *sums) for name, sums in single.items()]
        place = np.arange(self._bundles.size)
        bundles = pl.DataFrame(
            {
                "measure": pl.Series(self._names).gather(place // BUNDLES),
                "key": place % BUNDLES,
                "total": self._bundles.ravel(),
                "squares": np.zeros_like(place),
                "cross": np.zeros_like(place),
            }
        ).cast(dict.fromkeys(SUMS, pl.Int128))
        frame = pl.concat([pl.DataFrame(rows, bundles.schema, orient="row"), bundles])
        return in_schema(
            frame.with_columns(owner=TABLE, measure=_PREFIX + pl.col("measure")), number
        )


PAIRED = Reducer({"paired-1": PairCounter})


def _sums_in(tally: pl.DataFrame) -> _Sums:
    rows = tally.filter(pl.col("measure").str.starts_with(_PREFIX)).sort("measure", "key")
    rows = rows.with_columns(pl.col("measure").str.strip_prefix(_PREFIX))
    exact, single = (
        {name: sums for name, *sums in at.select("measure", pl.col(SUMS).cast(pl.Int128)).rows()}
        for at in (rows.filter(key=_EXACT), rows.filter(key=_SINGLE))
    )
    bundles = rows.filter(pl.col("key") >= 0)
    totals = bundles["total"].cast(pl.Float64).to_numpy().reshape(-1, BUNDLES)
    return _Sums(exact, single, dict(zip(bundles["measure"][::BUNDLES], totals, strict=True)))


class PairedSums:
    """A cell's merged tally, or the counter of all its deals, read as samples."""

    def __init__(
        self, tally: pl.DataFrame | PairCounter, cell: Cell, goal: Goal | None = None
    ) -> None:
        sums = tally.sums() if isinstance(tally, PairCounter) else _sums_in(tally)
        self._exact, self._single, self._bundles = sums
        self.units: int = self._exact["units"][0]
        self.deals: int = self._exact["deals"][0]
        self._bonuses = {part.measure: part.points for part in score_parts(cell.rules)}
        first, second = cell.policies
        self.mirrored = first.parts == second.parts and not cell.handicap
        """Whether a policy plays itself, so that the two legs cancel for certain."""
        self._horizon: float | None = None
        if goal:
            self._horizon = goal.horizon(self.margin())

    def margin(self, measure: str = "score") -> Sample:
        """Points a deal: the whole margin, or the one of `margin_parts` with this measure."""
        total, squares, cross = self._exact[measure]
        moments = Moments(self.units, total, squares, cross, self.deals, self._exact["deals"][1])
        bundles = np.stack([self._bundles[measure], self._bundles["deals"]])
        # A bonus that was never seen may still come.
        swing = max(
            (self._single[measure][1] / self.deals) ** 0.5, self._bonuses.get(measure, 1), 1
        )
        swing *= (2 * self.units / self.deals) ** 0.5  # luck evens out over a match's deals
        return Sample(moments, bundles, 0.0 if self.mirrored else swing, self._horizon)

    def wins(self) -> Sample:
        """The win rate less one half. An unfinished match is half a win for each."""
        total, squares, _ = self._exact["wins"]
        moments = Moments(self.units, total, squares, 4 * total, 4 * self.units, 16 * self.units)
        bundles = np.stack([self._bundles["wins"], self._bundles["matches"] * 2])
        return Sample(moments, bundles, 0.0 if self.mirrored else _WIN_SWING)

    def agrees_with(self, other: "PairedSums") -> bool:
        """Whether all the sums are the same, as they are if the same deals were played alike."""
        return self._exact == other._exact and self._single == other._single

    @property
    def unfinished(self) -> int:
        return int(self._exact["unfinished"][0]) if "unfinished" in self._exact else 0


def sample_of_legs(leads: Integers) -> Sample:
    """What `PairedSums.margin` gives, from a row of the two legs' leads for each pair of deals."""
    sums, units = leads.sum(axis=1), len(leads)
    total, bundle = int(sums.sum()), np.arange(units) % BUNDLES
    moments = Moments(units, total, int(sums @ sums), 2 * total, 2 * units, 4 * units)
    bundles = np.stack([np.bincount(bundle, sums, BUNDLES), 2 * np.bincount(bundle, None, BUNDLES)])
    return Sample(moments, bundles, max(float(np.mean(leads**2.0)) ** 0.5, 1))


def _leads(deals: Mapping[str, Any], cell: Cell) -> Iterator[tuple[str, Integers]]:
    """For each deal, how far the first policy leads in the score, in its parts and in wins."""
    sign = 1 - 2 * deals["leg"].astype(np.int64)
    out = (1 - 2 * (deals["out_seat"] & 1)) * (deals["out_seat"] >= 0)
    captured = _lead(deals, "captured_points")
    derived = {
        "table_points": _lead(deals, "table_points") - captured,
        "out": out,
        "concealed": out * deals["concealed"],
    }
    yield "score", sign * _lead(deals, "score")
    yield "captured_points", sign * captured
    for measure, _, points in score_parts(cell.rules):
        lead = derived[measure] if measure in derived else _lead(deals, measure)
        yield measure, sign * lead * points
    if cell.matches:
        last = np.append(deals["index"][1:] == 0, True)
        after = [deals[f"total_{side}"] + deals[f"score_{side}"] for side in (0, 1)]
        wins = np.sign(after[0] - after[1]) * (last & (np.maximum(*after) >= cell.rules.target))
        yield "wins", sign * wins
        yield "matches", last.astype(np.int64)
        yield "unfinished", (last & (wins == 0)).astype(np.int64)


def _lead(deals: Mapping[str, Any], column: str) -> Integers:
    """Side 0's lead."""
    sides = deals[f"{column}_0"], deals[f"{column}_1"]
    lead: Integers = np.subtract(*sides, dtype=np.int64)
    return lead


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
    rows = tally.filter(pl.col("measure").is_in(_MEASURES))
    rows = rows.sort(pl.col("measure").cast(pl.Enum(_MEASURES)), "key")
    sums = np.array(rows["total"].cast(pl.Int128).to_list(), object).reshape(len(_MEASURES), -1)
    sums = sums[:, sums[0] > 0]
    bundles, powers, halves, won = sums.shape[1], sums[:3], 2 * sums[0], sums[3]
    margins = Powers.of(bundles, powers.sum(axis=1), powers @ powers.T)
    wins = Moments(bundles, won.sum(), won @ won, won @ halves, halves.sum(), halves @ halves)
    spread = standard_deviation(margins, units=int(sums[0].sum()) // 2)
    return Luck(share(wins), spread, standardised_mean(margins))
