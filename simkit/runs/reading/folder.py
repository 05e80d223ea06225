"""A run as it lies in its folder. Opening one plays no deal and runs no user's code."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from simkit.counting.measures import merge
from simkit.runs.reading.derived import PLAYED_AGAIN, schema_of, table_batches
from simkit.runs.reading.stored_run import StoredRun, stored_spec
from simkit.runs.rows.tallies import Reducer, RunningTallies
from simkit.runs.workers.pool import count_threads, in_order
from simkit.store.columns import Rows, scan
from simkit.store.files import FolderError
from simkit.store.manifest import Manifest
from simkit.store.shards import (
    Shard,
    numbered,
    read_shard,
    read_table,
    shifted,
)
from simkit.store.totals import read_totals

if TYPE_CHECKING:
    from simkit_analysis import Result

BATCH_DEALS = 60_000
MAX_READERS = 4  # each holds a shard in memory, and Polars has threads of its own


@dataclass(frozen=True, repr=False, eq=False)
class Run(StoredRun):
    """A run, comparison or sweep as it lies in its folder, finished or not."""

    _tallies: dict[str, dict[int, pl.DataFrame]] = field(default_factory=dict)
    trusted: bool = False
    """Whether deals that are played again may run the policy files that the folder keeps."""

    def __repr__(self) -> str:
        state = "" if self.complete else ", partial"
        return f"<Run {self.path}: {self.deal_count:,} deals{state}>"

    def data(self) -> dict[str, Any]:
        """What the command that played it prints with `--json`."""
        return self._result().data()

    def _repr_html_(self) -> str | None:
        return self._result()._repr_html_() if self.shards else None

    def _result(self) -> "Result":
        # The one import that runs against the layers, so that a run can show itself.
        from simkit_analysis import open_result

        return open_result(self)

    @property
    def deals(self) -> pl.LazyFrame:
        """One row for each deal."""
        return self._scan("deals")

    @property
    def melds(self) -> pl.LazyFrame:
        """One row for each meld on the table at the end of a deal."""
        return self._scan("melds")

    @property
    def captures(self) -> pl.LazyFrame:
        """One row for each capture of the pile."""
        return self._scan("captures")

    @property
    def sides(self) -> pl.LazyFrame:
        """One row for each side of each deal, with its hands as they were dealt."""
        return self._scan("sides")

    @property
    def turns(self) -> pl.LazyFrame:
        """One row for each turn. The deals are played again whenever it is collected."""
        return self._scan("turns")

    @property
    def discards(self) -> pl.LazyFrame:
        """One row for each different card in the hand at each discard, played again likewise."""
        return self._scan("discards")

    @property
    def matches(self) -> pl.LazyFrame:
        """One row for each match, in a run of matches."""
        return self._scan("matches")

    def batches(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pl.DataFrame]:
        """Any of the tables in flat memory, as frames of whole units of one cell."""
        self._need(table)
        return table_batches(self, self._rows, table, columns)

    def tallies(self, reducer: Reducer) -> dict[int, pl.DataFrame]:
        """The merged tallies by cell number, without the cells that have played nothing yet.

        Unless the runner made them or the folder keeps them, the rows are read shard by shard.
        """
        if (found := self._known(reducer)) is None:
            found = self._tallies[reducer.name] = self._counted(reducer)
        return found

    def _known(self, reducer: Reducer) -> dict[int, pl.DataFrame] | None:
        for kind, tallies in self._tallies.items():
            if reducer.is_within(kind):
                return tallies
        if (totals := read_totals(self.path, self.shards, reducer.is_within)) is None:
            return None
        self._tallies[reducer.name] = {
            part["cell"][0]: part for part in totals.partition_by("cell")
        }
        return self._tallies[reducer.name]

    def _counted(self, reducer: Reducer) -> dict[int, pl.DataFrame]:
        tallies = RunningTallies()
        threads = min(count_threads(None), MAX_READERS)
        pool = ThreadPoolExecutor(threads)
        try:
            futures = (pool.submit(self._tally, batch, reducer) for batch in self._batches())
            for cell, tally in in_order(futures, lambda: 2 * threads):
                tallies.add(cell, tally)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C shouldn't have to wait
        return tallies.by_cell()

    def _batches(self) -> Iterator[list[tuple[int, Shard]]]:
        """Numbered shards, with a cell's small ones together, since a tally has a fixed cost."""
        for _, shards in groupby(numbered(self.shards), lambda at: at[1].cell):
            for _, batch in groupby(shards, lambda at: (at[0] + at[1].deals // 2) // BATCH_DEALS):
                yield list(batch)

    def _tally(self, batch: list[tuple[int, Shard]], reducer: Reducer) -> tuple[int, pl.DataFrame]:
        cell = batch[0][1].cell
        if self.summary_only:
            return cell, merge(self.tally_of(shard) for _, shard in batch)
        parts = [read_shard(self.path, shard) for _, shard in batch]
        moves = (first - shard.first_deal for first, shard in batch)
        parts = list(map(shifted, parts, moves))
        tables = {
            name: pl.concat([part[name] for part in parts], rechunk=True) for name in parts[0]
        }
        return cell, reducer.tally(tables, self.cells[cell])

    def _scan(self, table: str) -> pl.LazyFrame:
        self._need(table)
        return scan(schema_of(table), partial(self.batches, table))

    def _rows(self, wanted: Mapping[str, Sequence[str]]) -> Iterator[Rows]:
        """These columns of these tables: read and checked shard by shard, or else played again."""
        if self.summary_only:
            from simkit.runs.reading.playing_again import played_again

            for rows in played_again(self, list(wanted)):
                yield {t: rows[t].select(names) for t, names in wanted.items()}
            return
        for first, shard in numbered(self.shards):
            rows = {t: read_table(self.path, shard, t, names) for t, names in wanted.items()}
            yield shifted(rows, first - shard.first_deal)

    def _need(self, table: str) -> None:
        if table == "matches" and not self.spec.matches:
            raise FolderError(
                f"{self.path} holds single deals, so it has no matches. Play with --matches."
            )
        if table in PLAYED_AGAIN or self.summary_only:
            from simkit.runs.reading.playing_again import check_trusted

            check_trusted(self, self.trusted)


def without_shards(folder: Path) -> Run:
    """What a folder was asked to hold, whatever has become of its shards."""
    manifest = Manifest.read(folder)
    return Run(folder, manifest, stored_spec(folder, manifest), ())


def open_run(folder: str | os.PathLike[str], *, trust: bool = False) -> Run:
    """Open a run folder, finished or not. A missing, foreign or damaged one raises an error.

    `turns`, and every table of a summary-only run, come from playing the deals again. `trust`
    allows that to run the policy files that the folder keeps.
    """
    path = Path(folder)
    while True:
        run = without_shards(path)
        shards = run.manifest.shards(path)
        try:
            return replace(_checked(run, shards), trusted=trust)
        except FolderError:
            if run.manifest.shards(path) == shards:  # or else a writer has just moved on
                raise


def _checked(run: Run, shards: list[Shard]) -> Run:
    run.manifest.check_present(run.path, shards)
    # Read now, because a run that is still going replaces its tallies every second.
    read = {shard.place: run.tally_of(shard) for shard in shards if run.summary_only}
    return replace(run, shards=tuple(shards), _read=read)
