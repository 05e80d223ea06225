"""`greedy` against a brute-force search of the positions that it meets."""

import random
from collections import Counter

import pytest

from playing import TABLES, cell_of, logs_of
from referee import Deal
from referee.mutate import random_options
from referee.search import TooBig, can_capture, can_go_out, can_open

LIMIT = 1000
ORDER = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def check_turns(log, found):
    """Side 0 is greedy. Counts in `found` what the search could settle."""
    deal = Deal(log)
    for number, turn in enumerate(log["turns"]):
        before = deal.copy()
        deal.play(turn)
        if turn["seat"] % 2 or not (turn.get("plays") or turn.get("discard")):
            continue
        questions = {"capture": (can_capture, (), turn["take"] == "pile")}
        questions["out"] = (can_go_out, (turn["take"],), deal.went_out is not None)
        if before.sides[0].opened_at is None:
            questions["open"] = (can_open, (turn["take"],), "plays" in turn)
        for name, (search, take, done) in questions.items():
            try:
                # What it did was legal, so only what it didn't do needs a search.
                assert done or not search(before, *take, limit=LIMIT), (name, number, log)
            except TooBig:
                name = "too big"
            found[name, done] += 1


@pytest.mark.parametrize("opponent", ["greedy", "random"])
@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.slow
def test_it_misses_no_capture_opening_or_way_out(game, players, opponent):
    found = Counter()
    for seed, total in enumerate((0, 3000, 7000)):
        cell = cell_of(game, players, "greedy", opponent, seed=seed, totals=(total, 0))
        for _, log in logs_of(cell, 150 if game == "manzana" else 12):
            check_turns(log, found)
    assert all(found[name, done] for name in ("capture", "open", "out") for done in (True, False))
    assert found["too big", False] < found.total() / 20


@pytest.mark.slow
def test_nor_does_it_under_house_rules():
    rng, found = random.Random(2), Counter()
    for seed in range(100):
        game, players, options = random_options(rng)
        for _, log in logs_of(cell_of(game, players, "greedy", "random", options, seed), 1):
            check_turns(log, found)
    assert min(found[name, False] for name in ("capture", "open", "out")) > 100


@pytest.mark.parametrize("game", ["manzana", "samba"])
def test_it_discards_the_cheapest_card_of_its_least_held_rank(game):
    for _, log in logs_of(cell_of(game, one="greedy"), 50):
        deal = Deal(log)
        for turn in log["turns"]:
            deal.play(turn)
            if "discard" not in turn:
                continue
            hand = [*deal.hands[turn["seat"]], turn["discard"]]
            plain = [card for card in hand if card != "JK" and card[0] != "2"]
            held = Counter(card[:-1] for card in plain)
            order = {card: (held[card[:-1]], ORDER.index(card[:-1]), card[-1]) for card in plain}
            assert turn["discard"] == (min(plain, key=order.get) if plain else min(hand))
