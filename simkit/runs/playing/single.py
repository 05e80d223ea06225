"""A plain run: one game and one pair of policies."""

import os
import shlex
from collections.abc import Mapping, Sequence

from simkit.errors import InputError
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, parse_totals
from simkit.runs.playing.runner import play_run
from simkit.runs.reading.folder import Run
from simkit.runs.request.arguments import as_policy, game_words, rules_in_force, units_asked
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import RunSpec, choose_seed
from simkit.runs.rows.hooks import Progress

DEFAULT_DEALS = 100_000


def run(
    game: str | os.PathLike[str] | Rules,
    policies: str | Policy | Sequence[str | Policy] = "club",
    *,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    deals: int | None = None,
    matches: int | None = None,
    seed: int | None = None,
    totals: tuple[int, int] = (0, 0),
    compiled: bool = True,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    summary_only: bool = False,
    progress: Progress | None = None,
    command: str | None = None,
    title: str = "",
) -> Run:
    """Play deals or whole matches into a new run folder, as `simkit run` does.

    One policy plays both sides, and two play side 0 and side 1. `rules` holds changes to the
    game's options. `summary_only` keeps a report's tallies in place of rows.
    """
    units = units_asked(deals, matches, DEFAULT_DEALS)
    in_force = rules_in_force(game, players, rules)
    named = [policies] if isinstance(policies, str | Policy) else list(policies)
    if len(named) not in (1, 2):
        raise InputError(
            f"A run takes one policy or two, not {len(named)}. `simkit compare` takes more."
        )
    loaded = [as_policy(policy, in_force, compiled) for policy in named]
    cell = Cell(
        in_force,
        (loaded[0], loaded[-1]),
        choose_seed(seed),
        matches=matches is not None,
        totals=parse_totals(totals),
    )
    spec = RunSpec("run", (cell,), (units,), title=title)
    return play_run(
        spec,
        out,
        command=_command(spec) if command is None else command,
        summary_only=summary_only,
        threads=threads,
        scheduler=scheduler,
        progress=progress,
    )


def _command(spec: RunSpec) -> str:
    """The command line that plays the same deals."""
    cell = spec.cells[0]
    words = ["simkit", "run", *game_words(cell.rules, cell.totals)]
    for policy in cell.policies:
        words += ["--policy", policy.typed]
    words += ["--title", spec.title] if spec.title else []
    return shlex.join([*words, f"--{spec.counted}", str(spec.units[0]), "--seed", str(spec.seed)])
