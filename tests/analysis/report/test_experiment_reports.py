"""The pages of comparisons and sweeps, and the examples in their docs."""

import re
from pathlib import Path

import polars as pl
import pytest
from msgspec.structs import replace
from test_report import assert_labels_fit

from run_tools import ROOT, stop_after
from simkit.policies import load_policy
from simkit_analysis import Comparison, compare, sweep, write_report
from simkit_analysis.comparing.standings import Standings
from simkit_analysis.document.blocks import Chart, for_page, leaves
from simkit_analysis.document.images import headed

CHARTS = ("ranking", "payoffs", "margin_parts", "margin_so_far")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def figures_of(result, names=None):
    charts = [b for b in leaves(for_page(result.document().blocks)) if isinstance(b, Chart)]
    figures = [headed(chart, "")[0] for chart in charts if names is None or chart.name in names]
    assert figures
    return figures


def field(count):
    """Policies with long names that are full of markup."""
    name = "<b>$\\bad{$ in/some/deep/folder/my_new_strategy.py,min_pile="
    return [replace(load_policy(f"club:min_pile={n + 1}"), name=f"{name}{n}") for n in range(count)]


@pytest.mark.parametrize(
    ("count", "length", "drawn"),
    [
        (2, {"matches": 5}, CHARTS),
        (4, {"deals": 20}, ["margin_so_far"]),  # it has no more panels for more policies
        (12, {"deals": 20}, CHARTS[:-1]),
    ],
)
@pytest.mark.slow
def test_a_comparisons_labels_fit(count, length, drawn):
    result = compare("samba", field(count), seed=1, **length)
    for figure in figures_of(result, drawn):
        assert_labels_fit(figure)


@pytest.mark.parametrize(
    "vary",
    [
        {"target": "100000..900000:200000"},
        {"discard": "lowest,highest,safest"},
        {"clean_bonus": "1000..8000:1000", "stock_end": "turn_pile,captures"},
    ],
)
@pytest.mark.slow
def test_a_sweeps_labels_fit(vary):
    result = sweep("manzana", vary, ["club", "greedy"], deals=30, seed=2)
    names = ("margin", "game", "closure_rate", "first_advantage")
    for figure in figures_of(result, [f"sweep_{name}" for name in names]):
        assert_labels_fit(figure)


@pytest.mark.slow
def test_the_page_leads_with_the_verdict_and_its_tables_are_the_results():
    result = compare("manzana", [*field(1), "random"], precision=100, seed=3)
    page = write_report(result.run)
    text = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;$" in text
    assert "<b>$" not in text
    assert text.index("beats random by") < text.index("Where the margin comes from")
    drawn = {path.stem for path in page.parent.glob("charts/*.svg")}
    assert drawn >= {"ranking", "payoffs", "margin_parts", "margin_so_far"}
    last = pl.read_csv(page.parent / "tables/margin_so_far.csv")[-1]
    for column in ("deals", "margin", "low", "high"):
        assert last[column].item() == pytest.approx(result.pairs[column].item(), abs=0.01)


def test_a_cycle_is_put_in_words(monkeypatch):
    result = compare("manzana", ["club", "greedy", "random"], deals=10)
    monkeypatch.setattr(Standings, "cycles", [("club", "greedy", "random")])
    assert "A cycle: club beats greedy, which beats random, which beats club." in result.text()


def draw_all(result):
    return len([figure.canvas.draw() for figure in figures_of(result)])


@pytest.mark.filterwarnings("error")
@pytest.mark.slow
def test_one_deal_and_a_mirror_still_give_charts():
    lone = compare("manzana", ["club", "greedy"], against="random", deals=1)
    assert draw_all(lone) == 4
    mirror = compare("manzana", ["club", "club"], deals=5)
    assert draw_all(mirror) == 4
    assert draw_all(sweep("manzana", {"jokers": "2"}, deals=1)) == 2


def test_a_stopped_comparison_gives_no_verdict_on_pairings_not_played():
    with pytest.raises(KeyboardInterrupt):
        compare("manzana", field(3), deals=10, out="c", threads=1, progress=stop_after(10))
    assert Comparison("c").document().findings == [
        "There is no verdict yet: 1 of 3 pairings have been played."
    ]


@pytest.mark.parametrize("page", ["comparing", "sweeps", "training"])
@pytest.mark.slow
def test_the_python_example_in_the_docs_runs(page, capsys):
    text = Path(ROOT, "docs", f"{page}.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {})
    assert capsys.readouterr().out
