"""Helper processes fill the cache, and nothing depends on their doing so."""

import subprocess
import sys
import threading

import filelock
import pytest

from run_tools import ENV
from simkit.native import ahead, cache
from simkit.runs.workers.jobs import local_threads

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


def shuffled(folder, cores, helper="ahead.HELPER"):
    """The cards, how many inlined functions the process compiled itself, and its notices."""
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(cores=cores, helper=helper)],
        env=ENV | {"SIMKIT_CACHE": str(folder)},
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


class Function:
    symbol = recipe = "some:function"
    inlined, is_built, size = False, False, 1

    def callees(self):
        return []

    def build(self):
        self.is_built = True


@pytest.fixture
def functions(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "_folder", lambda name: tmp_path)
    monkeypatch.setattr(ahead, "status", ahead.Status())
    monkeypatch.setattr(ahead.loky, "cpu_count", lambda: 8)
    return [Function() for _ in range(ahead.FEWEST_FUNCTIONS)]


def test_helpers_that_cannot_start_leave_the_work_to_the_process(functions, monkeypatch, tmp_path):
    monkeypatch.setattr(ahead, "HELPER", (str(tmp_path / "no-python"),))
    ahead.compile_ahead(functions)
    assert all(function.is_built for function in functions)


@pytest.fixture
def started(monkeypatch):
    helpers, start = [], ahead._helper
    monkeypatch.setattr(ahead, "HELPER", (sys.executable, "-S", "-c", ""))
    monkeypatch.setattr(ahead, "_helper", lambda: helpers.append(1) or start())
    return helpers


@pytest.mark.parametrize(("threads", "helpers"), [(1, 0), (2, 2), (None, ahead.MOST_HELPERS)])
def test_there_are_no_more_helpers_than_threads(functions, started, threads, helpers):
    with local_threads(threads, ()):
        ahead.compile_ahead(functions)
    assert len(started) == helpers


def test_a_process_waits_for_anothers_compile(functions, started, monkeypatch, tmp_path):
    waits = threading.Event()
    monkeypatch.setattr(ahead._log, "info", lambda *notice: waits.set())
    second = threading.Thread(target=ahead.compile_ahead, args=[functions])
    with filelock.FileLock(tmp_path / "compiling.lock"):
        second.start()
        waits.wait()
        for function in functions:
            function.build()
    second.join()
    assert not started


def test_a_suspended_compile_holds_nobody_up_for_good(functions, started, monkeypatch, tmp_path):
    monkeypatch.setattr(ahead, "PATIENCE_SECONDS", 0)
    with filelock.FileLock(tmp_path / "compiling.lock"):
        ahead.compile_ahead(functions)
    assert all(function.is_built for function in functions) and not started
