"""Hands that the rules can't give are refused, and all that play can give are read."""

import random
from pathlib import Path

import pytest

from playing import cell_of, positions_of
from referee.random_rules import random_options
from run_tools import cli
from simkit import InputError
from simkit.engine.state import AFTER_TAKE
from simkit.engine.stock import take_fault, takes_on_offer
from simkit.engine.turn import make_take
from simkit.notation.positions.building import build_position
from simkit.notation.positions.hand_sizes import doubts_on_hand_sizes
from simkit.notation.positions.position_file import parse_position
from simkit.notation.positions.writing import position_text
from simkit_analysis import advise

CASES = Path(__file__).parents[1] / "cases"
CARDS = [rank + suit for rank in "45678" for suit in "CDHS"]
OURS, THEIRS = 'our_melds = ["A A A"]', 'their_melds = ["K K K"]'


def typed(game, size, drawn, others, more=""):
    hand = " ".join(CARDS[:size])
    return parse_position(
        f'game = "{game}"\nhand = "{hand}"\ndrawn = {drawn}\nother_hands = {others}\n{more}'
    )


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (("manzana", 8, False, [7]), "from 7 cards to 8.*it needs drawn = true"),
        (("manzana", 7, True, [7]), "from 7 cards to 7.*it needs drawn = false"),
        (("manzana", 20, False, [4], THEIRS), "to 20. With drawn = false it can hold 7$"),
        (("manzana", 7, False, [8]), "their side has no meld.*to 8. It can hold 7$"),
        (("manzana", 4, True, [7], OURS), "has 7 cards.*it needs drawn = false"),
        (("manzana", 3, False, [7], OURS), "has 6 cards.*dealt 7"),
        (("samba", 16, True, [15]), "17, 18, 19 and so on"),
        (("samba", 17, False, [15, 15, 15]), "had 2 turns.*it needs drawn = true"),
        (("samba", 15, False, [16, 15, 16]), "your partner's hand 0"),
        (("samba", 15, False, [15, 16, 17]), "the previous player's hand 2"),
        (("samba", 16, False, [15], "[rules]\ndraw = 3"), "15, 17, 19 and so on"),
    ],
)
def test_a_hand_that_cannot_arise_is_refused(position, cause):
    with pytest.raises(InputError, match=cause):
        build_position(typed(*position))


def test_advice_is_refused_where_drawn_was_forgotten():
    done = cli("advise", CASES / "forgot-to-say-drawn.toml")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "If you have already drawn, it needs drawn = true" in done.stderr


def test_a_miscount_of_an_opened_sides_other_hands_is_noted():
    (note,) = advise(CASES / "phantom-join.toml", worlds=100, seed=1).notes
    assert "their side has 5 cards in hand and in melds, but it was dealt 15" in note


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"# nothing\n"])
def test_an_empty_file_is_called_that(data, tmp_path, caplog):
    (tmp_path / "empty.toml").write_bytes(data)
    with pytest.raises(InputError, match=r"empty\.toml is empty"):
        advise(tmp_path / "empty.toml")
    assert not caplog.records


def assert_all_read(cell, deals):
    """Before and after each take on offer. Returns the texts."""
    texts = []
    for table in positions_of(cell, deals):
        texts.append(position_text(table.position, cell.rules))
        for take in takes_on_offer(table.position):
            if not take_fault(table.position, take):
                make_take(after := table.copied(), take)
                if after.position.phase == AFTER_TAKE:
                    texts.append(position_text(after.position, cell.rules))
    for text in dict.fromkeys(texts):
        build_position(position := parse_position(text))
        assert not doubts_on_hand_sizes(position), text
    return texts


@pytest.mark.slow
@pytest.mark.parametrize("end", ["turn_pile", "shuffle_pile", "single_draws", "captures"])
def test_sides_that_never_open_are_read_to_the_end_of_the_stock(end):
    for draw in (1, 2, 3):
        options = {"draw": draw, "stock_end": end, "opening_points": [1000], "opening_from": []}
        options |= {"decks": 1, "hand_size": 9}
        texts = assert_all_read(cell_of("classic", 4, "club", None, options, draw), 1)
        assert not any("_melds" in text for text in texts)


@pytest.mark.slow
def test_play_under_house_rules_is_read():
    rng = random.Random(5)
    for seed in range(5):
        game, players, options = random_options(rng)
        assert assert_all_read(
            cell_of(game, players, "club:open_turn=8", "random", options, seed), 1
        )
