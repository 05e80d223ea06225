"""`simkit tune`: the search on a known landscape, and on real play."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from playing import cell_of
from run_tools import stop_after
from simkit import InputError
from simkit.policies import load_policy, parameters_of
from simkit_analysis import compare, resume_tuning, tune
from simkit_analysis.comparing import pairings
from simkit_analysis.tuning import generations as tuning
from simkit_analysis.tuning.evolution import Axis, Evolution
from simkit_cli.main import main

QUICK = {"deals": 100, "generations": 4, "population": 4, "check": 200, "seed": 1}
WASTEFUL = """
from simkit.view import is_natural, rank_of

def discard(view, card, pairs=0.2):
    return pairs * view.held(rank_of(card)) if is_natural(card) else -9.0
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_search_finds_a_noisy_peak_over_many_ranges_of_any_size():
    rng = np.random.default_rng(0)
    axes = {f"p{n}": Axis(float, 0, 10.0 ** (n % 7 - 3)) for n in range(48)}
    axes |= {"whole": Axis(int, 1, 9), "switch": Axis(bool, 0, 1)}
    peak = {name: 0.3 * axis.high for name, axis in axes.items()} | {"whole": 7, "switch": True}

    def height(settings):
        assert all(axes[name].low <= value <= axes[name].high for name, value in settings.items())
        return -sum(((settings[name] - peak[name]) / axes[name].high) ** 2 for name in axes)

    start = {name: axis.kind(axis.low) for name, axis in axes.items()}
    search = Evolution(axes, start, step=0.15, population=30, seed=1)
    for _ in range(60):
        search.advance(lambda tried: [height(one) + rng.normal(0, 0.1) for one in tried])
    assert height(search.best()) > height(start) / 20
    assert search.best()["switch"] is True


@pytest.mark.parametrize("axis", [Axis(int, -2, 3), Axis(bool, 0, 1)])
def test_every_whole_value_has_its_own_place(axis):
    values = range(axis.low, axis.high + 1)
    assert [axis.value(axis.position(value)) for value in values] == list(values)
    assert (axis.value(0), axis.value(1)) == (axis.low, axis.high)


@pytest.mark.slow
def test_a_poor_parameter_is_mended_and_the_gain_comes_from_fresh_cards(monkeypatch):
    seeds, play_pairings = [], tuning.play_pairings

    def watched(cells, *others, **named):
        [seed] = {cell.seed for cell in cells}
        seeds.append(seed)
        return play_pairings(cells, *others, **named)

    monkeypatch.setattr(tuning, "play_pairings", watched)
    poor = "club:min_pile=12"
    result = tune(
        "manzana", poor, against="club", only="min_*pile", deals=200, generations=6, seed=2
    )
    assert len(set(seeds)) == 7
    assert seeds[-1] == result.check_seed
    assert result.after["min_pile"] < 8
    assert result.gain.low > 0
    saved = parameters_of(load_policy(result.file))
    assert {name: p.value for name, p in saved.items()} == {
        name: p.value for name, p in parameters_of(load_policy(poor)).items()
    } | result.after
    again = compare(
        "manzana", [poor, str(result.file)], against="club", deals=5000, seed=result.check_seed
    )
    assert again.pairs["margin"].diff()[1] == pytest.approx(result.gain.value)


@pytest.mark.parametrize("matches", [False, True])
def test_small_pairings_have_the_sums_that_the_runner_gives(matches, monkeypatch):
    cell = replace(cell_of("manzana", one="club", other="greedy"), legs=2, matches=matches)
    (quick,) = pairings.play_pairings([cell], 300, 1)
    monkeypatch.setattr(pairings, "FEW_UNITS", 0)
    (usual,) = pairings.play_pairings([cell], 300, 1)
    assert quick.agrees_with(usual)
    one, other = (sums.wins() if matches else sums.margin() for sums in (quick, usual))
    assert one.interval() == other.interval()
    assert np.array_equal(one.bundles, other.bundles)


@pytest.mark.slow
def test_a_stopped_tuning_ends_as_an_unbroken_one():
    whole = tune("manzana", "club", **QUICK, out="whole", threads=1)
    with pytest.raises(KeyboardInterrupt, match="simkit resume broken"):
        tune("manzana", "club", **QUICK, out="broken", progress=stop_after(2000))
    assert len(json.loads(Path("broken/tuning.json").read_text())["history"]) == 2
    data = json.loads(CliRunner().invoke(main, ["resume", "broken", "--json"]).stdout)
    assert (data["after"], data["gain"]) == (whole.after, whole.gain.value)
    assert Path("broken/tuned.toml").read_text() == whole.file.read_text()


@pytest.mark.slow
def test_a_tuning_of_an_earlier_release_goes_on_as_it_did_then():
    folder = shutil.copytree(Path(__file__).parents[2] / "format-1/tuning", Path("old"))
    whole = json.loads((folder / "tuning.json").read_text())
    (folder / "tuning.json").write_text(json.dumps(whole | {"history": [], "complete": False}))
    assert resume_tuning(folder).after["min_pile"] == 8
    again = json.loads((folder / "tuning.json").read_text())
    for now, then in zip(again["history"], whole["history"], strict=True):
        assert now["scores"] == then["scores"]


@pytest.mark.slow
def test_a_users_parameter_is_tuned_and_resumed_only_with_trust():
    Path("mine.py").write_text(WASTEFUL)
    result = tune("manzana", "mine.py", only=["pairs"], **QUICK | {"population": 8}, out="mine")
    assert result.after["pairs"] < 0
    assert load_policy(result.file, trust=True).discard.parameters == result.after
    with pytest.raises(InputError, match="--trust"):
        resume_tuning("mine")
    assert resume_tuning("mine", trust=True).gain == result.gain


@pytest.mark.slow
def test_matches_are_tuned_for_the_win_rate_and_progress_is_shown():
    words = "tune manzana club:min_pile=12 --only min_pile --matches 20 --generations 4 --seed 3"
    done = CliRunner().invoke(main, [*words.split(), "--check", "200"])
    assert "Generation 4 of 4" in done.stderr
    assert done.stdout.startswith("The tuned policy is better than club:min_pile=12")
    assert "of matches" in done.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("random", "no parameters"),
        ("club --only min_pole", "did you mean min_pile"),
        ("club --population 3", "population must be"),
        ("club --generations 1M", "generations must be"),
        ("club --step nan", "step must be"),
        ("club --out best.toml", "names a folder"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(words, cause, tmp_path):
    done = CliRunner().invoke(main, ["tune", "manzana", *words.split()])
    assert done.exit_code == 2
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"population":4', '"population":5', "damaged"),
        ('"history":[', '"history":', "damaged"),
        ('"format":1', '"format":2', "format 1"),
        ('"signatures":["', '"signatures":["x', "has changed"),
    ],
)
@pytest.mark.slow
def test_a_record_that_cannot_be_gone_on_with_is_named(old, new, cause):
    record = tune("manzana", "club", **QUICK | {"generations": 1}).file.with_name("tuning.json")
    record.write_text(record.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        resume_tuning(record.parent)


@pytest.mark.slow
def test_what_is_saved_is_what_was_measured_whatever_becomes_of_the_file():
    Path("mine.py").write_text(WASTEFUL)
    with pytest.raises(KeyboardInterrupt):
        tune("manzana", "mine.py", only=["pairs"], **QUICK, out="t", progress=stop_after(1000))
    Path("mine.py").write_text("def discard(view, card, pairs=0.0):\n    return -card\n")
    saved = load_policy(resume_tuning("t", trust=True).file, trust=True)
    assert saved.discard.sources == {"mine.py": WASTEFUL}


@pytest.mark.slow
def test_a_parameter_that_changes_no_deal_keeps_its_value():
    Path("mine.py").write_text(WASTEFUL.replace("pairs=0.2", "pairs=0.2, idle=1.5, count=7"))
    result = tune("manzana", "mine.py", only=["pairs,idle,count"], **QUICK | {"population": 8})
    assert result.after["pairs"] < 0
    assert (result.after["idle"], result.after["count"]) == (1.5, 7)
    assert load_policy(result.file, trust=True).discard.parameters == result.after
    assert "idle" in result.notes[-1]
