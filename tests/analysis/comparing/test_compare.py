"""`simkit compare`, on real play."""

import json
import math

import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

from run_tools import assert_same_rows, edited_manifest, small_shards, stop_after
from simkit import InputError
from simkit.policies import discard_strategies, load_policy
from simkit_analysis import Comparison, compare, resume
from simkit_cli.main import main

FIELD = ["club", "greedy", "random"]
LOWEST = "from simkit.view import points\n\ndef discard(view, card):\n    return -points(card)\n"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simkit(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def lead(column):
    """The first policy's lead in a column of the stored deals."""
    sides = pl.col(f"{column}_0").cast(pl.Int64) - pl.col(f"{column}_1")
    return sides * (1 - 2 * pl.col("leg"))


def test_the_margin_and_its_interval_are_those_of_the_stored_pairs():
    result = compare("manzana", ["club", "random"], deals=3000, seed=1)
    pairs = result.run.deals.group_by("unit").agg(margin=lead("score").mean()).collect()["margin"]
    [found] = result.pairs.to_dicts()
    assert (found["units"], found["deals"]) == (3000, 6000)
    assert found["margin"] == pytest.approx(pairs.mean())
    reach = 1.9608 * pairs.std() / math.sqrt(3000)
    assert found["high"] - found["margin"] == pytest.approx(reach, rel=1e-3)
    assert result.verdict.startswith("club beats random by ")


@pytest.mark.parametrize("length", [{"deals": 300}, {"matches": 20}, {"precision": 0.01}])
def test_a_policy_against_itself_differs_by_exactly_0(length):
    result = compare("manzana", ["random", "random"], seed=2, **length)
    [found] = result.pairs.to_dicts()
    assert (found["margin"], found["low"], found["high"]) == (0, 0, 0)
    assert found["units"] <= 300
    assert found.get("win_low", 0.5) == found.get("win_high", 0.5) == 0.5
    assert "can't be told apart" in result.verdict


def test_twins_that_never_differed_still_get_an_interval():
    twins = ["greedy:take=worthwhile,min_pile=59", "greedy:take=worthwhile,min_pile=60"]
    [found] = compare("manzana", twins, precision=5, seed=3).pairs.to_dicts()
    assert -5 <= found["low"] < found["margin"] == 0 < found["high"] <= 5
    assert found["units"] > 1000


@pytest.mark.parametrize("game", ["manzana", "samba", "classic"])
@pytest.mark.parametrize("length", [{"deals": 400}, {"matches": 15}])
def test_the_parts_add_up_to_the_margin(game, length):
    result = compare(game, FIELD, seed=4, **length)
    for parts, whole, keys in (
        (result.parts, result.pairs, ["a", "b"]),
        (result.ranking_parts, result.ranking, ["policy"]),
    ):
        sums = parts.group_by(keys, maintain_order=True).agg(pl.sum("margin"))
        assert_frame_equal(sums, whole.select(*keys, "margin"), rel_tol=1e-12)
    assert ("Sambas" in result.parts["part"]) == (game == "samba")
    piles = result.run.deals.filter(cell=0).select(lead("captured_points").mean()).collect().item()
    assert result.parts.filter(part="Captured piles")["margin"][0] == pytest.approx(piles)


def test_win_rates_are_those_of_the_stored_matches():
    result = compare("manzana", ["greedy", "club"], matches=150, rules={"target": 3000}, seed=5)
    last = result.run.deals.group_by("unit", "leg").last()
    won = last.select(((lead("total") + lead("score")) > 0).mean()).collect().item()
    [found] = result.pairs.to_dicts()
    assert found["win_low"] < found["win_rate"] == pytest.approx(won)
    assert found["win_rate"] < found["win_high"] < found["win_low"] + 0.15
    units = result.run.deals.group_by("unit").agg(points=lead("score").sum(), deals=pl.len())
    residual = pl.col("points") - found["margin"] * pl.col("deals")
    error = units.select(residual.std() / pl.mean("deals")).collect().item() / math.sqrt(150)
    assert found["high"] - found["margin"] == pytest.approx(1.976 * error, rel=0.01)


def test_an_unfinished_match_is_half_a_win():
    result = compare("manzana", ["club", "random"], matches=2, rules={"target": "1M"}, seed=6)
    assert result.pairs["win_rate", "unfinished"].row(0) == (0.5, 4)


@pytest.mark.slow
def test_precision_is_met_by_every_interval_on_any_threads_and_after_a_stop(monkeypatch):
    asked = {"policies": FIELD, "precision": 60, "seed": 7}
    whole = compare("manzana", **asked, threads=1, out="whole")
    assert whole.precision_met
    reaches = pl.concat([t["high"] - t["low"] for t in (whole.pairs, whole.ranking)]) / 2
    assert 54 < reaches.max() <= 60
    small_shards(monkeypatch, 1500)
    with pytest.raises(KeyboardInterrupt):
        compare("manzana", **asked, threads=3, out="broken", progress=stop_after(2000))
    assert Comparison("broken").precision_met is False
    assert_frame_equal(Comparison(resume("broken")).ranking, whole.ranking, check_exact=True)
    assert_same_rows("whole", "broken")


def test_tallies_alone_give_the_same_answer():
    kept, tallied = (
        compare("manzana", FIELD[:2], precision=80, seed=8, summary_only=only)
        for only in (False, True)
    )
    for table in ("pairs", "ranking", "parts", "history"):
        assert_frame_equal(getattr(Comparison(tallied.run.path), table), getattr(kept, table))


def test_the_cap_is_stated_when_it_comes_first():
    done = simkit("compare", "manzana", "club", "greedy", "--precision", 1, "--deals", 500)
    assert "stopped at the cap of 500 pairs" in done.stdout


def test_discards_keeps_the_other_parts_and_takes_the_users_own(tmp_path):
    (tmp_path / "mine.py").write_text(LOWEST)
    result = compare("manzana", ["greedy", "mine.py"], discards=True, against="lowest", deals=60)
    assert set(result.policies) == {*discard_strategies(), "mine.py"}
    assert set(result.pairs["b"]) == {"lowest"}
    greedy = load_policy("greedy")
    for policy, _ in (cell.policies for cell in result.run.cells):
        assert (policy.take, policy.play) == (greedy.take, greedy.play)
    assert result.pairs.filter(a="mine.py")["margin"].item() == 0


def test_the_command_prints_json_and_its_deals_replay():
    words = ["compare", "manzana", *FIELD, "--matches", 30, "--seed", 9]
    data = json.loads(simkit(*words, "--out", "c", "--json").stdout)
    assert [(pair["a"], pair["b"]) for pair in data["pairs"]] == [
        ("club", "greedy"),
        ("club", "random"),
        ("greedy", "random"),
    ]
    assert all(p["win_low"] <= p["win_rate"] <= p["win_high"] for p in data["pairs"])
    assert data["ranking"][-1]["policy"] == "random"
    assert simkit(*words).stdout.startswith(data["verdict"])
    assert json.loads(simkit("resume", "c", "--json").stdout) == data
    assert simkit("replay", "c", "--deal", data["deals"] - 1).exit_code == 0


def test_a_wide_payoff_matrix_is_cut_into_blocks_that_fit():
    result = compare("manzana", [f"club:min_pile={n}" for n in range(1, 6)], deals=5, seed=1)

    def matrix(width):
        lines = result.text(width).partition("Payoffs")[2].partition("Each 95%")[0].splitlines()
        assert max(map(len, lines)) <= width
        rows = [line.split() for line in lines if "min_pile" in line]
        return len(rows), [[cell for row in rows[n::5] for cell in row[2:]] for n in range(5)]

    (lines, whole), (more_lines, joined) = matrix(200), matrix(36)
    assert more_lines > lines == 5
    assert joined == whole


def test_one_pair_has_no_bounds():
    data = json.loads(simkit("compare", "manzana", *FIELD, "--deals", 1, "--json").stdout)
    assert {pair["low"] for pair in data["pairs"]} == {None}
    assert {place["tier"] for place in data["ranking"]} == {1}
    assert simkit("compare", "manzana", *FIELD, "--deals", 1).exit_code == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("club", "two policies or more"),
        ("club --against club", "two policies or more"),
        ("club gredy", "did you mean greedy"),
        ("club greedy --precision 0", "precision must be"),
        ("club greedy --precision nan", "precision must be"),
        ("club greedy --precision 5 --matches 9", "with deals and not matches"),
        ("club " * 41, "at most 40 policies"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(words, cause, tmp_path):
    done = simkit("compare", "manzana", *words.split())
    assert done.exit_code == 2
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("change", [{"against": 7}, {"policies": ["a"]}, {"cap": "many"}])
def test_a_damaged_manifest_is_named(change):
    folder = compare("manzana", FIELD[:2], deals=5).run.path
    with edited_manifest(folder) as manifest:
        manifest["experiment"] |= change
    with pytest.raises(InputError, match="damaged"):
        Comparison(folder)


def test_a_verdict_says_that_no_match_ended(tmp_path):
    result = compare(
        "manzana", ["club", "random"], matches=2, rules={"target": 1_000_000}, out=tmp_path
    )
    assert result.verdict.startswith("There is no verdict on matches. No match ended")


def test_a_verdict_says_who_has_a_head_start(tmp_path):
    pair = {"policies": ["club", "club"], "matches": 60, "seed": 1}
    by_side = compare("manzana", **pair, totals=(4000, 0), out=tmp_path / "sides")
    assert "Side 0 started from 4,000 points" in by_side.verdict
    by_policy = compare("manzana", **pair, handicap=4000, out=tmp_path / "policy")
    assert by_policy.verdict.startswith("club beats club (2)")
    assert "with club starting from 4,000 points against 0" in by_policy.verdict
    starts = by_policy.run.deals.filter(index=0).select("leg", "total_0", "total_1").collect()
    assert set(starts.rows()) == {(0, 4000, 0), (1, 0, 4000)}
    assert Comparison(tmp_path / "policy").verdict == by_policy.verdict


def test_a_policy_that_captures_more_has_a_plus_for_captured_piles(tmp_path):
    parts = compare("manzana", ["club", "club:min_pile=60"], deals=300, seed=1, out=tmp_path).parts
    assert parts.filter(part="Captured piles")["low"].item() > 0
