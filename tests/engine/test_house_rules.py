"""Every built-in policy under random rule sets, in a process that checks every array index."""

import os
import random
import subprocess
import sys

import pytest

RULE_SETS = 150
TOO_SLOW_FOR_SEARCH = 83  # an opening of 769 points from huge hands: two minutes for one deal


def play_random_rule_sets():
    from playing import assert_refereed, cell_of
    from referee.mutate import random_options
    from simkit.native.cache import BOUNDSCHECK
    from simkit.policies import discard_strategies
    from simkit.runs.workers.chunk import play_chunk
    from simkit.strategies.library import POLICIES

    assert BOUNDSCHECK
    rng = random.Random(5)
    discards = [f"club:discard={name}" for name in discard_strategies()]
    named = [name if name != "search" else "search:worlds=2" for name in POLICIES]
    for seed in range(RULE_SETS):
        game, players, options = random_options(rng)
        totals = (rng.randrange(-1000, 8000), rng.randrange(-1000, 8000))
        for policy in [*named, discards[seed % len(discards)]]:
            if seed == TOO_SLOW_FOR_SEARCH and "search" in policy:
                continue
            cell = cell_of(game, players, policy, None, options, seed, totals=totals)
            assert_refereed(cell, 1)
            if "search" not in policy:
                play_chunk(cell, 1, 30)  # the engine raises on any illegal turn or bad index
    print("played", RULE_SETS)


@pytest.mark.compiles
@pytest.mark.slow
def test_all_policies_play_any_rules_legally():
    env = os.environ | {"SIMKIT_BOUNDSCHECK": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    env["LOKY_MAX_CPU_COUNT"] = "1"  # other tests keep the cores busy, so helpers would only cost
    done = subprocess.run([sys.executable, __file__], env=env, capture_output=True, text=True)
    assert done.stdout == f"played {RULE_SETS}\n", done.stderr[-3000:]


if __name__ == "__main__":
    play_random_rule_sets()
