"""Turns and cards in words: what advice says can be followed, and what people type is read."""

import random
import re
from contextlib import suppress

import pytest

from playing import FAMILY, TABLES, cell_of, positions_of
from referee.mutate import random_options
from simkit import InputError
from simkit.cards import NO_CARD, TAKES, card_name
from simkit.engine.state import AFTER_TAKE, STOCK
from simkit.engine.stock import can_draw
from simkit.engine.turn import end_turn, make_take
from simkit.judging.choices import Chooser
from simkit.judging.judge import Coach
from simkit.notation.card_words import read_cards
from simkit.notation.cards import ANY_SUIT, UNKNOWN
from simkit.notation.model import StandIns
from simkit.notation.moves import make_plays
from simkit.notation.orders import read_orders
from simkit.notation.turn import TurnInProgress
from simkit.policies import load_policy


def follow_every_choice(cell, deals, every):
    coach, followed = Coach(cell.rules, load_policy("master", cell.rules)), 0
    bare = StandIns(frozenset(() if cell.rules.runs else range(ANY_SUIT)))
    for number, table in enumerate(positions_of(cell, deals)):
        drawn = table.copied()
        if can_draw(drawn.position):
            make_take(drawn, STOCK)
        for start in (table, drawn) if number % every == 0 else ():
            if start is drawn and drawn.position.phase != AFTER_TAKE:
                continue
            chooser = Chooser(start.position, coach.advisor, coach.noisy)
            for choice in chooser.choices():
                text, after = chooser.text(choice, bare), start.copied()
                turn = chooser.choice_meant(text)
                assert turn.result == choice.result, text
                if choice.take:
                    make_take(after, TAKES.index(turn.take))
                if choice.take not in ("stock", "none"):
                    make_plays(after.position, turn.plays)
                    end_turn(after, NO_CARD if turn.discard is None else turn.discard)
                assert not after.position.fault, text
                followed += 1
    return followed


@pytest.mark.parametrize(("game", "players"), TABLES + FAMILY[1::2])
@pytest.mark.slow
def test_every_choice_is_legal_if_followed_word_for_word(game, players):
    cell = cell_of(game, players, "random", "club:open_turn=20", totals=(1600, 0))
    assert follow_every_choice(cell, 3, 5) > 50


@pytest.mark.slow
def test_the_same_holds_under_house_rules(monkeypatch):
    monkeypatch.setattr("simkit.judging.judge.match_equity", lambda rules: None)
    rng, followed = random.Random(3), 0
    for seed in range(25):
        game, players, options = random_options(rng)
        followed += follow_every_choice(
            cell_of(game, players, "random", "club", options, seed), 1, 9
        )
    assert followed > 500


def spelt(card):
    if card >= ANY_SUIT:
        return card_name(card - ANY_SUIT)[:-1]
    return "?" if card == UNKNOWN else card_name(card)


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("5H-9H", "5H 6H 7H 8H 9H"),
        ("j–a♠", "JS QS KS AS"),
        ("♠ K 7 5 ♥A JK", "KS 7S 5S AH JK"),
        ("K ♠ Q ♥ 2", "KS QH 2"),
        ("66TK942", "6 6 10 K 9 4 2"),
        ("🂦🃏", "6S JK"),
        ("kralj herc, džoker, as pik, AS, дама каро", "KH JK AS AS QD"),
        ("9 and 5 6 7 of hearts", "9 5H 6H 7H"),
        ("h10 ♥️K x", "10H KH ?"),
        ("two kings, two eights, five, jack, four", "K K 8 8 5 J 4"),
        ("JC 10H and a joker", "JC 10H JK"),
        ("Q A joker", "Q A JK"),
        ("a a q 7 a 2", "A A Q 7 A 2"),
        ("an ace, a K and a 7", "A K 7"),
        ("2 kings, three 9s and a pair of sevens of hearts", "K K 9 9 9 7H 7H"),
        ("2 2 jokers, two twos, two, king", "2 JK JK 2 2 2 K"),
        ("dva kralja i tri dame", "K K Q Q Q"),
        ("5H - 10H KS", "5H 6H 7H 8H 9H 10H KS"),
        ("9-9-9, 5-6-7 of clubs", "9 9 9 5C 6C 7C"),
        ("Q J 10 of hearts, 4C", "QH JH 10H 4C"),
        ("king, queen of hearts", "K QH"),
        ("K75♠ A2♥", "KS 7S 5S AH 2H"),
        ("3 of hearts, a black three", "3H 3"),
    ],
)
def test_cards_are_read_as_people_write_them(typed, cards):
    assert " ".join(map(spelt, read_cards(typed))) == cards


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("D", "D is a queen"),
        ("B♥", "B is a jack"),
        ("TJK", "joker or two cards"),
        ("9H-5H", "from low to high"),
        ("5H-9S", "one suit"),
        ("🂬", "not a card of this game"),
        ("KH herc", "no rank"),
        ("11", "unknown card"),
        ("краља краљица", "say how many kralja"),
        ("краљица", "unknown card 'краљица'"),
        ("a 7", "may mean A 7, or 7"),
        ("k k a joker", "may mean K K A JK, or K K JK"),
        ("2 Ks", "may mean 2 KS, or K K"),
        ("two 7H", "may mean 2 7H, or 7H 7H"),
        ("kings", "say how many kings"),
        ("K 7 5 of spades", "how many cards a suit goes with"),
        ("4H - 7H - 9H", "a dash stands for a run"),
        ("a red king", "only a three"),
        ("K " * 166, "more than the 165 cards"),
    ],
)
def test_doubtful_cards_are_refused_with_the_cause(typed, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_cards(typed)


def test_no_jumble_of_words_raises_anything_else():
    cell, rng = cell_of("samba", one="greedy"), random.Random(1)
    table = [table.copied() for table in positions_of(cell, 1)][-2]
    words = "draw capture meld add join discard to the ; # 1 - 5H-7H ♠ K 9 2 JK Qs ? top as pik 🂦 3"
    read = 0
    for number in range(3000):
        table.position.phase = number % 2
        with suppress(InputError):
            first = rng.choice(words.split()[: rng.choice([6, None])])
            text = " ".join([first, *rng.choices(words.split(), k=rng.randint(0, 6))])
            TurnInProgress(table).after(*read_orders(text))
            read += 1
    assert 20 <= read < 2000
