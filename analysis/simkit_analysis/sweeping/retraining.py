"""Adapting a learned player to each setting of a sweep, often enough to tell the noise."""

import logging
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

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
from simkit.runs.request.requests import Progress
from simkit.runs.request.spec import Cell, RunSpec
from simkit.runs.workers.jobs import Threads
from simkit.store.files import FolderError
from simkit.store.manifest import MANIFEST
from simkit.store.policy_copies import network_in, write_copies
from simkit_analysis.comparing.tallies import luck_of
from simkit_analysis.sweeping.figures import Retraining, Values, figures_of, retraining_of
from simkit_analysis.sweeping.measures import reducer_for
from simkit_analysis.training.league import stage_ready
from simkit_analysis.training.train import plan_for

log = logging.getLogger("simkit")


def with_retraining(spec: RunSpec, deals: int, trainings: int) -> RunSpec:
    """The spec of a sweep whose players are yet to be trained."""
    if not (learners := _learners(spec.cells)):
        raise InputError("--retrain needs a player that learns. Add --policy master.")
    for (rules, _), policy in learners.items():
        plan_for(rules, policy, (), deals, None, spec.seed)  # refused before there is a folder
    return _with(spec, Retraining(deals, trainings, sorted({digest for _, digest in learners})))


def retrain(run: Run, pool: Threads, progress: Progress | None) -> Iterator[RunSpec]:
    """Make the trainings that a folder lacks, and have the further ones play all of its units.

    The first training's networks become those of the cells, which the runner then plays.
    """
    state, spec = retraining_of(run), run.spec
    if not (trainings := state.trainings):
        return
    if state.units and len(state.networks) != len(_learners(run.cells)) * state.trainings:
        raise FolderError(f"{run.path / MANIFEST} is damaged: its trainings don't fit its cells.")
    if not state.units:
        for digest in _train(run, state, pool, progress):
            state = replace(state, networks=[*state.networks, digest])
            yield _with(spec, state)
    if state.units != spec.units[0]:
        first, *further = (_cells_of(run, state, each) for each in range(trainings))
        others = [_played_values(cells, spec.units[0], pool, progress) for cells in further]
        yield _with(replace(spec, cells=first), replace(state, units=spec.units[0], further=others))


def _with(spec: RunSpec, state: Retraining) -> RunSpec:
    return replace(spec, experiment=msgspec.to_builtins(state))


def _learners(cells: Sequence[Cell]) -> dict[tuple[Rules, str], Policy]:
    """A player for each network that is to be adapted to some rules."""
    return {
        (cell.rules, policy.network.digest): policy
        for cell in cells
        for policy in cell.policies
        if policy.network
    }


def _train(run: Run, state: Retraining, pool: Threads, progress: Progress | None) -> Iterator[str]:
    """Train the networks that are lacking, save each, and give its digest."""
    assert state.retrain and state.trainings
    deals, tell = state.retrain, progress or (lambda done, wanted: None)
    seeds = np.random.SeedSequence(run.spec.seed).generate_state(state.trainings).tolist()
    plans = [
        plan_for(rules, policy, (), deals, None, seed)
        for (rules, _), policy in _learners(run.cells).items()
        for seed in seeds
    ]
    for number in range(len(state.networks), len(plans)):
        log.info("Training %d of %d.", number + 1, len(plans))
        league = stage_ready(plan := plans[number], pool)
        for stage in range(len(plan.stage_starts)):
            data = league.train_stage(stage, pool, lambda done: tell(done, deals))
        trained = playing_with(data, plan.rules)
        assert trained.network
        write_copies(run.path, [trained])
        yield trained.network.digest


def _cells_of(run: Run, state: Retraining, training: int) -> tuple[Cell, ...]:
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
