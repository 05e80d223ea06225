"""The environments, against the referee, PettingZoo's own tests, and `compare`."""

import copy
import hashlib
import pickle
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import referee
import simkit
from playing import FAMILY, TABLES
from referee.mutate import random_options
from simkit import InputError, SimkitError
from simkit.env import ACTIONS, aec, choices_of, observation_layout, table_batch, vector
from simkit.env.table_batch import SPECIALIZED_TABLES
from simkit_analysis import compare, compare_agent

pytestmark = pytest.mark.slow
PAGE = (Path(__file__).parents[2] / "docs" / "environments.md").read_text(encoding="utf-8")


def any_allowed(masks, rng):
    assert masks.any(axis=1).all()
    return (rng.random(masks.shape, np.float32) + masks).argmax(axis=1)


def play_episodes(env, episodes, seed):
    """Each finished episode's reward, the seat that acted last, and its logs."""
    rng, (seen, infos) = np.random.default_rng(seed), env.reset(seed=seed)
    while episodes > 0:
        seats = infos["seat"]
        seen, rewards, ended, cut_off, infos = env.step(any_allowed(seen["action_mask"], rng))
        assert not rewards[~ended].any()
        for table in np.flatnonzero(ended | cut_off):
            episodes -= 1
            yield rewards[table], seats[table], env.deal_logs(table)


def assert_refereed(env, episodes, seed=1):
    for reward, seat, (log,) in play_episodes(env, episodes, seed):
        assert referee.judge(log).legal, log
        assert reward == log["scores"][seat % 2] - log["scores"][1 - seat % 2]


@pytest.mark.parametrize(("game", "players"), TABLES + FAMILY[1::2])
@pytest.mark.parametrize("opponent", ["caller", "greedy"])
def test_random_actions_make_legal_deals(game, players, opponent):
    assert_refereed(vector(game, 8, opponent, players=players, totals=(3000, 0)), 16)


def test_they_do_under_any_house_rules():
    rng = random.Random(4)
    for seed in range(60):
        game, players, options = random_options(rng)
        assert_refereed(vector(game, 3, "caller", players=players, rules=options), 3, seed)


def test_a_match_is_rewarded_by_its_result():
    env = vector("manzana", 4, "random", match=True, rules={"target": 2000})
    results = set()
    for reward, _, logs in play_episodes(env, 20, 1):
        totals = np.sum([log["scores"] for log in logs], axis=0)
        assert all(referee.judge(log).legal for log in logs)
        assert (reward, max(totals) >= 2000) == (np.sign(totals[0] - totals[1]), True)
        results.add(reward)
    assert results == {-1, 1}


@pytest.mark.filterwarnings("ignore::UserWarning")  # about observations that are dictionaries
@pytest.mark.parametrize("options", [{"game": "manzana", "match": True}, {"game": "samba"}])
def test_pettingzoos_own_tests(options):
    api_test(aec(**options), num_cycles=200)
    seed_test(lambda: aec(**options))
    render_test(lambda **more: aec(**options, **more))


def test_a_copy_plays_on_alone_and_a_redeal_changes_nothing_that_the_seat_sees():
    env, rng, changed = aec("samba", seed=1), np.random.default_rng(1), 0
    env.reset()
    for agent in env.agent_iter():
        seen, _, ended, *_ = env.last()
        if ended:
            break
        twin = copy.deepcopy(env)
        twin.unwrapped.redeal(7)
        assert np.array_equal(twin.observe(agent)["observation"], seen["observation"])
        masks = twin.unwrapped.tables.reset(which=False).masks
        assert np.array_equal(masks[0], seen["action_mask"])
        other = next(each for each in env.agents if each != agent)
        changed += (twin.observe(other)["observation"] != env.observe(other)["observation"]).any()
        twin.step(any_allowed(masks, rng)[0])
        env.step(any_allowed(masks, rng)[0])
    log = pickle.loads(pickle.dumps(env.unwrapped)).deal_log()
    assert changed > 20
    assert simkit.check_deal(log).legal
    assert env.rewards["player_2"] == -env.rewards["player_1"] == np.subtract(*log["scores"])


def test_an_illegal_action_is_named_and_moves_no_table():
    env, rng = vector("manzana", 5), np.random.default_rng(1)
    masks = env.reset(seed=1)[0]["action_mask"]
    twin, actions = copy.deepcopy(env), any_allowed(masks, rng)
    for wrong, name in [(ACTIONS.index("discard KS"), "discard KS"), (-1, "there is none")]:
        with pytest.raises(InputError, match=f"Table 3: .* action {wrong} .{name}"):
            env.step([*actions[:3], wrong, actions[4]])
    assert np.array_equal(env.step(actions)[0]["observation"], twin.step(actions)[0]["observation"])
    assert env.step(any_allowed(env.reset()[0]["action_mask"], rng))[0] in env.observation_space


def test_an_illegal_action_at_one_table_costs_its_agent_the_episode():
    env = aec("manzana", rules={"target": 3000})
    with pytest.raises(AttributeError, match="before reset"):
        _ = env.agents
    env.reset(seed=1)
    with pytest.raises(InputError, match="from 0 to 1,236, not -1"):
        env.step(-1)
    mover, rewards = env.agent_selection, {}
    env.step(ACTIONS.index("discard KS"))
    for agent in env.agent_iter():
        _, rewards[agent], ended, *_ = env.last()
        assert ended
        env.step(None)
    assert rewards == {"player_0": 0, "player_1": 0, mover: -3000}


def test_the_number_of_threads_changes_no_step(monkeypatch):
    monkeypatch.setattr(table_batch, "TABLES_A_THREAD", 2)
    envs = [vector("samba", 20, "greedy", threads=threads) for threads in (1, 3)]
    assert [len(env._tables._shares) for env in envs] == [1, 3]
    rng, ended, steps = np.random.default_rng(1), 0, [env.reset(seed=1) for env in envs]
    while ended < 60:
        actions = any_allowed(steps[0][0]["action_mask"], rng)
        steps = [env.step(actions) for env in envs]
        np.testing.assert_equal(*steps)
        ended += steps[0][2].sum()


def test_the_masks_and_observations_are_as_released():
    rng, digest = np.random.default_rng(1), hashlib.sha256()
    games = [(*table, {}) for table in TABLES] + [("bolivia", 4, {"joins": "all"})]
    games += [("samba", 4, {"twin_groups": False}), ("samba", 2, {"after_canasta": "closed"})]
    for game, players, options in games:
        env = vector(game, 8, "caller", players=players, rules=options)
        seen = env.reset(seed=1)[0]
        for _ in range(250):
            digest.update(seen["observation"].astype("<i2").tobytes())
            digest.update(seen["action_mask"].tobytes())
            seen = env.step(any_allowed(seen["action_mask"], rng))[0]
    assert digest.hexdigest()[:12] == "beeddb2ea940"


@pytest.mark.parametrize(("game", "players"), TABLES + FAMILY[1::2])
def test_the_mask_holds_the_single_plays_of_every_policy(game, players):
    for policy in ("random", "greedy", "master"):
        shown = choices_of(game, policy, players=players, deals=6, seed=1)
        assert shown.masks[np.arange(len(shown.actions)), shown.actions].all()
        assert shown.left_out <= len(shown.actions) // 200


def test_an_agent_gets_the_verdict_of_the_policy_that_it_copies(tmp_path):
    (file := tmp_path / "idle.py").write_text(
        "def take(view):\n    return False\ndef play(view):\n    pass\n"
        "def discard(view, card):\n    return -card\n"
    )
    liked = np.array(
        [name.startswith(("discard", "end", "take stock", "take none")) for name in ACTIONS]
    )

    def agent(_, masks):
        return (masks * liked).argmax(axis=1)

    found = compare_agent("samba", agent, "club", deals=150, batch=64, name=str(file), seed=5)
    usual = compare("samba", [str(file), "club"], deals=150, seed=5, out=tmp_path / "usual")
    assert found.verdict == usual.verdict
    assert (found.margin, found.low, found.high) == usual.pairs["margin", "low", "high"].row(0)


def test_the_observation_agrees_with_the_log():
    env = aec("samba", 2, totals=(1500, -200))
    env.reset(seed=3)
    seen, layout = env.observe("player_1")["observation"], observation_layout("samba", 2)
    log = simkit.notation.logs.reading.parse_log(env.unwrapped.deal_log())
    assert {card for card in log.hands[1] if card > 3} <= set(np.flatnonzero(seen[layout["hand"]]))
    assert seen[layout["unseen"]].sum() == seen[layout["stock_size"]] + 15
    facts = "to_move", "top_card", "our_total", "their_minimum", "seat_1_hand_size"
    assert [seen[layout[name]][0] for name in facts] == [1, log.pile[-1] + 1, -20, 90, 15]


def test_the_actions_and_the_layout_never_change_and_are_in_the_manual(capsys):
    spelt = repr((ACTIONS, observation_layout("samba", 6))).encode()
    assert hashlib.sha256(spelt).hexdigest()[:12] == "10d463586222"
    assert len(set(ACTIONS)) == len(ACTIONS)
    assert f"{len(ACTIONS):,} actions" in PAGE
    for name in observation_layout("samba", 2):
        assert f"`{re.sub('^(our|their|seat_.)_', '', name)}`" in PAGE
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code, {})
    assert "random" in capsys.readouterr().out


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "simkit.env.vector_env", raising=False)
    with pytest.raises(SimkitError, match=r"\[rl\]"):
        vector("manzana", 1)


@pytest.mark.slow
def test_many_tables_step_on_specialized_code_as_few_do_on_the_usual():
    many, few = (vector("manzana", tables, "club") for tables in (SPECIALIZED_TABLES, 50))
    assert many._tables._address != few._tables._address
    seen = [env.reset(seed=2)[0] for env in (many, few)]
    assert seen[1]["observation"].shape[1] == observation_layout("manzana")["seat_1_known"].stop
    playing = np.ones(50, bool)  # a table's next deal depends on how many tables there are
    while playing.any():
        assert all((seen[0][key][:50] == seen[1][key])[playing].all() for key in seen[0])
        steps = [
            env.step(s["action_mask"].argmax(1)) for env, s in zip((many, few), seen, strict=True)
        ]
        assert (steps[0][1][:50] == steps[1][1])[playing].all()
        seen, playing = [step[0] for step in steps], playing & ~steps[1][2]
