"""Adapting a learned player to each setting of a sweep, twice, so that the noise can be told."""

import logging
import math
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from simkit.errors import InputError
from simkit.policies.networks import open_network
from simkit.policies.policy import NetworkFile
from simkit.policies.shipped import with_network
from simkit.rules.ruleset import Rules
from simkit.runs.playing.runner import tally_cells
from simkit.runs.request.cell import Cell
from simkit.runs.rows.hooks import Progress
from simkit.runs.workers.jobs import local_threads
from simkit_analysis.sweeping.measures import MEASURES
from simkit_analysis.tables import FULL, Tallies
from simkit_analysis.training.league import stage_ready
from simkit_analysis.training.train import course_for

log = logging.getLogger("simkit")


def retrained(
    cells: Sequence[Cell], deals: int, folder: Path, threads: int | None, progress: Progress | None
) -> tuple[list[Cell], list[Cell]]:
    """The cells with their networks adapted to their rules, by two separate trainings.

    The new networks' files are put into `folder`.
    """
    needed = {
        (cell.rules, policy.network): policy
        for cell in cells
        for policy in cell.policies
        if policy.network
    }
    if not needed:
        raise InputError("--retrain needs a player that learns. Add --policy master.")
    tell = progress or (lambda done, wanted: None)
    made: list[dict[tuple[Rules, NetworkFile | None], NetworkFile | None]] = [{}, {}]
    seeds = np.random.SeedSequence(cells[0].seed).generate_state(2).tolist()
    with local_threads(threads, ()) as pool:
        for number, ((rules, network), twin) in enumerate(product(needed, (0, 1))):
            log.info("Training %d of %d.", number + 1, 2 * len(needed))
            course = course_for(rules, needed[rules, network], (), deals, None, seeds[twin])
            league = stage_ready(course, pool)
            for stage in range(len(course.stage_starts)):
                data = league.train_stage(stage, pool, lambda done: tell(done, deals))
            path = folder / f"{number}.net"
            path.write_bytes(data)
            made[twin][rules, network] = open_network(path)

    def adapted(cell: Cell, twin: int) -> Cell:
        one, other = (
            with_network(policy, made[twin].get((cell.rules, policy.network)))
            for policy in cell.policies
        )
        return replace(cell, policies=(one, other))

    return [adapted(cell, 0) for cell in cells], [adapted(cell, 1) for cell in cells]


def twin_figures(twins: Sequence[Cell], units: int, threads: int | None) -> list[dict[str, float]]:
    """Each setting's measures, as the second training plays it."""
    figures = []
    for number, tally in enumerate(tally_cells(twins, units, FULL, threads=threads)):
        tallies = Tallies(tally, tuple(twins))
        measures = [measure for measure in MEASURES if any(map(measure.applies, twins))]
        values = {measure.name: measure.read(tallies, number).value for measure in measures}
        figures.append({name: value for name, value in values.items() if math.isfinite(value)})
    return figures
