"""Finishing any run folder, with the tallies and the stopping rule that its kind calls for."""

import os
from importlib import import_module
from pathlib import Path

from simkit.runs import runner
from simkit.runs.folder import Run, without_shards
from simkit.runs.hooks import Progress, Reducer, StoppingRule
from simkit_analysis.tables import FULL


def resume(
    folder: str | os.PathLike[str],
    *,
    deals: int | None = None,
    matches: int | None = None,
    trust: bool = False,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Finish, mend or extend a run, a comparison or a sweep, as `simkit resume` does.

    `deals` or `matches` is the new total for each cell. `trust` allows the policy files kept in
    the folder to be run.
    """
    reducer, stopping = _hooks(without_shards(Path(folder)))
    run = runner.resume(
        folder,
        deals=deals,
        matches=matches,
        trust=trust,
        reducer=reducer,
        stopping=stopping,
        threads=threads,
        scheduler=scheduler,
        progress=progress,
    )
    if run.spec.kind == "compare":
        import_module("simkit_analysis.experiments.compare").explain(run, threads, progress)
    return run


def _hooks(run: Run) -> tuple[Reducer, StoppingRule | None]:
    if run.spec.kind != "compare":
        return FULL, None
    experiment = import_module("simkit_analysis.experiments.compare")
    hooks: tuple[Reducer, StoppingRule | None] = experiment.hooks(run)
    return hooks
