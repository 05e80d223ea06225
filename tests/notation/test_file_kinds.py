"""A file is told by what it holds, and a position is read as people write and save it."""

import re
from pathlib import Path

import pytest

from run_tools import cli
from simkit import InputError
from simkit.notation.positions.position_file import parse_position
from simkit_analysis.coaching.sources import find_position

POSITION = 'game = "manzana"\nhand = "K K 8 8 5 J 4"\npile = "8"\n'
RECORD = "manzana\nhand 4 6 9 9 Q A 2\nthem: draw; discard 5\n"
SAMBA = 'game = "samba"\nhand = "4 4 5 6 7 8 9 10 J Q K A A 2 2 K"\npile = "6"\n'


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def question(data):
    Path("file").write_bytes(data if isinstance(data, bytes) else data.encode())
    return find_position("file", None, None, False, False)


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        (POSITION, "review", "is no deal log or typed record: it is a position"),
        (POSITION, "replay", "is no deal log or typed record: it is a position"),
        (POSITION, "score", "is no deal log: it is a position"),
        (POSITION, "advise --turn 3", "is a position, which has no deals or turns"),
        (RECORD, "score", "is no deal log: it is a typed record"),
        ("deal,us,them\n1,1240,-85\n", "score", "is no deal log: it begins with 'deal,us,them'"),
        ("deal,us,them\n1,1240,-85\n", "advise", "is no deal log, typed record or position"),
        ('{"game": "samba"}', "advise", "say which turn"),
        ("# nothing yet\n", "review", "is empty"),
    ],
)
def test_a_file_of_the_wrong_kind_is_named_as_such(text, words, cause):
    Path("file.txt").write_text(text)
    done = cli(*words.split(), "file.txt")
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252"])
def test_a_comment_in_any_encoding_does_no_harm(encoding):
    text = "# Četvrtak, четвртак, café\r\n" + POSITION.replace("\n", "  # žž\r\n")
    assert question(text.encode(encoding, "ignore")).position.hand.size == 7


def test_a_stray_byte_leaves_the_rest_of_a_file_as_it_is():
    data = POSITION.replace("J", "žandar").replace("5", "5♠").encode() + b"# caf\xe9"
    assert question(data).position.hand.size == 7


@pytest.mark.parametrize(("card", "encoding"), [("žandar", "cp1250"), ("дама", "cp1251")])
def test_a_card_with_a_stray_byte_is_refused_with_how_to_save_it(card, encoding):
    with pytest.raises(InputError, match=r"hand: unknown card .* not UTF-8: .* Save As"):
        question(POSITION.replace("J", card).encode(encoding))


@pytest.mark.parametrize("key", ["hand", "pile", "our_melds", "their_melds", "known", "stock"])
@pytest.mark.parametrize(
    "value",
    ['"' + "K " * 40_000 + '"', str(["K K K"] * 9000), '"' + "ten kings, " * 20 + '"'],
    ids=len,
)
def test_more_cards_than_any_game_has_are_refused(key, value):
    text = re.sub(f"{key} = .*", "", POSITION) + f"{key} = {value}"
    with pytest.raises(InputError, match=f"{key}: .*(2,000 characters|165 cards)"):
        question(text)


@pytest.mark.parametrize(
    ("hands", "players", "is_noted"),
    [('"about 12"', 4, True), ('"?"', 4, True), ("12", 2, True), ("[12]", 2, False)],
)
def test_one_guess_for_the_other_hands_leaves_the_usual_table(hands, players, is_noted):
    typed = parse_position(f"{SAMBA}other_hands = {hands}")
    assert (typed.rules.players, len(typed.hand_sizes)) == (players, players - 1)
    assert typed.assumed == [f"There are taken to be {players} players."] * is_noted


@pytest.mark.slow
def test_wide_ranges_at_a_table_of_six_give_every_size_that_fits():
    sizes = question(f'{SAMBA}players = 6\nother_hands = "10-20"').sizes
    assert len(set(zip(*sizes.values(), strict=True))) == 6
    assert {size for each in sizes.values() for size in each} == {16, 17}
