"""A batch of tables that is reset, stepped and shown from Python, for environments and agents."""

import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simkit.cards import side_of
from simkit.engine.convert import game_of, specializer_for
from simkit.engine.pack.rng import as_signed
from simkit.engine.state import OVER
from simkit.engine.turn_loop import play_on
from simkit.env.acting import act
from simkit.env.actions import action_list, actions_for
from simkit.env.observations import observation_size
from simkit.env.stepping import (
    IDLE,
    KEPT_ACTIONS,
    BatchConfig,
    Episode,
    StepReport,
    book_tables,
    observe_seat,
    step_tables,
    step_tables_at,
)
from simkit.errors import InputError, PolicyError
from simkit.inputs.messages import counted, naming, quoted
from simkit.inputs.values import parse_name
from simkit.native.specializing import address_of
from simkit.notation.logs.writing import Dealer
from simkit.notation.moves import reason_for
from simkit.notation.positions.writing import position_text
from simkit.policies.players import player_of
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, parse_totals
from simkit.runs.playing.policy_checks import check_policies
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.spec import Cell, check_numbers, check_seed, choose_seed
from simkit.runs.workers.chunk import schedule_of
from simkit.runs.workers.pool import count_threads

Seeds = int | Sequence[int | None] | NDArray[Any] | None

CALLER = "caller"
MAX_TABLES = 65_536
SPECIALIZED_TABLES = 1000  # so many are for a long training, which repays the compile
TABLES_A_THREAD = 256  # fewer would not repay its waking
TABLES_APART = 2**40  # deals of a seed: more than any training plays

RENDER_MODES = ["ansi", "human"]


def seed_from(value: Any) -> int:
    """The seed given, or a new one for None."""
    with naming("The seed"):
        seed = choose_seed(value)
    check_seed(seed)
    return seed


def optional_seed(value: Any) -> int | None:
    return None if value is None else seed_from(value)


def seeds_from(value: Seeds, tables: int) -> int | list[int | None] | None:
    """One seed for all the tables, or a list with one for each."""
    given: Any = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(given, list | tuple | range):
        return optional_seed(given)
    if len(given) != tables:
        raise InputError(
            f"A list of seeds needs one for each table: {counted(tables, 'seed')}, "
            f"not {len(given):,}."
        )
    return [optional_seed(each) for each in given]


def chosen_tables(mask: ArrayLike, tables: int) -> NDArray[np.bool_]:
    """The mask of the tables to reset. A list of numbers would mean others, and is refused."""
    given = np.full(tables, mask) if isinstance(mask, bool | np.bool_) else np.asarray(mask)
    if given.shape != (tables,) or not np.isin(given, (False, True)).all():
        raise InputError(
            f"reset_mask needs True or False for each table, {tables:,} in all, not {quoted(mask)}."
        )
    return given.astype(bool)


class Stepped(NamedTuple):
    """A row for each table."""

    observations: NDArray[np.float32]
    """Trainers keep scaled observations in this type, and an integer would round them to 0."""
    masks: NDArray[np.int8]
    reports: Any
    """`StepReport`s."""


@functools.cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """The threads that step tables beside the caller's. A forked process needs its own."""
    return ThreadPoolExecutor(MAX_TABLES // TABLES_A_THREAD, "tables")


class TableBatch:
    def __init__(
        self,
        rules: Rules,
        count: int,
        partner: str | Policy,
        opponent: str | Policy,
        totals: tuple[int, int],
        match: bool,
        seed: int | None,
        threads: int | None = 1,
    ) -> None:
        if not (isinstance(count, int | np.integer) and 1 <= count <= MAX_TABLES):
            raise InputError(
                f"The number of tables must be from 1 to {MAX_TABLES:,}, not {count!r}."
            )
        self.rules, self.count = rules, int(count)
        self.width = observation_size(rules)
        self.action_names = actions_for(rules)
        self.action_count = len(self.action_names)
        self.forfeit = -1 if match else -rules.target  # the reward for an illegal action
        self._policies = [None if p == CALLER else as_policy(p, rules) for p in (partner, opponent)]
        anybody = as_policy("club", rules)
        cell = Cell(rules, (anybody, anybody), seed_from(seed), 1, match, parse_totals(totals))
        check_numbers(cell)
        check_policies(filter(None, self._policies), rules)
        is_compiled = all(policy.compiled for policy in self._policies if policy)
        most = max(self.count // TABLES_A_THREAD, 1) if is_compiled else 1
        size = -(-self.count // min(count_threads(threads), most))
        self._shares = [slice(start, start + size) for start in range(0, self.count, size)]
        self._config: Any = BatchConfig.new()
        self._config.action_count = self.action_count
        self._config.schedule.memory[:] = schedule_of(cell, 0, cell.totals).memory
        self._config.schedule.stop, self._config.width = -1, self.width
        self._config.game.memory[:] = game_of(rules).memory
        seats = range(rules.players)
        self._config.callers = 1 | sum(1 << s for s in seats if not self._policies[side_of(s)])
        self._episodes: Any = np.zeros(self.count, Episode.dtype)
        self._episodes["state"] = IDLE
        self._seat_players()

    def _seat_players(self) -> None:
        self._players = [player_of(p, self.rules) if p else None for p in self._policies]
        specializer = (
            specializer_for(self.rules, False) if self.count >= SPECIALIZED_TABLES else None
        )
        self._seated = [
            player_of(p, self.rules, specializer) if p else None for p in self._policies
        ]
        for name, player in zip(("partner", "opponent"), self._seated, strict=True):
            if player:
                self._config.memory[name] = player.memory
        self._address = address_of(step_tables, specializer)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle without records and players, which hold addresses and are made again."""
        return vars(self) | {"_config": self._config.memory, "_players": None, "_seated": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state | {"_config": BatchConfig(state["_config"])})
        self._seat_players()

    def __deepcopy__(self, memo: Any) -> "TableBatch":
        twin = object.__new__(TableBatch)
        vars(twin).update(vars(self), _config=self._config.copied())
        twin._episodes = self._episodes.view(np.uint8).copy().view(Episode.dtype)
        return twin

    def episode(self, number: int) -> Episode:
        if not (isinstance(number, int | np.integer) and 0 <= number < self.count):
            raise InputError(f"The tables are 0 to {self.count - 1}, not {number}.")
        return Episode(self._episodes[number : number + 1])

    def dealt(self, number: int) -> Episode:
        """The episode of a table that has cards on it."""
        episode = self.episode(number)
        if episode.state == IDLE:
            raise InputError("There is no deal before the first reset.")
        return episode

    def play_pairs(self, pairs: int) -> None:
        """Deal each of so many deals twice, with the caller on either side, and then no more."""
        self._config.schedule.legs, self._config.schedule.stop = 2, pairs

    def reset(self, seed: Seeds = None, which: ArrayLike = True) -> Stepped:
        """A seed starts its deals from the first, as a run does. Otherwise the next ones come."""
        seeds, own = seeds_from(seed, self.count), self._episodes["own"]
        chosen = chosen_tables(which, self.count) | (self._episodes["state"] == IDLE)
        if isinstance(seeds, list):
            for number, each in enumerate(seeds):
                if chosen[number] and each is not None:
                    own[number] = True, as_signed(each), 0
        elif seeds is not None and chosen.all():
            self._config.schedule.seed, self._config.schedule.unit = as_signed(seeds), 0
            own["is_seeded"] = False
        elif seeds is not None:
            return self._reset_some(seeds, chosen)
        return self._step(chosen.astype(np.int64), True)

    def _reset_some(self, seed: int, chosen: NDArray[np.bool_]) -> Stepped:
        """Give some tables the deal that a whole reset would, and then deals that no other gets."""
        own, numbers = self._episodes["own"], np.flatnonzero(chosen)
        own["is_seeded"][numbers], own["seed"][numbers] = True, as_signed(seed)
        own["unit"][numbers] = numbers
        stepped = self._step(chosen.astype(np.int64), True)
        own["unit"][numbers] = (numbers + 1) * TABLES_APART
        return stepped

    def action_number(self, action: Any) -> int:
        """One action as a plain number, whether or not a mask allows it."""
        given, count = np.asarray(action), self.action_count
        if given.shape or given.dtype.kind not in "iu" or not 0 <= int(given) < count:
            raise InputError(
                f"An action is a whole number from 0 to {count - 1:,}, not {quoted(action)}."
            )
        return int(given)

    def step(self, actions: ArrayLike) -> Stepped:
        """Make an action at each table. If any is illegal, no table moves."""
        given = np.asarray(actions)
        if given.shape != (self.count,) or given.dtype.kind not in "iu":
            raise InputError(
                f"The actions must be {self.count} whole numbers, "
                f"not {given.dtype} of shape {given.shape}."
            )
        return self._step(np.array(given, np.int64), False)

    def _step(self, chosen: Any, is_reset: bool) -> Stepped:
        if (number := book_tables(self._config, self._episodes, chosen, is_reset)) >= 0:
            action = chosen[number]
            is_known = 0 <= action < self.action_count
            name = self.action_names[action] if is_known else "there is none such"
            raise InputError(f"Table {number}: its mask doesn't allow action {action} ({name}).")
        stepped = Stepped(
            np.empty((self.count, self.width), np.float32),
            np.empty((self.count, self.action_count), np.int8),
            np.zeros(self.count, StepReport.dtype),
        )
        step = functools.partial(self._step_share, chosen, is_reset, stepped)
        first, *others = self._shares
        helped = [_helpers(os.getpid()).submit(step, share) for share in others]
        causes = [step(first), *(each.result() for each in helped)]
        if cause := next(filter(None, causes), ""):
            self._episodes["state"] = IDLE
            names = " or ".join(dict.fromkeys(policy.name for policy in self._policies if policy))
            raise PolicyError(f"{names} failed: {cause}. `simkit policies check` can say where.")
        return stepped

    def _step_share(self, chosen: Any, is_reset: bool, to: Stepped, share: slice) -> str:
        """Step some of the tables. Returns how a policy failed, if one did."""
        state = self._address, self._config, action_list(), self._episodes[share], chosen[share]
        rows: Any = to.reports[share], to.observations[share].ravel(), to.masks[share].ravel()
        try:
            number = step_tables_at(*state, is_reset, *rows)
        except Exception as error:  # whatever a user's compiled code raises
            return f"{type(error).__name__}: {error}"
        return "" if number < 0 else reason_for(self.episode(share.start + number).table.position)

    def observe(self, number: int, seat: int) -> NDArray[np.float32]:
        observation = np.empty(self.width, np.float32)
        observe_seat(self.dealt(number).table, seat, cast(Any, observation))
        return observation

    def deal_logs(self, number: int, actions: Iterable[int] | None = None) -> list[dict[str, Any]]:
        """The whole turns of a table's episode so far, played again from the caller's actions."""
        episode: Any = self.dealt(number)
        if actions is None and episode.action_count > KEPT_ACTIONS:
            raise InputError(
                f"A log can be made only of an episode's first {KEPT_ACTIONS:,} actions."
            )
        rest = iter(
            episode.actions[: episode.action_count].tolist() if actions is None else actions
        )
        schedule, logs = episode.schedule.copied(), []
        schedule.totals[:] = schedule.starting_totals
        for index in range(episode.schedule.index + 1):
            schedule.index = index
            logs.append(self._log(Dealer(self.rules, schedule), episode, rest))
            schedule.totals[:] += logs[-1].get("scores", 0)
        return logs

    def _log(self, dealer: Dealer, episode: Episode, actions: Iterator[int]) -> dict[str, Any]:
        table, position = dealer.table, dealer.table.position
        while position.phase != OVER:
            turns, player = (
                position.turns,
                self._players[side_of(position.seat) ^ episode.schedule.leg],
            )
            if player and not episode.callers >> position.seat & 1:
                play_on(table, player, player, turns + 1)
            elif (action := next(actions, None)) is None:
                break
            else:
                act(table, action_list().entries[action])
            if position.turns > turns:
                dealer.note_turn()
        dealer.note_end()
        return dealer.log


class RenderModeError(InputError, TypeError):
    """A mode that there isn't. Stable-Baselines3 does without pictures only after a `TypeError`."""


def render_mode_from(mode: str | None) -> str | None:
    try:
        return mode and parse_name(mode, RENDER_MODES, "render mode")
    except InputError as error:
        raise RenderModeError(str(error)) from None


def rendered(tables: TableBatch, mode: str | None) -> str | None:
    """What the seat to move knows, in the form of a position file. `human` prints it instead."""
    position = tables.dealt(0).table.position
    text = f"# player_{position.seat}, turn {position.turns}\n"
    text += position_text(position, tables.rules)
    if mode != "human":
        return text
    print(text)
    return None
