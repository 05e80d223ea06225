"""The option `joins`, and the files that were stored before the presets set it."""

import json
import shutil
from pathlib import Path

import pytest

import simkit
from playing import assert_refereed, cell_of, logs_of
from referee import judge
from run_tools import cli
from simkit.policies import load_policy
from simkit.runs.workers.chunk import play_chunk
from simkit_analysis import advise, resume_play, resume_training

KEPT = Path(__file__).with_name("formats-0.3") / "joins"
TWO_RUNS = """
game = "samba-international"
hand = "8D 5C 5S JC KS KH 6C"
drawn = true
our_melds = ["5D 6D 7D", "9D 10D JD", "AS AS AH"]
their_melds = ["QS QS QC QH JK"]
pile = "4C 9S"
other_hands = [13, 12, 13]
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "policy", ["random", "greedy", "club", "expert", "blitz", "master", "grandmaster"]
)
@pytest.mark.slow
def test_every_player_makes_only_the_joins_that_are_allowed(policy):
    kinds = {}
    for joins in ("all", "groups", "none"):
        cell = cell_of("samba", 2, policy, options={"joins": joins})
        assert_refereed(cell, 15)
        melds = play_chunk(cell, 0, 500)["melds"]
        kinds[joins] = set(melds.filter(melds["joins"] > 0)["kind"])
    assert "run" in kinds["all"]
    assert kinds["groups"] <= {"group"}
    assert kinds["none"] == set()


@pytest.mark.parametrize(
    ("joins", "reason"),
    [(None, None), ("groups", "runs can't be joined"), ("none", "melds can't be joined")],
)
def test_a_log_that_does_not_name_the_option_allows_every_join(joins, reason):
    log = json.loads((KEPT / "deal.jsonl").read_bytes())
    log["rules"] |= {"joins": joins} if joins else {}
    verdict = simkit.check_deal(log)
    assert verdict.legal == judge(log).legal == (not reason)
    assert reason in verdict.reason if reason else verdict.scores == (3260, 130)


def test_new_logs_and_records_name_it_unless_it_is_all():
    for game, named in (("samba", {}), ("bolivia", {"joins": "groups"})):
        ((_, log),) = logs_of(cell_of(game), 1)
        assert log["rules"] == named
    Path("deal.jsonl").write_text(json.dumps(log))
    Path("deal.txt").write_text(cli("replay", "deal.jsonl", "--seat", 0, "--record").stdout)
    assert json.loads(cli("replay", "deal.txt", "--json").stdout)["rules"] == named


def test_an_old_run_replays_and_goes_on_and_its_command_still_gives_it():
    run = simkit.resume(shutil.copytree(KEPT / "run", "old"), deals=12)
    assert "--rule joins=all" in run.manifest.command
    fresh = simkit.run(
        "samba-international",
        "club",
        players=2,
        rules={"joins": "all"},
        deals=12,
        seed=3,
        out="new",
    )
    logs = list(simkit.replay(run, range(12)))
    assert logs == list(simkit.replay(fresh, range(12)))
    assert logs[2]["turns"] == json.loads((KEPT / "deal.jsonl").read_bytes())["turns"]


@pytest.mark.parametrize("first_line", ["format 1\n", ""])
def test_an_old_record_with_a_join_is_read_whole(first_line):
    text = (KEPT / "record.txt").read_text(encoding="utf-8")
    Path("record.txt").write_text(text.replace("format 1\n", first_line))
    told = json.loads(cli("replay", "record.txt", "--json").stdout)
    assert (told["scores"], told["rules"]) == ([3260, 130], {"joins": "all"})


def test_an_old_game_with_a_join_goes_on():
    heard = []
    resume_play(shutil.copytree(KEPT / "game", "game"), ask=lambda _: "quit", tell=heard.append)
    assert "Stopped" in heard[-1]


@pytest.mark.slow
def test_an_old_training_goes_on_under_its_own_rules():
    training = resume_training(shutil.copytree(KEPT / "training", "training"))
    assert load_policy(training.file).network.rules == {"joins": "all"}


@pytest.mark.parametrize(("first_line", "joins"), [("", False), ("format = 1", True)])
@pytest.mark.slow
def test_advice_joins_two_runs_only_where_that_is_allowed(first_line, joins):
    Path("position.toml").write_text(first_line + TWO_RUNS)
    advice = advise("position.toml", worlds=100, seed=1, points=True)
    assert any("join" in turn.text for turn in advice.turns) == joins
    assert not any("not made for" in note for note in advice.notes)


@pytest.mark.parametrize(("game", "players"), [("samba-american", 2), ("bolivia", 4)])
def test_grandmaster_keeps_its_released_network_where_runs_may_be_joined(game, players):
    now, then = (
        load_policy("grandmaster", simkit.load_rules(game, players, changes)).network
        for changes in ({}, {"joins": "all"})
    )
    assert (now.rules, then.rules) == ({"joins": "groups"}, {})
