"""Many tables as one Gymnasium environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from simkit.env.observations import LARGEST
from simkit.env.stepping import CUT_OFF, ENDED
from simkit.env.table_batch import Seeds, Stepped, TableBatch, seeds_from
from simkit.errors import InputError


def observation_space(tables: TableBatch) -> spaces.Dict:
    return spaces.Dict(
        {
            "observation": spaces.Box(-LARGEST, LARGEST, (tables.width,), np.float32),
            "action_mask": spaces.Box(0, 1, (tables.action_count,), np.int8),
        }
    )


class ManyTablesEnv(VectorEnv):
    """A table whose episode has ended ignores its next action, and deals again."""

    def __init__(self, tables: TableBatch) -> None:
        self._tables, self._was_reset, self.num_envs = tables, False, tables.count
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.single_observation_space = observation_space(tables)
        self.single_action_space = spaces.Discrete(tables.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: Seeds = None, options: dict[str, Any] | None = None) -> Any:
        seeds = seeds_from(seed, self.num_envs)
        stepped = self._tables.reset(seeds, (options or {}).get("reset_mask", True))
        super().reset(seed=seeds if isinstance(seeds, int) else None)
        self._was_reset = True
        return _observations(stepped), _infos(stepped)

    def step(self, actions: Any) -> Any:
        if not self._was_reset:
            raise InputError("Call reset before the first step.")
        stepped = self._tables.step(actions)
        rewards, states = stepped.reports["reward"].copy(), stepped.reports["state"]
        return _observations(stepped), rewards, states == ENDED, states == CUT_OFF, _infos(stepped)

    def deal_logs(self, table: int) -> list[dict[str, Any]]:
        """The logs of a table's episode so far. Ask before the step that follows its end."""
        return self._tables.deal_logs(table)

    def deal_log(self, table: int) -> dict[str, Any]:
        return self.deal_logs(table)[-1]


def _observations(stepped: Stepped) -> dict[str, Any]:
    return {"observation": stepped.observations, "action_mask": stepped.masks}


def _infos(stepped: Stepped) -> dict[str, Any]:
    return {"seat": stepped.reports["seat"].copy(), "_seat": np.ones(len(stepped.masks), bool)}
