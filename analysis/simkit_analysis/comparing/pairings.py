"""Playing pairs of deals for their sums alone, as the searches do. Nothing is stored."""

from collections.abc import Sequence

from simkit.engine.kernel import Batch
from simkit.runs.playing.runner import tally_cells
from simkit.runs.request.requests import Progress
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import Halt, play_batches
from simkit.runs.workers.jobs import local_threads
from simkit.runs.workers.pool import count_threads, in_order
from simkit_analysis.comparing.tallies import PAIRED, PairCounter, PairedSums

FEW_UNITS = 10_000


def play_pairings(
    cells: Sequence[Cell], units: int, threads: int | None, progress: Progress | None = None
) -> list[PairedSums]:
    """Each cell's sums over its first units.

    The runner's trials and frames cost as much as a thousand pairs for each cell. So it gets
    only the cells that are worth cutting into jobs.
    """
    if units > FEW_UNITS or len(cells) < count_threads(threads):
        tallies = tally_cells(cells, units, PAIRED, threads=threads, progress=progress)
        return list(map(PairedSums, tallies, cells))
    played: list[PairedSums] = []
    with local_threads(threads, tuple(cells)) as pool:
        jobs = (pool.submit(_play_whole, cell, units, pool.halt) for cell in cells)
        for sums in in_order(jobs, lambda: len(cells)):
            played.append(sums)
            if progress:
                progress(len(played) * units, len(cells) * units)
    return played


def _play_whole(cell: Cell, units: int, halt: Halt) -> PairedSums:
    batch, counter = Batch.new(), PairCounter(cell)
    for _ in play_batches(batch, cell, 0, units, 0, halt, False):
        counter.add(batch)
    return PairedSums(counter, cell)
