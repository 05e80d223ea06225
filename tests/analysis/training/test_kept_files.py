"""The folders of trainings and tunings: edits are kept, damage is named, and they name policies."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from run_tools import cli, stop_after
from simkit import InputError, load_rules
from simkit.policies import load_policy, parameters_of
from simkit_analysis import resume_training, resume_tuning, tune
from simkit_analysis.training import train
from simkit_analysis.training.train import plan_for

TESTS = Path(__file__).parents[2]
TRAINING, TUNING = TESTS / "formats-0.2/training", TESTS / "format-1/tuning"
QUICK = {"deals": 20, "generations": 4, "population": 4, "check": 20, "seed": 1}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(file):
    file.write_bytes(edited := file.read_bytes() + b"# mine\n")
    return edited


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kept", "resume", "name"),
    [(TRAINING, resume_training, "trained"), (TUNING, resume_tuning, "tuned")],
)
def test_an_edit_to_a_finished_policy_is_kept(kept, resume, name):
    folder = shutil.copytree(kept, Path("t"))
    file = resume(folder).file
    assert file == folder / f"{name}.toml"
    unedited, edited = file.read_bytes(), edit(file)
    assert f"{name}-2.toml" in cli("resume", folder).stderr
    assert resume(folder).file.read_bytes() == unedited
    assert (file.read_bytes(), len(list(folder.glob("*.toml")))) == (edited, 2)


@pytest.mark.slow
def test_edits_are_kept_while_it_runs_and_while_it_is_stopped():
    whole = tune("manzana", "club", **QUICK, out="whole")
    with pytest.raises(KeyboardInterrupt):
        tune("manzana", "club", **QUICK, out="t", progress=stop_after(200))
    edited = {Path("t/tuned.toml"): edit(Path("t/tuned.toml"))}

    def meddle(done, wanted):
        if (file := Path("t/tuned-2.toml")).exists() and file not in edited:
            edited[file] = edit(file)

    result = resume_tuning("t", progress=meddle)
    assert (result.file.name, result.file.read_text()) == ("tuned-3.toml", whole.file.read_text())
    assert all(file.read_bytes() == data for file, data in edited.items())


@pytest.mark.slow
def test_an_edit_to_a_tunings_copy_of_a_users_file_is_kept():
    Path("mine.py").write_text("def discard(view, card, pairs=1.0):\n    return pairs * card\n")
    tune("manzana", "mine.py", **QUICK | {"generations": 1}, out="t")
    edited = edit(copy := next(Path("t/policies").glob("*/mine.py")))
    with pytest.raises(InputError, match=r"mine\.py has been edited"):
        resume_tuning("t", trust=True)
    assert copy.read_bytes() == edited


def test_a_folder_stands_for_its_policy_but_not_for_a_built_in_one():
    rules = load_rules("manzana")
    start = plan_for(rules, str(TRAINING), [], 512, None, 1).start
    assert start.network == load_policy(TRAINING / "trained.toml").network
    assert parameters_of(load_policy(f"{TUNING}:caution=0"))["min_pile"].value == 8
    shutil.copytree(TUNING, "club")
    assert parameters_of(load_policy("club"))["min_pile"].value == 3
    with pytest.raises(InputError, match=r"has no trained\.toml, tuned\.toml or card\.toml"):
        load_policy(TESTS)


def league_of(value, past):
    state = {"rows": np.full((2, 2), value, np.float32)}
    return SimpleNamespace(learner=SimpleNamespace(state=state), past=past)


@pytest.mark.slow
def test_any_damaged_byte_of_a_state_is_named_or_harmless(monkeypatch):
    monkeypatch.setattr(train, "decode", len)  # small stand-ins keep the file short
    sound, file = train._state_of(league_of(1, [b"new", b"old"]), 2), Path("state.npz")
    messages = []
    for place in range(len(sound)):
        for flipped in (12, 128):
            file.write_bytes(sound[:place] + bytes([sound[place] ^ flipped]) + sound[place + 1 :])
            try:
                done = train._restore(league := league_of(0, []), file, 9)
            except InputError as error:
                messages.append(str(error))
            else:
                assert (done, league.past) == (2, [b"new", b"old"])
                assert league.learner.state["rows"].tolist() == [[1, 1], [1, 1]]
    assert all(message.startswith("state.npz is damaged") for message in messages)
    assert any("compression" in message for message in messages)


@pytest.mark.parametrize(
    ("value", "past", "cause"),
    [(np.nan, [b""], "no number"), (1, [b"x"], "not a network"), (1, [], "past_0")],
)
def test_a_sound_archive_with_wrong_contents_is_named(value, past, cause):
    data = train._state_of(league_of(value, past), 1)
    Path("state.npz").write_bytes(data)
    with pytest.raises(InputError, match=rf"state\.npz is damaged.*{cause}"):
        train._restore(league_of(0, []), Path("state.npz"), 9)
