"""Environments for game-AI research. `aec`, `single` and `vector` need the `rl` extra."""

import os
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

from simkit.env.actions import ACTIONS, actions_for
from simkit.env.imitation import Choices, choices_of
from simkit.env.observations import OBSERVATION_VERSION, layout_for
from simkit.env.table_batch import CALLER, TableBatch
from simkit.errors import InputError, SimkitError
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.request.arguments import rules_in_force

__all__ = [
    "ACTIONS",
    "OBSERVATION_VERSION",
    "Choices",
    "action_names",
    "aec",
    "choices_of",
    "observation_layout",
    "single",
    "vector",
]


def aec(
    game: str | os.PathLike[str] | Rules,
    players: int | None = None,
    *,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = (0, 0),
    match: bool = False,
    seed: int | None = None,
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo `AECEnv` with an agent for each seat. An episode is a deal, or a `match`."""
    module = _with_extra("aec_env")
    tables = TableBatch(
        rules_in_force(game, players, rules), 1, CALLER, CALLER, totals, match, seed
    )
    return module.OrderedEnv(module.OneTableEnv(tables, render_mode))


def single(
    game: str | os.PathLike[str] | Rules,
    opponent: str | Policy = "club",
    *,
    partner: str | Policy | None = None,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = (0, 0),
    match: bool = False,
    seed: int | None = None,
    render_mode: str | None = None,
) -> Any:
    """A `gymnasium.Env` with `action_masks()`, in which the caller has seat 0.

    `opponent` plays the other side, and the caller's partners too unless `partner` is given,
    which may be `"caller"`.
    """
    module, in_force = _with_extra("single_env"), rules_in_force(game, players, rules)
    if not opponent or opponent == CALLER:
        raise InputError(
            "single rewards one side, so its opponent must be a policy. "
            "To play both sides, use aec or vector."
        )
    tables = TableBatch(in_force, 1, partner or opponent, opponent, totals, match, seed)
    return module.OneSideEnv(tables, render_mode)


def vector(
    game: str | os.PathLike[str] | Rules,
    num_envs: int,
    opponent: str | Policy | None = "club",
    *,
    partner: str | Policy | None = None,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = (0, 0),
    match: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> Any:
    """A Gymnasium `VectorEnv` in which the caller has seat 0.

    `opponent` plays the other side, and the caller's partners too unless `partner` is given.
    Either may be `"caller"`. Many tables are stepped on several `threads`, with the same results.
    """
    module, in_force = _with_extra("vector_env"), rules_in_force(game, players, rules)
    opponent = opponent or CALLER
    return module.ManyTablesEnv(
        TableBatch(in_force, num_envs, partner or opponent, opponent, totals, match, seed, threads)
    )


def action_names(
    game: str | os.PathLike[str] | Rules,
    players: int | None = None,
    *,
    rules: Mapping[str, object] | None = None,
) -> tuple[str, ...]:
    """Each action in words, by its number. They begin with `ACTIONS` under any rules."""
    return actions_for(rules_in_force(game, players, rules))


def observation_layout(
    game: str | os.PathLike[str] | Rules,
    players: int | None = None,
    *,
    rules: Mapping[str, object] | None = None,
) -> dict[str, slice]:
    """Where each field of an observation lies. Seats are counted round from the observer's, 0."""
    return layout_for(rules_in_force(game, players, rules))


def _with_extra(name: str) -> Any:
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("gymnasium", "pettingzoo"):
            raise
        raise SimkitError(
            "The environments need PettingZoo and Gymnasium. In a clone of canasta-simkit, "
            'install them with: pip install ".[rl]"'
        ) from None


with suppress(SimkitError):  # the rest of this package works without Gymnasium
    _with_extra("registration").register_games()
