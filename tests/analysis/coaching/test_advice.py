"""Typed positions, advice on them, and the search player where the best turn is known."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from playing import FAMILY, TABLES, assert_refereed, cell_of, logs_of, positions_of
from simkit import InputError
from simkit.engine.convert import cards_of, counted_in
from simkit.engine.state import OVER, Table
from simkit.engine.turn_loop import play_on
from simkit.engine.worlds import sample_world
from simkit.judging.judge import RolloutValues
from simkit.notation.positions.building import build_position
from simkit.notation.positions.position_file import parse_position
from simkit.notation.positions.writing import position_text
from simkit.policies.players import player_of
from simkit_analysis import advise
from simkit_analysis.coaching.screening import gap_between
from simkit_cli.main import main

EXAMPLES = Path(__file__).parents[3] / "examples"
CASES = Path(__file__).parents[2] / "cases"

# The stock is empty and one idle turn ends the deal, so all cards are known and no luck is left.
# They hold QS 3C 3S and have no canasta. The KS would be harmless, and the QH would give them one.
ENDGAME = """
game = "manzana"
hand = "QH KS 9C"
drawn = true
our_melds = ["A A A A", "4 4 4 4"]
their_melds = ["QC QD JK"]
our_red_threes = 1
their_red_threes = 1
other_hands = [3]
pile = "5 5 5 5 6 6 6 6 7 7 7 7 8 8 8 8 9 9 9 T T T T J J J J K K K 2 2 2 2 JK"
[rules]
stall_turns = 1
"""
# We can go out now, with a clean canasta, and they would otherwise go out next.
WAY_OUT = """
game = "manzana"
hand = "K K K K 5"
drawn = true
our_melds = ["Q Q Q"]
their_melds = ["A A A A"]
other_hands = [2]
known = ["2C JK"]
"""


def advice_on(text, tmp_path, **options):
    (tmp_path / "position.toml").write_text(text)
    return advise(tmp_path / "position.toml", **{"seed": 1, "worlds": 200} | options)


@pytest.mark.slow
def test_an_endgame_is_valued_exactly(tmp_path):
    advice = advice_on(ENDGAME, tmp_path)
    # Any discard stalls the deal. We have 1,200 and they have -30, less 20 in each side's hands.
    assert {turn.points for turn in advice.turns} == {(1200 - 20) - (-30 - 20)}
    assert all(turn.low == turn.high for turn in advice.turns)
    assert advice.verdict.startswith("Too close to call")


@pytest.mark.slow
def test_a_discard_that_gives_a_canasta_away_is_found(tmp_path):
    text = ENDGAME.replace("stall_turns = 1", "stall_turns = 2").replace("QH KS 9C", "QH KS 9C QS")
    text = text.replace("other_hands = [3]", "other_hands = [2]")
    points = {turn.discard: turn.points for turn in advice_on(text, tmp_path).turns}
    # They take the queen, for 10 points, a dirty canasta and a covered red three.
    assert points["KS"] == points["9C"] == (1200 - 30) - (-30 - 10)
    assert points["KS"] - points["QH"] >= 10 + 300 + 200


def test_going_out_is_advised_at_its_exact_worth(tmp_path):
    best = advice_on(WAY_OUT, tmp_path).turns[0]
    assert best.text == "meld K K K K; discard 5; go out"
    assert best.points == best.low == (30 + 40 + 500 + 200) - (80 + 500 - 70)


def test_search_takes_the_way_out_in_every_world():
    cell = cell_of("manzana", one="search:worlds=64")
    player, position = (
        player_of(cell.policies[0], cell.rules),
        build_position(parse_position(WAY_OUT)),
    )
    for key in range(10):
        sample_world(world := Table.new(), position, key)
        assert play_on(world, player, player, 1)
        assert world.position.phase == OVER


@pytest.mark.slow
def test_search_plays_legally_and_departs_from_expert():
    cell = cell_of("manzana", one="search:worlds=32")
    assert_refereed(cell, 10)
    logs = [
        [log["turns"] for _, log in logs_of(c, 10)]
        for c in (cell, cell_of("manzana", one="expert"))
    ]
    assert logs[0] != logs[1]


def suitless(line):
    return re.sub("[CDHS]", "", line[0])


def own_and_unseen(position):
    return sorted(counted_in(position.hidden) + counted_in(position.seats[position.seat].known))


@pytest.mark.parametrize(("game", "players"), TABLES + FAMILY[1::2])
@pytest.mark.slow
def test_any_position_can_be_written_and_read_back(game, players):
    options = {"canastas_to_go_out": 4}
    cell = cell_of(game, players, "club:min_pile=15", "random", options, totals=(1500, -5))
    for table in positions_of(cell, 2):
        position = table.position
        text = position_text(position, cell.rules)
        built = build_position(parse_position(text))
        # A group keeps no suits, so two groups of a rank may share theirs out differently.
        again, once = (
            re.sub(r".*_melds.*", suitless, t) for t in (position_text(built, cell.rules), text)
        )
        assert again == once
        assert [c for c in counted_in(built.hidden) if c > 3] == [
            c for c in own_and_unseen(position) if c > 3
        ]
        assert (built.stock_size, cards_of(built.hand)) == (
            position.stock_size,
            cards_of(position.hand),
        )
        assert built.sides[0].has.points == position.sides[position.seat % 2].has.points


def test_advice_on_a_stored_turn_uses_only_what_the_seat_knew(tmp_path):
    ((_, log),) = logs_of(cell_of("samba", one="random"), 1)
    twin = log | {"stock": log["stock"][:40] + log["stock"][40:][::-1]}
    advices = []
    for each in (log, twin):
        (tmp_path / "deal.json").write_text(json.dumps(each))
        advices.append(
            advise(tmp_path / "deal.json", turn=5, seed=1, worlds=100, threads=len(advices) + 1)
        )
    assert advices[0] == advices[1]
    assert len(advices[0].turns) > 1


def test_a_forgotten_card_never_freezes_the_pile(tmp_path):
    text = """
        game = "classic"
        hand = "K 5 9 9 2 4"
        our_melds = ["Q Q Q Q Q Q"]
        their_melds = ["A A A"]
        other_hands = [8, 8, 8]
        pile = "Q"
        pile_size = 30
    """
    assert {turn.take for turn in advice_on(text, tmp_path).turns} == {"stock", "pile"}
    frozen = text.replace('pile = "Q"', 'pile = "JK Q"')
    assert {turn.take for turn in advice_on(frozen, tmp_path).turns} == {"stock"}


def test_advice_plays_to_win_the_match_unless_asked_for_points():
    advice = advise(CASES / "match-losing-advice.toml", worlds=200, seed=1)
    out = next(turn for turn in advice.turns if turn.text.endswith("go out"))
    assert advice.turns[0].win_low > out.win_high == 0
    assert advice.turns[0].text in ("discard 5", "discard 9")
    by_points = advise(CASES / "match-losing-advice.toml", points=True, worlds=200, seed=1).turns
    assert by_points[0].text == out.text
    assert by_points[0].plays == [{"meld": ["9", "9", "9"]}]
    assert [turn.cost for turn in by_points] == sorted(turn.cost for turn in by_points)


def test_no_join_is_told_that_is_not_made_and_a_capture_says_with_what():
    joining = advise(CASES / "phantom-join.toml", worlds=100, seed=1).turns
    assert any("to JS-KS" in turn.text for turn in joining)
    for turn in joining:
        assert turn.text.count("join") == sum("join" in play for play in turn.plays)
    texts = {turn.text for turn in advise(CASES / "forgotten-pile.toml", worlds=100, seed=1).turns}
    assert {"capture the pile; meld 9D 9H 9S", "capture the pile; meld 9D 10D JD"} <= texts


def test_a_turn_of_ones_own_gets_its_cost(tmp_path):
    advice = advice_on(WAY_OUT, tmp_path, tries=["Meld KKK, then discard king"])
    (own,) = [turn for turn in advice.turns if turn.tried]
    assert own.text == "meld K K K; discard K"
    assert own.cost_low > 0
    assert "Your turn costs" in advice.verdict
    assert {change.event: change.best for change in advice.changes}["we go out first"] == 1
    for text, cause in [("meld K K 5; discard K", "no runs"), ("meld K K K", "needs a discard")]:
        with pytest.raises(InputError, match=cause):
            advice_on(WAY_OUT, tmp_path, tries=[text])


def test_any_suit_may_be_left_out_but_no_card_invented():
    text = 'game = "samba"\nhand = "4H-AH 2 3 KS KS"\ntheir_melds = ["A A A"]\nother_hands = [9]\n'
    assert build_position(parse_position(text)).hand.size == 15
    assert build_position(parse_position(text.replace("KS KS", "K KS"))).hand.size == 15
    with pytest.raises(InputError, match="hand: there are more Ks than the game has"):
        build_position(parse_position(text.replace("KS KS", "K K K K K K K K K K K K K")))


@pytest.mark.parametrize("error", [0, 30, 500])
def test_a_gap_is_covered_whether_or_not_the_cut_is_right(error):
    random, nothing, found = (
        np.random.default_rng(1),
        RolloutValues(np.zeros(400), np.zeros(400)),
        [],
    )
    for _ in range(400):
        cut = random.normal(0, 450, 400)
        rolled = RolloutValues(cut + error, cut + random.normal(0, 1400, 400))
        found.append(gap_between(rolled, nothing))
    assert np.mean([gap.low < 0 < gap.high for gap in found]) > 0.91
    assert np.median([gap.reach for gap in found]) < (
        100 if error < 100 else 150
    )  # the ends alone give 145


@pytest.mark.parametrize("game", ["manzana", "samba"])
def test_the_examples_get_ranked_advice(game):
    file = str(EXAMPLES / f"position-{game}.toml")
    result = CliRunner().invoke(main, ["advise", file, "--worlds", "200", "--seed", "1", "--json"])
    turns = json.loads(result.stdout)["turns"]
    assert [turn["win"] for turn in turns] == sorted((turn["win"] for turn in turns), reverse=True)
    assert all(turn["low"] < turn["points"] < turn["high"] for turn in turns)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('hand = "KS KS"', "KS is there too often"),
        ('hand = "A K"', "more As than the game has"),
        ('hand = "3H K"', "red three is never held"),
        ('their_melds = ["A A 2 2"]', "their meld AC AD 2D 2H is impossible"),
        ('their_melds = ["4 4 4"]', "the opening minimum is 30"),
        ("other_hands = [50]", "only"),
        ("other_hands = [2, 2]", "2 players"),
        ("our_red_threes = 3", "only 2 red threes"),
        ('pile = "5 ?"', "top of the pile"),
        ("our_melds = []", "from 7 cards to 5"),
        ("totals = [10000, 0]", "match would be over"),
        ('pile = "3H 5"', "never discarded"),
        ("stock_size = 3", "the other cards leave 40"),
        ('hnad = "5"', "did you mean hand"),
    ],
)
def test_an_impossible_position_names_its_cause(line, cause, tmp_path):
    others = re.sub(rf"(?m)^{line.split()[0]} .*$", "", WAY_OUT)
    with pytest.raises(InputError, match=re.escape(cause)):
        advice_on(f"{others}\n{line}", tmp_path)


@pytest.mark.slow
def test_a_turn_of_ones_own_stops_where_forgotten_cards_would_come():
    file = Path(__file__).parents[2] / "cases/forgotten-pile.toml"
    advice = advise(file, tries=["capture with 9H 9S"], worlds=100, seed=1)
    assert [turn.text for turn in advice.turns if turn.tried] == ["capture the pile; meld 9D 9H 9S"]
    with pytest.raises(InputError, match="depends on the forgotten cards"):
        advise(file, tries=["capture with 9H 9S; discard 4S"], worlds=100, seed=1)


@pytest.mark.slow
def test_a_sure_win_is_not_too_close_to_call(tmp_path):
    file = tmp_path / "position.toml"
    file.write_text(
        'game = "manzana"\nhand = "K 5"\ndrawn = true\nour_melds = ["K K K", "Q Q Q Q"]\n'
        'their_melds = ["A A A"]\npile = "4 6 7 8"\nother_hands = [4]\ntotals = [9500, 9000]'
    )
    advice = advise(file, worlds=100, seed=1)
    assert advice.verdict.endswith("go out. That goes out and wins the match.")
    assert not any(turn.too_close for turn in advice.turns)


@pytest.mark.slow
def test_ten_points_are_given_up_to_stay_under_a_higher_opening_minimum(tmp_path):
    file = tmp_path / "position.toml"
    file.write_text(
        'game = "classic"\nhand = "9 9 9 K"\ndrawn = true\npile = "5 6 J"\nother_hands = [6]\n'
        'our_melds = ["K K K K K K K", "7 7 7 7 7 2 2"]\ntotals = [430, 600]\n'
        'their_melds = ["Q Q Q Q Q Q JK", "A A A"]'
    )
    tries = ["meld 9 9 9; discard K", "meld 9 9 9; add K; done"]  # they end on 1,495 and 1,505
    advice = advise(file, tries=tries, worlds=100, seed=1)
    assert [turn.discard is None for turn in advice.turns if turn.tried] == [False, True]


@pytest.mark.slow
def test_no_suit_is_shown_that_was_not_given(tmp_path):
    text = (
        'game = "samba"\nplayers = 2\nhand = "5 5 6 7 9 9 9 K K 2 4 4 J"\ndrawn = true\n'
        'pile = "8 Q"\nour_melds = ["8 9 10", "A A 2"]\ntheir_melds = ["Q Q Q JK"]\n'
        'known = ["6"]\nother_hands = [14]\n'
    )
    advice = advice_on(text, tmp_path, tries=["meld 9 9 9; discard 4"])
    assert [{"meld": ["9", "9", "9"]}] in [turn.plays for turn in advice.turns]
    shown = advice.position + repr(advice.turns) + advice.verdict
    assert not re.findall(r"\b(?:10|[2-9JQKA])[CDHS]\b", shown)
    assert len({turn.text for turn in advice.turns}) == len(advice.turns)
