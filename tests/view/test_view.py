"""What the view tells a policy, against the referee's table."""

import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from playing import TABLES, cell_of, logs_of
from referee import Deal
from simkit.cards import RANK_POINTS, TAKES, TWO, all_cards
from simkit.notation.card_words import parse_card
from simkit.notation.logs.checking import tables_of
from simkit.notation.logs.reading import parse_log
from simkit.notation.positions.building import build_position
from simkit.notation.positions.position_file import parse_position
from simkit.policies.user.manual import view_members
from simkit.runs.workers.chunk import play_chunk
from simkit.view import NO_CARD, THEM, US, View


def codes(cards):
    return [parse_card(card) for card in cards]


@pytest.mark.slow
def test_the_view_holds_what_is_public():
    cell = cell_of("samba", 4, "club:min_pile=12", "random", {"canastas_to_go_out": 5})
    turned = 0
    for _, log in logs_of(cell, 3):
        deal, thrown = Deal(log), Counter()
        for number, (table, turn) in enumerate(
            zip(tables_of(parse_log(log)), log["turns"], strict=False)
        ):
            view, hand = View(table.position.pointer), codes(deal.hand)
            assert (view.seat, view.turn, view.hand_size) == (deal.seat, number, len(hand))
            assert list(view.cards) == sorted(set(hand))
            assert [view.pile_card(d) for d in range(view.pile_size)] == codes(deal.pile)[::-1]
            stock = codes(deal.stock) if deal.turned else [NO_CARD] * len(deal.stock)
            assert [view.stock_card(depth) for depth in range(view.stock_size)] == stock
            turned += deal.turned

            elsewhere = Counter([] if deal.turned else codes(deal.stock))
            for seat in set(range(4)) - {deal.seat}:
                held = Counter(codes(deal.hands[seat]))
                known = Counter({card: view.known_copies(seat, card) for card in held})
                assert known <= held
                assert view.cards_held(seat) == held.total()
                assert [view.thrown(seat, r) for r in range(15)] == [
                    thrown[seat, r] for r in range(15)
                ]
                elsewhere += held - known
            assert Counter({c: view.unseen_copies(c) for c in set(all_cards(3, 6))}) == elsewhere
            assert view.unseen_total == elsewhere.total()
            for side in (US, THEM):
                melds = deal.sides[(deal.seat + side) % 2].melds
                lengths = {meld: view.meld_length(side, meld) for meld in view.melds(side)}
                assert lengths == {n: len(meld.cards) for n, meld in melds.items()}
                for n, meld in melds.items():
                    ranks = [card // 4 for card in codes(meld.cards)]
                    assert view.meld_rank(side, n) == min(rank for rank in ranks if rank > TWO)
            assert view.pile_points == sum(RANK_POINTS[card // 4] for card in codes(deal.pile))
            if number:
                last = log["turns"][number - 1]
                assert (view.past_seat(1), TAKES[view.past_take(1)]) == (last["seat"], last["take"])
                assert view.past_tabled(1) == ("plays" in last)
                thrown_last = parse_card(last["discard"]) if "discard" in last else NO_CARD
                assert view.past_discard(1) == thrown_last

            deal.play(turn)
            if "discard" in turn:
                thrown[turn["seat"], parse_card(turn["discard"]) // 4] += 1
    assert turned


@pytest.mark.parametrize("frozen", [True, False])
@pytest.mark.parametrize("known", ["", "8C", "7H", "2S"])
def test_the_risk_of_a_discard_is_the_share_of_hands_that_capture_it(known, frozen):
    sheet = parse_position(
        f'game = "samba"\nhand = "8H 5S AD"\nother_hands = [3]\nknown = ["{known}"]\n'
        'their_melds = ["KS KD KC JK"]\n'
        f"[rules]\ndecks = 1\nhand_size = 3\njokers = 2\nalways_frozen = {frozen}"
    )
    position = build_position(sheet)
    view = View(position.pointer)
    unseen = [c for c in set(all_cards(1, 2)) if c >= 4 for _ in range(view.unseen_copies(c))]
    hands = [[*h, *codes(known.split())] for h in combinations(unseen, 3 - len(known.split()))]
    for card in codes(["8H", "5S", "AD"]):

        def captures(hand, card=card):
            alike = sum(other // 4 == card // 4 for other in hand)
            run = [card + 4 * step in hand and card + 4 * step >= 16 for step in (-2, -1, 1, 2)]
            with_wild = not frozen and alike and any(other // 4 <= 2 for other in hand)
            return alike >= 2 or with_wild or any(run[at] and run[at + 1] for at in range(3))

        assert view.capture_risk(card) == pytest.approx(sum(map(captures, hands)) / len(hands))


def test_the_view_knows_what_a_shuffled_pile_held():
    options = {"canastas_to_go_out": 5, "stock_end": "shuffle_pile"}
    logs = (log for _, log in logs_of(cell_of("samba", 4, "club:min_pile=60", None, options), 9))
    log = next(log for log in logs if "reshuffled" in log)
    *_, table = tables_of(parse_log(log))
    view = View(table.position.pointer)
    shuffled = Counter({card: view.shuffled_in(card) for card in all_cards(3, 6)})
    assert shuffled == Counter(codes(log["reshuffled"]))


def test_the_loosest_card_is_the_one_that_no_run_needs():
    sheet = 'game = "samba"\nhand = "7C 8C 9C 8D 9D 8S"\nother_hands = [6]\n[rules]\nhand_size = 6'
    position = build_position(parse_position(sheet))
    view = View(position.pointer)
    assert [view.loosest(rank) for rank in (8, 9, 10)] == [*codes(["8S", "9D"]), NO_CARD]


def test_the_manual_lists_every_member():
    page = (Path(__file__).parents[2] / "docs/policies.md").read_text(encoding="utf-8")
    page = page.partition("\n## The view\n")[2]
    listed = set(re.findall(r"^\| `(.+?)` \| (.+) \|$", page, re.MULTILINE))
    assert listed == {member for _, members in view_members() for member in members}


@pytest.mark.slow
def test_a_sure_capture_is_one_whose_risk_is_1(tmp_path):
    (tmp_path / "sure.py").write_text(
        "def discard(view, card):\n"
        "    assert view.sure_capture(card) == (view.capture_risk(card) == 1)\n"
        "    return view.random() + view.sure_capture(card)\n"
    )
    crowded = {"hand_size": 20, "decks": 2, "always_frozen": False}
    for game, players, options in [*((*table, None) for table in TABLES), ("samba", 4, crowded)]:
        cell = cell_of(game, players, str(tmp_path / "sure.py"), options=options)
        assert play_chunk(cell, 0, 3000)["captures"].height > 1000
