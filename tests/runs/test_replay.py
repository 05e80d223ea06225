"""`replay` finds stored deals, plays them again, and runs a folder's code only on trust."""

import json
import shutil

import polars as pl
import pytest

import simkit
from run_tools import DISCARD, assert_same_rows, cli, small_shards, three_cells
from simkit import InputError
from simkit.runs.playing.runner import play_run
from simkit.runs.workers import chunk


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        small_shards(patch, 10)
        return play_run(three_cells(3, matches=True), tmp_path_factory.mktemp("replay"))


def test_every_deal_of_every_cell_and_leg_comes_back_legal(run, tmp_path):
    replayed = cli("replay", run.path, "--deal", f"0-{run.deal_count - 1}", "--json").stdout
    (tmp_path / "logs.jsonl").write_text(replayed)
    scored = cli("score", tmp_path / "logs.jsonl", "--json").stdout
    stored = run.deals.collect().iter_rows(named=True)
    for row, *lines in zip(stored, replayed.splitlines(), scored.splitlines(), strict=True):
        log, verdict = map(json.loads, lines)
        assert verdict["legal"]
        assert verdict["scores"] == [row["score_0"], row["score_1"]]
        assert log["deal"] == row["deal"]
        assert log["policies"][row["leg"]] == "greedy"


@pytest.mark.parametrize(
    ("where", "condition"),
    [
        ("score_0 > 800", pl.col("score_0") > 800),
        ("end = 'out' AND index = 1", (pl.col("end") == "out") & (pl.col("index") == 1)),
        ("score_1 = least(score_0, score_1)", pl.col("score_1") <= pl.col("score_0")),
        ("table_points_0 * table_points_0 > 40000", pl.col("table_points_0") > 200),
    ],
)
def test_where_finds_the_deals(run, where, condition):
    expected = run.deals.filter(condition).collect()["deal"].to_list()
    assert 0 < len(expected) < run.deal_count
    assert [log["deal"] for log in simkit.replay(run, where=where, limit=3)] == expected[:3]


def test_transcripts_are_headed_and_no_match_is_said(run):
    shown = cli("replay", run.path, "--deal", "1-2").stdout
    assert shown.startswith("Deal 1: side 0 is greedy, side 1 is club\n")
    assert "\n\nDeal 2: " in shown
    nothing = cli("replay", run.path, "--where", "turns < 0", "--json")
    assert (nothing.exit_code, nothing.stdout) == (0, "")
    assert "No deal meets" in nothing.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--deal", "0-1M"], "no deal 1,000,000"),
        (["--deal", "5-2"], "ends before it starts"),
        (["--deal", "-1"], "from 0"),
        (["--where", "scor_0 > 1"], "did you mean score_0"),
        (["--where", "score_0 >"], "Can't use"),
        (["--where", "score_0"], "Can't use"),
        (["--where", "turns > 'many'"], "Can't use"),
        (["--where", "turns > 1", "--deal", "1"], "one of the two"),
        ([], "--deal or --where"),
    ],
)
def test_a_bad_choice_of_deals_is_named(run, arguments, cause):
    result = cli("replay", run.path, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_deal_that_comes_out_otherwise_is_refused(run, monkeypatch):
    log_deal = chunk.log_deal
    monkeypatch.setattr(chunk, "log_deal", lambda *place: log_deal(*place) | {"scores": [1, 2]})
    with pytest.raises(InputError, match=r"Deal 4 .* now gives .* 1 and 2"):
        list(simkit.replay(run, 4))


def test_a_damaged_file_is_blamed_and_not_the_condition(run, tmp_path):
    shutil.copytree(run.path, tmp_path / "run")
    file = min((tmp_path / "run" / "deals").iterdir())
    file.write_bytes(bytes(file.stat().st_size))
    with pytest.raises(InputError, match=f"is damaged: deals/{file.name}"):
        simkit.replay(tmp_path / "run", where="turns > 1")


def test_a_folders_code_runs_only_on_trust_and_only_unchanged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home, mark = tmp_path / "home", tmp_path / "mark"
    home.mkdir()
    (home / "mine.py").write_text(f"import marker\n{DISCARD}")
    (home / "marker.py").write_text("open('mark', 'w').close()\n")
    mine = {"policies": f"club:discard={home.name}/mine.py", "seed": 1, "compiled": False}
    simkit.run("manzana", deals=6, out="whole", **mine)
    simkit.run("manzana", deals=3, out="made", **mine)
    shutil.rmtree(home)
    mark.unlink()
    folder = (tmp_path / "made").rename(tmp_path / "received")
    assert str(tmp_path) not in (folder / "manifest.json").read_text()

    assert simkit.open_run(folder).deals.collect().height == 3
    for command in (["replay", folder, "--deal", 0], ["resume", folder, "--deals", 6]):
        refusal = cli(*command)
        assert refusal.exit_code == 2
        assert "mine.py" in refusal.stderr and "--trust" in refusal.stderr
    assert not mark.exists()

    assert cli("replay", folder, "--deal", 0, "--trust").exit_code == 0
    assert mark.exists()
    assert cli("resume", folder, "--deals", 6, "--trust").exit_code == 0
    assert_same_rows(folder, "whole")

    next(folder.rglob("marker.py")).write_text("")
    with pytest.raises(InputError, match=r"has changed since the run: .*marker\.py"):
        simkit.replay(folder, 0, trust=True)
    assert simkit.open_run(folder).complete
