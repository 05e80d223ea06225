"""`simkit train`, and sweeps that retrain."""

import json
import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import simkit
from run_tools import DISCARD, ROOT, cli, contents, stop_after
from simkit import InputError, PolicyError, load_rules
from simkit.policies import load_policy
from simkit_analysis import Sweep, compare, resume, resume_training, sweep, train, write_report
from simkit_analysis.sweeping import retraining

QUICK = {"deals": 1500, "check": 50, "seed": 3}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def network(folder):
    return Path(folder, "trained.net").read_bytes()


@pytest.mark.slow
def test_it_learns_from_nothing_to_beat_expert():
    words = "train manzana --deals 40k --check 1000 --seed 1 --out t --json"
    done = json.loads(cli(*words.split()).stdout)
    (result,) = done["opponents"]
    assert done["verdict"].startswith("On fresh cards the trained player beats expert")
    assert done["curve"][0]["margin"] < result["low"]
    assert Path(done["chart"]).read_bytes().startswith(b"\x89PNG")
    again = compare("manzana", [done["file"], "expert"], deals=1000, seed=done["check_seed"])
    assert again.pairs["margin"][0] == pytest.approx(result["margin"])


@pytest.mark.slow
def test_threads_and_stops_change_nothing_but_the_seed_does():
    whole = train("manzana", **QUICK, out="whole", threads=1)
    with pytest.raises(KeyboardInterrupt, match="simkit resume broken"):
        train("manzana", **QUICK, out="broken", threads=3, progress=stop_after(1100))
    assert load_policy("broken/trained.toml").network != whole.policy.network
    assert json.loads(cli("resume", "broken", "--json").stdout)["verdict"] == whole.verdict
    assert network("broken") == network("whole")
    assert resume_training("whole").curve.equals(whole.curve)
    train("manzana", **QUICK | {"seed": 4}, out="other")
    assert network("other") != network("whole")


@pytest.mark.slow
def test_a_damaged_state_is_named():
    with pytest.raises(KeyboardInterrupt):
        train("manzana", **QUICK, out="t", progress=stop_after(1000))
    state = Path("t/state.npz")
    state.write_bytes(state.read_bytes()[:-5000])
    with pytest.raises(InputError, match=r"state\.npz is damaged"):
        resume_training("t")


@pytest.mark.slow
def test_it_adapts_to_house_rules_against_a_users_policy():
    Path("mine.py").write_text(DISCARD)
    result = train(
        "manzana",
        start="master",
        against="mine.py",
        rules={"decks": 2},
        width=128,
        **QUICK,
        out="t",
    )
    assert result.opponents["opponent"].to_list() == ["mine.py", "master"]
    assert result.opponents["low"][0] > 0
    assert load_policy(result.file, load_rules("manzana")).network.rules == {"decks": 2}
    with pytest.raises(InputError, match="--trust"):
        resume_training("t")
    Path("mine.py").unlink()
    assert resume_training("t", trust=True).verdict == result.verdict


def test_an_opponent_that_fails_is_named():
    Path("bad.py").write_text("def discard(view):\n    return 0\n")
    with pytest.raises(PolicyError, match=r"bad\.py failed.*not in the hand"):
        train("manzana", against="bad.py", **QUICK)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--from club", "no network to start from"),
        ("--width 100", "must be 64, 128, 192 or 256"),
        ("--against nobody", "unknown policy"),
        ("--out best.toml", "names a folder"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(words, cause, tmp_path):
    done = cli("train", "manzana", *words.split())
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in done.stderr


@pytest.mark.slow
def test_a_retrained_sweep_sees_a_bonus_that_the_player_was_not_made_for():
    result = sweep("manzana", {"dirty_bonus": [0, 3000]}, retrain=8000, deals=4000, seed=1, out="s")
    clean = result.table.filter(measure="clean_points")
    assert clean["high"][1] < clean["low"][0]
    (noise,) = result.training_noise.filter(measure="clean_points").to_dicts()
    assert 0 < noise["low"] < noise["noise"] < noise["span"]
    assert [cell.policies[0].network.rules for cell in result.run.cells] == [
        {"dirty_bonus": 0},
        {"dirty_bonus": 3000},
    ]
    page = write_report(result.run).read_text(encoding="utf-8")
    assert "between two trainings" in page
    assert "not made for these rules" not in page


@pytest.mark.slow
def test_a_retrained_sweep_that_is_stopped_and_then_extended_equals_a_fresh_one(monkeypatch):
    asked = {"game": "manzana", "vary": {"clean_bonus": [500, 2000]}, "retrain": 256, "seed": 1}
    fresh = sweep(**asked, deals=200, out="fresh")
    begun, begin = [], retraining.stage_ready

    def stopping_at_the_third(plan, pool):
        begun.append(plan)
        if len(begun) == 3:
            raise KeyboardInterrupt
        return begin(plan, pool)

    monkeypatch.setattr(retraining, "stage_ready", stopping_at_the_third)
    with pytest.raises(KeyboardInterrupt, match="simkit resume s"):
        sweep(**asked, deals=100, out="s")
    with pytest.raises(InputError, match=r"simkit_analysis\.resume"):
        simkit.resume("s")
    assert resume(shutil.move("s", "moved")).deal_count == 200
    assert_frame_equal(Sweep(resume("moved", deals=200)).table, fresh.table)
    assert_frame_equal(Sweep("moved").training_noise, fresh.training_noise)
    assert len(begun) == 5  # only the stopped training was begun again


def test_a_sweep_that_lacks_its_further_networks_is_not_extended():
    folder = Path(shutil.copytree(ROOT / "tests/formats-0.2/retrained", "old"))
    before = contents(folder)
    with pytest.raises(InputError, match="only the first training's networks"):
        resume(folder, deals=1000)
    assert contents(folder) == before


def test_retraining_needs_a_player_that_learns():
    with pytest.raises(InputError, match="--policy master"):
        sweep("manzana", {"jokers": [0]}, "club", retrain=10)
