"""A seat's log tells the engine all that the whole log tells that seat, and nothing impossible."""

import json
import random

import pytest

from playing import FAMILY, TABLES, cell_of, logs_of
from referee.mutate import random_options
from run_tools import cli
from simkit import InputError, transcript_of
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.seat_logs import as_seen_by, tables_seen
from simkit.notation.logs.writing import log_data
from simkit.notation.positions.writing import position_text


def seen_by(log, seat):
    return json.loads(json.dumps(log_data(as_seen_by(parse_log(log), seat))))


def known_to(log, seat):
    log = parse_log(log)
    return [
        position_text(table.position, log.rules)
        for table, turn in zip(tables_seen(log), log.turns, strict=False)
        if turn.seat == seat
    ]


def assert_followed(cell, deals):
    for row, log in logs_of(cell, deals):
        seat = row["unit"] % cell.rules.players
        seen = seen_by(log, seat)
        assert known_to(seen, seat) == known_to(log, seat)
        assert (
            transcript_of(seen).split("\nSide 0 scores")[1:]
            == (transcript_of(log).split("\nSide 0 scores")[1:])
        )
        assert "stock" not in seen
        assert [hand is None for hand in seen["hands"]].count(False) == 1
        others = [turn.get("drew", []) for turn in seen["turns"] if turn["seat"] != seat]
        assert {card for drew in others for card in drew} <= {"3D", "3H"}


@pytest.mark.parametrize(("game", "players"), TABLES + FAMILY[1::2])
@pytest.mark.slow
def test_a_seat_knows_the_same_from_either_log(game, players):
    assert_followed(cell_of(game, players, "club:min_pile=9", "random"), 4)


@pytest.mark.slow
def test_the_same_holds_under_house_rules_and_to_the_end_of_the_stock():
    rng = random.Random(2)
    for seed in range(40):
        game, players, options = random_options(rng)
        assert_followed(cell_of(game, players, "club:min_pile=40", "random", options, seed), 1)
    for end in ("turn_pile", "shuffle_pile"):
        options = {"stock_end": end, "canastas_to_go_out": 4, "upcard": "any"}
        assert_followed(cell_of("samba", 2, "club:min_pile=60,open_turn=30", None, options), 3)


@pytest.fixture
def seen():
    ((_, log),) = logs_of(cell_of("manzana", one="club", seed=4), 1)
    return seen_by(log, 0)


def test_a_card_that_cannot_be_there_is_refused_with_its_turn(seen):
    own = next(card for card in seen["hands"][0] if card not in ("JK", seen["turns"][0]["discard"]))
    for turn, key, value in [(1, "discard", own), (2, "drew", [own]), (1, "drew", [own])]:
        wrong = json.loads(json.dumps(seen))
        wrong["turns"][turn][key] = value
        with pytest.raises(InputError, match=f"turn {turn}: .*{own}"):
            transcript_of(wrong)
    del seen["turns"][0]["drew"]
    with pytest.raises(InputError, match="turn 0: `drew` must list"):
        transcript_of(seen)


def test_replay_tells_a_file_and_score_says_why_it_cannot(seen, tmp_path):
    (file := tmp_path / "seen.json").write_text(json.dumps(seen))
    told = cli("replay", file).stdout
    assert "Seat 1: not seen" in told
    assert "   1  seat 1  draws;" in told
    assert json.loads(cli("replay", file, "--json").stdout) == {"deal": 0} | seen
    assert "only what seat 0 saw" in cli("score", file).output
    assert "only what seat 0 saw" in cli("replay", file, "--seat", 1).output
