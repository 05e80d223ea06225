"""The report's tally of one cell, counted batch by batch."""

from typing import Any

import numpy as np
import polars as pl

from simkit.counting import measures
from simkit.counting.keyed import KEY_BITS, MOST_USED
from simkit.counting.measures import SUMS, in_schema
from simkit.counting.totals import Product, Terms, terms_of
from simkit.counting.walk import KEYED, Counts, count_batch
from simkit.engine.convert import game_of
from simkit.engine.kernel import Batch
from simkit.runs.request.spec import Cell
from simkit.tracing.hands import dealt_hands

_NO_HANDS = np.zeros(0, np.int16)
_LARGE = 2**61  # one more batch can't take such a sum beyond 64 bits


class ReportCounter:
    def __init__(self, cell: Cell) -> None:
        self._cell, self._emptied = cell, list[pl.DataFrame]()
        count_batch.dispatcher  # type: ignore[attr-defined]  # noqa: B018
        counts: Any = Counts.new()
        self._counts: Any = counts
        counts.rules.memory[:] = game_of(cell.rules).rules.memory
        counts.pooled, counts.minimums_vary = cell.pooled, cell.minimums_vary
        counts.matches, counts.legs = cell.matches, cell.legs
        counts.lead_band, counts.checkpoints[:] = (
            measures.lead_band(cell.rules),
            measures.CHECKPOINTS,
        )
        self._slots = counts.keyed.memory["slots"][0]
        self._block = np.frombuffer(counts.block.memory, np.int32)
        parts = tuple(part.measure for part in measures.score_parts(cell.rules))
        self._terms = terms_of(parts, cell.legs, cell.matches, cell.rules.wild_melds)
        self._pairs = sorted(
            {pair for sums in self._terms.values() for terms in sums for pair in terms}
        )
        self._products: Any = np.array([(*pair, 0) for pair in self._pairs], Product.dtype)
        self._sums = np.zeros(len(self._pairs), object)  # Python's integers, which can't overflow

    def add(self, batch: Batch) -> None:
        count_batch(self._counts, batch, self._hands(batch), self._block, self._products)
        self._sums += self._products["total"].astype(object)
        self._products["total"] = 0
        keyed, used = self._counts.keyed, self._used
        if len(used) > MOST_USED // 2 or self._slots["squares"][used].max() > _LARGE:
            self._emptied.append(self._keyed_rows())
            self._slots[used] = keyed.size = keyed.spares[:] = 0

    def frame(self, number: int) -> pl.DataFrame:
        parts = self._total_rows(), *self._emptied, self._keyed_rows()
        tally = pl.concat(in_schema(part, number) for part in parts)
        return measures.merge([tally]) if self._emptied else tally

    @property
    def _used(self) -> Any:
        return self._counts.keyed.used[: self._counts.keyed.size]

    def _total_rows(self) -> pl.DataFrame:
        sums = dict(zip(self._pairs, self._sums, strict=True))

        def added(terms: Terms) -> int:
            return sum(times * sums[pair] for pair, times in terms.items())

        rows = [(*place, 0, *map(added, three)) for place, three in self._terms.items()]
        columns = {"measure": pl.String, "owner": pl.Int8, "key": pl.Int64}
        return pl.DataFrame(rows, columns | dict.fromkeys(SUMS, pl.Int128), orient="row")

    def _keyed_rows(self) -> pl.DataFrame:
        slots = self._slots[self._used]
        key, rest = np.divmod(slots["code"], 1 << KEY_BITS)
        names = pl.Series(rest >> 2).replace_strict(KEYED, return_dtype=pl.String)
        sums = {name: slots[name].copy() for name in SUMS}
        return pl.DataFrame({"measure": names, "owner": rest & 3, "key": key} | sums)

    def _hands(self, batch: Any) -> Any:
        """The facts of those starting hands in the batch that are counted."""
        cell, deals = self._cell, batch.deals
        units = measures.HAND_DEALS // (10 if cell.matches else 1)
        if deals.unit[0] >= units:
            return _NO_HANDS
        rows = np.searchsorted(deals.unit[: deals.rows], units)
        facts = dealt_hands(cell.rules, cell.seed, deals.unit[:rows], deals.index[:rows])
        return np.column_stack([facts[f"dealt_{kind}"] for kind in measures.HAND_KINDS]).ravel()
