"""International and American Samba and Bolivia, through every door of the product."""

import json
from pathlib import Path

import polars as pl
import pytest

import simkit
from playing import FAMILY, assert_refereed, cell_of, logs_of
from run_tools import cli, rows
from simkit.env import ACTIONS, action_names, vector
from simkit.runs.workers.chunk import play_chunk
from simkit_analysis import ask, play, sweep, table, train

PLAYERS = ["greedy", "club", "expert"]
TOP_FITS_A_RUN = """
game = "{game}"
hand = "KS KD QC 9C 4D 6S"
our_melds = ["5H-7H", "A A A"]
their_melds = ["J J J J J"]
pile = "4C 9S QD 8H"
other_hands = [11, 11, 11]
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("game", "players"), FAMILY)
@pytest.mark.slow
def test_the_referee_confirms_every_player(game, players):
    for policy in ("random", *PLAYERS, "master"):
        assert_refereed(cell_of(game, players, policy), 60)
    assert_refereed(cell_of(game, players, "search:worlds=2"), 1)


@pytest.mark.parametrize("policy", PLAYERS)
def test_the_players_use_the_new_rules(policy):
    logs = [log for _, log in logs_of(cell_of("samba-international", 4, policy), 60)]
    assert sum(turn["take"] == "top" for log in logs for turn in log["turns"]) >= 3
    deals = play_chunk(cell_of("bolivia", 4, policy), 0, 1000)["deals"]
    assert 0.03 < deals["wild_canastas_0"].mean() < 1
    gone_out = deals.filter(pl.col("out_seat") % 2 == 0)
    assert len(gone_out) > 100
    assert gone_out["sambas_0"].min() == 1


def test_every_game_stores_the_columns_of_wild_melds():
    for game in ("samba", "bolivia"):
        run = simkit.run(game, deals=200, seed=1, out=game)
        assert (rows(game)["deals"]["wild_canastas_0"].sum() > 0) == (game == "bolivia")
        assert run.deals.select(pl.sum("wild_canastas_0") > 0).collect().item() == (game != "samba")
        assert table("wild_melds", run).is_empty() == (game == "samba")


@pytest.mark.slow
def test_a_sweep_may_switch_wild_melds_on():
    result = sweep("samba", {"wild_melds": "no,yes"}, "club", deals=300, seed=1, out="swept")
    made = result.run.deals.group_by("cell").agg(pl.sum("wild_melds_0")).sort("cell").collect()
    assert (made["wild_melds_0"] > 0).to_list() == [False, True]
    assert cli("report", "swept").exit_code == 0
    assert Path("swept/report/charts/wild_melds.png").exists()
    assert (ask("swept", "wild_canastas_0", by="cell").rows["value"] > 0).to_list() == [False, True]


def test_wild_melds_have_actions_after_the_usual_ones():
    names = action_names("bolivia")
    assert names[: len(ACTIONS)] == ACTIONS == action_names("samba-international")
    seen, _ = vector("bolivia", 2, "greedy").reset(seed=1)
    assert seen["action_mask"].shape == (2, len(names)) != (2, len(ACTIONS))


@pytest.mark.parametrize(
    ("game", "takes"),
    [
        ("samba", {"stock"}),
        ("samba-international", {"stock", "top"}),
        ("samba-american", {"stock", "pile"}),
    ],
)
@pytest.mark.slow
def test_advice_offers_the_takes_of_each_game(game, takes):
    Path("position.toml").write_text(TOP_FITS_A_RUN.format(game=game))
    answer = json.loads(
        cli("advise", "position.toml", "--worlds", 100, "--points", "--json").stdout
    )
    assert {turn["take"] for turn in answer["turns"]} == takes


@pytest.mark.slow
def test_a_file_that_knows_no_kinds_of_canasta_is_told_what_it_missed():
    Path("hasty.py").write_text(
        "from simkit.view import US\n"
        "def play(view):\n"
        "    if not view.open():\n"
        "        return\n"
        "    view.table_everything()\n"
        "    if view.canastas(US) >= view.rules.canastas_to_go_out:\n"
        "        for rank in view.ranks:\n"
        "            for meld in view.open_groups(US, rank):\n"
        "                if view.held(rank) and view.hand_size > 1:\n"
        "                    view.add_to_group(meld, 1)\n"
    )
    words = ("--policy", "hasty.py", "--deals", 2000, "--seed", 1, "--summary-only")
    assert cli("run", "samba-american", *words).exit_code == 0
    refused = cli("run", "bolivia", *words)
    assert refused.exit_code == 2
    assert "canastas_lacking" in refused.stderr


@pytest.mark.slow
def test_a_player_can_be_trained_and_played_against():
    train("bolivia", start="master", deals=300, check=20, seed=1, out="taught")
    told = []
    answers = iter(["draw", "quit"])
    play(
        "bolivia",
        against="taught",
        partner="taught",
        seed=1,
        ask=lambda _: next(answers),
        tell=told.append,
    )
    assert any("samba" in text and "to go out" in text for text in told)
    assert not any("not made for" in text for text in told)
