"""Playing what a locked run folder lacks, if that fits on the disk, until it is complete."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import polars as pl
from msgspec.structs import replace

from simkit.counting.measures import merge
from simkit.inputs.messages import byte_size
from simkit.rules.ruleset import MAX_MATCH_DEALS
from simkit.runs.reading.folder import Run
from simkit.runs.request.requests import Progress
from simkit.runs.request.spec import RunSpec
from simkit.runs.rows.tallies import Reducer, RunningTallies
from simkit.runs.workers.jobs import Job, JobSizer, Played, Threads, UnitRange, Workers
from simkit.runs.workers.pool import in_order
from simkit.store.columns import Rows, encode
from simkit.store.files import FolderError
from simkit.store.manifest import Manifest
from simkit.store.shards import (
    MOST_SAMPLE_UNITS,
    Shard,
    ShardWriter,
    TallyWriter,
    gaps,
    numbered,
    read_shard,
    shifted,
)
from simkit.store.totals import keep_totals

GENEROUS_DEAL_BYTES = 1000
SAMPLE_SECONDS = 0.1

StoppingRule = Callable[[tuple[int, ...], list[pl.DataFrame]], Sequence[int]]
"""Given each cell's units so far and their tallies, the units to have at the next look.

The run ends when no count grows. The answer must follow from the arguments alone: then the
rows are the same on any number of threads, and after any interruption.
"""


def check_space(
    folder: Path, spec: RunSpec, ranges: list[UnitRange], sizer: JobSizer, threads: Threads
) -> None:
    """Refuse rows that won't fit. Where that is in doubt, encode a sample of each cell."""
    free = free_bytes(folder)
    wanted: Counter[int] = Counter()
    for cell, start, stop in ranges:
        wanted[cell] += stop - start
    most_deals = wanted.total() * spec.cells[0].legs * (MAX_MATCH_DEALS if spec.matches else 1)
    if most_deals * GENEROUS_DEAL_BYTES < free:
        return
    sizes = {cell: min(sizer.units_in(cell, SAMPLE_SECONDS), wanted[cell]) for cell in wanted}
    jobs = (Job(spec.cells[cell], cell, 0, size) for cell, size in sizes.items())
    needed = sum(
        _row_bytes(sample.tables) * wanted[sample.job.number] / sample.job.stop
        for sample in in_order(map(threads.workers.submit, jobs), lambda: 2 * threads.count)
    )
    if needed > free:
        raise FolderError(
            f"The rows need about {byte_size(needed)}, but the disk of {folder} has only "
            f"{byte_size(free)} free. Play fewer {spec.counted}, use another disk, or start the "
            "run with --summary-only, which gives the same report from a few megabytes."
        )


def free_bytes(folder: Path) -> int:
    folder = Path(os.path.realpath(folder))
    return shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free


def _row_bytes(tables: Rows) -> int:
    """The size of the rows as Parquet, without the headers that every file has."""
    headers = encode({name: table.head(1) for name, table in tables.items()})
    return sum(len(data) - len(headers[name]) for name, data in encode(tables).items())


class Dispatcher:
    """Hands jobs to the workers, and tells the progress. None of that changes a row."""

    def __init__(
        self, spec: RunSpec, pools: tuple[Threads, Workers], rows: bool, progress: Progress | None
    ) -> None:
        """Size the jobs of cells that are ready to play. `rows` says whether rows are kept."""
        (self.threads, self.workers), self.progress, self._rows = pools, progress, rows
        self.sizer = JobSizer(spec, self.threads, rows)

    def check_space(self, folder: Path, spec: RunSpec, shards: Sequence[Shard]) -> None:
        """Refuse to go on if the rows that these shards lack won't fit on the disk."""
        if self._rows:
            check_space(folder, spec, gaps(shards, spec.units), self.sizer, self.threads)

    def play(
        self, spec: RunSpec, missing: list[UnitRange], job_for: Callable[[UnitRange], Job]
    ) -> Iterator[Played]:
        """Play the ranges in jobs of a good size. The results come in order."""
        tell, wanted = self.progress or (lambda done, wanted: None), sum(spec.units)
        done = wanted - sum(stop - start for _, start, stop in missing)
        specialized = self.sizer.worth_specializing(spec.units)
        jobs = (
            job._replace(specialized=job.cell.rules in specialized)
            for job in map(job_for, self.sizer.cut(missing, self.workers.slots))
        )
        tell(done, wanted)
        for played in in_order(map(self.workers.submit, jobs), self.workers.ahead):
            self.sizer.note(played)
            yield played
            done += played.job.stop - played.job.start
            tell(done, wanted)


def fill(run: Run, dispatcher: Dispatcher, reducer: Reducer, stopping: StoppingRule | None) -> Run:
    """Finish `run`, all of whose shards are sound."""
    folder, manifest, spec = run.path, run.manifest, run.spec
    writer = ShardWriter(folder, list(run.shards), spec.seed)
    tallies = RunningTallies()
    for cell, tally in run.tallies(reducer).items():
        tallies.add(cell, tally)
    while True:
        _play_gaps(spec, manifest, writer, dispatcher, reducer, tallies)
        if not stopping:
            break
        wanted = stopping(spec.units, list(tallies.by_cell().values()))
        units = tuple(max(old, int(new)) for old, new in zip(spec.units, wanted, strict=True))
        if units == spec.units:
            break
        spec, manifest = replace(spec, units=units), manifest.with_cells(units=units)
        manifest.save(folder)
        dispatcher.sizer.try_out(spec, dispatcher.threads)
        dispatcher.check_space(folder, spec, writer.shards)
    if not run.summary_only:
        _renumber(writer, dispatcher.threads)
    writer.tidy()
    made = tallies.by_cell()
    if not run.summary_only:
        keep_totals(folder, writer.shards, reducer.name, pl.concat(made.values()))
    manifest = replace(manifest, complete=True)
    manifest.save(folder)
    return Run(folder, manifest, spec, tuple(writer.shards), {reducer.name: made}, trusted=True)


def _play_gaps(
    spec: RunSpec,
    manifest: Manifest,
    writer: ShardWriter,
    dispatcher: Dispatcher,
    reducer: Reducer,
    tallies: RunningTallies,
) -> None:
    summary_only, own_code = manifest.summary_only, [cell.runs_user_code for cell in spec.cells]
    tally_writer = TallyWriter(writer, merge, own_code) if summary_only else None
    missing = gaps(writer.shards, spec.units)
    if summary_only:
        missing = list(_with_samples_apart(missing, spec))
    units_before = [0, *accumulate(spec.units)]

    def job(units: UnitRange) -> Job:
        number, start, stop = units
        cell = spec.cells[number]
        first_deal = None if spec.matches else (units_before[number] + start) * cell.legs
        signature = manifest.cells[number].signature
        return Job(cell, number, start, stop, reducer, not summary_only, first_deal, signature)

    try:
        for played in dispatcher.play(spec, missing, job):
            shard = _shard(played, writer)
            if played.tally is not None:
                tallies.add(shard.cell, played.tally)
                if tally_writer:
                    tally_writer.add(shard, played.tally)
            if not summary_only:
                writer.add(shard, played.files or encode(shifted(played.tables, shard.first_deal)))
    finally:
        if tally_writer:
            tally_writer.save()


def _with_samples_apart(ranges: list[UnitRange], spec: RunSpec) -> Iterator[UnitRange]:
    for cell, start, stop in ranges:
        if spec.cells[cell].runs_user_code and start < MOST_SAMPLE_UNITS < stop:
            yield cell, start, MOST_SAMPLE_UNITS
            start = MOST_SAMPLE_UNITS
        yield cell, start, stop


def _shard(played: Played, writer: ShardWriter) -> Shard:
    job = played.job
    first_deal = job.first_deal
    if first_deal is None:  # results come in order, so all the earlier matches are in
        first_deal = writer.deals_before((job.number, job.start))
    return Shard(job.number, job.start, job.stop, played.deals, first_deal)


def _renumber(writer: ShardWriter, threads: Threads) -> None:
    """Rewrite the shards whose deals have moved up because an earlier cell grew."""

    def moved(first: int, shard: Shard) -> tuple[Shard, dict[str, bytes]]:
        tables = shifted(read_shard(writer.folder, shard), first - shard.first_deal)
        return replace(shard, first_deal=first), encode(tables)

    stale = [at for at in numbered(writer.shards) if at[0] != at[1].first_deal]
    futures = (threads.submit(moved, first, shard) for first, shard in stale)
    for shard, files in in_order(futures, lambda: 2 * threads.count):
        writer.add(shard, files)
