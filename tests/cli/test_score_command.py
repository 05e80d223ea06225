import json
from pathlib import Path

from click.testing import CliRunner

from simkit_cli.main import main

CASES = Path(__file__).parents[1] / "cases"
LOG = json.loads((CASES / "legal.jsonl").read_text().splitlines()[0])


def score(*arguments, text=None):
    return CliRunner().invoke(main, ["score", *arguments], input=text, catch_exceptions=False)


def test_a_line_for_each_deal_and_a_status_for_all():
    legal, illegal = (score(str(CASES / f"{n}.jsonl"), "--json") for n in ("legal", "illegal"))
    assert (legal.exit_code, illegal.exit_code) == (0, 1)
    assert json.loads(legal.stdout.splitlines()[0]) == {
        "legal": True,
        "end": LOG["end"],
        "scores": LOG["scores"],
    }
    assert list(json.loads(illegal.stdout.splitlines()[0])) == ["legal", "turn", "reason"]
    assert len(illegal.stdout.splitlines()) == 91


def test_faults_name_the_turn_and_the_card():
    turns = [LOG["turns"][0], LOG["turns"][1] | {"discard": "4C"}]
    faults = {
        "illegal at turn 1: 4C is not in the hand": {"turns": turns},
        "illegal at turn 1: the log stops": {"turns": turns[:1]},
        "at turn 0: it is seat 0's turn": {"turns": [turns[0] | {"seat": 10**30}]},
        "at turn 0: the side has no meld": {
            "turns": [turns[0] | {"plays": [{"join": -1, "to": 10**30}]}]
        },
        "illegal: the scores are [-470, -65]": {"scores": [0, 0]},
        "illegal: the game has 2 of JK, and the log has 502": {
            "stock": LOG["stock"] + ["JK"] * 500
        },
    }
    for message, change in faults.items():
        result = score("-", text=json.dumps(LOG | change))
        assert (result.exit_code, message in result.stdout) == (1, True), result.stdout


def test_a_malformed_log_gets_its_line():
    result = score("-", text=json.dumps(LOG) + "\n\n" + json.dumps(LOG | {"pile": ["1X"]}))
    assert result.exit_code == 2
    assert "line 3" in result.stderr
    assert "1X" in result.stderr
