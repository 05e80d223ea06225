"""Terminals and file names that are not as ours are."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from run_tools import ENV, cli
from simkit import load_rules

CASES = Path(__file__).parents[1] / "cases"
RUN = [sys.executable, "-m", "simkit_cli", "run", "manzana", "--deals", "300", "--seed", "1"]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
def test_a_figure_keeps_its_sign_in_any_encoding(encoding, tmp_path):
    words = [*RUN, "--policy", "random", "--policy", "club"]
    done = subprocess.run(
        words, env=ENV | {"PYTHONIOENCODING": encoding}, cwd=tmp_path, capture_output=True
    )
    margin = next(line for line in done.stdout.decode(encoding).splitlines() if "margin" in line)
    assert (" -" in margin, b"?" in done.stdout) == (True, False)


@pytest.mark.posix
@pytest.mark.slow
def test_a_closed_standard_error_stops_nothing(tmp_path):
    closed = {"preexec_fn": lambda: os.close(2), "stdout": subprocess.PIPE}
    done = subprocess.run([*RUN, "--json"], env=ENV, cwd=tmp_path, **closed)
    assert (done.returncode, json.loads(done.stdout)["deals"]) == (0, 300)


@pytest.mark.posix
def test_a_folder_whose_name_is_not_text_is_refused_before_play(tmp_path):
    done = cli("run", "manzana", "--json", "--out", tmp_path / os.fsdecode(b"la\xe8in"))
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "not text" in done.stderr


def test_a_buried_card_is_not_said_to_be_missing():
    reason = json.loads(cli("score", CASES / "buried-card.json", "--json").stdout)["reason"]
    assert "buried" in reason and "70 points of 90" in reason


@pytest.mark.parametrize("case", ["american-two-wilds", "american-wild-on-canasta"])
def test_the_american_example_forbids_what_its_preset_allows(case, tmp_path):
    log = json.loads((CASES / f"{case}.json").read_text()) | {"game": "samba-american"}
    club = load_rules(CASES.parents[1] / "examples/american-samba.toml").changes()
    for rules, illegal_turn in (({}, 1), (club, 0)):  # the log stops after its one turn
        (tmp_path / "log.json").write_text(json.dumps(log | {"rules": rules}))
        verdict = json.loads(cli("score", tmp_path / "log.json", "--json").stdout)
        assert verdict["turn"] == illegal_turn
