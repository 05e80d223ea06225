"""Luck and skill, against series that are really played."""

import json

import numpy as np
import polars as pl
import pytest

import simkit
from run_tools import cli
from simkit_analysis import Sweep, chart, compare, sweep
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.series import matches_to_show
from simkit_analysis.sweeping.figures import across_trainings

MARGIN = pl.col("score_0") - pl.col("score_1")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def leading(margins, length):
    """The share of series of this length at whose end side 0 leads."""
    return (margins[: len(margins) // length * length].reshape(-1, length).sum(axis=1) > 0).mean()


@pytest.mark.parametrize(
    ("game", "pair"),
    [
        ("manzana", ["expert", "greedy"]),
        ("manzana", ["greedy", "club"]),
        ("samba", ["club", "greedy"]),
    ],
)
@pytest.mark.slow
def test_the_figures_hold_for_ordinary_deals(game, pair):
    row = compare(game, pair, deals=20_000, seed=1, summary_only=True).pairs.row(0, named=True)
    played = simkit.run(game, pair, deals=150_000, seed=2).deals.select(MARGIN).collect()
    margins = played.to_series().to_numpy()
    assert row["deals_won"] == pytest.approx((np.sign(margins).mean() + 1) / 2, abs=0.01)
    assert row["spread"] == pytest.approx(margins.std(), rel=0.02)
    assert row["deals_to_show_low"] <= row["deals_to_show"] <= row["deals_to_show_high"]
    better = np.sign(row["margin"]) * margins
    assert leading(better, row["deals_to_show"]) == pytest.approx(0.95, abs=0.02)
    assert leading(better, row["deals_to_show"] // 2) < 0.92


@pytest.mark.slow
def test_the_matches_to_show_hold_for_ordinary_matches():
    pair = ["club", "club:discard=lowest"]
    row = compare("manzana", pair, matches=4000, seed=1, summary_only=True).pairs.row(0, named=True)
    winners = simkit.run("manzana", pair, matches=20_000, seed=2).matches.collect()["winner"]
    leads = 1 - 2 * winners.drop_nulls().to_numpy().astype(int)
    assert row["matches_to_show"] > 3
    assert leading(leads, row["matches_to_show"]) == pytest.approx(0.955, abs=0.02)
    assert leading(leads, row["matches_to_show"] // 4 * 2 + 1) < 0.93


def test_a_majority_of_matches_is_counted_exactly():
    # With 3 in 4: 7 matches give 92.9%, and 9 give 95.1%.
    assert matches_to_show(Estimate(0.75, 0.75, 0.75)) == (9, 9, 9)
    assert matches_to_show(Estimate(0.25, 0.04, 0.25)) == (9, 1, 9)


@pytest.mark.slow
def test_the_intervals_of_wins_and_spread_cover():
    pair = ["club", "greedy"]
    truth = compare("manzana", pair, deals=150_000, seed=1, summary_only=True).pairs
    rows = pl.concat(
        compare("manzana", pair, deals=500, seed=seed, summary_only=True).pairs
        for seed in range(2, 62)
    )
    for name in ("deals_won", "spread"):
        covered = (rows[f"{name}_low"] <= truth[name][0]) & (rows[f"{name}_high"] >= truth[name][0])
        assert covered.mean() >= 0.87


def test_neither_of_two_equal_policies_shows_its_skill():
    words = ("compare", "manzana", "club", "club", "--deals", 200, "--seed", 1, "--json")
    [pair] = json.loads(cli(*words).stdout)["pairs"]
    assert (pair["deals_won"], pair["deals_to_show"]) == (0.5, None)
    assert pair["spread_low"] < pair["spread"] < pair["spread_high"]


def test_a_sweep_of_two_policies_has_the_figures_of_their_comparison():
    pair = ["club", "random"]
    result = sweep("manzana", {"jokers": [2, 4]}, pair, deals=600, seed=1, out="swept")
    row = compare("manzana", pair, deals=600, seed=1).pairs.row(0, named=True)
    figures = dict(Sweep("swept").table.filter(jokers=2)["measure", "value"].rows())
    for name in ("deals_won", "spread", "deals_to_show"):
        assert figures[name] == pytest.approx(row[name])
    assert len(chart("sweep_luck", result.run).axes) >= 3


@pytest.mark.parametrize("trainings", [2, 4])
def test_intervals_across_trainings_cover_whichever_noise_is_larger(trainings):
    random = np.random.default_rng(1)
    for noise in (0.2, 5.0):
        found = []
        for _ in range(500):
            values = random.normal(0, 1, (3, 1)) + random.normal(0, noise, (3, trainings))
            firsts = [Estimate(first, first - 1.96, first + 1.96) for first in values[:, 0]]
            found += across_trainings(firsts, values[:, 1:].tolist(), 3, averaged=True)
        assert 0.93 < np.mean([each.low < 0 < each.high for each in found]) < 0.99
