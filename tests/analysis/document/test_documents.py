"""Every result in each of its forms, and a user's own figures and charts."""

import json
import math
import os
import runpy
from pathlib import Path

import matplotlib as mpl
import numpy as np
import polars as pl
import pytest

import simkit
import simkit_analysis as analysis
from run_tools import ROOT, cli
from simkit_analysis import Comparison, Sweep, compare, estimate, sweep, write_report
from simkit_analysis.charts import style
from simkit_analysis.document import helpers
from simkit_analysis.document.blocks import Chart, DataTable, Document, leaves
from simkit_analysis.document.images import headed
from simkit_analysis.document.result import PlainResult
from simkit_analysis.tables.numbers import Shown

LOGS = ROOT / "tests/cases/legal.jsonl"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "result"),
    [
        ("run manzana --deals 50 --out x", lambda: analysis.RunSummary("x")),
        ("compare manzana club greedy random --deals 50 --out x", lambda: Comparison("x")),
        ("sweep manzana --vary jokers=1,2 --deals 50 --out x", lambda: Sweep("x")),
        ("rules", analysis.rules),
        ("rules samba --players 2", lambda: analysis.rules("samba", players=2)),
        ("policies", analysis.policies),
        ("policies view", analysis.policy_view),
    ],
)
def test_a_result_gives_what_its_command_prints(words, result):
    printed = json.loads(cli(*words.split(), "--json").stdout)
    assert result().data() == printed
    again = ["resume", "x"] if "--out" in words else words.split()
    assert f"{result()}\n" == cli(*again).stdout


def test_a_run_shows_itself_and_gives_its_data():
    printed = json.loads(cli("run", "manzana", "--deals", 50, "--out", "x", "--json").stdout)
    run = simkit.open_run("x")
    assert run.data() == printed
    assert "Mean score" in run._repr_html_()


def test_a_game_shows_itself_and_gives_its_data():
    game = analysis.play("manzana", against="club", seed=1, ask=lambda _: "quit", tell=len)
    about = {"folder": str(game.folder), "finished": False, "seed": 1}
    assert game.data() == about | {"totals": [0, 0], "scores": []}
    assert "not over yet" in game._repr_html_()


def test_deals_are_scored_and_told_one_by_one():
    for words, results in (
        (["score", LOGS], analysis.score(LOGS)),
        (["replay", LOGS, "--deal", "0-2"], analysis.replay(LOGS, range(3))),
    ):
        printed = [*map(json.loads, cli(*words, "--json").stdout.splitlines())]
        assert [result.data() for result in results] == printed != []


def test_a_table_with_text_among_its_figures_wraps_and_is_not_cut_apart():
    row = [Shown("7"), "draw; meld KD KH 2D; add 8C to the 8s; discard 5S", Shown("29 ± 63"), ""]
    table = DataTable("", ["turn", "played", "cost", ""], [row])
    lines = PlainResult(Document("", blocks=[table]), {}).text(40).splitlines()
    assert lines[0].split() == ["turn", "played", "cost"]
    assert max(map(len, lines)) <= 40


def test_a_notebook_shows_the_findings_and_the_main_charts_and_keeps_names_as_text():
    result = compare("manzana", ["<i>Mine=club", "random"], deals=50, seed=1)
    shown = result._repr_html_()
    assert "&lt;i&gt;Mine beats random by" in shown
    assert "<i>" not in shown
    assert shown.count("<img") == 2
    assert "jokers" in analysis.rules("samba")._repr_html_()


@pytest.mark.slow
def test_a_comparisons_page_is_short_fits_a_phone_and_repeats_no_title(browser):
    run = compare("manzana", ["club", "club:discard=safest"], deals=300, seed=1).run
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto(write_report(run).absolute().as_uri())
    assert len(page.inner_text("body").split()) < 500
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    boxes = [image.bounding_box() for image in page.locator("img").all()]
    assert len(boxes) > 10
    assert all(box["x"] >= 0 and 330 < box["width"] <= 360 - box["x"] for box in boxes)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    titles = page.locator("figcaption").all_inner_texts()
    assert len(set(titles)) == len(titles)


def test_a_ranking_counts_its_entries_once_and_leaves_room_for_its_plot():
    result = compare("manzana", discards=True, against="greedy", deals=150, seed=1)
    chart = next(b for b in leaves(result.document().blocks) if isinstance(b, Chart))
    entries = len(result.policies) - 1
    assert f" of {entries} " in result.verdict.replace(",", "")
    assert f" of {entries} discards" in chart.heading
    figure, _ = headed(chart, result.document().caption)
    style.lay_out(figure)
    assert figure.axes[0].get_position().width > 0.5
    assert len(figure.texts[-1].get_text().splitlines()) <= 3


def test_every_table_of_why_is_from_the_side_of_the_leader():
    result = compare("manzana", ["random", "club"], deals=100, seed=1, why=True)
    tables = [b for b in leaves(result.document().blocks) if isinstance(b, DataTable) and b.rows]
    margin = -result.pairs["margin"].item()
    for table in tables:
        rows = [row for row in table.rows if row[0] != "In all"]
        told = sum(float(row[-1].value.replace("−", "-").replace(",", "")) for row in rows)
        assert told == pytest.approx(margin, abs=4)
    assert len(tables) == 7


def test_a_sweep_says_whether_a_rule_rewards_skill():
    def skill(vary, pair):
        return sweep("manzana", vary, pair, deals=1500, seed=1).document().findings[0]

    pair = ["club", "random"]
    told = skill({"red_three_points": "0,5000"}, pair[::-1])
    assert told.startswith("red_three_points=0 rewards skill more than red_three_points=5000: ")
    assert "the margin of club is" in told
    assert skill({"target": "5000,6000"}, pair).startswith("No value of target clearly rewards")
    assert skill({"jokers": "1,2"}, ["club", "club:min_pile=2"]).startswith("Neither policy")
    assert "skill" not in skill({"min_pile": "1,9"}, pair)


def test_each_of_two_options_gets_its_own_effect_and_matches_their_length():
    vary = {"clean_bonus": "0,3000", "stall_turns": "50,60"}
    result = sweep("manzana", vary, matches=60, seed=1)
    bonus, idle = result.document().findings
    assert bonus.startswith("By itself, raising clean_bonus raises the score")
    assert idle == "By itself, raising stall_turns has no clear effect on the main figures."
    averages = next(leaves(result.document().blocks))
    score = result.table.filter(measure="score", clean_bonus=0)["value"].mean()
    assert averages.rows[0][averages.header.index("score")].value == f"{score:,.0f}"
    assert "match length" in result.text()
    assert "±" not in result.text()


def test_letters_get_a_font_that_has_them_or_else_a_warning(caplog):
    def heading(title):
        chart = Chart("mine", title, lambda: style.figure()[0])
        return headed(chart, "")[0].texts[0]

    assert len(heading("\N{MATHEMATICAL SCRIPT CAPITAL A}").get_fontfamily()) == 2  # in STIX
    assert not caplog.text
    heading("\N{TANGUT COMPONENT-001}")
    assert "No installed font has \N{TANGUT COMPONENT-001}" in caplog.text


def in_which_process():
    figure, _ = style.figure(1)
    figure.text(0.5, 0.5, f"process {os.getpid()}")
    return figure


def drawn_by_a_helper(charts, monkeypatch):
    """This process claims no chart, so it draws only those that the helper doesn't."""
    monkeypatch.setattr(helpers, "_claimed", lambda folder, numbers: ())
    return helpers.draw_all(charts, "")


@pytest.mark.parametrize("start", [helpers._START, "print('no pickle')", ""])
@pytest.mark.slow
def test_a_helper_draws_the_same_files_and_one_that_fails_loses_none(start, monkeypatch):
    result = sweep("manzana", {"jokers": "2,4"}, ["club", "greedy"], deals=50, seed=1)
    charts = [block for block in leaves(result.document().blocks) if isinstance(block, Chart)][:2]
    with mpl.rc_context({"lines.marker": "x", "axes.facecolor": "red"}):
        expected = helpers.draw_all(charts, "")
    is_sound = start == helpers._START
    monkeypatch.setattr(helpers, "_START", start)
    with analysis.chart_helpers(2):
        probe = Chart("probe", "Probe", in_which_process)
        *found, (probed, _) = drawn_by_a_helper([*charts, probe], monkeypatch)
    assert found == expected
    assert (f"process {os.getpid()}<".encode() in probed["svg"]) != is_sound


@pytest.mark.slow
def test_a_helper_gives_no_chart_of_an_earlier_page_and_hides_no_warning(monkeypatch, caplog):
    def chart(title):
        return Chart("probe", title, in_which_process)

    with analysis.chart_helpers(2):
        with monkeypatch.context() as impatient:
            impatient.setattr(helpers, "_answer", lambda helper, folder: {})
            helpers.draw_all([chart("First")] * 3, "")
        titles = "Second", "\N{TANGUT COMPONENT-002}"
        (second, _), _ = drawn_by_a_helper([*map(chart, titles)], monkeypatch)
    assert b">Second<" in second["svg"]
    assert f"process {os.getpid()}<".encode() not in second["svg"]
    assert "No installed font has \N{TANGUT COMPONENT-002}" in caplog.text


def test_a_summary_takes_several_runs():
    runs = [simkit.run(game, deals=30, seed=1) for game in ("manzana", "samba")]
    turns = analysis.summary(*runs).filter(name="turns")
    assert turns["run"].to_list() == ["Manzana", "Samba"]
    assert turns["value"].to_list() == [run.deals.collect()["turns"].mean() for run in runs]


def test_an_estimate_is_that_of_ask():
    run = simkit.run("manzana", deals=400, seed=1)
    sides = run.sides.collect()
    for text, values in (("score", sides["score"]), ("clean > 0", sides["clean"] > 0)):
        asked = analysis.ask(run, text, of="sides").rows["value", "low", "high"].row(0)
        assert estimate(values, sides["unit"]) == pytest.approx(asked)


def test_an_estimate_counts_units_and_not_rows():
    values = np.random.default_rng(1).normal(size=200)
    once, tenfold = estimate(values), estimate(values.repeat(10), np.arange(2000) // 10)
    assert tenfold == pytest.approx(once)
    assert estimate([*values.tolist(), None, math.nan]) == pytest.approx(once)
    assert estimate([1, 2.5, 3]) == (pytest.approx(13 / 6), -math.inf, math.inf)
    assert estimate([False] * 10).high > 0.2
    assert math.isnan(estimate([]).value)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ((["a", "b"],), "must be numbers"),
        (([1, 2], [0]), "2 values, but a unit for 1"),
        ((pl.DataFrame({"a": [1]}),), "one column"),
        (([1, 2], "deal"), "one column"),
        (([1, math.inf],), "finite"),
    ],
)
def test_an_estimate_of_what_is_no_column_of_numbers_is_refused(given, cause):
    with pytest.raises(simkit.InputError, match=cause):
        estimate(*given)


@pytest.mark.slow
def test_the_example_goes_from_a_run_to_a_chart_in_the_house_style():
    before = dict(mpl.rcParams.find_all("^(axes|font|figure)"))
    found = runpy.run_path(ROOT / "examples/wilds_in_canastas.py")
    assert all(0 < each.low < each.value < each.high < 2 for each in found["wilds"].values())
    assert found["axes"].lines[0].get_color() == style.BLUE
    assert Path("wilds_in_canastas.png").read_bytes().startswith(b"\x89PNG")
    assert dict(mpl.rcParams.find_all("^(axes|font|figure)")) == before
