"""`simkit sweep`: its grid, and its table against the stored deals."""

import json
import shlex

import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

from run_tools import stop_after
from simkit import run
from simkit.policies import load_policy
from simkit_analysis import Sweep, compare, resume, sweep
from simkit_analysis.sweeping.sweep import values_of
from simkit_cli.main import main


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0, 2,4,", ["0", "2", "4"]),
        ("0..2,9", ["0", "1", "2", "9"]),
        ("3-5", ["3", "4", "5"]),
        ("-2..-1", ["-2", "-1"]),
        ("100..350:100", ["100", "200", "300"]),
        ("0..0.3:0.1", ["0", "0.1", "0.2", "0.3"]),
        ("1e-3,5k", ["1e-3", "5k"]),
        ("[15,50],[30,60]", ["[15,50]", "[30,60]"]),
        ("5,000; 10,000", ["5,000", "10,000"]),
    ],
)
def test_values_as_people_type_them(text, values):
    assert values_of(text) == values


def test_each_setting_is_the_plain_run_of_that_seed():
    result = sweep("samba", {"Players": "2,4", "clean-bonus": [0, "1,000"]}, deals=150, seed=1)
    assert result.run.spec.labels[1] == "players=2, clean_bonus=1000"
    deals = run("samba", players=2, rules={"clean_bonus": 1000}, deals=150, seed=1).deals.collect()
    found = dict(result.table.filter(players=2, clean_bonus=1000)["measure", "value"].rows())
    first_lead = (deals["score_0"] - deals["score_1"]) * (1 - 2 * (deals["first"] % 2))
    expected = {
        "closure_rate": (deals["end"] == "out").mean(),
        "turns": deals["turns"].mean(),
        "score": (deals["score_0"].mean() + deals["score_1"].mean()) / 2,
        "clean_points": 1000 * (deals["clean_0"].mean() + deals["clean_1"].mean()) / 2,
        "first_advantage": first_lead.mean(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert "margin" not in found
    assert result.table.select(pl.col("value").is_between("low", "high").all()).item()


@pytest.mark.parametrize(("key", "sign"), [("min_pile", 1), ("second.min_pile", -1)])
def test_two_policies_add_the_margin_of_a_comparison(key, sign):
    result = sweep("manzana", {key: "1,8"}, ["club:min_pile=1"] * 2, deals=300, seed=2)
    alone = compare("manzana", ["club:min_pile=8", "club:min_pile=1"], deals=300, seed=2)
    margins = result.table.filter(measure="margin")["value"].to_list()
    assert margins == [0, sign * alone.pairs["margin"].item()]
    assert margins[1]


def test_fixed_rules_may_need_the_varied_ones():
    result = sweep("manzana", {"canasta_size": "5,6,06"}, rules={"max_wilds": 3}, deals=5)
    assert result.table["canasta_size"].unique().sort().to_list() == [5, 6]


@pytest.mark.slow
def test_a_stopped_sweep_resumes_and_its_command_plays_it_again():
    asked = {"vary": {"discard": "lowest,safest", "runs": "no,yes"}, "matches": 20, "seed": 3}
    whole = sweep("manzana", **asked)
    with pytest.raises(KeyboardInterrupt):
        sweep("manzana", **asked, out="broken", progress=stop_after(30), threads=1)
    assert 0 < len(Sweep("broken").table) < len(whole.table)
    assert_frame_equal(Sweep(resume("broken")).table, whole.table)
    again = CliRunner().invoke(main, [*shlex.split(whole.run.manifest.command)[1:], "--json"])
    assert json.loads(again.stdout)["rows"] == whole.table.to_dicts()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--vary jokres=0,2", "did you mean jokers"),
        ("--vary jokers", "KEY=VALUES"),
        ("--vary jokers=", "no values"),
        ("--vary jokers=0,10", "jokers: 10 is out of range"),
        ("--vary jokers=4..0", "must rise"),
        ("--vary max_wilds=1,3", "max_wilds=3: "),
        ("--vary players=2,4", "manzana is for 2 players"),
        ("--vary target=5,000", "two ways"),
        ("--vary target=1..999999999999", "at most 400 settings"),
        ("--vary target=1..21 --vary clean_bonus=1..20", "this has 420"),
        ("--vary jokers=0 --vary Jokers=2", "varied twice"),
        ("--vary jokers=0,2 --rule jokers=1", "both set and varied"),
        ("--vary jokers=0 --vary decks=1 --vary draw=1", "one thing or two"),
    ],
)
def test_a_bad_grid_is_refused_before_any_play(words, cause, tmp_path):
    done = CliRunner().invoke(main, ["sweep", "manzana", *words.split()])
    assert done.exit_code == 2
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_varied_part_of_expert_plays_with_its_tuned_weights(tmp_path):
    (cell,) = sweep("manzana", {"discard": "expert"}, deals=1, out=tmp_path / "s").run.cells
    assert cell.policies[0].discard == load_policy("expert", cell.rules).discard
