"""The plain Gymnasium environment, against Gymnasium's own checks and the referee."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import referee
from simkit import InputError
from simkit.env import ACTIONS, aec, single, vector
from simkit.env.registration import id_of
from simkit.rules.presets import GAMES

pytestmark = pytest.mark.slow


def play_out(env, seed):
    """The last step of an episode of random legal actions, and the seats that made them."""
    env.action_space.seed(seed)
    info, seats = env.reset(seed=seed)[1], set()
    while True:
        assert np.array_equal(env.action_masks(), info["action_mask"])
        seats.add(info["seat"])
        _, reward, ended, cut_off, info = env.step(env.action_space.sample(info["action_mask"]))
        if ended or cut_off:
            return reward, ended, seats
        assert reward == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_an_id_passes_check_env_and_plays_legal_deals(game):
    env = gymnasium.make(id_of(game))
    check_env(env)
    for seed in range(3):
        reward, ended, seats = play_out(env, seed)
        log = env.deal_log()
        assert (log["game"], ended, seats) == (game, True, {0})
        assert referee.judge(log).legal
        assert reward == log["scores"][0] - log["scores"][1]


def test_an_id_is_the_games_name_in_capitals():
    assert id_of("manzana") == "simkit/Manzana-v0"
    assert id_of("samba-american") == "simkit/SambaAmerican-v0"


def test_it_plays_a_match_and_a_partners_seat():
    env = single("samba", "random", partner="caller", match=True, rules={"target": 3000})
    reward, ended, seats = play_out(env, 1)
    totals = np.sum([log["scores"] for log in env.deal_logs()], axis=0)
    assert (reward, ended, seats) == (np.sign(totals[0] - totals[1]), True, {0, 2})
    assert max(totals) >= 3000


@pytest.mark.parametrize(("match", "cost"), [(False, 10_000), (True, 1)])
def test_a_forbidden_action_costs_what_it_does_in_pettingzoo(match, cost):
    env, table = single("manzana", match=match), aec("manzana", match=match)
    forbidden, seen = ACTIONS.index("discard KS"), env.reset(seed=1)[0]
    after, reward, ended, cut_off, info = env.step(forbidden)
    assert (reward, ended, cut_off, info["illegal_action"]) == (-cost, True, False, True)
    assert np.array_equal(after, seen)
    with pytest.raises(InputError, match="after an episode has ended"):
        env.step(env.action_masks().argmax())
    assert not env.reset()[1]["illegal_action"]
    table.reset(seed=1)
    table.step(forbidden)
    assert table.rewards["player_0"] == -cost


def test_a_deal_that_ends_before_the_first_turn_is_an_episode_of_one_step():
    env = single("manzana", "greedy", seed=1)
    for _ in range(244):
        env.reset()
    (only,) = np.flatnonzero(env.action_masks())
    _, reward, ended, _, info = env.step(only)
    log = env.deal_log()
    assert [turn["seat"] for turn in log["turns"]] == [1]
    assert (ACTIONS[only], ended, info["illegal_action"]) == ("end the turn", True, False)
    assert reward == log["scores"][0] - log["scores"][1] < 0


def test_it_plays_alike_in_one_process_and_in_several():
    def rewards(mode):
        envs = gymnasium.make_vec("simkit/Manzana-v0", 2, mode, opponent="greedy")
        envs.reset(seed=1)
        found = [envs.step(np.argmax(envs.call("action_masks"), axis=1))[1] for _ in range(200)]
        envs.close()
        return found

    together = rewards("sync")
    assert np.count_nonzero(together, axis=0).min() > 2
    assert np.array_equal(together, rewards("async"))


def test_misuse_is_named():
    env = single("manzana", render_mode="ansi")
    for call in (env.action_masks, env.render, env.deal_log, lambda: env.step(0)):
        with pytest.raises(InputError, match="before the first"):
            call()
    env.reset(seed=1)
    for action in (-1, env.action_space.n, 1.5, None, [0], "take stock"):
        with pytest.raises(InputError, match="An action is a whole number from 0 to"):
            env.step(action)
    assert not env.step(np.array(ACTIONS.index("take stock")))[2]
    assert env.render().startswith("# player_0, turn 0")
    with pytest.raises(InputError, match="opponent must be a policy"):
        single("manzana", "caller")


def test_pictures_are_refused_in_the_way_that_stable_baselines_expects():
    with pytest.raises(TypeError, match="unknown render mode 'rgb_array'") as caught:
        gymnasium.make("simkit/Manzana-v0", render_mode="rgb_array")
    assert isinstance(caught.value, InputError)


def test_the_package_is_imported_without_gymnasium():
    code = "import sys; sys.modules['gymnasium'] = None; import simkit.env as e; e.single('samba')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1].endswith('install them with: pip install ".[rl]"')
    assert ", in single" in done.stderr


def test_observations_are_floats_so_that_a_trainers_buffers_can_hold_them_scaled():
    one, many, seats = single("manzana"), vector("manzana", 2), aec("manzana")
    seats.reset(seed=1)
    for space, seen in (
        (one.observation_space, one.reset(seed=1)[0]),
        (many.observation_space["observation"], many.reset(seed=1)[0]["observation"]),
        (seats.observation_space("player_0")["observation"], seats.last()[0]["observation"]),
    ):
        assert space.dtype == seen.dtype == np.float32
        assert seen in space and np.array_equal(seen, seen.round())
