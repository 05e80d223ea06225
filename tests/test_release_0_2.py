"""The formats that came with release 0.2.0 keep opening. Their files are never made again."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import simkit
from run_tools import cli
from simkit.counting.measures import merge
from simkit.policies import load_policy
from simkit.runs.rows.tallies import FULL
from simkit.store.totals import read_totals
from simkit_analysis import Comparison, Sweep, resume_play, resume_training, review

KEPT = Path(__file__).with_name("formats-0.2")


def test_the_kept_totals_are_read_and_are_those_of_the_rows():
    run = simkit.open_run(KEPT / "retrained")
    assert read_totals(run.path, run.shards, FULL.is_within) is not None
    rows = {name: getattr(run, name).collect() for name in ("deals", "melds", "captures")}
    kept = run.tallies(FULL)[0]
    counted = merge([FULL.tally(rows, run.cells[0])])
    assert_frame_equal(counted.filter(pl.col("measure").is_in(kept["measure"].implode())), kept)


def test_the_split_of_a_margin_and_a_handicap_are_read():
    why = Comparison(KEPT / "why").why.filter(by="decision")
    assert why["bucket", "turns"].rows() == [("take", 0.2), ("tabling", 1.775), ("discard", 1.8125)]
    handicap = Comparison(KEPT / "handicap")
    assert handicap.pairs["margin"].item() == pytest.approx(-295.178571)
    assert "club starting from 9,000" in handicap.verdict


@pytest.mark.slow
def test_a_retrained_sweep_is_read_and_replays_with_its_network():
    sweep = Sweep(KEPT / "retrained")
    assert sweep.table.filter(measure="score")["value"].item() == 459
    assert sweep.training_noise.filter(measure="turns")["noise"].item() == pytest.approx(3.7)
    assert sum(sum(log["scores"]) for log in simkit.replay(sweep.run, range(10))) == 20 * 459


@pytest.mark.slow
def test_a_training_and_its_network_are_read(tmp_path):
    assert load_policy(KEPT / "training/trained.toml").network.game == "manzana"
    training = resume_training(shutil.copytree(KEPT / "training", tmp_path / "training"))
    assert training.curve["deals", "margin"].rows() == [(512, -610.275)]


@pytest.mark.slow
def test_a_game_is_told_and_a_stopped_one_goes_on(tmp_path):
    assert json.loads(cli("replay", KEPT / "game", "--json").stdout)["scores"] == [-500, 640]
    heard = []
    folder = shutil.copytree(KEPT / "stopped-game", tmp_path / "game")
    sitting = resume_play(
        folder, ask=lambda prompt: heard.append(prompt) or "quit", tell=heard.append
    )
    assert (sitting.finished, sitting.seed) == (False, 2)
    assert any(text.endswith("> ") and "discard" in text for text in heard)  # it had drawn


@pytest.mark.slow
def test_a_seats_log_is_reviewed():
    (deal,) = review(KEPT / "seat.jsonl", worlds=100, seed=1)
    assert [seat.seat for seat in deal.seats] == [1]
