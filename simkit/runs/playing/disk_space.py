"""Whether a run will fit on the disk."""

import os
import shutil
from collections import Counter
from pathlib import Path

from simkit.inputs.messages import byte_size
from simkit.rules.ruleset import MAX_MATCH_DEALS
from simkit.runs.request.spec import RunSpec
from simkit.runs.workers.job_sizes import JobSizer, UnitRange
from simkit.runs.workers.jobs import Job, Threads
from simkit.runs.workers.pool import in_order
from simkit.store.columns import Rows, encode
from simkit.store.files import FolderError

GENEROUS_DEAL_BYTES = 1000
SAMPLE_SECONDS = 0.1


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
