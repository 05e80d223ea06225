"""Labels, short names, findings as titles, and pages that can be sent on alone."""

import base64
import json
import re
from functools import partial
from pathlib import Path
from urllib.parse import unquote_to_bytes

import polars as pl
import pytest

import simkit
from run_tools import cli
from simkit import InputError, load_rules
from simkit.policies import discard_strategies, load_policy
from simkit_analysis import Comparison, ask, chart, compare, summary, table, write_report
from simkit_analysis.charts.style import label
from simkit_analysis.comparing.entrants import line_up
from simkit_analysis.tables.names import short_names

LABEL = "+1 <b>$\\frac{$"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_label_names_a_policy_and_changes_nothing_else():
    plain, labelled = load_policy("club:min_pile=4"), load_policy(" Aunt Ana = club:min_pile=4")
    assert (labelled.name, labelled.parts) == ("Aunt Ana", plain.parts)
    Path("a=b.py").write_text("def discard(view, card):\n    return card\n")
    assert load_policy("a=b.py").name == "a=b.py"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("=club", "as in Mine=mine.py"),
        ("Mine=", "as in Mine=mine.py"),
        ("discard=safest", "a setting follows a policy"),
        ("x" * 201 + "=club", "at most 200"),
        ("two\nlines=club", "one line"),
    ],
)
def test_a_bad_label_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        load_policy(text)


def test_a_label_is_kept_in_the_folder_and_in_its_command():
    simkit.run("manzana", ["Mine=club:min_pile=4", "greedy"], deals=20, seed=1, out="run")
    run = simkit.open_run("run")
    assert run.sides.collect()["policy"].unique().sort().to_list() == ["Mine", "greedy"]
    assert "Mine=club:min_pile=4" in run.manifest.command


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["club:discard=safest", "club:discard=bait", "greedy"], ["safest", "bait", "greedy"]),
        (["club:min_pile=2", "club:min_pile=4"], ["min_pile=2", "min_pile=4"]),
        (
            ["club:discard=random", "club:discard=bait", "random"],
            ["discard=random", "discard=bait", "random"],
        ),
        (["club:min_pile=2", "greedy"], ["club:min_pile=2", "greedy"]),
    ],
)
def test_what_entries_share_is_said_once_and_no_two_become_alike(names, short):
    rules = load_rules("manzana")
    assert [*short_names([(name, load_policy(name, rules)) for name in names]).values()] == short


def test_a_long_name_breaks_after_a_sign():
    assert label("master:discard=shrewd", 18) == "master:discard=\nshrewd"


def saved_by(page):
    files = {}
    for name, kind, data in re.findall(r'<a download="([^"]+)" href="data:([^,]+),([^"]*)"', page):
        files[name] = base64.b64decode(data) if kind.endswith("base64") else unquote_to_bytes(data)
    return files


@pytest.mark.slow
def test_a_page_tells_its_findings_and_saves_its_own_files():
    entries = [f"{LABEL}=club:discard=random", "club:discard=shrewd", "club:discard=highest"]
    compare("manzana", entries, deals=500, seed=1, out="three")
    page = write_report("three").read_text(encoding="utf-8")
    assert "shrewd is the best of 3 discards in Manzana" in page
    assert "<b>$" not in page
    assert "+1 &lt;b&gt;$" in page
    assert "`" not in page
    files = saved_by(page)
    assert sum(name.endswith(".png") for name in files) == page.count("<figure")
    for name in files.keys() - {"rules.csv", "policies.csv"}:
        folder = "charts" if name.endswith(".png") else "tables"
        assert Path("three/report", folder, name).read_bytes() == files[name]
    assert f"'{LABEL}" in pl.read_csv(files["ranking.csv"])["policy"]

    assert cli("report", "three", "--title", "Who <wins>?").exit_code == 0
    page = Path("three/report/report.html").read_text(encoding="utf-8")
    assert page.count("Who &lt;wins&gt;?") >= 2
    assert saved_by(page)["ranking.png"] != files["ranking.png"]


def test_entries_against_one_opponent_get_paired_differences():
    words = ("club", "club:min_pile=7", "--against", "greedy", "--deals", 1500, "--seed", 1)
    data = json.loads(cli("compare", "manzana", *words, "--out", "two", "--json").stdout)
    [found] = data["differences"]
    lead = (pl.col("score_0") - pl.col("score_1")) * (1 - 2 * pl.col("leg"))
    pairs = Comparison("two").run.deals.group_by("cell", "unit").agg(lead.mean()).collect()
    cells = {row["a"]: row["cell"] for row in data["pairs"]}
    a, b = (pairs.filter(cell=cells[found[key]]).sort("unit")["score_0"] for key in "ab")
    reach = found["high"] - found["margin"]
    assert found["margin"] == pytest.approx((a - b).mean())
    assert 1.9 < reach / ((a - b).std() / 1500**0.5) < 2.8
    assert reach < data["pairs"][0]["high"] - data["pairs"][0]["margin"]


def test_every_built_in_discard_keeps_its_own_parameters():
    entries = [
        "Mine=club:discard=blocker,big_pile=8",
        "B=club:discard=safest",
        "C=club:discard=safest",
    ]
    rules = load_rules("manzana")
    field = line_up(entries, rules, discards=True, against="club", compiled=True).field
    discards = {policy.name: policy.discard for policy in field}
    assert discards.keys() == {*discard_strategies(), "Mine", "B", "C", "club"} - {"safest"}
    assert discards["blocker"] == load_policy("greedy:discard=blocker").discard != discards["Mine"]
    assert discards["Mine"].parameters["big_pile"] == 8


def test_a_player_not_made_for_the_rules_is_pointed_out_wherever_its_figures_are(caplog):
    words, house = "expert was not made for these rules", {"rules": {"jokers": 4}, "deals": 10}

    def warned():
        said = words in caplog.text
        caplog.clear()
        return said

    summary(simkit.run("manzana", "expert", deals=10))
    assert not warned()
    run = simkit.run("manzana", "expert", **house)
    assert warned()
    for figures in (summary, partial(table, "scores"), partial(ask, expression="turns")):
        figures(run)
        assert warned()
    for figure in (chart("endings", run), ask(run, "turns").chart()):
        assert words in " ".join(figure.texts[-1].get_text().split())
    assert words in compare("manzana", ["expert", "club"], **house).verdict
    done = cli(
        "compare", "manzana", "expert", "club", "--rule", "jokers=4", "--deals", 10, "--json"
    )
    assert words in json.loads(done.stdout)["verdict"]
    assert words not in done.stderr
