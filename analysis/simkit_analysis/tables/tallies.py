"""Read moments out of a merged tally."""

from collections.abc import Sequence
from itertools import accumulate

import polars as pl

from simkit.counting.measures import BOTH, SUMS, TABLE, base_of
from simkit.runs.request.cell import Cell
from simkit_analysis.stats.intervals import Moments

_Sums = tuple[int, int, int]
_NOTHING = (0, 0, 0)


class Tallies:
    """A merged tally with its cells. `cell` is a cell's number, `owner` 0, 1, BOTH or TABLE.

    `margin("score", cell)` is the first policy's margin a deal, and `margin(part.measure,
    cell).times(part.points)` for each of `score_parts(rules)` adds up to it.
    `moments("wins/matches", cell, 0)` is its share of the matches.
    """

    def __init__(self, frame: pl.DataFrame, cells: Sequence[Cell]) -> None:
        self.frame = frame
        self.cells = tuple(cells)
        self._read: dict[str, dict[tuple[int, int], dict[int, _Sums]]] = {}

    def units(self, cell: int) -> int:
        return self._sums("units", cell, TABLE).get(0, _NOTHING)[0]

    def deals(self, cell: int) -> int:
        return self._sums("deals", cell, TABLE).get(0, _NOTHING)[0]

    def keys(self, measure: str, cell: int, owner: int = TABLE) -> list[int]:
        """The keys at which a measure was seen, in rising order."""
        return sorted(self._sums(measure, cell, owner))

    def moments(self, measure: str, cell: int, owner: int = TABLE, key: int = 0) -> Moments:
        """A measure on its base, ready for `intervals.mean`, `share` or `rate`."""
        sums = self._sums(measure, cell, owner).get(key, _NOTHING)
        return self._on_base(measure, cell, owner, key, sums)

    def margin(self, measure: str, cell: int) -> Moments:
        """The first policy's measure less the second's, on their common base."""
        first, second, both = (self.moments(measure, cell, owner) for owner in (0, 1, BOTH))
        return first._replace(
            total=first.total - second.total,
            squares=2 * first.squares + 2 * second.squares - both.squares,
            cross=first.cross - second.cross,
        )

    def at_most(self, measure: str, cell: int, owner: int, keys: Sequence[int]) -> list[Moments]:
        """For a measure tallied in steps, the moments of "at most k" for each of rising keys."""
        steps = sorted(self._sums(measure, cell, owner).items(), reverse=True)
        nothing = self._on_base(measure, cell, owner, 0, _NOTHING)
        total = squares = cross = 0
        curve = []
        for key in keys:
            while steps and steps[-1][0] <= key:
                step = steps.pop()[1]
                total, squares, cross = total + step[0], squares + step[1], cross + step[2]
            curve.append(nothing._replace(total=total, squares=squares, cross=cross))
        return curve

    def margin_so_far(self, cell: int) -> list[Moments]:
        """The margin over ever more of a two-legged cell's units, four times to a doubling."""
        blocks = (
            self.moments("block_margin/block_deals", cell, TABLE, key)._replace(units=sums[0])
            for key, sums in sorted(self._sums("block_units", cell, TABLE).items())
        )
        return list(accumulate(blocks, Moments.plus))

    def _on_base(self, measure: str, cell: int, owner: int, key: int, sums: _Sums) -> Moments:
        base = base_of(measure)
        bases = self._sums(base, cell, owner)
        total, squares, _ = bases.get(0 if base in ("deals", "matches") else key, _NOTHING)
        return Moments(self.units(cell), *sums, total, squares)

    def _sums(self, measure: str, cell: int, owner: int) -> dict[int, _Sums]:
        if measure not in self._read:
            found: dict[tuple[int, int], dict[int, _Sums]] = {}
            rows = self.frame.lazy().filter(measure=measure)
            rows = rows.select("cell", "owner", "key", pl.col(SUMS).cast(pl.Int128))
            for number, holder, key, total, squares, cross in rows.collect().iter_rows():
                found.setdefault((number, holder), {})[key] = (total, squares, cross)
            self._read[measure] = found
        return self._read[measure].get((cell, owner), {})
