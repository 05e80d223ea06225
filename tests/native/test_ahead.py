"""Helper processes fill the cache, and nothing depends on their doing so."""

import subprocess
import sys

import pytest

from run_tools import ENV
from simkit.native import ahead

SCRIPT = """
import logging, sys, loky
from simkit.engine.pack.cardsets import Stack, push
from simkit.engine.pack.rng import Stream
from simkit.engine.pack.shuffling import shuffle
from simkit.native import ahead, jit
logging.basicConfig(level="INFO")
ahead.FEWEST_FUNCTIONS, ahead.NOTICE_SECONDS = 2, 0
loky.cpu_count = lambda: {cores}
ahead.HELPER = {helper}
here, compile_into = [], jit.Compiled._compile_into
jit.Compiled._compile_into = lambda self, to: here.append(self) or compile_into(self, to)
stack = Stack.new()
for card in range(20):
    push(stack, card)
shuffle(stack, Stream.new())
print([stack.cards[place] for place in range(20)])
print(len(here))
"""


def shuffled(cache, cores, helper="ahead.HELPER"):
    """The cards, how many inlined functions the process compiled itself, and its notices."""
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(cores=cores, helper=helper)],
        env=ENV | {"SIMKIT_CACHE": str(cache)},
        capture_output=True,
        text=True,
        check=True,
    )
    cards, count = done.stdout.splitlines()
    return cards, int(count), done.stderr


@pytest.mark.slow
def test_helpers_do_the_work_and_their_failure_only_costs_time(tmp_path):
    cards, alone, notices = shuffled(tmp_path / "alone", 1)
    assert "% is compiled" in notices
    helped = shuffled(tmp_path / "helped", 2)
    assert helped[0] == cards
    assert helped[1] < alone
    assert shuffled(tmp_path / "helped", 2) == (cards, 0, "")
    unhelped = shuffled(tmp_path / "dead", 2, "(sys.executable, '-c', '')")
    assert unhelped[0] == cards
    assert unhelped[1] > helped[1]


@pytest.mark.slow
def test_a_helper_caches_an_inlined_function_so_that_none_is_compiled_twice(tmp_path):
    subprocess.run(
        ahead.HELPER,
        input="simkit.engine.pack.cardsets:push\n",
        env=ENV | {"SIMKIT_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert list(tmp_path.glob("*/simkit.engine.pack.cardsets.push-*.fragment"))
