"""The formats that came or grew with release 0.3.0 keep opening. Their files are never remade."""

import json
import shutil
from pathlib import Path

import pytest

import simkit
from run_tools import cli
from simkit.policies import load_policy
from simkit_analysis import Comparison, Sweep, advise, ask, resume_play, resume_training, review
from simkit_analysis.sitting.position_draft import PositionDraft
from simkit_analysis.sitting.record_draft import RecordDraft

KEPT = Path(__file__).with_name("formats-0.3")


def test_the_new_options_are_read():
    rules = simkit.load_rules(KEPT / "rules.toml")
    assert (rules.wild_bonus, rules.naturals_per_wild, rules.top_onto_run) == (2000, 2, True)


def test_a_run_with_wild_melds_is_read_and_replays():
    run = simkit.open_run(KEPT / "bolivia")
    assert run.deals.select("wild_canastas_0", "score_0").sum().collect().row(0) == (4, 28_745)
    assert run.melds.filter(kind="wild").collect().height == 8
    assert sum(log["scores"][0] for log in simkit.replay(run, range(6))) == 28_745


def test_labels_and_the_sums_of_luck_are_read_and_the_deals_come_again():
    pair = Comparison(KEPT / "luck").pairs.row(0, named=True)
    assert (pair["a"], pair["margin"], pair["deals_won"]) == ("Patient", 39.3125, 0.5)
    assert pair["spread"] == pytest.approx(1205.486)
    assert ask(KEPT / "luck", "margin", where="policy = 'Patient'").rows["value"][0] == 39.3125


def test_a_sweep_of_several_trainings_is_read():
    sweep = Sweep(KEPT / "retrained")
    assert sweep.table.filter(measure="score")["value"].item() == pytest.approx(331.5833)
    noise = sweep.training_noise.filter(measure="closure_rate")["noise"].item()
    assert noise == pytest.approx(0.08165, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "scores"), [("wild-melds", (5515, 4145)), ("top-onto-run", (1465, 1665))]
)
def test_logs_with_the_new_plays_are_scored(name, scores):
    assert simkit.check_deal(json.loads((KEPT / f"{name}.jsonl").read_bytes())).scores == scores


@pytest.mark.slow
def test_a_network_of_format_2_is_read_and_plays(tmp_path):
    training = resume_training(shutil.copytree(KEPT / "training", tmp_path / "training"))
    assert round(training.curve["margin"].item()) == -737
    policy = load_policy(KEPT / "training/trained.net")
    assert policy.discard.name == "grandmaster"
    assert simkit.run("manzana", policy, deals=5, out=tmp_path / "run").deal_count == 5


@pytest.mark.slow
def test_typed_records_and_a_log_with_a_forgotten_card_are_read():
    told = json.loads(cli("replay", KEPT / "record.txt", "--json").stdout)
    assert (told["game"], told["seat"], told["scores"]) == ("bolivia", 2, [4830, 3565])
    typed, logged = (
        next(iter(review(KEPT / name, worlds=100, seed=1)))
        for name in ("kitchen-table.txt", "forgotten.jsonl")
    )
    assert len(typed.turns) == len(logged.turns) == 3


@pytest.mark.slow
def test_a_half_remembered_position_is_advised():
    assert advise(KEPT / "position-half-remembered.toml", worlds=100, seed=1).turns


def test_the_tables_drafts_are_read_whole():
    position = PositionDraft.read((KEPT / "position-draft/position.toml").read_text("utf-8"))
    assert 'hand = "8 8 K K 5"\npile = "J"\npile_size = "2"' in position.text
    record = (KEPT / "record-draft/record.txt").read_text("utf-8")
    assert RecordDraft.read(record).text == record


@pytest.mark.slow
def test_a_stopped_game_of_bolivia_goes_on(tmp_path):
    folder, heard = shutil.copytree(KEPT / "stopped-game", tmp_path / "game"), []
    resume_play(folder, ask=lambda prompt: heard.append(prompt) or "quit", tell=heard.append)
    assert any(text.endswith("> ") and "discard" in text for text in heard)  # it had drawn
