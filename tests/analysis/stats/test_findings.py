"""A title states a finding about one time in twenty at most where there is nothing to find."""

import math

import numpy as np
import polars as pl
import pytest

import simkit
from simkit_analysis import ask, compare, sweep
from simkit_analysis.asking.question import GroupSums
from simkit_analysis.document.blocks import Chart, leaves
from simkit_analysis.document.leads import Lead, clear_gains
from simkit_analysis.report.contents import headline
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import Pattern, above_zero, pattern_of
from simkit_analysis.sweeping.measures import AtSetting, trend_of
from simkit_analysis.tables.catalogue import Frames
from simkit_analysis.tables.subjects import Subjects

TRIALS = 600
RARELY = 0.065  # one in twenty, and the luck of so many trials


def around(values, error=1.0):
    return [Estimate(value, value - 1.96 * error, value + 1.96 * error) for value in values]


def headings(result):
    return {b.name: b.heading for b in leaves(result.document().blocks) if isinstance(b, Chart)}


def halves(groups, between):
    """The first half of the groups move together, and so do the second."""
    half = np.arange(groups) < groups // 2
    linked = np.where(half[:, None] == half, 0.8, between)
    np.fill_diagonal(linked, 1)
    return linked


def found_in_noise(linked, known):
    groups = len(linked)
    draws = np.random.default_rng(groups).multivariate_normal(np.zeros(groups), linked, TRIALS)
    found = (pattern_of(around(each), along=range(groups), correlation=known) for each in draws)
    return np.mean([pattern != Pattern() for pattern in found])


@pytest.mark.parametrize("groups", [5, 20, 100])
def test_noise_seldom_gets_a_finding_of_any_kind(groups):
    assert 0.01 < found_in_noise(np.eye(groups), np.eye(groups)) < RARELY


@pytest.mark.parametrize("groups", [5, 20, 100])
@pytest.mark.parametrize(("between", "known"), [(-0.8, None), (-0.8, "any"), (0, "positive")])
def test_nor_does_noise_in_groups_from_the_same_deals(groups, between, known):
    linked = halves(groups, between)
    assert found_in_noise(linked, known or linked) < RARELY


def test_the_two_sides_of_a_deal_would_fool_a_test_that_took_them_as_independent():
    opposed = np.kron(np.eye(5), [[1, -1], [-1, 1]])[:, np.r_[0:10:2, 9:0:-2]][
        np.r_[0:10:2, 9:0:-2]
    ]
    assert found_in_noise(opposed, "two sides") < RARELY < found_in_noise(opposed, np.eye(10))


@pytest.mark.parametrize("groups", [5, 20, 100])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_planted_trend_is_found(groups, sign):
    places = np.arange(groups) - (groups - 1) / 2
    line = sign * 5 * places / np.linalg.norm(places)  # among many, no two groups differ clearly
    draws = line + np.random.default_rng(1).normal(size=(100, groups))
    found = [pattern_of(around(d), along=[*places], correlation=np.eye(groups)) for d in draws]
    assert sum(pattern.trend == sign for pattern in found) >= 95


def test_a_hump_is_no_trend_and_a_tie_has_no_winner():
    hump = pattern_of(around([0, 20, 40, 60, 40]), along=range(5))
    assert hump == Pattern(0, (0, 3), highest=3, lowest=0)
    assert pattern_of(around([0, 30, 30])) == Pattern(0, (0, 1), None, 0)
    assert pattern_of(around([0.1 + 0.2, 0.3, 0.3], 0), along=range(3)) == Pattern()


def test_a_group_without_an_interval_wins_nothing_and_may_be_higher_than_the_best():
    vague = Estimate(99, -math.inf, math.inf)
    assert pattern_of([*around([0, 30]), vague]) == Pattern(0, (0, 1), None, 0)


def test_few_of_many_parts_seem_to_be_gains():
    draws = np.random.default_rng(1).normal(size=(TRIALS, 20))
    assert np.mean([bool(above_zero(around(each))) for each in draws]) < RARELY / 2 + 0.01
    assert above_zero(around([4, 0, 9, -9])) == [2, 0]


def test_how_groups_move_together_is_measured_from_their_units():
    random, sums = np.random.default_rng(1), GroupSums()
    luck = random.normal(size=3000)
    for cell, values in enumerate([luck, -luck, luck + 1e9, random.normal(size=3000)]):
        sums.add(cell, pl.DataFrame({"group": cell, "unit": range(3000), "y": values}))
    for of_variance, expected in ((False, [1, -1, 1, 0]), (True, [1, 1, 1, 0])):
        assert sums.correlation([*sums.groups], of_variance)[0] == pytest.approx(expected, abs=0.1)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return simkit.run("manzana", "club", deals=20_000, seed=1, out=tmp_path_factory.mktemp("base"))


def test_a_title_tells_a_trend_and_keeps_its_condition(base):
    assert ask(base, "went_out", by="dealt_points").title.endswith("rises with points dealt")
    title = ask(base, "score", where="captures > 0", by="went_out").title
    assert title == (
        "Among sides where piles captured > 0, the mean score is higher where the side went out"
    )


@pytest.mark.slow
def test_without_a_finding_the_title_is_the_question(base):
    """Who moves first goes by the deal's number, but an odd divisor mixes that up."""
    answers = [ask(base, "score_0", by=f"deal % {groups}") for groups in range(5, 85, 4)]
    assert sum(answer.title != answer.question for answer in answers) <= 2


def test_starting_hands_are_headed_with_their_trends(base):
    title = headline("starting_hands", Frames(Subjects([base])))
    assert title.startswith("A side’s margin rises with the ")
    assert title.endswith("falls with the wilds dealt")


def test_runs_that_differ_only_by_luck_are_not_set_against_each_other(base, tmp_path):
    def beside(policy):
        other = simkit.run("manzana", policy, deals=500, seed=2, out=tmp_path / policy)
        return headline("closure_curve", Frames(Subjects([base, other])))

    assert beside("club") == ""
    assert " for random" in beside("random")


def test_a_sweep_names_no_winner_of_a_tie(tmp_path):
    trend = trend_of([AtSetting("", each) for each in around([50, 50, 0, 30])], True, 1000, 1)
    assert (trend.is_clear, trend.slope, trend.highest) == (True, 0, None)
    idle = sweep("manzana", {"target": "5000,6000,7000"}, deals=200, seed=1, out=tmp_path)
    assert headings(idle)["sweep_game"] == "Does target change these figures in Manzana?"


def test_a_loss_is_never_among_the_largest_gains(tmp_path):
    result = compare("manzana", ["club", "club:discard=safest"], deals=300, seed=2, out=tmp_path)
    assert (
        headings(result)["margin_parts"] == "club clearly gains from going out and dirty canastas"
    )
    named, is_most = clear_gains([Lead("a", "b", each).reversed() for each in around([-30, 5, -8])])
    assert ([lead.margin.value for lead in named], is_most) == ([30], True)


def test_a_ranking_without_a_clear_leader_asks(tmp_path):
    result = compare("manzana", ["club"] * 3, deals=20, seed=1, out=tmp_path)
    assert headings(result)["ranking"] == "Which is the best of 3 policies in Manzana?"
    assert headings(result)["payoffs"] == "Who beats whom in Manzana?"
