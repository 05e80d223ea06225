"""Match equity, against matches that did not make it."""

import numpy as np
import polars as pl
import pytest

import simkit
from playing import FAMILY, TABLES
from simkit_analysis.coaching.screening import over_worlds


@pytest.mark.parametrize(("game", "players"), TABLES + FAMILY)
def test_a_shipped_table_is_fair_and_rises_with_the_lead(game, players):
    rules = simkit.load_rules(game, players)
    table, totals = simkit.match_equity(rules), np.arange(0, rules.target, 1000)
    chances = table.chances(totals[:, None], totals)
    assert chances + chances.T == pytest.approx(1, abs=1e-3)
    assert (np.diff(chances, axis=0) > -1e-3).all()
    assert (table.chance(rules.target, rules.target - 5), table.chance(0, rules.target)) == (1, 0)


@pytest.mark.parametrize(
    ("options", "totals"),
    [({}, (7000, 5500)), ({"target": 3000}, (800, 0)), ({"target": 40_000}, (4000, 0))],
)
@pytest.mark.slow
def test_it_foretells_matches(options, totals, tmp_path):
    rules = simkit.load_rules("manzana", options=options)
    run = simkit.run(rules, "master", matches=500, totals=totals, seed=9, out=tmp_path)
    lead = pl.col("total_0") + pl.col("score_0") - pl.col("total_1") - pl.col("score_1")
    won = run.deals.group_by("unit").agg(won=lead.last() > 0).collect()["won"]
    seen = over_worlds(won.to_numpy().astype(float), 0.99)
    assert 0.5 < seen.low < simkit.match_equity(rules).chance(*totals) < seen.high


@pytest.mark.parametrize(
    ("game", "rise", "theirs"), [("classic", 1500, 600), ("samba", 7000, 6000)]
)
def test_staying_under_a_higher_opening_minimum_is_worth_more_than_ten_points(game, rise, theirs):
    """In played matches it wins about one and a half in a hundred more."""
    table = simkit.match_equity(simkit.load_rules(game))
    assert 0.005 < table.chance(rise - 5, theirs) - table.chance(rise + 5, theirs) < 0.025
