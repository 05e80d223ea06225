"""One table as a plain Gymnasium environment, which is what most trainers take."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from simkit.env.stepping import CUT_OFF, ENDED
from simkit.env.table_batch import (
    RENDER_MODES,
    Stepped,
    TableBatch,
    optional_seed,
    render_mode_from,
    rendered,
)
from simkit.env.vector_env import observation_space
from simkit.errors import InputError

Observation = NDArray[np.float32]
Info = dict[str, Any]


class OneSideEnv(gymnasium.Env[Observation, Any]):
    """An action that the mask forbids forfeits the episode."""

    def __init__(self, tables: TableBatch, render_mode: str | None) -> None:
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 1}
        self.render_mode = render_mode_from(render_mode)
        self.observation_space = observation_space(tables)["observation"]
        self.action_space = spaces.Discrete(tables.action_count)
        self._tables, self._is_playing = tables, False
        self._latest: Stepped | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        seed = optional_seed(seed)
        super().reset(seed=seed)
        self._take_in(self._tables.reset(seed))
        self._is_playing = True
        return self._observation(), self._info(is_illegal=False)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if not self._is_playing:
            raise InputError("Call reset before the first step, and after an episode has ended.")
        number = self._tables.action_number(action)
        self._is_playing = False  # and so it stays if a policy fails
        if not self._stepped.masks[0, number]:
            forfeit = float(self._tables.forfeit)
            return self._observation(), forfeit, True, False, self._info(is_illegal=True)
        self._take_in(self._tables.step([number]))
        reward, state, *_ = self._stepped.reports[0].item()
        ended, cut_off = state == ENDED, state == CUT_OFF
        self._is_playing = not (ended or cut_off)
        return self._observation(), reward, ended, cut_off, self._info(is_illegal=False)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, under the name that sb3-contrib looks for."""
        return np.array(self._stepped.masks[0], bool)

    def render(self) -> Any:
        return rendered(self._tables, self.render_mode)

    def deal_logs(self) -> list[dict[str, Any]]:
        """Each deal of the episode so far, with its whole turns."""
        return self._tables.deal_logs(0)

    def deal_log(self) -> dict[str, Any]:
        return self.deal_logs()[-1]

    @property
    def _stepped(self) -> Stepped:
        if self._latest is None:
            raise InputError("There is no deal before the first reset.")
        return self._latest

    def _take_in(self, stepped: Stepped) -> None:
        self._latest = stepped
        if self.render_mode == "human":
            self.render()

    def _observation(self) -> Observation:
        return np.array(self._stepped.observations[0])

    def _info(self, is_illegal: bool) -> Info:
        return {
            "action_mask": self._stepped.masks[0].copy(),
            "seat": int(self._stepped.reports["seat"][0]),
            "illegal_action": is_illegal,
        }
