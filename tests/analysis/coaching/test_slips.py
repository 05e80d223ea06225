"""`replay` and `review` give all that is good before a fault, and call each deal by its number."""

import json
from pathlib import Path

import pytest

from run_tools import cli
from simkit_analysis.report.position import card_symbols

SLIP = json.loads((Path(__file__).parents[2] / "cases/slip-in-turn-8.json").read_text())
GOOD = SLIP | {"turns": SLIP["turns"][:2]}
MISTYPED = SLIP | {"turns": [*SLIP["turns"][:8], {"seat": 0, "take": "stock", "discard": "1H"}]}
QUICK = "--worlds", 100, "--seed", 1


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file_of(*logs):
    lines = (log if isinstance(log, str) else json.dumps(log) for log in logs)
    Path("deals.json").write_text("\n".join(lines))
    return "deals.json"


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("log", [SLIP, MISTYPED])
@pytest.mark.parametrize(
    "words",
    [
        ["replay"],
        ["replay", "--json", "--limit", 1],
        ["replay", "--seat", 1],
        ["replay", "--seat", 0, "--json", "--deal", 0],
        pytest.param(["review", *QUICK, "--report"], marks=pytest.mark.slow),
        pytest.param(["review", *QUICK, "--seat", 1, "--json"], marks=pytest.mark.slow),
    ],
)
def test_the_good_turns_come_before_the_error(log, words):
    wanted = cli(*words, file_of(SLIP | {"turns": SLIP["turns"][:8]}))
    done = cli(*words, file_of(log))
    assert (wanted.exit_code, done.exit_code) == (0, 2)
    assert done.stdout == wanted.stdout != ""
    assert done.stderr.splitlines()[-1].startswith("Error: deals.json")
    assert "turn 8" in done.stderr


def test_a_seats_log_is_told_up_to_its_slip():
    (seen,) = lines_of(cli("replay", file_of(SLIP), "--seat", 0, "--json"))
    seen["turns"][5]["discard"] = "QS"  # which seat 0 holds
    done = cli("replay", file_of(seen), "--json")
    assert (done.exit_code, lines_of(done)[0]["turns"]) == (2, seen["turns"][:5])


@pytest.mark.slow
@pytest.mark.parametrize("bad", ['{"game": ', GOOD | {"game": "bridge"}, GOOD | {"stock": []}])
def test_the_page_is_written_for_the_deals_before_a_bad_one(bad):
    done = cli("review", file_of(GOOD, bad), *QUICK, "--report", "--json")
    (judged,) = lines_of(done)
    assert done.exit_code == 2
    played = json.dumps(card_symbols(judged["turns"][0]["played"]).split("; "))
    assert played in Path(judged["report"]).read_text()
    assert cli("review", file_of(bad), *QUICK, "--report", "--out", "none").exit_code == 2
    assert not Path("none").exists()


def test_a_bad_log_keeps_no_other_from_being_chosen():
    assert cli("replay", file_of(GOOD | {"game": "bridge"}, GOOD), "--deal", 1).exit_code == 0


@pytest.mark.slow
def test_a_log_keeps_its_number_and_is_still_chosen_by_its_place():
    file = file_of(GOOD | {"deal": 70}, GOOD | {"deal": "Tuesday"}, GOOD | {"deal": 90})

    def numbers(*words):
        return [line["deal"] for line in lines_of(cli(*words, file, "--json"))]

    assert numbers("replay") == numbers("review", *QUICK) == [70, 1, 90]
    assert numbers("replay", "--deal", 2) == numbers("replay", "--deal", 90) == [90]
    assert "is deal 90" in cli("replay", file, "--deal", 2).stderr
    assert "has no deal 80" in cli("replay", file, "--deal", 80).stderr
