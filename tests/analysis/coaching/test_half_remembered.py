"""Advice on what people remember, with read worlds and with reasons."""

import json
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from run_tools import cli
from simkit import InputError, load_rules
from simkit.inputs.messages import Problems
from simkit.judging import match_equity as equity
from simkit.notation.positions.position_file import parse_position
from simkit.notation.positions.sizes import read_size
from simkit.notation.positions.versions import known_position
from simkit_analysis import advise
from simkit_analysis.coaching import screening

HALF = (Path(__file__).parents[2] / "cases/half-remembered.toml").read_text()
MANZANA = """
game = "manzana"
hand = "9 K Q Q 5 5 J 2"
drawn = true
pile = "4 7 K 6 8 10 A 6"
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def advice_for(text, **options):
    Path("p.toml").write_text(text)
    return advise("p.toml", **{"worlds": 300, "seed": 1} | options)


def versions(text):
    return known_position(parse_position(text, problems=(problems := Problems())), problems)


@pytest.mark.parametrize(
    ("typed", "sizes"),
    [
        (12, range(12, 13)),
        ("About 12", range(10, 15)),
        ("~3", range(2, 5)),
        ("10 – 14", range(10, 15)),
        ("3 or 4", range(3, 5)),
        ("?", None),
    ],
)
def test_sizes_as_people_say_them(typed, sizes):
    assert read_size(typed) == sizes


@pytest.mark.slow
def test_a_half_remembered_position_gets_advice_with_its_assumptions():
    advice = advice_for(HALF)
    assert {turn.take for turn in advice.turns} == {"stock", "pile"}
    notes = " ".join(advice.notes)
    for assumed in ("`hand` is taken", "The pile is taken to have 10 to 14", "partner's hand is"):
        assert assumed in notes
    assert "no other turn is shown to be better" in notes


def test_the_versions_cover_the_ranges_that_the_rules_allow():
    found = versions(HALF + 'other_hands = ["9-13", 12, "about 11"]')
    assert set(found.sizes["the pile"]) == {*range(10, 15)} == {p.pile.size for p in found.versions}
    hands = {tuple(p.seats[seat].hand_size for seat in (1, 2, 3)) for p in found.versions}
    assert {hand[1] for hand in hands} == {12}
    assert min(hand[0] + hand[2] for hand in hands) == 30 - 7  # what they were dealt, less melds
    assert [p.seats[1].hand_size for p in versions(MANZANA).versions] == [7]


def test_suits_that_were_left_out_make_no_run():
    text = 'game = "samba"\nhand = "5 6 7 8H 9 10 J Q K A 4 4 2 2 JK"\npile = "7"\n'
    text += 'their_melds = ["Q K A 10 J"]'
    position = versions(text).position
    assert position.hand.once & position.hand.once >> 4 & ~0xFFFF == 0
    assert position.sides[1].has.runs == 1


@pytest.mark.slow
def test_it_says_which_size_is_worth_remembering():
    text = 'game = "manzana"\nhand = "A A K K 9 2 JK"\npile = "A"\npile_size = "1-2"\n'
    assert "no other turn is shown" in advice_for(text, points=True).notes[-1]
    text = 'game = "manzana"\nhand = "9 9 9 5"\ndrawn = true\nour_melds = ["K K K K"]\n'
    text += 'pile = "4 6 7"\n'
    text += 'their_melds = ["A A A A", "Q Q Q"]\nother_hands = ["1-30"]\ntotals = [9400, 9750]'
    notes = " ".join(advice_for(text, worlds=2000).notes)
    assert "The size of the other hand is worth remembering" in notes


def test_all_the_problems_are_told_at_once():
    text = (
        HALF.replace('"9"', '"9X"').replace("10 10 10", "10 10 J").replace("K K K", "KS KS KS KS")
    )
    with pytest.raises(InputError, match="there are 4 problems") as refused:
        advice_for(text + "drawm = true")
    for cause in (
        "unknown key 'drawm'",
        "pile: unknown card",
        "KS is there too often",
        "their meld",
    ):
        assert cause in str(refused.value)


@pytest.mark.slow
def test_a_position_may_name_a_rule_file_and_take_more_rules(monkeypatch):
    Path("club").mkdir()
    Path("club/ours.toml").write_text('game = "manzana"\njokers = 4\ntarget = 2000\n')
    Path("club/p.toml").write_text(MANZANA.replace('"manzana"', '"ours.toml"'))
    done = cli("advise", "club/p.toml", "--rule", "jokers=3", "--worlds", 100, "--json")
    assert "jokers = 3\ntarget = 2000" in json.loads(done.stdout)["position"]
    rules = load_rules("manzana", None, {"jokers": 3, "target": 2000})
    made = equity.match_equity(rules).chance(500, 0)
    equity.match_equity.cache_clear()
    monkeypatch.setattr(equity, "play_sampled", None)
    assert equity.match_equity(rules).chance(500, 0) == made


@pytest.mark.slow
def test_the_pile_shows_what_the_next_player_does_not_hold():
    def pair_chances(reading):
        reads = advice_for(MANZANA, reading=reading).reads
        return {read.holds.split()[-1]: read for read in reads if read.seat == 1}

    read, equal = pair_chances(True), pair_chances(False)
    # It has just thrown a ten, and never let a nine go. Three of each are unseen.
    assert equal["9s"].low - 0.01 < 0.0865 < equal["9s"].high + 0.01
    assert read["9s"].low > equal["9s"].high
    assert read["10s"].high < read["9s"].low


@pytest.mark.slow
def test_the_reason_counts_what_a_discard_gives_away():
    advice = advice_for(MANZANA + 'known = ["9 9 2 2"]', tries=["discard 9"], worlds=1000)
    reason = next(turn.reason for turn in advice.turns if turn.tried)
    lost = re.fullmatch(
        r"Throwing the 9 loses the pile (\d+)% of the time, against (\d+)% for the .*", reason
    )
    assert int(lost[1]) > 80 > 30 > int(lost[2])


@pytest.mark.slow
def test_many_worlds_take_no_more_memory_and_give_the_same_answer(monkeypatch):
    whole, peaks = advice_for(MANZANA, worlds=2048, points=True), []
    monkeypatch.setattr(screening, "LAP", 256)
    for worlds in (512, 2048):
        tracemalloc.start()
        averaged = advice_for(MANZANA, worlds=worlds, points=True)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]
    assert averaged.turns[0].points == pytest.approx(whole.turns[0].points)
    for one, other in zip(whole.turns[1:3], averaged.turns[1:3], strict=True):
        assert np.isclose(one.cost_high - one.cost, other.cost_high - other.cost, rtol=0.25)
