"""The formats that came or grew with release 0.4.0 keep opening. Their files are never remade."""

import shutil
from pathlib import Path

import pytest

import simkit
from simkit.policies import load_policy
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import signature
from simkit_analysis import resume, resume_play
from simkit_analysis.kinds import record_in

KEPT = Path(__file__).with_name("formats-0.4")


@pytest.mark.parametrize(
    ("game", "played"),
    [
        ("manzana", "0a67fc783dcf0532"),
        ("samba", "48a9f52d97446fda"),
        ("bolivia", "c7dc0d8e607409a4"),
    ],
)
def test_a_card_with_every_fact_plays_as_it_did(game, played):
    rules = simkit.load_rules(game)
    card = load_policy(KEPT / "every-fact.toml", rules)
    assert signature(Cell(rules, (card, card), 0)) == played


def test_a_run_of_a_card_against_trained_tables_is_read_and_replays():
    run = simkit.open_run(KEPT / "run")
    assert run.deals.select("score_0", "score_1").sum().collect().row(0) == (2215, 8875)
    assert sum(log["scores"][1] for log in simkit.replay(run, range(8))) == 8875


@pytest.mark.slow
def test_trained_tables_play_as_they_did(tmp_path):
    training = resume(shutil.copytree(KEPT / "training", tmp_path / "training"))
    assert training.curve["margin"][-1] == -787.45
    sides = [load_policy(KEPT / name) for name in ("every-fact.toml", "training/trained.net")]
    run = simkit.run("manzana", sides, deals=8, seed=1, out=tmp_path / "run")
    assert run.deals.collect()["score_1"].sum() == 8875


@pytest.mark.slow
def test_a_stopped_training_of_tables_goes_on(tmp_path):
    shutil.unpack_archive(KEPT / "stopped-training.tar.xz", tmp_path)
    told = []
    curve = resume(tmp_path / "stopped-training", progress=lambda done, _: told.append(done)).curve
    assert (curve["deals"].to_list(), curve["margin"][0]) == ([512, 1024], -669.95)
    assert min(told) > 512


@pytest.mark.slow
def test_a_stopped_search_for_a_card_goes_on(tmp_path):
    folder = shutil.copytree(KEPT / "stopped-discovery", tmp_path / "discovery")
    before = record_in(folder).cards
    assert (len(before), before[-1][0]) == (10, ("discard", "dead and pile_size >= 8", 3))
    assert resume(folder).lines.height == 2
    assert record_in(folder).cards[:-1] == before


@pytest.mark.slow
def test_a_stopped_game_against_a_card_goes_on(tmp_path):
    folder, heard = shutil.copytree(KEPT / "stopped-game", tmp_path / "game"), []
    resume_play(folder, ask=lambda prompt: heard.append(prompt) or "quit", tell=heard.append)
    assert any(text.endswith("> ") and "discard" in text for text in heard)  # it had drawn
