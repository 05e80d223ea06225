"""Intervals cover at their stated rate: for rare events, clustered ones and shared cards too."""

import math

import numpy as np
import pytest
from scipy import stats

from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate, Moments
from simkit_analysis.tables.numbers import show


def moments(y, x=None):
    y = [int(value) for value in y]
    x = [1] * len(y) if x is None else [int(value) for value in x]
    products = [sum(map(int.__mul__, a, b)) for a, b in ((y, y), (x, y), (x, x))]
    return Moments(len(y), sum(y), products[0], products[1], sum(x), products[2])


def coverage(draw, truth, trials=1000):
    random = np.random.default_rng(1)
    return np.mean([low <= truth <= high for _, low, high in map(draw, [random] * trials)])


@pytest.mark.parametrize("level", [0.95, 0.999])
@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 29, 200, 201, 10**9])
def test_students_quantile_agrees_with_scipy(freedom, level):
    expected = stats.t.ppf((1 + level) / 2, freedom)
    assert intervals.student_quantile(freedom, level) == pytest.approx(expected, rel=1e-6)


def test_a_mean_has_students_interval():
    scores = [1250, -300, 875, 2400, 10, 640]
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    assert intervals.mean(moments(scores)) == pytest.approx((np.mean(scores), *expected))


def test_a_share_of_single_deals_is_close_to_wilsons():
    expected = stats.binomtest(30, 400).proportion_ci(method="wilsoncc")
    found = intervals.share(moments([1] * 30 + [0] * 370))
    assert found == pytest.approx((0.075, *expected), rel=1e-3)


def test_large_sums_lose_no_digits():
    units, far = 10**9, 10**9
    near = Moments(units, 0, units, 0, units, units)  # half the units at -1, half at +1
    shifted = Moments(units, far * units, units * (far**2 + 1), far * units, units, units)
    assert intervals.standard_error(shifted) == pytest.approx(intervals.standard_error(near))


@pytest.mark.parametrize("units", [1, 5, 50, 2000])
def test_shares_cover_however_rare_the_event(units):
    ends = [intervals.share(Moments(units, k, k, k, units, units)) for k in range(units + 1)]
    _, low, high = np.array(ends).T
    for chance in np.geomspace(1e-5, 0.5, 60):
        covered = np.flatnonzero((low <= chance) & (chance <= high))
        assert stats.binom.pmf(covered, units, chance).sum() > 0.945


@pytest.mark.parametrize("expected", [0.2, 1, 3, 10, 300])
def test_rates_cover_however_rare_the_event(expected):
    def draw(random):
        return intervals.rate(moments(random.poisson(expected / 200, 200)))

    assert coverage(draw, expected / 200) > 0.935


@pytest.mark.parametrize("chance", [0.02, 0.1, 0.5])
def test_a_rare_amount_covers(chance):
    """Such as the points captured in a deal, by a player who seldom captures."""

    def draw(random):
        sizes = np.rint(random.exponential(80, 100))
        return intervals.amount(moments(sizes * (random.random(100) < chance)))

    assert coverage(draw, 80 * chance) > 0.935


def test_shares_cover_when_the_deals_of_a_match_go_together():
    def draw(random):
        lengths = random.integers(3, 12, 60)
        return intervals.share(moments(random.binomial(lengths, random.beta(1, 2, 60)), lengths))

    assert 0.935 < coverage(draw, 1 / 3) < 0.975


def test_a_mean_over_matches_of_uneven_length_covers():
    def draw(random):
        lengths = random.integers(3, 12, 60)
        return intervals.mean(moments(np.rint(lengths * random.normal(500, 200, 60)), lengths))

    assert 0.93 < coverage(draw, 500) < 0.97


def test_cells_that_share_their_cards_are_not_taken_as_independent():
    def draw(random):
        luck = random.normal(0, 1000, 40)
        return intervals.mean(*(moments(np.rint(luck + random.normal(0, 50, 40))) for _ in "abcde"))

    assert 0.93 < coverage(draw, 0) < 0.97


def test_too_little_data_gives_no_false_certainty():
    assert intervals.mean(moments([700])) == (700, -math.inf, math.inf)
    assert intervals.mean(moments([12, 12])).high == math.inf
    assert intervals.amount(moments([0] * 1000)).high == math.inf
    assert intervals.mean(moments([9, 0, 0], [1, 0, 0])) == (9, -math.inf, math.inf)
    assert math.isnan(intervals.mean(moments([0, 0], [0, 0])).value)
    assert intervals.rate(moments([0] * 100))[1:] == pytest.approx((0, 0.049), abs=0.001)
    assert intervals.share(moments([1])).low < 0.06


@pytest.mark.parametrize(
    ("estimate", "options", "text"),
    [
        ((1234.56, 1190.2, 1278.9), {}, "1,235 (1,190 to 1,279)"),
        ((0.56512, 0.5642, 0.5661), {"percent": True}, "56.51% (56.42 to 56.61)"),
        ((-0.004, -2.31, 2.3), {"signed": True}, "0 (−2 to +2)"),
        ((1.9004, 1.9001, 1.9007), {"digits": 3}, "1.90 (1.90 to 1.91)"),
        ((45.0, 45.0, 46.0), {}, "45 (45 to 46)"),
        ((51.0, -math.inf, math.inf), {}, "51 (no interval)"),
        (intervals.UNKNOWN, {}, "–"),
    ],
)
def test_digits_follow_the_interval(estimate, options, text):
    assert str(show(Estimate(*estimate), **options)) == text
