"""One table as a PettingZoo environment, with an agent for each seat."""

import copy
from operator import attrgetter
from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from simkit.cards import side_of
from simkit.engine.pack.rng import as_signed
from simkit.engine.worlds import sample_world
from simkit.env.observations import OBSERVATION_VERSION
from simkit.env.stepping import CUT_OFF, ENDED, PLAYING
from simkit.env.table_batch import (
    RENDER_MODES,
    Stepped,
    TableBatch,
    optional_seed,
    render_mode_from,
    rendered,
    seed_from,
)
from simkit.env.vector_env import observation_space
from simkit.errors import InputError


class OneTableEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, tables: TableBatch, render_mode: str | None) -> None:
        super().__init__()
        name = f"{tables.rules.game}_v{OBSERVATION_VERSION}"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode_from(render_mode)
        self.tables = tables
        self.possible_agents = [f"player_{seat}" for seat in range(tables.rules.players)]
        self.observation_spaces = {
            agent: observation_space(tables) for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(tables.action_count) for agent in self.possible_agents
        }
        self._actions: list[int] | None = []

    def __deepcopy__(self, memo: dict[int, Any]) -> "OneTableEnv":
        """Copy all but the spaces, which are most of the cost and never change."""
        twin = memo[id(self)] = object.__new__(OneTableEnv)
        for shared in (self.observation_spaces, self.action_spaces):
            memo[id(shared)] = shared
        twin.__dict__.update(copy.deepcopy(vars(self), memo))
        return twin

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        stepped = self.tables.reset(optional_seed(seed))
        self.agents, self._actions = list(self.possible_agents), []
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take_in(stepped, 0)

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = self.tables.action_number(action)
        self._cumulative_rewards[agent] = 0.0
        if not self._mask[number]:
            self._forfeit(agent)
            return
        stepped = self.tables.step([number])
        if self._actions is not None:
            self._actions.append(number)
        self._take_in(stepped, self._seat)
        self._accumulate_rewards()

    def _forfeit(self, agent: str) -> None:
        """End the episode for an illegal action, as PettingZoo's classic games do."""
        EnvLogger.warn_on_illegal_move()
        self.terminations = dict.fromkeys(self.agents, True)
        self.truncations = dict.fromkeys(self.agents, True)
        self.rewards = dict.fromkeys(self.agents, 0.0) | {agent: float(self.tables.forfeit)}
        self._accumulate_rewards()
        self._deads_step_first()

    def _take_in(self, stepped: Stepped, mover: int) -> None:
        reward, state, seat, *_ = stepped.reports.item()
        self._seat: int = seat
        self._seen, self._mask = stepped.observations[0], stepped.masks[0]
        if state != PLAYING:
            self._mask[:] = 0
        self.agent_selection: str = self.agents[seat]
        self.rewards = {
            agent: (reward if side_of(each) == side_of(mover) else -reward) + 0.0
            for each, agent in enumerate(self.agents)
        }
        self.terminations = dict.fromkeys(self.agents, state == ENDED)
        self.truncations = dict.fromkeys(self.agents, state == CUT_OFF)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        seat, mask = self.possible_agents.index(agent), self._mask
        seen = self._seen.copy() if seat == self._seat else self.tables.observe(0, seat)
        is_to_move = agent == self.agent_selection
        return {"observation": seen, "action_mask": mask.copy() if is_to_move else 0 * mask}

    def render(self) -> str | None:
        return rendered(self.tables, self.render_mode)

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""

    def redeal(self, seed: int | None = None) -> None:
        """Deal afresh the cards that the seat to move can't see, as a fair search needs."""
        table = self.tables.dealt(0).table
        sample_world(table, table.position.copied(), as_signed(seed_from(seed)))
        self._actions = None

    def deal_logs(self) -> list[dict[str, Any]]:
        """Each deal of the episode so far, with its whole turns."""
        if self._actions is None:
            raise InputError("After a redeal the turns no longer make one deal, so it has no log.")
        return self.tables.deal_logs(0, self._actions)

    def deal_log(self) -> dict[str, Any]:
        return self.deal_logs()[-1]


class OrderedEnv(OrderEnforcingWrapper):  # type: ignore[misc]
    """PettingZoo's check that a reset comes first, without its slow search for these attributes."""

    agents, agent_selection, rewards, _cumulative_rewards, terminations, truncations, infos = (
        property(attrgetter(f"env.{name}"))
        for name in (
            "agents", "agent_selection", "rewards", "_cumulative_rewards", "terminations",
            "truncations", "infos",
        )
    )  # fmt: skip

    def __str__(self) -> str:
        return str(self.env)
