"""The one runner of runs, comparisons and sweeps: into a new folder, an old one, or memory."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import polars as pl
from msgspec.structs import replace

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.policies.policy import Policy
from simkit.runs.playing.completing import Dispatcher, StoppingRule, fill
from simkit.runs.playing.policy_checks import check_cells
from simkit.runs.reading.folder import Run
from simkit.runs.reading.playing_again import (
    check_same_play,
    check_same_rows,
    check_same_tallies,
    sign,
)
from simkit.runs.reading.stored_run import describe, stored_spec
from simkit.runs.request.caveats import warn_of_caveats
from simkit.runs.request.requests import (
    Execution,
    Policies,
    Progress,
    RunFolderRequest,
    as_function,
    policies_in,
)
from simkit.runs.request.spec import Cell, RunSpec
from simkit.runs.rows.tallies import FULL, Reducer, RunningTallies
from simkit.runs.workers.cluster import dask_workers
from simkit.runs.workers.jobs import Job, Threads, Workers, local_threads
from simkit.store.files import FolderError
from simkit.store.folder import DEFAULT_PARENT, Folder, created, explaining, holds, reopened
from simkit.store.manifest import Manifest
from simkit.store.shards import Shard, check_shard, gaps
from simkit.strategies import library

MANY_SHARDS = 100

log = logging.getLogger("simkit")


class Hooks(NamedTuple):
    """What a comparison or a sweep adds to a plain run, both when it starts and when it resumes."""

    reducer: Reducer = FULL
    stopping: StoppingRule | None = None
    preparation: Callable[[Run, Threads, Progress | None], Iterator[RunSpec]] | None = None
    """Comes before the play, and gives the spec after each step, so a stop loses only one step."""
    afterwards: Callable[[Run, Execution], None] | None = None


PLAIN, LOCALLY = Hooks(), Execution()


def play_request(
    request: RunFolderRequest[object], spec: RunSpec, hooks: Hooks = PLAIN, **settled: object
) -> Run:
    """Play the spec that a request came to. `settled` is as for `Request.command`."""
    command, named = request.command(**settled), policies_in(settled)
    return play_run(
        spec, request.out, command, request.summary_only, request.execution, hooks, named
    )


def play_run(
    spec: RunSpec,
    out: FilePath | None = None,
    command: str = "",
    summary_only: bool = False,
    execution: Execution = LOCALLY,
    hooks: Hooks = PLAIN,
    named: Sequence[Policy] = (),
) -> Run:
    """Play `spec` into a new folder, or finish the folder that already holds it."""
    tallies = hooks.reducer.name if summary_only else None
    manifest = describe(spec, command, tallies, hooks.stopping is not None)
    if out is not None and holds(out, manifest):
        with reopened(out, Manifest, trust=True) as folder:  # its code is the caller's own
            return finish_run(folder, execution, hooks)
    with _workers(execution, spec.cells, hooks.reducer) as (pool, workers):
        manifest = manifest.with_cells(signature=sign(spec.cells, pool))
        check_cells(spec.cells, pool)
        dispatcher = Dispatcher(spec, (pool, workers), not summary_only, execution.progress)
        with explaining(out):
            dispatcher.check_space(Path(out or DEFAULT_PARENT), spec, [])
        policies = [*named, *(policy for cell in spec.cells for policy in cell.policies)]
        with created(out, manifest, policies) as folder:
            log.info("Playing with seed %d into %s", spec.seed, folder.path)
            return _completed(Run(folder.path, manifest, spec, ()), dispatcher, execution, hooks)


def finish_run(folder: Folder[Manifest], execution: Execution, hooks: Hooks = PLAIN) -> Run:
    """Play whatever a folder lacks or has damaged, if it would be played as it was then."""
    path, manifest = folder
    run = Run(path, manifest, stored_spec(path, manifest), ())
    hooks, numbers = _fitted(hooks, run), range(len(run.cells))
    with _workers(execution, run.cells, hooks.reducer) as (pool, workers):
        check_same_play(run, numbers, pool)
        shards = tuple(_sound_shards(run))
        if gaps(shards, run.spec.units):
            manifest = replace(manifest, complete=False)
        run = Run(path, manifest, run.spec, shards)
        dispatcher = Dispatcher(run.spec, (pool, workers), not run.summary_only, execution.progress)
        if run.summary_only:
            check_same_tallies(run, numbers, pool, hooks.reducer)
        else:
            check_same_rows(run, dispatcher.sizer, pool)
        dispatcher.check_space(path, run.spec, shards)
        manifest.save(path)
        return _completed(run, dispatcher, execution, hooks)


def _completed(run: Run, dispatcher: Dispatcher, execution: Execution, hooks: Hooks) -> Run:
    prepare = hooks.preparation
    for spec in prepare(run, dispatcher.threads, dispatcher.progress) if prepare else ():
        manifest = replace(run.manifest, experiment=spec.experiment)
        if spec.cells != run.cells:
            manifest = replace(manifest, cells=describe(spec, "", None, False).cells)
            manifest = manifest.with_cells(signature=sign(spec.cells, dispatcher.threads))
        manifest.save(run.path)
        run = Run(run.path, manifest, spec, run.shards)
    warn_of_caveats(run.cells)
    run = fill(run, dispatcher, hooks.reducer, hooks.stopping)
    if hooks.afterwards:
        hooks.afterwards(run, execution)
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
        dispatcher = Dispatcher(spec, (pool, pool.workers), True, progress)
        missing = gaps([], spec.units)
        for played in dispatcher.play(
            spec, missing, lambda at: Job(cells[at[0]], *at, reducer, False)
        ):
            assert played.tally is not None
            tallies.add(played.job.number, played.tally)
    return list(tallies.by_cell().values())


@contextmanager
def _workers(
    execution: Execution, cells: tuple[Cell, ...], reducer: Reducer
) -> Iterator[tuple[Threads, Workers]]:
    with local_threads(execution.threads, cells) as pool:
        if execution.scheduler is None:
            yield pool, pool.workers
        else:
            with dask_workers(execution.scheduler, reducer) as workers:
                yield pool, workers


def _fitted(hooks: Hooks, run: Run) -> Hooks:
    """The hooks for a stored run, which may have lost its stopping rule or keep fewer tallies."""
    manifest, kept = run.manifest, run.manifest.tallies or hooks.reducer.name
    if hooks == PLAIN and (
        manifest.stopping_rule or "+" in kept or "retrain" in manifest.experiment
    ):
        raise InputError(
            f"{run.path} needs statistics to go on: finish it with `simkit_analysis.resume`."
        )
    if (reducer := hooks.reducer.within(kept)).name != kept:
        raise InputError(
            f"{run.path} keeps tallies of the kind {kept!r}, which this release can't add to. "
            "`simkit report` works."
        )
    return hooks._replace(
        reducer=reducer, stopping=hooks.stopping if manifest.stopping_rule else None
    )


def _sound_shards(run: Run) -> Iterator[Shard]:
    shards = run.manifest.shards(run.path)
    if len(shards) > MANY_SHARDS:
        log.info("Checking the %s shards of %s.", f"{len(shards):,}", run.path)
    for shard in shards:
        try:
            check_shard(run.path, shard)
        except FolderError:
            log.info("%s is missing or damaged, and will be played again.", shard.file("*"))
        else:
            yield shard


@dataclass(frozen=True)
class RunRequest(RunFolderRequest[Run]):
    """Play deals or whole matches into a run folder, as `simkit run` does.

    One policy plays both sides, and two play side 0 and side 1. `rules` holds changes to the
    game's options. `summary_only` keeps a report's tallies in place of rows.
    """

    NAME, DEALS = "run", defaults.RUN_DEALS
    policies: Policies | None = None

    def carry_out(self) -> Run:
        named = library.DEFAULT if self.policies is None else self.policies
        sides = self.loaded(named, self.in_force)
        if len(sides) not in (1, 2):
            raise InputError(
                f"A run takes one policy or two, not {len(sides)}. `simkit compare` takes more."
            )
        pair, matches = (sides[0], sides[-1]), self.matches is not None
        cell = Cell(self.in_force, pair, self.chosen_seed, 1, matches, self.starting_totals)
        spec = RunSpec("run", (cell,), (self.units,), title=self.title)
        return play_request(self, spec, policies=sides)


run = as_function(RunRequest)
