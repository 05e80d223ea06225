"""The referee is only a useful witness if it is right itself."""

import json
import random
from collections import Counter
from copy import deepcopy
from itertools import combinations, permutations
from pathlib import Path

import pytest

from referee import Deal, Illegal, judge, replay
from referee.cards import PACK
from referee.mutate import mutate, random_options
from referee.options import DEFAULTS, PRESETS, rules_for
from referee.random_rules import CHOICES, RANGES
from referee.search import (
    TooBig,
    after_each,
    can_capture,
    can_go_out,
    can_open,
    find_ending,
    find_turn,
)
from referee.table import TabledMeld, check_meld
from tests.playing import referee_position


def read_cases(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


LEGAL = read_cases("legal.jsonl") + read_cases("family-legal.jsonl")
ILLEGAL = read_cases("illegal.jsonl") + read_cases("family-illegal.jsonl")


def case(words):
    (log,) = [log for log in LEGAL if words in log.get("note", "")]
    return deepcopy(log)


@pytest.mark.parametrize("log", LEGAL)
def test_legal_case(log):
    assert judge(log) == (True, None, None, log["end"], log["scores"])


@pytest.mark.parametrize("log", ILLEGAL)
def test_illegal_case(log):
    verdict = judge(log)
    assert (verdict.legal, verdict.turn) == (False, log["fault"]["turn"])
    assert verdict.reason != "the log stops early"


def test_faults_outside_the_turns():
    log = case("shuffle_pile")
    turns = log["turns"]
    assert judge(log | {"turns": turns[:9]})[:2] == (False, 9)
    assert judge(log | {"turns": turns + turns[-1:]})[:2] == (False, len(turns))
    for wrong in ({"end": "out"}, {"scores": [0, 0]}, {"stock": log["stock"][1:]}):
        assert judge(log | wrong)[:2] == (False, None)
    assert "reshuffled" in judge(log | {"reshuffled": log["reshuffled"][1:]}).reason


def test_an_illegal_turn_changes_nothing():
    for log in ILLEGAL:
        deal = replay(log | {"turns": log["turns"][:-1]})
        before = deepcopy(vars(deal))
        with pytest.raises(Illegal):
            deal.play(log["turns"][-1])
        assert vars(deal) == before


def test_facts_of_a_deal():
    deal = replay(case("runs of 3 and 4 join"))
    side = deal.sides[deal.went_out % 2]
    assert (side.joins, side.opened_at) == (2, 0)
    assert sorted(meld.joined for meld in side.melds.values() if len(meld.cards) == 7) == [1, 1]
    assert "samba" in side.canastas(deal.rules)

    deal = replay(case("going out by a capture"))
    assert deal.concealed and deal.score_parts(deal.went_out % 2).concealed == 100
    assert [capture.turn for capture in deal.captures] == [0]
    assert replay(case("turns the pile")).turned


def test_capture_needs_the_minimum_without_buried_cards():
    assert not can_capture(referee_position("samba", "5C 5D KC KD KH 9S 7H", pile="AS AH AD 5S"))
    assert can_capture(referee_position("samba", "5C 5D KC KD KH KS 7H", pile="AS AH AD 5S"))


def test_capture_needs_a_legal_ending():
    melds = ["9C 9D 9H"]
    assert not can_capture(referee_position("samba", "5C 5D", pile="KS 5S", melds=melds))
    assert can_capture(referee_position("samba", "5C 5D", pile="QS KS 5S", melds=melds))


def test_capture_with_a_run():
    cards = {"hand": "6H 8H KC QD", "pile": "7H", "melds": ["9C 9D 9H"]}
    assert can_capture(referee_position("samba", **cards))
    assert not can_capture(referee_position("samba", **cards, capture_with_run=False))


def test_opening_by_the_concealed_waiver():
    cards = {"hand": "4C 4D 4H 4S 4C 4D 4H", "stock": "KS", "draw": 1, "canastas_to_go_out": 1}
    assert can_open(referee_position("classic", **cards), "stock")
    assert not can_open(referee_position("classic", **cards, concealed_bonus=0), "stock")


def test_going_out_by_bridging_two_runs():
    melds = ["4H 5H 6H", "8H 9H 10H", "KC KC KD KD KH KH KS"]
    assert can_go_out(
        referee_position("samba", "7H", stock="KS 7C", melds=[*melds, "7S 7S 7D"]), "stock"
    )
    assert not can_go_out(
        referee_position("samba", "7D", stock="KS 7C", melds=[*melds, "7S 7S 7D"]), "stock"
    )


def test_the_search_gives_up_past_its_limit():
    deal = referee_position("samba", "4C 4D 4H 5C 5D 5H 6C 6D 6H 2C 2D", stock="7C 7D")
    assert not can_go_out(deal, "stock")
    with pytest.raises(TooBig):
        can_go_out(deal, "stock", limit=5)


def every_play(turn):
    hand = sorted(turn.hand + ([turn.top] if turn.top else []))
    for source, target in permutations(turn.side.melds, 2):
        yield {"join": source, "to": target}
    for size in range(1, len(hand) + 1):
        for cards in dict.fromkeys(combinations(hand, size)):
            yield {"meld": list(cards)}
            yield from ({"add": list(cards), "to": number} for number in turn.side.melds)


def naive_search(turn, out, seen):
    """Every set of cards in every play, in every order."""
    table = sorted(sorted(meld.cards) for meld in turn.side.melds.values())
    key = str((table, turn.top))
    if key in seen:
        return False
    seen.add(key)
    if turn.plays and find_ending(turn, out) is not None:
        return True
    return any(naive_search(after, out, seen) for after in after_each(turn, every_play(turn)))


def small_position(rng):
    """Few cards of few kinds, so that they fit together in many ways."""
    options = {
        name: rng.random() < 0.6
        for name in ("runs", "twin_groups", "always_frozen", "capture_with_run")
    }
    options["canasta_size"] = size = rng.choice([4, 4, 5, 6, 7])
    options |= {
        "max_wilds": rng.randint(0, size - 2),
        "after_canasta": rng.choice(CHOICES["after_canasta"]),
        "canastas_to_go_out": rng.randint(1, 2),
        "concealed_bonus": rng.choice([0, 100]),
        "opening_points": [rng.choice([0, 20, 30, 50, 90])],
        "opening_from": [],
    }
    hearts = [card for card in PACK if card[-1] == "H"][2:10]
    kinds = [*rng.choice([hearts, hearts[2:6], ["3S"] * 3, []]), "7H", "7S", "8H", "8S", "2C", "JK"]
    melds = []
    for _ in range(rng.choice([0, 6, 12])):
        low = rng.randrange(6)
        cards = rng.choice([hearts[low : low + 3], rng.choices(kinds[-6:], k=rng.randint(3, 4))])
        try:
            check_meld(rules_for("samba", 2, options), cards)
        except Illegal:
            continue
        ranks = [TabledMeld(tuple(meld.split()), 0).rank for meld in melds]
        if options["twin_groups"] or TabledMeld(tuple(cards), 0).rank not in filter(None, ranks):
            melds.append(" ".join(cards))
    hand, pile, stock = (
        " ".join(rng.choices(kinds, k=k)) for k in (rng.randint(1, 4), rng.randint(1, 3), 2)
    )
    return referee_position("samba", hand, pile, stock, melds[:3], **options)


@pytest.mark.slow
def test_the_search_agrees_with_a_naive_one():
    rng = random.Random(1)
    answers = Counter()
    for _ in range(300):
        deal = small_position(rng)
        for take, out in [("stock", False), ("stock", True), ("pile", False), ("pile", True)]:
            try:
                exists = naive_search(deal.begin(take), out, set())
            except Illegal:
                exists = False
            turn = find_turn(deal, take, out)
            assert (turn is not None) == exists, (vars(deal), take, out)
            answers[take, out, exists] += 1
            if turn:
                after = deal.copy()
                after.play(turn)
                assert after.end == "out" or not out
    assert len(answers) == 8 and min(answers.values()) >= 10


def test_the_search_finds_what_the_cases_play():
    for log in LEGAL:
        deal = Deal(log)
        for turn in log["turns"]:
            before = deal.copy()
            deal.play(turn)
            if turn["take"] == "pile":
                assert can_capture(before)
            if "plays" in turn and before.side.opened_at is None:
                assert can_open(before, turn["take"])
            if deal.end == "out":
                assert can_go_out(before, turn["take"])


@pytest.mark.slow
def test_mutants_are_varied_and_leave_the_log_alone():
    rng = random.Random(1)
    logs = deepcopy(LEGAL)
    reasons = Counter(judge(mutate(log, rng)).reason for log in logs for _ in range(10))
    assert logs == LEGAL
    assert len(reasons) >= 25
    assert None in reasons  # some mutants are legal


def test_random_options_reach_every_option_and_its_ends():
    rng = random.Random(1)
    drawn = [random_options(rng) for _ in range(500)]
    assert {name for _, _, options in drawn for name in options} == {*PRESETS, *DEFAULTS}
    rule_sets = [rules_for(*each) for each in drawn]
    for name, ends in RANGES.items():
        values = [getattr(rules, name) for rules in rule_sets]
        assert (min(values), max(values)) == ends
    for rules in rule_sets:
        assert rules.max_wilds <= rules.canasta_size - 2
        assert len(rules.opening_points) == len(rules.opening_from) + 1
