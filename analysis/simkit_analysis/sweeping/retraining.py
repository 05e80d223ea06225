"""Adapting a learned player to each setting of a sweep, often enough to tell the noise."""

import logging
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec.structs import replace

from simkit.errors import InputError
from simkit.policies.networks import open_network, playing_with
from simkit.policies.policy import NetworkFile, Policy
from simkit.policies.shipped import with_network
from simkit.rules.ruleset import Rules
from simkit.runs.playing.runner import tally_cells
from simkit.runs.reading.folder import Run
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import RunSpec
from simkit.runs.rows.hooks import Progress
from simkit.runs.store.files import FolderError
from simkit.runs.store.manifest import MANIFEST
from simkit.runs.store.policy_copies import network_in, write_copies
from simkit.runs.workers.jobs import Threads
from simkit_analysis.comparing.luck_tally import luck_of
from simkit_analysis.sweeping.figures import Values, figures_of
from simkit_analysis.sweeping.luck import reducer_for
from simkit_analysis.training.league import stage_ready
from simkit_analysis.training.train import course_for

FEWEST_TRAININGS, MOST_TRAININGS = 2, 50

log = logging.getLogger("simkit")


class Trainings(msgspec.Struct, frozen=True, omit_defaults=True):
    """A retrained sweep's `experiment`: what was asked for, and how far that has come."""

    retrain: int
    trainings: Annotated[int, msgspec.Meta(ge=FEWEST_TRAININGS, le=MOST_TRAININGS)]
    networks: list[str] = []
    """The digests of those that are trained so far: all of one player's, and then the next's."""
    units: int = 0
    """How many the further trainings have played. At 0 the cells still have untrained players."""
    others: list[list[Values]] = []
    """For each further training, each setting's figures."""


def with_retraining(spec: RunSpec, deals: int, trainings: int) -> RunSpec:
    """The spec of a sweep whose players are yet to be trained."""
    if not (learners := _learners(spec.cells)):
        raise InputError("--retrain needs a player that learns. Add --policy master.")
    for (rules, _), policy in learners.items():
        course_for(rules, policy, (), deals, None, spec.seed)  # refused before there is a folder
    return _with(spec, Trainings(deals, trainings))


def retrain(run: Run, pool: Threads, progress: Progress | None) -> Iterator[RunSpec]:
    """Make the trainings that a folder lacks, and have the further ones play all of its units.

    The first training's networks become those of the cells, which the runner then plays.
    """
    if "trainings" not in run.spec.experiment:
        return
    state, spec = _trainings_of(run), run.spec
    if not state.units:
        for digest in _train(run, state, pool, progress):
            state = replace(state, networks=[*state.networks, digest])
            yield _with(spec, state)
    if state.units != spec.units[0]:
        first, *further = (_cells_of(run, state, each) for each in range(state.trainings))
        others = [_played_values(cells, spec.units[0], pool, progress) for cells in further]
        yield _with(replace(spec, cells=first), replace(state, units=spec.units[0], others=others))


def check_extensible(run: Run, units: int | None) -> None:
    """Refuse more units for a sweep that has only the figures of its further trainings."""
    experiment = run.spec.experiment
    if (
        "retrain" in experiment
        and "trainings" not in experiment
        and (units or 0) > run.spec.units[0]
    ):
        raise InputError(
            f"{run.path} can't be extended, since the release that played it kept only the first "
            f"training's networks. Start a new sweep with more {run.spec.counted}."
        )


def _with(spec: RunSpec, state: Trainings) -> RunSpec:
    return replace(spec, experiment=msgspec.to_builtins(state))


def _trainings_of(run: Run) -> Trainings:
    try:
        state = msgspec.convert(run.spec.experiment, Trainings)
    except msgspec.ValidationError as error:
        raise FolderError(f"{run.path / MANIFEST} is damaged: {error}.") from error
    if state.units and len(state.networks) != len(_learners(run.cells)) * state.trainings:
        raise FolderError(f"{run.path / MANIFEST} is damaged: its trainings don't fit its cells.")
    return state


def _learners(cells: Sequence[Cell]) -> dict[tuple[Rules, str], Policy]:
    """A player for each network that is to be adapted to some rules."""
    return {
        (cell.rules, policy.network.digest): policy
        for cell in cells
        for policy in cell.policies
        if policy.network
    }


def _train(run: Run, state: Trainings, pool: Threads, progress: Progress | None) -> Iterator[str]:
    """Train the networks that are lacking, save each, and give its digest."""
    tell = progress or (lambda done, wanted: None)
    seeds = np.random.SeedSequence(run.spec.seed).generate_state(state.trainings).tolist()
    courses = [
        course_for(rules, policy, (), state.retrain, None, seed)
        for (rules, _), policy in _learners(run.cells).items()
        for seed in seeds
    ]
    for number in range(len(state.networks), len(courses)):
        log.info("Training %d of %d.", number + 1, len(courses))
        league = stage_ready(course := courses[number], pool)
        for stage in range(len(course.stage_starts)):
            data = league.train_stage(stage, pool, lambda done: tell(done, state.retrain))
        trained = playing_with(data, course.rules)
        assert trained.network
        write_copies(run.path, [trained])
        yield trained.network.digest


def _cells_of(run: Run, state: Trainings, training: int) -> tuple[Cell, ...]:
    """The cells, with the networks of one training."""
    places = {key: place for place, key in enumerate(_learners(run.cells))}
    digests = state.networks[training :: state.trainings]

    def adapted(policy: Policy, rules: Rules) -> Policy:
        if not policy.network:
            return policy
        digest = digests[places[rules, policy.network.digest]]
        return with_network(policy, _kept(run, replace(policy.network, digest=digest)))

    return tuple(
        replace(cell, policies=tuple(adapted(policy, cell.rules) for policy in cell.policies))
        for cell in run.cells
    )


def _kept(run: Run, network: NetworkFile) -> NetworkFile:
    """The folder's network of that digest, as its own file describes it."""
    copy = network_in(run.path, network)
    assert copy
    if (found := open_network(Path(copy.path))).digest != network.digest:
        raise FolderError(f"{copy.path} is no longer the network that was trained.")
    return found


def _played_values(
    cells: Sequence[Cell], units: int, pool: Threads, progress: Progress | None
) -> list[Values]:
    """Each setting's figures, from deals that are not stored."""
    values = []
    tallies = tally_cells(
        cells, units, reducer_for(cells[0]), threads=pool.count, progress=progress
    )
    for number, tally in enumerate(tallies):
        luck = luck_of(tally) if cells[number].legs == 2 else None
        figures = figures_of(tally, cells, number, luck).items()
        values.append({name: each.value for name, each in figures if math.isfinite(each.value)})
    return values
