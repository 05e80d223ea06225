"""Seeds, and resets of some of the tables, in all three environments."""

import copy
import hashlib

import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv

from simkit import InputError
from simkit.env import aec, single, vector

pytestmark = pytest.mark.slow
THIRD = {"reset_mask": np.array([False, False, True, False])}


def packs_dealt(env, seen, steps=150):
    """Plays on, and gives the stock of each deal that each table finished."""
    packs = [[] for _ in range(env.num_envs)]
    for _ in range(steps):
        seen, _, ended, *_ = env.step(seen["action_mask"].argmax(axis=1))
        for table in np.flatnonzero(ended):
            packs[table].append(tuple(env.deal_log(table)["stock"]))
    assert min(map(len, packs)) > 2
    return packs


def test_whole_resets_give_the_deals_of_release_0_2():
    env, digest = vector("manzana", 4), hashlib.sha256()
    env.reset(seed=[5, 6, 7, 8])
    for seed in (1, None, 2**64 - 1):
        seen = env.reset(seed=seed)[0]
        for _ in range(200):
            digest.update(seen["observation"].astype("<i2").tobytes())
            seen = env.step(seen["action_mask"].argmax(axis=1))[0]
    assert digest.hexdigest()[:12] == "094b6f7b56fb"


@pytest.mark.parametrize("seed", [1, [4, 3, 2, 1]])
def test_a_table_reset_alone_gets_its_own_deal_again_and_the_others_stay(seed):
    env = vector("manzana", 4)
    first = env.reset(seed=seed)[0]
    later = env.step(first["action_mask"].argmax(axis=1))[0]
    again = env.reset(seed=seed, options=THIRD)[0]
    for key in first:
        assert not np.array_equal(later[key][2], first[key][2])
        assert np.array_equal(again[key][2], first[key][2])
        assert np.array_equal(again[key][[0, 1, 3]], later[key][[0, 1, 3]])


def test_after_that_no_two_tables_get_the_same_deal():
    env = vector("manzana", 4)
    env.reset(seed=1)
    seen = env.reset(seed=1, options={"reset_mask": [False, True, True, False]})[0]
    packs = [pack for table in packs_dealt(env, seen) for pack in table]
    assert len(set(packs)) == len(packs)


def test_its_seed_decides_its_later_deals_and_not_those_of_the_others():
    def packs(first_seed, second_seed):
        env = vector("manzana", 4)
        env.reset(seed=first_seed)
        return packs_dealt(env, env.reset(seed=second_seed, options=THIRD)[0])

    usual, other_first, other_second = packs(1, 9), packs(2, 9), packs(1, 10)
    assert [a == b for a, b in zip(usual, other_first, strict=True)] == [False, False, True, False]
    assert [a == b for a, b in zip(usual, other_second, strict=True)] == [True, True, False, True]


def test_with_a_list_of_seeds_it_plays_as_gymnasiums_own_vector_environment_does():
    ours, theirs = vector("manzana", 4), SyncVectorEnv([lambda: single("manzana")] * 4)
    for seeds, options in [
        ([1, 2, 2, 2**64 - 1], {}),
        ([7, 7, 8, 7], THIRD),
        ([None, 3, None, 4], {}),
        (None, THIRD),
    ]:
        seen = ours.reset(seed=seeds, options=options)[0]
        flat = theirs.reset(seed=seeds, options=dict(options))[0]
        for _ in range(50):
            assert np.array_equal(seen["observation"], flat)
            actions = seen["action_mask"].argmax(axis=1)
            (seen, *results, _), (flat, *expected, _) = ours.step(actions), theirs.step(actions)
            assert np.array_equal(results, expected)


def test_seeds_may_come_from_numpy():
    env = vector("manzana", 2)
    for plain, others in [(3, [np.uint8(3)]), ([0, 1], [np.arange(2), range(2), (0, 1)])]:
        expected = env.reset(seed=plain)[0]["observation"]
        for seed in others:
            assert np.array_equal(env.reset(seed=seed)[0]["observation"], expected)


@pytest.mark.parametrize("seed", [1.5, -1, 2**64, "x", True, float("nan"), [1, 2, 3], [1, 1.5]])
def test_a_bad_seed_is_refused_everywhere_and_changes_nothing(seed):
    one, many, table = single("manzana"), vector("manzana", 2), aec("manzana")
    for env in (one, many, table):
        env.reset(seed=1)
    for _ in range(3):
        table.step(table.last()[0]["action_mask"].argmax())
    log, twin = table.unwrapped.deal_log(), copy.deepcopy(many)
    for call in (one.reset, many.reset, table.reset, table.unwrapped.redeal):
        with pytest.raises(InputError, match="seed"):
            call(seed=seed)
    for make, second in ((single, "club"), (vector, 2), (aec, 2)):
        with pytest.raises(InputError, match="seed"):
            make("manzana", second, seed=seed)
    assert log["turns"]
    assert table.unwrapped.deal_log() == log
    assert np.array_equal(many.reset()[0]["observation"], twin.reset()[0]["observation"])


@pytest.mark.parametrize("mask", [[2], [0, 1, 2, 3], [True, False], None, "all", [[True] * 4]])
def test_a_reset_mask_needs_a_switch_for_each_table(mask):
    with pytest.raises(InputError, match="reset_mask needs True or False for each table, 4 in"):
        vector("manzana", 4).reset(options={"reset_mask": mask})


def test_a_redeal_without_a_seed_is_new_each_time():
    env = aec("samba", 2)
    with pytest.raises(InputError, match="before the first reset"):
        env.unwrapped.redeal(1)
    env.reset(seed=1)

    def other_hand(seed):
        env.unwrapped.redeal(seed)
        return env.observe("player_1")["observation"].tobytes()

    assert other_hand(2**64 - 1) == other_hand(2**64 - 1)
    assert other_hand(None) != other_hand(None)
