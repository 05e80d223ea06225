"""The planners against the referee's search, in small positions under every option."""

import random
from collections import Counter

import numpy as np
import pytest

from playing import referee_position
from referee import Illegal
from referee.options import is_possible, rules_for
from referee.search import TooBig, can_capture, can_go_out, can_open, can_take_top_onto_run
from referee.table import TabledMeld, check_meld
from simkit import InputError, load_rules
from simkit.cards import NO_CARD, TAKES
from simkit.engine.convert import cards_of, fill, game_of
from simkit.engine.dealing import clear_table
from simkit.engine.pack.cardsets import put
from simkit.engine.plans import captures, goals
from simkit.engine.state import MELD, NO_LIMIT, OVER, Table
from simkit.engine.turn import begin_turn, end_turn, make_take
from simkit.engine.written_turns import make_moves
from simkit.notation.card_words import parse_card

HEARTS = [f"{rank}H" for rank in range(4, 11)]
SEVENS, EIGHTS = ([f"{rank}{suit}" for suit in "CDHS"] for rank in (7, 8))
WILDS = ["JK", "JK", "2C", "2D", "2H", "2S"]
FLAGS = (
    "runs", "twin_groups", "always_frozen", "capture_with_run", "wilds_on_canasta", "wild_melds",
    "unfrozen_needs_pair", "capture_onto_canasta", "top_onto_run",
)  # fmt: skip


def small_rules(rng):
    while True:
        options = {name: rng.random() < (0.3 if "frozen" in name else 0.6) for name in FLAGS}
        size = rng.choice([4, 4, 5, 5, 6, 7])
        options |= {
            "canasta_size": size,
            "max_wilds": rng.randint(0, size - 2),
            "naturals_per_wild": rng.choice([0, 0, 1, 2, 3]),
            "after_canasta": rng.choice(["closed", "grows", "grows", "any"]),
            "canastas_to_go_out": rng.choice([1, 1, 2]),
            "concealed_bonus": rng.choice([0, 100]),
            "opening_points": [rng.choice([0, 20, 30, 50, 90, 120])],
            "opening_from": [],
            "joins": rng.choice(["all", "all", "groups", "none"]),
        }
        for kind in rng.sample(["clean", "dirty", "sambas", "wild"], rng.choice([0, 0, 1, 1, 2])):
            options[f"{kind}_to_go_out"] = 1
        try:
            rules = load_rules("samba", 2, options)
        except InputError:
            assert not is_possible(rules_for("samba", 2, options))
        else:
            assert is_possible(rules_for("samba", 2, options))
            return options, rules


def small_position(rng, options):
    """The hand, the pile, the stock and the melds, from few kinds of card."""
    checked, melds = rules_for("samba", 2, options), []
    for _ in range(rng.choice([0, 4, 8, 12])):
        low, length = rng.randrange(5), rng.randint(3, checked.canasta_size + 1)
        group = rng.choice([SEVENS, EIGHTS]) * 3 + rng.choice([[], WILDS])
        cards = rng.choice(
            [HEARTS[low : low + length], rng.sample(WILDS, min(length, 6))]
            + [rng.sample(group, length)] * 3
        )
        try:
            check_meld(checked, cards)
        except Illegal:
            continue
        ranks = [TabledMeld(tuple(meld), 0).rank for meld in melds]
        if options["twin_groups"] or TabledMeld(tuple(cards), 0).rank not in filter(None, ranks):
            melds.append(cards)
    kinds = rng.choice([HEARTS, HEARTS[2:6], ["3S"] * 3, EIGHTS, []]) + SEVENS + EIGHTS[2:]
    kinds += WILDS[: rng.choice([1, 3, 6])]
    while True:
        places = [rng.choices(kinds, k=k) for k in (rng.randint(1, 6), rng.randint(1, 3), 2)]
        loose = Counter(card for cards in places for card in cards)
        every = loose + Counter(card for meld in melds[:3] for card in meld)
        if max(loose.values()) <= 3 and all(
            sum(every[c] for c in r) <= 12 for r in (SEVENS, EIGHTS)
        ):
            return *places, melds[:3]
        melds = melds[:-1] if max(loose.values()) <= 3 else melds


def engine_table(rules, hand, pile, stock, melds):
    table = Table.new()
    position = table.position
    clear_table(table, game_of(rules), 0, 0)
    for meld in melds:
        begin_turn(table, 0)
        for card in map(parse_card, meld):
            put(position.hand, card)
        make_moves(position, np.array([*map(parse_card, meld), MELD], np.int8), len(meld) + 1)
        position.sides[0].has.opened_turn, position.seats[0].has_played = 0, True
    for card in hand:
        put(table.hands[0], parse_card(card))
    fill(position.pile, list(map(parse_card, pile)))
    position.pile_ranks = sum(1 << 4 * (parse_card(card) // 4) for card in pile)
    fill(table.stock, list(map(parse_card, stock[::-1])))
    position.stock_size, position.recording = len(stock), True
    begin_turn(table, 0)
    assert not position.fault
    return table


def ends_legally(table, take, plan):
    """Whether the plan finds its plays. If it does, the rules' own checks must pass the turn."""
    table = table.copied()
    make_take(table, TAKES.index(take))
    if table.position.fault or not plan(table.position):
        return False
    end_turn(table, [*cards_of(table.position.hand), NO_CARD][0])
    assert not table.position.fault
    assert plan is not captures.go_out or table.position.phase == OVER
    return True


def opens(position):
    return goals.make_opening(position, 2, NO_LIMIT) or captures.go_out(position)


@pytest.mark.slow
def test_the_planners_find_what_the_referee_finds(positions=1500):
    rng, answers = random.Random(1), Counter()
    for _ in range(positions):
        options, rules = small_rules(rng)
        *places, melds = small_position(rng, options)
        words = (" ".join(cards) for cards in places)
        deal = referee_position("samba", *words, [" ".join(meld) for meld in melds], **options)
        table = engine_table(rules, *places, melds)
        questions = {
            "capture": (can_capture, (), captures.can_capture(table.position)),
            "top": (can_take_top_onto_run, (), captures.can_take_top_onto_run(table.position)),
        }
        for take in ("stock", "pile", "top"):
            questions[f"out, {take}"] = (
                can_go_out,
                (take,),
                ends_legally(table, take, captures.go_out),
            )
        if not melds:
            questions["open"] = can_open, ("stock",), ends_legally(table, "stock", opens)
        for name, (search, take, found) in questions.items():
            try:
                assert search(deal, *take, limit=3000) == found, (name, options, places, melds)
            except TooBig:
                continue
            answers[name, found] += 1
    assert len(answers) == 12
    assert min(answers.values()) >= 5
