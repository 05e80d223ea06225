"""The compiled rules against the stored cases and the plain-Python referee."""

import json
import random
from pathlib import Path

import pytest

import referee
from playing import TABLES, assert_refereed, cell_of, logs_of
from referee.mutate import mutate, random_options
from simkit.notation.logs.checking import check_deal
from simkit.notation.logs.transcript import transcript_of

CASES = Path(__file__).parents[1] / "cases"


def cases(name):
    files = (CASES / f"{name}.jsonl", CASES / f"family-{name}.jsonl")
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_legal_cases_get_their_ends_and_scores():
    for log in cases("legal"):
        end, scores = log.pop("end"), tuple(log.pop("scores"))
        verdict = check_deal(log)
        assert (verdict.legal, verdict.end, verdict.scores) == (True, end, scores), log.get("note")


def test_illegal_cases_fail_at_their_turn():
    for log in cases("illegal"):
        verdict = check_deal(log)
        assert (verdict.legal, verdict.turn) == (False, log["fault"]["turn"]), log["fault"]
        assert verdict.reason


def test_a_transcript_tells_every_turn_and_both_scores():
    for log in cases("legal"):
        text = transcript_of(log)
        assert text.count("  seat ") == len(log["turns"])
        for side, score in enumerate(log["scores"]):
            assert f"Side {side} scores {score:,}" in text


@pytest.mark.parametrize("policy", ["random", "greedy", "club"])
@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.slow
def test_the_referee_confirms_every_turn_and_score(game, players, policy):
    assert_refereed(cell_of(game, players, policy), 300 if game == "classic" else 2000)


@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.slow
def test_the_referee_confirms_whole_matches(game, players):
    assert_refereed(cell_of(game, players, "club", "greedy", matches=True, legs=2), 8)


@pytest.mark.slow
def test_the_engine_and_the_referee_agree_on_mutated_logs():
    rng = random.Random(1)
    tables = [(*table, None) for table in TABLES] * 4 + [random_options(rng) for _ in range(60)]
    illegal = 0
    for seed, (game, players, options) in enumerate(tables):
        for _, log in logs_of(cell_of(game, players, "random", "greedy", options, seed), 4):
            for _ in range(10):
                mutant = mutate(log, rng)
                ours, theirs = check_deal(mutant), referee.judge(mutant)
                assert (ours.legal, ours.turn) == (theirs.legal, theirs.turn), (
                    ours,
                    theirs,
                    mutant,
                )
                illegal += not ours.legal
    assert illegal > 2500


def test_the_extremes_of_the_options_fit():
    options = {
        "jokers": 9, "hand_size": 20, "draw": 3, "canasta_size": 4, "after_canasta": "any",
        "canastas_to_go_out": 5, "clean_bonus": 10_000, "dirty_bonus": 10_000,
        "samba_bonus": 10_000, "red_three_points": 10_000,
    }  # fmt: skip
    cell = cell_of("samba", 2, "greedy", "club", options)
    assert_refereed(cell, 50)
    assert max(row["score_0"] for row, _ in logs_of(cell, 50)) > 2**15


def test_one_group_can_hold_all_21_wilds():
    from simkit.cards import all_cards, card_name

    wilds = ["JK"] * 9 + [f"2{suit}" for suit in "CDHS"] * 3
    hand, drawn = ["AS", "AS", *wilds[:18]], wilds[18:]
    rest = [card_name(card) for card in reversed(all_cards(3, 9))]
    for card in hand + drawn:
        rest.remove(card)
    log = {
        "game": "manzana",
        "rules": {"decks": 3, "jokers": 9, "hand_size": 20, "draw": 3, "max_wilds": 2},
        "hands": [hand, rest[:20]],
        "pile": [],
        "stock": drawn + rest[20:],
        "turns": [{"seat": 0, "take": "stock", "plays": [{"meld": hand + drawn}]}],
    }
    verdict = check_deal(log)
    assert verdict.scores == tuple(referee.judge(log).scores)
    assert verdict.scores[0] == 9 * 50 + 14 * 20 + 300 + 200
