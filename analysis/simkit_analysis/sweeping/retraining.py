"""Adapting a learned player to each setting of a sweep, often enough to tell the noise."""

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
from simkit_analysis.comparing.luck_tally import luck_of
from simkit_analysis.sweeping.figures import Values, figures_of
from simkit_analysis.sweeping.luck import reducer_for
from simkit_analysis.training.league import stage_ready
from simkit_analysis.training.train import course_for

log = logging.getLogger("simkit")


def retrained(
    cells: Sequence[Cell],
    deals: int,
    trainings: int,
    folder: Path,
    threads: int | None,
    progress: Progress | None,
) -> list[list[Cell]]:
    """The cells with their networks adapted to their rules, by each of so many separate trainings.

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
    made: list[dict[tuple[Rules, NetworkFile | None], NetworkFile | None]] = [
        {} for _ in range(trainings)
    ]
    seeds = np.random.SeedSequence(cells[0].seed).generate_state(trainings).tolist()
    with local_threads(threads, ()) as pool:
        for number, ((rules, network), training) in enumerate(product(needed, range(trainings))):
            log.info("Training %d of %d.", number + 1, trainings * len(needed))
            course = course_for(rules, needed[rules, network], (), deals, None, seeds[training])
            league = stage_ready(course, pool)
            for stage in range(len(course.stage_starts)):
                data = league.train_stage(stage, pool, lambda done: tell(done, deals))
            path = folder / f"{number}.net"
            path.write_bytes(data)
            made[training][rules, network] = open_network(path)

    def adapted(cell: Cell, training: int) -> Cell:
        one, other = (
            with_network(policy, made[training].get((cell.rules, policy.network)))
            for policy in cell.policies
        )
        return replace(cell, policies=(one, other))

    return [[adapted(cell, training) for cell in cells] for training in range(trainings)]


def played_values(cells: Sequence[Cell], units: int, threads: int | None) -> list[Values]:
    """Each setting's figures, from deals that are not stored."""
    values = []
    tallies = tally_cells(cells, units, reducer_for(cells[0]), threads=threads)
    for number, tally in enumerate(tallies):
        luck = luck_of(tally) if cells[number].legs == 2 else None
        figures = figures_of(tally, cells, number, luck).items()
        values.append({name: each.value for name, each in figures if math.isfinite(each.value)})
    return values
