"""`compare --why`: every split adds up to the margin, and puts it where it belongs."""

import json
import re
from pathlib import Path

import polars as pl
import pytest

from playing import TABLES
from run_tools import DISCARD, cli
from simkit import InputError
from simkit_analysis import Comparison, advise, compare, resume, write_report
from simkit_analysis.comparing.why import read_why

PAIR = ["club", "club:discard=loneliest"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_adds_up(result):
    sums = (
        result.why.group_by("a", "b", "by").agg(pl.sum("margin")).join(result.pairs, on=["a", "b"])
    )
    assert sums.height == 6 * result.pairs.height
    assert sums["margin"].to_list() == pytest.approx(sums["margin_right"].to_list(), abs=1e-9)


@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.slow
def test_every_split_adds_up_for_each_pairing(game, players):
    policies = ["random", "expert", "club:discard=random", "master"]
    assert_adds_up(
        compare(
            game,
            policies,
            against="club",
            players=players,
            totals=(0, 3000),
            deals=40,
            seed=1,
            why=True,
        )
    )


def test_a_users_file_against_a_random_policy_and_its_report_needs_no_trust():
    Path("mine.py").write_text(DISCARD)
    assert_adds_up(result := compare("manzana", ["mine.py", "random"], deals=50, why=True, out="c"))
    assert Comparison("c").why.equals(result.why)
    assert_adds_up(Comparison(resume("c", deals=80, trust=True)))


@pytest.mark.parametrize(
    ("other", "by", "bucket"),
    [
        ("club:discard=loneliest", "decision", "discard"),
        ("club:min_pile=6", "decision", "take"),
        ("club:min_pile=6", "pile", "3 to 5"),
    ],
)
def test_the_whole_margin_lies_where_the_policies_differ(other, by, bucket):
    result = compare("manzana", ["club", other], deals=300, seed=1, why=True)
    (row,) = result.why.filter(by=by).to_dicts()
    assert (row["bucket"], row["margin"]) == (bucket, pytest.approx(result.pairs["margin"].item()))
    assert 0 < row["turns_low"] < row["turns"] < row["turns_high"]


@pytest.mark.slow
def test_the_answer_leads_with_a_sentence_and_its_examples_can_be_advised_on():
    done = cli("compare", "manzana", *PAIR, "--why", "--deals", 5000, "--seed", 1, "--out", "c")
    told = re.match(
        r"(\d+)% of club's lead is won .*: (\d+) points .* of (\d+) in all", done.stdout
    )
    assert int(told[1]) == pytest.approx(100 * int(told[2]) / int(told[3]), abs=1)
    result = Comparison("c")
    assert result.why_examples.height == 3
    for example in result.why_examples.to_dicts():
        Path("position.toml").write_text(example["position"])
        assert example["a_plays"] != example["b_plays"]
        assert advise("position.toml", worlds=100, seed=1).turns
    page = write_report(result.run)
    assert {path.stem for path in page.parent.glob("charts/why_*.png")} == {
        f"why_{by}" for by in result.why["by"]
    }
    assert "other_hands" in page.read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_intervals_cover():
    truth = compare("manzana", PAIR, deals=60_000, seed=0, why=True).why
    samples = pl.concat(
        compare("manzana", PAIR, deals=400, seed=seed, why=True).why for seed in range(1, 31)
    )
    both = samples.join(truth, on=["by", "bucket"])
    assert both["margin_right"].is_between(both["low"], both["high"]).mean() > 0.93
    assert both["turns_right"].is_between(both["turns_low"], both["turns_high"]).mean() > 0.9


def test_json_rows_and_a_policy_against_itself():
    data = json.loads(cli("compare", "manzana", *PAIR, "--why", "--deals", 50, "--json").stdout)
    assert data["why"][0].keys() >= {"by", "bucket", "margin", "low", "high", "turns"}
    same = cli("compare", "manzana", "club", "club", "--why", "--deals", 50)
    assert same.stdout.startswith("club and club (2) never made different turns.")


def test_matches_are_refused_and_a_changed_record_is_named():
    with pytest.raises(InputError, match="single deals"):
        compare("manzana", PAIR, matches=5, why=True)
    record = compare("manzana", PAIR, deals=50, why=True).run.path / "why.json"
    record.write_text(record.read_text().replace('"forks":0', '"forks":1', 1))
    with pytest.raises(InputError, match=r"why\.json has changed"):
        Comparison(record.parent).why  # noqa: B018


@pytest.mark.slow
def test_it_leads_with_the_wilds_that_a_strategy_never_throws():
    pair = ["Mine=master:discard=careful", "master"]
    result = compare("manzana", pair, deals=3000, seed=1, why=True, out="why")
    assert "where master throws a wild" in result.why_verdicts[0]
    examples = result.why_examples
    assert examples["b_plays"].str.contains(r"discard (2.|JK)$").all()
    assert examples["points"].is_sorted()
    assert examples["high"].max() < 0
    assert examples["points"].max() < -3000
    assert examples["points"].is_between(examples["low"], examples["high"], "none").all()


def test_an_example_marks_the_cards_that_only_one_policy_tables():
    pair = ["club", "club:min_group=5"]
    run = compare("manzana", pair, deals=200, seed=1, why=True).run
    examples = read_why(run)[0].examples
    assert len(examples) == 3
    for example in examples:
        assert max(map(len, example.cards)) >= 3
        for cards, turn in zip(example.cards, (example.a, example.b), strict=True):
            assert set(cards) <= set(turn.replace(";", "").split())
