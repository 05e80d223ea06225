"""What was released keeps working. The files in format-1 are never made again."""

import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import simkit
from json_keys import MARK, json_keys
from simkit.policies import load_policy, parameters_of
from simkit.runs.rows.tallies import FULL
from simkit_analysis import Comparison, Sweep, advise, write_report
from simkit_analysis.tuning.plan import SavedTuning
from surface import RELEASED, surface

KEPT = Path(__file__).with_name("format-1")


LINES = set(RELEASED.read_text(encoding="utf-8").splitlines())
KEYS = {line for line in LINES if MARK in line}


def test_every_released_name_and_flag_is_still_there():
    assert len(LINES - KEYS) > 500
    assert sorted(LINES - KEYS - set(surface())) == []


@pytest.mark.slow
def test_every_released_json_key_is_still_printed():
    assert len(KEYS) > 300
    assert sorted(KEYS - set(json_keys())) == []


def test_a_run_opens_with_its_rows():
    run = simkit.open_run(KEPT / "rows")
    deals = run.deals.collect()
    assert run.complete
    assert (run.cells[0].rules.game, run.cells[0].rules.jokers) == ("samba", 4)
    assert "def discard" in run.cells[0].policies[0].discard.sources["mine.py"]
    assert deals["deal"].to_list() == list(range(12))
    assert deals.select(pl.col("score_0", "score_1").sum()).row(0) == (23480, 19315)
    assert (run.melds.collect().height, run.captures.collect().height) == (216, 28)


def test_a_run_of_club_and_greedy_replays_to_the_same_log():
    log = json.loads((KEPT / "deal.jsonl").read_text(encoding="utf-8"))
    (again,) = simkit.replay(KEPT / "rows", 0, trust=True)
    assert {key: again[key] for key in log} == log
    assert simkit.check_deal(log).scores == tuple(log["scores"])


@pytest.mark.slow
def test_a_run_is_reported_from_rows_and_from_tallies(tmp_path):
    runs = [simkit.open_run(KEPT / name) for name in ("rows", "tallies")]
    from_rows, stored = (run.tallies(FULL)[0] for run in runs)
    starting_hands = pl.col("measure").str.contains("hands_")  # format 1 kept no tally of them
    assert_frame_equal(from_rows.filter(~starting_hands), stored)
    page = write_report(*runs, out=tmp_path)
    assert "club:discard=mine.py" in page.read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_comparison_and_a_sweep_are_read_and_reported(tmp_path):
    comparison, sweep = Comparison(KEPT / "comparison"), Sweep(KEPT / "sweep")
    assert comparison.pairs["margin"].to_list() == pytest.approx([25, 844.1026, 663.75])
    assert sweep.table.filter(measure="score")["value"].to_list() == [608.5, 417]
    page = write_report(comparison.run, sweep.run, out=tmp_path).read_text(encoding="utf-8")
    assert "Who is better" in page
    assert "What jokers changes" in page


def test_a_tuning_and_its_policy_are_read():
    assert parameters_of(load_policy(KEPT / "tuning/tuned.toml"))["min_pile"].value == 8
    record = SavedTuning.read(KEPT / "tuning")
    assert (record.plan.parameters, len(record.history)) == (("min_pile", "caution"), 2)


def test_a_rule_file_and_a_position_are_read():
    rules = simkit.load_rules(KEPT / "rules.toml")
    assert (rules.players, rules.jokers, rules.opening_points) == (2, 4, (50, 90))
    position = advise(KEPT / "position.toml", worlds=100, seed=1).position
    assert 'pile = "? ? 5S 3C 6S 8D 4D"' in position
    assert "totals = [1650, 2100]" in position
