"""Making sure that a stored run would be played today as it was played then."""

from collections.abc import Iterable, Sequence

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.policies.functions import declared
from simkit.runs.request.cell import Cell
from simkit.runs.store.manifest import PRODUCT, policy_files
from simkit.runs.store.shards import read_shard
from simkit.runs.store.stored_run import StoredRun
from simkit.runs.workers import chunk
from simkit.runs.workers.job_sizes import Pace
from simkit.runs.workers.jobs import Job, Threads
from simkit.runs.workers.pool import in_order, result_of

RECHECKED_UNITS = 200
RECHECK_SECONDS = 0.05
_ONLY_REPORT = "Its deals can't be played again here, but `simkit report` works."


def sign(cells: Sequence[Cell], threads: Threads) -> list[str]:
    """Get the cells ready to play, and give each one's signature."""
    keys = [msgspec.json.encode(cell) for cell in cells]
    distinct = dict(zip(keys, cells, strict=True))
    result_of(threads.submit(chunk.compile_for, distinct.values()))
    for cell in distinct.values():
        threads.prepare(cell)
    futures = (threads.submit(chunk.signature, cell) for cell in distinct.values())
    signatures = dict(zip(distinct, in_order(futures, lambda: 2 * threads.count), strict=True))
    return [signatures[key] for key in keys]


def check_trusted(run: StoredRun, trust: bool) -> None:
    """Refuse to go near the code in a folder unless asked to, and unless it is unchanged."""
    files = policy_files(run.manifest, run.spec)
    if files and not trust:
        raise InputError(
            f"{run.path} was played with code of its own, which would run with your rights: "
            f"{', '.join(files)}. If you trust those files, add --trust."
        )
    if changed := [name for name, intact in files.items() if not intact]:
        raise InputError(
            f"A policy's file in {run.path} is missing or has changed since the run: "
            f"{', '.join(changed)}. {_ONLY_REPORT}"
        )


def check_same_play(run: StoredRun, numbers: Iterable[int], threads: Threads) -> None:
    numbers = list(numbers)
    for number in numbers:
        _check_parameters(run, run.cells[number])
    signatures = sign([run.cells[number] for number in numbers], threads)
    for number, now in zip(numbers, signatures, strict=True):
        if (then := run.manifest.cells[number].signature) != now:
            names = _pairing(run.cells[number])
            release = run.manifest.versions.get(PRODUCT, "?")
            raise InputError(
                f"The play of the engine or of a policy has changed since {run.path} was made by "
                f"{PRODUCT} {release}: {names} had the signature {then} and now has {now}. "
                f"{_ONLY_REPORT}"
            )


def check_same_rows(run: StoredRun, pace: Pace, threads: Threads) -> None:
    """Play each cell's first stored units again. A signature leaves out the users' own code."""
    for shard in {shard.cell: shard for shard in reversed(run.shards)}.values():
        units = min(RECHECKED_UNITS, pace.units_in(shard.cell, RECHECK_SECONDS))
        cell, stop = run.cells[shard.cell], min(shard.stop, shard.start + units)
        playing = threads.workers.submit(Job(cell, shard.cell, shard.start, stop))
        stored = read_shard(run.path, shard)["deals"].drop("deal")
        played = result_of(playing).tables["deals"].drop("deal")
        if not played.equals(stored.head(played.height)):
            raise InputError(
                f"The play of {_pairing(cell)} has changed, or a policy doesn't repeat itself: the "
                f"first deals of {run.path} now come out differently. {_ONLY_REPORT}"
            )


def _check_parameters(run: StoredRun, cell: Cell) -> None:
    """Compiled code trusts the ranges, and a manifest may have been edited."""
    for policy in cell.policies:
        for role, part in policy.parts.items():
            for name, parameter in declared(role, part).items():
                with naming(f"{run.path}: {name} of {policy.name}"):
                    parameter.parse(part.parameters.get(name, parameter.default))


def _pairing(cell: Cell) -> str:
    return " against ".join(policy.name for policy in cell.policies)
