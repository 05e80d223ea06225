"""A user's policy is checked when it is first compiled, and again against what a folder keeps."""

from pathlib import Path

import pytest

import simkit
from run_tools import cli, contents, small_shards
from simkit import InputError, PolicyError
from simkit.env import choices_of, vector
from simkit.policies import players
from simkit.policies.user import files
from simkit.runs.playing import policy_checks
from simkit.store.shards import MOST_SAMPLE_UNITS
from simkit_analysis import ask, compare, play, resume, resume_tuning, sweep, train, tune

pytestmark = pytest.mark.slow

KNOB = """
import os

SIGN = int(os.environ.get("SIGN", "1"))

def discard(view, card, weight=1.0):
    return SIGN * weight * card
"""
NOISY = """
import numpy as np

def discard(view, card, noise=1.0):
    return card + 20 * noise * np.random.random()
"""
UNSET = """
def discard(view, card):
    if view.pile_size < 5:
        bonus = 1
    return bonus * card
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in {"knob": KNOB, "noisy": NOISY, "unset": UNSET}.items():
        Path(f"{name}.py").write_text(source)


def turn_the_knob(monkeypatch):
    monkeypatch.setenv("SIGN", "-1")
    players._parts.clear()  # as in a new process
    files._loaded.clear()


@pytest.mark.parametrize(
    "begin",
    [
        lambda **size: simkit.run("manzana", "knob.py", **size),
        lambda **size: simkit.run("manzana", "knob.py", compiled=False, **size),
        lambda **size: compare("manzana", ["club", "knob.py"], **size),
    ],
    ids=["run", "uncompiled", "comparison"],
)
def test_tallies_are_not_played_on_by_code_whose_play_has_changed(begin, monkeypatch):
    begin(deals=18, seed=1, out="r", summary_only=True)
    resume("r", deals=20, trust=True)
    assert next(simkit.replay("r", 19, trust=True))["deal"] == 19
    turn_the_knob(monkeypatch)
    before = contents(Path("r"))
    for attempt in (
        lambda: next(simkit.replay("r", 3, trust=True)),
        lambda: next(simkit.replay("r", where="turns > 3", limit=1, trust=True)),
        lambda: resume("r", deals=40, trust=True),
        lambda: ask("r", "score_0", trust=True),
        lambda: simkit.open_run("r", trust=True).deals.head(1).collect(),
    ):
        with pytest.raises(InputError, match="come out differently"):
            attempt()
    assert contents(Path("r")) == before


@pytest.mark.parametrize("shard_deals", [5, 100_000])
def test_the_sample_that_is_played_again_stays_small(shard_deals, monkeypatch):
    small_shards(monkeypatch, shard_deals)
    simkit.run("manzana", "knob.py", deals=1200, seed=1, out="r", summary_only=True)
    sample, rest = resume("r", deals=1300, trust=True).shards
    assert 16 <= sample.stop <= MOST_SAMPLE_UNITS and rest.stop == 1300


def test_a_tuning_is_not_resumed_by_code_whose_play_has_changed(monkeypatch):
    tune("manzana", "knob.py", only=["weight"], deals=10, generations=1, seed=1, out="t")
    turn_the_knob(monkeypatch)
    with pytest.raises(InputError, match="has changed"):
        resume_tuning("t", trust=True)


@pytest.mark.parametrize(
    ("file", "cause"), [("noisy.py", r"view\.random\(\)"), ("unset.py", r"line 5(.|\n)*'bonus'")]
)
def test_what_compiled_code_would_hide_is_refused_before_any_folder_is_made(file, cause):
    for attempt in (
        lambda: compare("manzana", [file, "club"], deals=10, seed=1, out="o"),
        lambda: sweep("manzana", {"discard": ["careful", file]}, deals=10, seed=1, out="o"),
        lambda: tune("manzana", "club", against=[file], seed=1, out="o"),
        lambda: train("manzana", against=[file], out="o"),
        lambda: play("manzana", against=file, seed=1, out="o"),
        lambda: vector("manzana", 1, opponent=file),
        lambda: choices_of("manzana", file, deals=1),
    ):
        with pytest.raises(PolicyError, match=cause):
            attempt()
    assert not Path("o").exists()


def test_a_policy_that_has_passed_is_checked_again_only_with_other_parameters(monkeypatch):
    simkit.run("manzana", "noisy.py:noise=0", deals=1)
    with pytest.raises(PolicyError, match="two ways"):
        simkit.run("manzana", "noisy.py", deals=1)
    monkeypatch.delattr(policy_checks, "_deals")
    assert simkit.run("manzana", "noisy.py:noise=0", deals=1).complete


def test_a_run_from_before_the_check_still_replays(monkeypatch):
    with monkeypatch.context() as unchecked:
        unchecked.setattr(policy_checks, "_check_once", lambda *arguments: None)
        simkit.run("manzana", "unset.py", deals=5, seed=1, out="r")
    assert cli("replay", "r", "--deal", 4, "--trust").exit_code == 0
