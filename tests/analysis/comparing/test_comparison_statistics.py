"""The intervals of a comparison, on made-up units whose true margins are known."""

import math
from dataclasses import replace

import numpy as np
import pytest

from simkit_analysis.stats import ranking
from simkit_analysis.stats.intervals import Estimate, Moments
from simkit_analysis.stats.paired import (
    BUNDLES,
    Sample,
    multiplier,
    multiplier_at_horizon,
    weighted_sum,
    win_rate,
)
from simkit_analysis.stats.ranking import FIRST_LOOK, Goal


def sample(totals, bases=2, swing=900.0):
    y = np.rint(totals).astype(np.int64)
    x = np.broadcast_to(bases, y.shape).astype(np.int64)
    moments = Moments(len(y), *map(int, (y.sum(), y @ y, y @ x, x.sum(), x @ x)))
    bundle = np.arange(len(y)) % BUNDLES
    return Sample(moments, np.stack([np.bincount(bundle, v, BUNDLES) for v in (y, x)]), swing)


def covers(interval, truth):
    return interval.low <= truth <= interval.high


def about_95(hits, most=1.0):
    """Within three standard errors of the promise, and no more cautious than `most`."""
    return 0.95 - 3 * math.sqrt(0.95 * 0.05 / len(hits)) <= np.mean(hits) <= most


def field(rng, strengths, units, shared):
    """A round robin's units, in which the cards give each policy the same luck in every cell."""
    luck = rng.normal(0, 820 * math.sqrt(shared), (len(strengths), units))
    return [
        2 * (strengths[a] - strengths[b])
        + (luck[a] - luck[b])
        + rng.normal(0, 1160 * math.sqrt(1 - shared), units)
        for a, b in ranking.pairings(len(strengths), None)
    ]


def play_to(goal, cells):
    units = [goal.first_look] * len(cells)
    while True:
        samples = [sample(cell[:count]) for cell, count in zip(cells, units, strict=True)]
        samples = [replace(one, horizon=goal.horizon(one)) for one in samples]
        if (wanted := goal.next_look(samples)) == units:
            return samples
        units = wanted


@pytest.mark.parametrize(("units", "most"), [(5, 1), (40, 0.975), (1000, 0.97)])
def test_one_margin_is_covered_95_times_in_100(units, most):
    rng = np.random.default_rng(units)
    samples = (sample(rng.normal(60, 1160, units)) for _ in range(1500))
    assert about_95([covers(s.interval(), 30) for s in samples], most)


def test_an_ordinary_pairing_gets_the_textbook_interval():
    totals = np.rint(np.random.default_rng(0).normal(60, 1160, 5000))
    reach = 1.9604 * np.std(totals / 2, ddof=1) / math.sqrt(5000)
    assert sample(totals).interval().reach == pytest.approx(reach, rel=1e-4)


def test_points_a_deal_are_covered_when_the_unit_is_a_pair_of_matches():
    rng, hits = np.random.default_rng(1), []
    for _ in range(1000):
        deals = rng.integers(10, 50, 150)
        totals = rng.normal(40 * deals, 900 * np.sqrt(deals))
        hits.append(covers(sample(totals, deals, swing=900 * math.sqrt(2 / 30)).interval(), 40))
    assert about_95(hits, most=0.975)


def test_the_sequence_holds_at_every_look_where_single_looks_do_not():
    rng, looks = np.random.default_rng(2), np.arange(200, 20_001, 200)
    errors = np.abs(rng.normal(0, math.sqrt(200), (4000, len(looks))).cumsum(axis=1)) / looks**0.5

    sequence = errors <= [multiplier(1, n - 1, n / 4000) for n in looks]
    single = errors <= [multiplier(1, n - 1) for n in looks]
    assert about_95(sequence.all(axis=1), most=0.975)
    assert single.all(axis=1).mean() < 0.7


def test_play_stops_soon_after_the_precision_is_met_and_still_covers():
    rng, goal, hits, stops = np.random.default_rng(3), Goal(20, 10**6, 2, None), [], []
    for _ in range(400):
        [last] = play_to(goal, [rng.normal(60, 1160, 12_000)])
        interval = last.interval()
        assert interval.reach <= 20
        hits.append(covers(interval, 30))
        stops.append(last.units)
    assert about_95(hits)
    assert 1 < np.mean(stops) / (multiplier_at_horizon(1) * 580 / 20) ** 2 < 1.06


@pytest.mark.parametrize("chance", [0.0003, 0.002, 0.02])
@pytest.mark.slow
def test_near_twins_do_not_stop_on_a_variance_that_only_looks_like_zero(chance):
    rng, goal, stopped, fixed = np.random.default_rng(4), Goal(2, 10**6, 2, None), [], []
    for _ in range(300):
        totals = 1500 * (rng.random(40_000) < chance)  # every difference goes the same way
        [last] = play_to(goal, [totals])
        stopped.append(covers(last.interval(), 750 * chance))
        fixed.append(covers(sample(totals[:1000]).interval(), 750 * chance))
    assert about_95(stopped)
    assert about_95(fixed)


@pytest.mark.slow
def test_each_pairing_plays_only_as_long_as_it_needs():
    rng, goal, hits = np.random.default_rng(11), Goal(30, 10**6, 3, None), []
    for _ in range(200):
        twins, third = (
            rng.normal(0, 2000, 20_000) * (rng.random(20_000) < 0.01),
            rng.normal(80, 1160, 20_000),
        )
        samples = play_to(goal, [twins, third + twins, third])
        assert 4 * samples[0].units < samples[1].units
        rated = ranking.ratings(samples, 3, None)
        assert max(rating.reach for rating in rated) <= 30
        hits.append(all(map(covers, rated, [20, 20, -40])))
    assert about_95(hits)


def test_units_that_cannot_differ_stop_at_once_with_no_width():
    mirror = sample(np.zeros(FIRST_LOOK), swing=0)
    assert mirror.interval() == (0, 0, 0)
    assert Goal(0.001, 10**6, 2, None).next_look([mirror]) == [FIRST_LOOK]


def test_the_cap_ends_play_short_of_the_precision():
    goal = Goal(1, 3000, 2, None)
    samples = play_to(goal, [np.random.default_rng(5).normal(0, 1160, 5000)])
    assert samples[0].units == 3000
    assert not goal.is_met(samples)


@pytest.mark.parametrize("chance", [0.5, 0.9, 0.99, 0.999])
def test_lopsided_win_rates_are_covered_and_stay_within_0_and_1(chance):
    rng, hits = np.random.default_rng(6), []
    for _ in range(800):
        leads = 2 * rng.binomial(2, chance, 100) - 2
        rate = win_rate(sample(leads, 4, swing=0.5**0.5).interval())
        assert 0 <= rate.low < rate.high <= 1
        hits.append(covers(rate, chance))
    assert about_95(hits)


@pytest.mark.parametrize("shared", [0.0, 0.9])
@pytest.mark.slow
def test_equal_policies_share_one_tier_and_all_intervals_hold_at_once(shared):
    rng, pairs, places = np.random.default_rng(7), [], []
    for _ in range(150):
        samples = [sample(cell) for cell in field(rng, [0] * 8, 600, shared)]
        pairs.append(all(covers(s.interval(28), 0) for s in samples))
        ranked = ranking.rank(samples, 8, None)
        places.append(all(p.tier == 1 and covers(p.rating, 0) for p in ranked))
    assert about_95(pairs)
    assert about_95(places)


@pytest.mark.slow
def test_ratings_hold_at_once_after_early_stopping_on_shared_cards():
    rng, goal, hits = np.random.default_rng(8), Goal(50, 10**6, 5, None), []
    strengths = np.array([0, 10, 20, 40, 300])
    truths = (strengths - strengths.mean()) * 5 / 4
    for _ in range(80):
        samples = play_to(goal, field(rng, strengths, 4000, 0.9))
        ranked = ranking.rank(samples, 5, None)
        assert (ranked[0].policy, ranked[1].tier) == (4, 2)
        assert all(place.rating.reach <= 50 for place in ranked)
        hits.append(all(covers(place.rating, truths[place.policy]) for place in ranked))
    assert about_95(hits)


@pytest.mark.parametrize("shared", [0.0, 0.9])
def test_a_rating_is_as_wide_as_its_cells_move_together(shared):
    cells = field(np.random.default_rng(9), [0] * 8, 50_000, shared)
    weights = ranking.rating_weights(8, None)[0]
    exact = 1.96 * np.std(weights @ cells / 2) / math.sqrt(50_000)
    found = weighted_sum([sample(cell) for cell in cells], weights)
    assert found.reach == pytest.approx(exact, rel=0.12)


def test_a_tier_ends_only_where_all_above_are_clear_of_all_below():
    rng = np.random.default_rng(10)
    noise = [cell - cell.mean() for cell in rng.normal(0, 1160, (4, 10_000))]
    samples = [
        sample(2 * lead + cell) for lead, cell in zip([130, 115, 100, -60], noise, strict=True)
    ]
    places = ranking.rank(samples, 5, 4)
    assert [(place.policy, place.tier) for place in places] == [
        (0, 1),
        (1, 1),
        (2, 1),
        (4, 2),
        (3, 3),
    ]
    assert places[0].tied == [1]


def test_only_clear_wins_make_a_cycle():
    win, loss, unclear = Estimate(9, 4, 14), Estimate(-9, -14, -4), Estimate(-3, -8, 2)
    chain = {(0, 1): win, (1, 2): win, (2, 3): win}
    assert ranking.cycles(chain | {(0, 2): loss}) == [(0, 1, 2)]
    assert ranking.cycles(chain | {(0, 2): unclear}) == []
    assert ranking.cycles(chain | {(0, 2): unclear, (0, 3): loss}) == [(0, 1, 2, 3)]


def test_one_unit_sets_no_bounds():
    assert sample([500]).interval().finite() == (250, None, None)
