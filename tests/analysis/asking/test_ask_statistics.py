"""`ask` about matches and first captures, and for spreads and medians."""

import polars as pl
import pytest

import simkit
from run_tools import small_shards
from simkit import InputError
from simkit_analysis import ask
from simkit_analysis.asking import medians


@pytest.fixture(scope="module")
def matches(tmp_path_factory):
    out = tmp_path_factory.mktemp("matches")
    return simkit.run("manzana", ["club", "greedy"], matches=60, seed=1, out=out)


def test_each_match_is_its_deals(matches):
    deals = matches.deals.collect()
    for match in matches.matches.collect().to_dicts():
        own = deals.filter(unit=match["unit"])
        totals = own["score_0"].sum(), own["score_1"].sum()
        behind = (own["total_1"] - own["total_0"]) * (1 - 2 * match["winner"])
        assert (match["deals"], match["total_0"], match["total_1"]) == (len(own), *totals)
        assert match["winner"] == int(totals[1] > totals[0])
        assert match["comeback"] == behind.max()
    answer = ask(matches, "comeback")
    assert (answer.of, answer.rows["count"].item()) == ("matches", 60)


def test_single_deals_have_no_matches(tmp_path):
    with pytest.raises(InputError, match="Play with --matches"):
        ask(simkit.run("manzana", deals=5, seed=1, out=tmp_path), "comeback", of="matches")


def test_the_first_capture_is_that_of_the_turns(matches):
    taken = matches.turns.filter(take="pile").group_by("deal").agg(pl.first("side")).collect()
    first = dict(taken.rows())
    deals = matches.deals.select("deal", "first_capture").collect().rows()
    assert deals == [(deal, first.get(deal)) for deal, _ in deals]
    assert 0 < len(first) < len(deals)
    sides = matches.sides.filter("first_capture").select("deal", "side").collect()
    assert dict(sides.rows()) == first


def test_spreads_and_medians_are_exact_whatever_the_pieces(tmp_path, monkeypatch):
    small_shards(monkeypatch, 300)
    monkeypatch.setattr(medians, "MAX_BINS", 8)
    run = simkit.run("manzana", deals=1000, seed=1, out=tmp_path)
    groups = run.sides.group_by("moved_first").agg(sd=pl.std("margin"), median=pl.median("margin"))
    for stat, values in groups.sort("moved_first").drop("moved_first").collect().to_dict().items():
        found = ask(run, "margin", by="moved_first", stat=stat).rows["value"]
        assert found.to_list() == pytest.approx(values.to_list())


@pytest.mark.parametrize(("stat", "exact"), [("sd", pl.std), ("median", pl.median)])
@pytest.mark.slow
def test_their_intervals_cover(tmp_path, stat, exact):
    """The two sides of a deal depend on each other, and scores are lopsided."""
    run = simkit.run("manzana", deals=120_000, seed=3, out=tmp_path)
    truth = run.sides.select(exact("score")).collect().item()
    rows = ask(run, "score", of="sides", by="deal % 200", stat=stat).rows
    assert 0.9 <= ((rows["low"] <= truth) & (truth <= rows["high"])).mean() <= 0.99


@pytest.fixture(scope="module")
def long_runs(tmp_path_factory):
    return {
        game: simkit.run(game, deals=20_000, seed=4, out=tmp_path_factory.mktemp(game))
        for game in ("manzana", "samba")
    }


@pytest.mark.parametrize(
    ("game", "expression", "stat", "deals"),
    [
        ("manzana", "score_0", "sd", 50),
        ("manzana", "score_0", "sd", 100),
        ("manzana", "clean_0", "mean", 50),
        ("samba", "joins_0", "mean", 100),
        ("samba", "joins_0", "sd", 100),
        ("samba", "500 - 300 * joins_0", "mean", 100),
        ("samba", "joins_0 - joins_1", "mean", 100),
    ],
)
@pytest.mark.slow
def test_a_small_sample_covers_or_is_marked(long_runs, game, expression, stat, deals):
    truth = ask(long_runs[game], expression, stat=stat).rows["value"].item()
    samples = {"by": f"floor(deal / {deals})", "where": f"deal < {200 * deals}"}
    rows = ask(long_runs[game], expression, stat=stat, **samples).rows
    assert (rows["too_few"] == rows["low"].is_null()).all()
    given = rows.drop_nulls("low")
    assert len(given) > 100
    assert (given["low"] < given["high"]).all()
    assert ((given["low"] <= truth) & (truth <= given["high"])).mean() >= 0.92


def test_thirty_deals_or_an_event_never_seen_give_no_interval(long_runs):
    run = long_runs["manzana"]
    for answer, note in (
        (ask(run, "score_0", where="deal < 30", stat="sd"), "fewer than 50"),
        (ask(run, "joins_0"), "too few exceptions"),
        (ask(run, "joins_0", stat="sd"), "too few exceptions"),
    ):
        assert answer.rows["low", "high", "too_few"].rows() == [(None, None, True)]
        assert note in answer.notes[0]
        assert answer.title == answer.question
