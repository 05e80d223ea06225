"""The one runner of runs, comparisons and sweeps: into a new folder, an old one, or memory."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import msgspec
import polars as pl

from simkit.errors import InputError
from simkit.runs.playing.completing import Crew, fill
from simkit.runs.playing.disk_space import check_space
from simkit.runs.playing.first_check import check_cells
from simkit.runs.reading.folder import Run, without_shards
from simkit.runs.reading.signatures import (
    check_same_play,
    check_same_rows,
    check_same_tallies,
    check_trusted,
    sign,
)
from simkit.runs.request.caveats import warn_of_caveats
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import RunSpec
from simkit.runs.rows.hooks import Progress, StoppingRule
from simkit.runs.rows.tallies import FULL, Reducer, RunningTallies
from simkit.runs.store.manifest import (
    describe,
    read_manifest,
    write_manifest,
)
from simkit.runs.store.shards import Shard, check_shard, gaps, read_index
from simkit.runs.store.stopping import explaining
from simkit.runs.store.writer import DEFAULT_PARENT, check_unused, make_folder
from simkit.runs.workers.cluster import dask_workers
from simkit.runs.workers.job_sizes import Pace
from simkit.runs.workers.jobs import Job, Threads, Workers, local_threads
from simkit.store.files import FolderError, locked
from simkit.store.policy_copies import write_copies

MANY_SHARDS = 100

Preparation = Callable[[Run, Threads], Iterator[RunSpec]]
"""Does what a locked folder needs before its play, such as training its players.

It gives the spec after each step, and the folder keeps that, so a stop loses only one step.
"""

log = logging.getLogger("simkit")


def play_run(
    spec: RunSpec,
    out: str | os.PathLike[str] | None = None,
    *,
    command: str = "",
    reducer: Reducer | None = None,
    summary_only: bool = False,
    stopping: StoppingRule | None = None,
    preparation: Preparation | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Play `spec` into a new folder.

    Shards are tallied as they are made, for a report unless another `reducer` is given, so
    `Run.tallies(reducer)` costs nothing afterwards.
    """
    reducer = reducer or FULL
    folder = None if out is None else Path(out)
    with explaining(folder or DEFAULT_PARENT, resumable=False):
        if folder:
            check_unused(folder)
    with local_threads(threads, spec.cells) as pool, _workers(pool, scheduler, reducer) as workers:
        signatures = sign(spec.cells, pool)
        check_cells(spec.cells, pool)
        crew = Crew(pool, workers, Pace(spec, pool, not summary_only), progress)
        tallies = reducer.name if summary_only else None
        manifest = describe(spec, signatures, command, tallies, stopping is not None)
        with explaining(folder or DEFAULT_PARENT, resumable=False):
            if not summary_only:
                check_space(folder or DEFAULT_PARENT, spec, gaps([], spec.units), crew.pace, pool)
            folder = make_folder(folder, spec.kind, spec.cells[0].rules.game)
        with explaining(folder), locked(folder):
            check_unused(folder)  # another run may have taken it while this one got ready
            write_copies(folder, (policy for cell in spec.cells for policy in cell.policies))
            write_manifest(folder, manifest)
            log.info("Playing with seed %d into %s", spec.seed, folder)
            run = _prepared(Run(folder, manifest, spec, ()), preparation, pool)
            return fill(run, crew, reducer, stopping)


def resume(
    folder: str | os.PathLike[str],
    *,
    deals: int | None = None,
    matches: int | None = None,
    trust: bool = False,
    reducer: Reducer | None = None,
    stopping: StoppingRule | None = None,
    preparation: Preparation | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Play whatever a folder lacks or has damaged, with the hooks that it was started with.

    `deals` or `matches` first raises every cell to that many in all, and ends any stopping rule.
    """
    path = Path(folder)
    read_manifest(path)  # so that no lock file is put into a folder that is not a run's
    with explaining(path), locked(path):
        stored = without_shards(path)
        check_trusted(stored, trust)
        run = _extended(stored, deals, matches)
        if not run.manifest.stopping_rule:
            stopping = None
        if reducer and run.manifest.tallies:  # an older folder may keep fewer
            reducer = reducer.within(run.manifest.tallies)
        _check_hooks(run, reducer, stopping, preparation)
        reducer = reducer or FULL
        with (
            local_threads(threads, run.cells) as pool,
            _workers(pool, scheduler, reducer) as workers,
        ):
            check_same_play(run, range(len(run.cells)), pool)
            shards = tuple(_sound_shards(stored))
            missing = gaps(shards, run.spec.units)
            pace = Pace(run.spec, pool, not run.summary_only)
            crew = Crew(pool, workers, pace, progress)
            manifest = run.manifest.with_units(run.spec.units) if missing else run.manifest
            run = Run(path, manifest, run.spec, shards)
            if run.summary_only:
                check_same_tallies(run, range(len(run.cells)), pool, reducer)
            else:
                check_same_rows(run, crew.pace, pool)
                check_space(path, run.spec, missing, crew.pace, pool)
            write_manifest(path, manifest)
            return fill(_prepared(run, preparation, pool), crew, reducer, stopping)


def _prepared(run: Run, preparation: Preparation | None, threads: Threads) -> Run:
    for spec in preparation(run, threads) if preparation else ():
        manifest = msgspec.structs.replace(run.manifest, experiment=spec.experiment)
        if spec.cells != run.cells:
            cells = describe(spec, sign(spec.cells, threads), "", None, False).cells
            manifest = msgspec.structs.replace(manifest, cells=cells)
        write_manifest(run.path, manifest)
        run = Run(run.path, manifest, spec, run.shards)
    warn_of_caveats(run.cells)
    return run


def tally_cells(
    cells: Sequence[Cell],
    units: int,
    reducer: Reducer,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[pl.DataFrame]:
    """Each cell's tally of its first `units` units, with nothing stored. The seed is shared."""
    spec = RunSpec("run", tuple(cells), (units,) * len(cells))
    tallies = RunningTallies()
    with local_threads(threads, spec.cells) as pool:
        for cell in cells:
            pool.prepare(cell)
        crew = Crew(pool, pool.workers, Pace(spec, pool), progress)
        missing = gaps([], spec.units)
        for played in crew.play(spec, missing, lambda at: Job(cells[at[0]], *at, reducer, False)):
            assert played.tally is not None
            tallies.add(played.job.number, played.tally)
    return list(tallies.by_cell().values())


def _workers(
    threads: Threads, scheduler: str | None, reducer: Reducer
) -> AbstractContextManager[Workers]:
    return nullcontext(threads.workers) if scheduler is None else dask_workers(scheduler, reducer)


def _extended(run: Run, deals: int | None, matches: int | None) -> Run:
    count, other = (matches, deals) if run.spec.matches else (deals, matches)
    counted = run.spec.counted
    if other is not None:
        raise InputError(f"{run.path} counts {counted}: extend it with --{counted}.")
    if count is None:
        return run
    spec = msgspec.structs.replace(run.spec, units=(count,) * len(run.cells))
    if count < max(run.spec.units):
        raise InputError(
            f"{run.path} is already a run of {max(run.spec.units):,} {counted}, and can only "
            f"grow. --{counted} is the new total, not a number to add."
        )
    command = re.sub(r" --(deals|matches|precision)[ =]\S+", "", run.manifest.command)
    manifest = msgspec.structs.replace(
        run.manifest.with_units(spec.units),
        stopping_rule=False,
        command=command and f"{command} --{counted} {count}",
    )
    return Run(run.path, manifest, spec, ())


def _check_hooks(
    run: Run,
    reducer: Reducer | None,
    stopping: StoppingRule | None,
    preparation: Preparation | None,
) -> None:
    if (
        (run.manifest.tallies not in (None, FULL.name) and not reducer)
        or (run.manifest.stopping_rule and not (reducer and stopping))
        or ("retrain" in run.spec.experiment and not preparation)
    ):
        raise InputError(
            f"{run.path} needs statistics to go on: finish it with `simkit_analysis.resume`."
        )
    if reducer and run.summary_only and reducer.name != run.manifest.tallies:
        raise InputError(
            f"{run.path} keeps tallies of the kind {run.manifest.tallies!r}, which this release "
            "can't add to. `simkit report` works."
        )


def _sound_shards(run: Run) -> Iterator[Shard]:
    shards = read_index(run.path, run.manifest)
    if len(shards) > MANY_SHARDS:
        log.info("Checking the %s shards of %s.", f"{len(shards):,}", run.path)
    for shard in shards:
        try:
            check_shard(run.path, shard)
        except FolderError:
            log.info("%s is missing or damaged, and will be played again.", shard.file("*"))
        else:
            yield shard
