"""Finishing any run folder, with the tallies and the stopping rule that its kind calls for."""

import os
from functools import partial
from pathlib import Path

from simkit.runs.playing import runner
from simkit.runs.reading.folder import Run, without_shards
from simkit.runs.rows.hooks import Progress
from simkit.runs.rows.tallies import FULL
from simkit_analysis.comparing.compare import explain, hooks
from simkit_analysis.sweeping.luck import reducer_for
from simkit_analysis.sweeping.retraining import check_extensible, retrain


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
    stored = without_shards(Path(folder))
    reducer, stopping = hooks(stored) if stored.spec.kind == "compare" else (FULL, None)
    if stored.spec.kind == "sweep":
        reducer = reducer_for(stored.cells[0])
    check_extensible(stored, matches or deals)
    run = runner.resume(
        folder,
        deals=deals,
        matches=matches,
        trust=trust,
        reducer=reducer,
        stopping=stopping,
        preparation=partial(retrain, progress=progress),
        threads=threads,
        scheduler=scheduler,
        progress=progress,
    )
    if run.spec.kind == "compare":
        explain(run, threads, progress)
    return run
