"""`sides` and `turns` against deal logs, and the questions that are asked of them."""

import json
import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

import simkit
from logged_rows import dealt_facts
from run_tools import cli, small_shards, three_cells
from simkit import InputError
from simkit.cards import RANK_POINTS
from simkit.engine.pack.cardsets import wild_count
from simkit.notation.card_words import parse_card
from simkit.notation.logs.checking import tables_of
from simkit.notation.logs.reading import parse_log
from simkit.runs.playing.runner import play_run
from simkit.runs.reading.derived import table_columns
from simkit.store.columns import SIDE_COLUMNS
from simkit.view import THEM, US, View
from simkit_analysis import ask, table
from simkit_analysis.asking.question import TABLES
from simkit_cli.main import main

KEPT = Path(__file__).parents[2] / "format-1"


@pytest.fixture(scope="module", params=["matches", "samba"])
def run(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ask")
    with pytest.MonkeyPatch.context() as patch:
        small_shards(patch, 10)
        if request.param == "samba":
            return simkit.run("samba", ["club", "random"], deals=25, seed=1, out=folder)
        return play_run(three_cells(2, matches=True), folder)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return simkit.run("manzana", deals=3000, seed=1, out=tmp_path_factory.mktemp("plain"))


def test_sides_agree_with_the_logs(run):
    logs = list(simkit.replay(run, range(run.deal_count)))
    sides = run.sides.collect()
    assert sides.height == 2 * len(logs)
    for row in sides.to_dicts():
        log, side = logs[row["deal"]], row["side"]
        expected = {
            "policy": log["policies"][side],
            "score": log["scores"][side],
            "margin": log["scores"][side] - log["scores"][1 - side],
            "total": log["totals"][side],
            "moved_first": log["first"] % 2 == side,
            "went_out": log["end"] == "out" and log["turns"][-1]["seat"] % 2 == side,
            **dealt_facts(log, side),
        }
        assert {name: row[name] for name in expected} == expected


def test_turns_agree_with_the_logs(run):
    by_deal = run.turns.collect().partition_by("deal")
    for rows, log in zip(by_deal, simkit.replay(run, range(run.deal_count)), strict=True):
        tables = tables_of(parse_log(log))
        for row, turn, before in zip(rows.to_dicts(), log["turns"], tables, strict=False):
            played = [
                card for p in turn.get("plays", ()) for card in p.get("meld") or p.get("add", ())
            ]
            view = View(before.position.pointer)
            expected = {
                "seat": turn["seat"],
                "take": turn["take"],
                "discard": turn.get("discard"),
                "tabled_cards": len(played),
                "tabled_points": sum(RANK_POINTS[parse_card(card) // 4] for card in played),
                "tabled_wilds": sum(card == "JK" or card[0] == "2" for card in played),
                "wilds": wild_count(before.position.hand.ranks),
                "lead": view.table_score(US) - view.table_score(THEM),
                "goes_out": log["end"] == "out" and turn is log["turns"][-1],
                "pile_size": before.position.pile.size,
                "end": log["end"],
                "score": log["scores"][turn["seat"] % 2],
            }
            assert {name: row[name] for name in expected} == expected
            assert row["can_go_out"] == row["goes_out"] or row["policy"] == "random"
            assert row["can_capture"] or row["take"] != "pile"
            assert (row["discard_kind"] == "wild") == (
                turn.get("discard", "?")[0] == "2" or turn.get("discard") == "JK"
            )
        assert rows["turn"].to_list() == list(range(len(log["turns"])))


def test_a_folder_of_the_first_release_has_both_and_its_turns_need_trust():
    run = simkit.open_run(KEPT / "rows")
    assert run.sides.select(pl.sum("score")).collect().item() == 23480 + 19315
    with pytest.raises(InputError, match="--trust"):
        run.turns  # noqa: B018
    turns = ask(KEPT / "rows", "take = 'pile'", trust=True).rows.row(0, named=True)
    assert turns["value"] * turns["count"] == pytest.approx(28)


def test_an_answer_is_the_plain_mean_of_each_group(plain):
    answer = ask(plain, "score", by="dealt_wilds", where="end = 'out'")
    expected = plain.sides.filter(end="out").group_by("dealt_wilds").agg(pl.mean("score"), pl.len())
    expected = expected.sort("dealt_wilds").collect()
    assert answer.of == "sides"
    assert answer.rows["group", "count"].rows() == expected["dealt_wilds", "len"].rows()
    assert answer.rows["value"].to_list() == pytest.approx(expected["score"].to_list())
    small = answer.rows.filter("too_few")
    assert (small["low"].null_count(), len(answer.notes)) == (small.height, 1)
    assert small.height


def test_rows_of_one_deal_count_as_one_observation(plain):
    by_deal, by_side = (ask(plain, "turns", of=of).rows for of in ("deals", "sides"))
    assert by_side["count"].item() == 2 * by_deal["count"].item()
    assert by_side["low", "high"].row(0) == pytest.approx(by_deal["low", "high"].row(0))


def test_narrow_columns_do_not_overflow_and_missing_values_are_told(plain):
    cubes = plain.deals.select((pl.col("turns").cast(pl.Int64) ** 4).mean()).collect().item()
    assert ask(plain, "turns * turns * turns * turns").rows["value"].item() == pytest.approx(cubes)
    none = plain.sides.filter(captures=0).collect().height
    assert ask(plain, "captured_points / captures").left_out == none > 0


@pytest.mark.slow
def test_the_intervals_cover(tmp_path):
    """Each hundred deals of one run are a sample, and the whole run stands for the truth."""
    run = simkit.run("manzana", deals=20_000, seed=2, out=tmp_path)
    for expression in ("margin", "take = 'pile'", "pile_size"):
        question = {"of": "turns", "where": "hand_size > 4"}
        truth = ask(run, expression, **question).rows["value"].item()
        rows = ask(run, expression, **question, by="deal % 200").rows
        assert 0.9 <= ((rows["low"] <= truth) & (truth <= rows["high"])).mean() <= 0.99


def test_the_reports_starting_hands_are_what_ask_gives(plain):
    asked = ask(plain, "margin", by="dealt_wilds").rows.filter(pl.col("count") >= 30)
    reported = table("starting_hands", plain).filter(name="dealt_wilds")
    for column in ("value", "low"):
        assert reported[column].to_list() == pytest.approx(asked[column].to_list())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["scor"], "did you mean score"),
        (["end"], "Group by it"),
        (["max(turns)"], "on single rows"),
        (["turns", "--by", "deal"], "more than 200 groups"),
        (["turns", "--where", "turns"], "true or false"),
        (["turns", "--of", "hands"], "unknown table"),
        (["score_0", "--of", "sides"], "did you mean score"),
    ],
)
def test_a_bad_question_is_named(plain, words, cause):
    done = cli("ask", plain.path, *words)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


def test_two_folders_need_an_expression_and_a_folder_hides_no_column(plain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("other", "score"):
        Path(name).mkdir()
    for second in ("other", plain.path):
        result = cli("ask", plain.path, second)
        assert (result.exit_code, "The expression is missing" in result.stderr) == (2, True)
    assert cli("ask", plain.path, "score").exit_code == 0


def test_the_command_gives_json_and_a_chart(plain, tmp_path):
    folder = shutil.copytree(plain.path, tmp_path / "run")
    data = json.loads(
        cli("ask", folder, "clean > 0", "--by", "policy", "--report", "--json").stdout
    )
    (row,) = data["rows"]
    assert 0 < row["low"] < row["value"] < row["high"] < 1
    assert (row["group"], row["count"]) == ("blitz", 6000)
    assert Path(data["report"]).read_bytes().startswith(b"\x89PNG")
    assert "No row meets" in cli("ask", folder, "turns", "--where", "turns < 0", "--report").stdout


@pytest.mark.slow
def test_the_manual_runs_and_names_every_column(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runs, comparing, page, cards = (
        (KEPT.parents[1] / "docs" / f"{name}.md").read_text(encoding="utf-8")
        for name in ("runs", "comparing", "data", "cards")
    )
    asking = runs.partition("## Asking a question")[2].partition("## Replaying")[0]
    causes = comparing.partition("## Cause and association")[2].replace("base", "other")
    commands = re.findall(r"^simkit (.+)$", asking + causes, re.MULTILINE)
    assert len(commands) > 6
    for command in commands:
        words = shlex.split(re.sub(r"--deals \d+k", "--deals 300", command))
        assert CliRunner().invoke(main, words).exit_code == 0, command
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], {})
    assert "dealt_wilds" in capsys.readouterr().out
    assert {name for table in TABLES[1:] for name in table_columns(table)} - {*SIDE_COLUMNS} <= {
        *re.findall(r"`(\w+)`", page + cards)
    }


def test_two_policies_with_one_label_stay_two(tmp_path):
    run = simkit.run("manzana", ["A=club", "A=random"], deals=50, seed=1, out=tmp_path)
    rows = ask(run, "margin", by="policy").rows
    assert rows["group"].to_list() == ["A (1)", "A (2)"] == next(simkit.replay(run, 0))["policies"]
    assert rows["value"][0] == -rows["value"][1] > 0


@pytest.mark.parametrize(("stat", "exact"), [("mean", pl.mean), ("median", pl.median)])
def test_every_grouping_is_used(plain, stat, exact):
    by = ["end", "first_capture"]
    expected = plain.deals.group_by(by).agg(exact("turns")).sort(by, nulls_last=True).collect()
    rows = ask(plain, "turns", by=by, stat=stat).rows.unnest("group")
    assert rows[by].rows() == expected[by].rows()
    assert rows["value"].to_list() == pytest.approx(expected["turns"].to_list())


def test_the_command_gives_each_grouping_its_column(plain, tmp_path):
    words = "ask", plain.path, "score", "--by", "dealt_wilds", "--by", "went_out"
    assert cli(*words).stdout.splitlines()[1].split()[:3] == ["dealt_wilds", "went_out", "mean"]
    data = json.loads(cli(*words, "--json", "--out", tmp_path).stdout)
    assert [row["group"] for row in data["rows"][:2]] == [[0, False], [0, True]]
    assert "the side went out" in data["title"]
    saved = pl.read_csv(Path(data["report"]).with_suffix(".csv"))
    assert saved.columns[:3] == ["dealt_wilds", "went_out", "value"]


def test_a_heat_map_has_each_figure_in_its_own_cell(plain):
    answer = ask(plain, "score", by=["went_out", "least(dealt_wilds, 2)"])
    axes = answer.chart().axes[0]
    across, down = ([t.get_text() for t in a.get_ticklabels()] for a in (axes.xaxis, axes.yaxis))
    cells = {
        f"{across[x]}, {down[y]}": text.get_text()
        for text in axes.texts
        for x, y in [text.get_position()]
    }
    assert cells == {name: f"{each.value}\n{each.interval}" for name, each in answer.shown()}
