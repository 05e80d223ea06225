"""Typed records: whole ones, half-remembered ones, and ones with slips."""

import json
import random
import re
from pathlib import Path

import pytest

from playing import cell_of, logs_of
from run_tools import cli
from simkit import InputError
from simkit.cards import rank_of
from simkit.engine.convert import cards_of, counted_in, listed
from simkit.engine.worlds import FORGOTTEN
from simkit.logs.forgetting import forget
from simkit.logs.reading import parse_log
from simkit.logs.seat_logs import as_seen_by, tables_seen
from simkit.positions.writing import position_text
from simkit.records.reading import numbered_deals, read_deal
from simkit.records.writing import record_text
from simkit_analysis import advise, review

KITCHEN = (Path(__file__).parents[1] / "cases/kitchen-table.txt").read_text()
GAMES = [
    ("manzana", 2),
    ("samba", 4),
    ("samba", 6),
    ("classic", 4),
    ("bolivia", 2),
    ("samba-international", 4),
]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text):
    ((_, deal),) = numbered_deals(text)
    return read_deal(deal, Path())


def seen_deals(game, players, count):
    cell = cell_of(game, players, "random", "club", totals=(200, 1600))
    for number, (_, log) in enumerate(logs_of(cell, count)):
        yield as_seen_by(parse_log(log), number % players)


def known_by_turn(log):
    tables = (table for table in tables_seen(log) if table.position.seat == log.seat)
    return [position_text(table.position, log.rules) for table in tables]


@pytest.mark.parametrize(("game", "players"), GAMES)
@pytest.mark.slow
def test_a_written_record_reads_as_its_log(game, players):
    for log in seen_deals(game, players, 6):
        found = read(record_text(log, 0))
        assert (found.fault, found.notes) == (None, ())
        assert known_by_turn(found.log) == known_by_turn(log)
        assert (found.log.seat, found.log.totals, found.log.scores) == (
            log.seat,
            log.totals,
            log.scores,
        )


def ranks_by_turn(log):
    return [sorted(map(rank_of, cards_of(table.hands[log.seat]))) for table in tables_seen(log)]


def without_suits(text, keep):
    """Red threes need theirs, and so do the cards of lines that `keep` picks."""
    return "\n".join(
        line if keep(line) else re.sub(r"\b(?!3[DH])(10|[2-9JQKA])[CDHS]\b", r"\1", line)
        for line in text.splitlines()
    )


@pytest.mark.slow
def test_manzana_needs_no_suits():
    for log in seen_deals("manzana", 2, 10):
        found = read(without_suits(record_text(log, 0), lambda line: False))
        assert found.fault is None
        assert ranks_by_turn(found.log) == ranks_by_turn(log)


@pytest.mark.slow
def test_later_runs_show_the_suits_of_a_hand_that_was_typed_without():
    for log in seen_deals("samba", 4, 6):
        found = read(without_suits(record_text(log, 0), lambda line: not line.startswith("hand")))
        assert found.fault is None
        assert "suits" in found.notes[0]
        assert ranks_by_turn(found.log) == ranks_by_turn(log)


@pytest.mark.slow
def test_a_forgotten_discard_leaves_the_turns_right_or_stops_at_a_named_line():
    dice, whole = random.Random(1), 0
    for log in seen_deals("manzana", 2, 20):
        lines = record_text(log, 0).splitlines()
        place = dice.choice([n for n, line in enumerate(lines) if re.match("them.*discard", line)])
        lines[place] = re.sub(r"discard \w+", "discard ?", lines[place])
        found = read("\n".join(lines))
        assert found.fault is None or "Name it" in str(found.fault)
        assert ranks_by_turn(found.log) == ranks_by_turn(log)[: len(found.log.turns) + 1]
        whole += found.fault is None
    assert whole >= 10


def test_a_forgotten_card_is_no_part_of_what_the_seat_knows():
    log = read(KITCHEN).log
    *_, table = tables_seen(log)
    position = forget(log, table).position
    assert (len(log.turns), log.forgotten) == (5, (3,))
    assert listed(position.pile)[1] == FORGOTTEN
    assert len(counted_in(position.hidden)) == len(counted_in(table.position.hidden)) + 1


def test_a_forgotten_card_is_found_from_a_later_line():
    text = KITCHEN.replace("draw 7; discard 5", "draw ?; discard 5").replace(
        "me: draw 7; discard 3C",
        "me: draw 7; discard 3C\nthey: drew; threw A\nI: drew 7, then meld 7 7 7; discard 2",
    )
    found = read(text)
    assert found.fault is None
    assert rank_of(found.log.turns[0].drew[0]) == 7
    with pytest.raises(InputError, match=r"line 3: .* forgotten card of line 3"):
        read(KITCHEN.replace("draw 7; discard 5", "draw ?; discard 5"))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.upper().replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("# At the club\n\n" + text.replace("\n", "  # so\r")).encode("utf-8-sig"),
        lambda text: (
            text.replace("the 8s", "our eights").replace("manzana", "Game: Manzana").encode()
        ),
        lambda text: (
            text.replace("hand", "seats Ana, Bo\nhand")
            .replace("me:", "ana:")
            .replace("them:", "Bo :")
            .encode()
        ),
    ],
)
def test_it_reads_as_people_type_and_save_it(change):
    Path("plain.txt").write_text(KITCHEN)
    Path("mine").write_bytes(change(KITCHEN))
    assert cli("replay", "mine").stdout == cli("replay", "plain.txt").stdout
    assert "discards ?" in cli("replay", "mine").stdout


@pytest.mark.parametrize(
    ("old", "new", "turns", "cause"),
    [
        ("discard K", "discard Q", 2, "line 5: the hand has too few Qs"),
        ("them: draw; discard ?", "me: draw 9; discard 9", 3, "line 6: it is the turn of them"),
        ("them: draw; discard ?", "bob: draw", 3, "line 6: no seat is called 'bob'"),
        ("draw 7; discard 3C", "draw; discard 3C", 4, "line 7: say what you drew"),
        ("draw 7; discard 3C", "draw 7 7; discard 3C", 4, "line 7: the draw has"),
        ("me: draw 7; discard 3C", "and so on", 4, "line 7: 'and so on' is no turn"),
        ("them: draw; discard ?", "them: draw; meld 8 8 8; discard 4", 3, "line 6: them plays 8"),
    ],
)
def test_a_slip_is_named_with_its_line_and_the_turns_before_it_stand(old, new, turns, cause):
    found = read(KITCHEN.replace(old, new))
    assert len(found.log.turns) == turns
    assert cause in str(found.fault)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (KITCHEN.replace("manzana", "manzanna"), "line 1: unknown game"),
        (KITCHEN.replace("hand 3C ", "hand "), "line 2: the hand has 6 cards"),
        ("format 2\n" + KITCHEN, "typed records of format 1"),
        ("manzana\nme: draw 7; discard 7", "needs the `hand`"),
        (KITCHEN + "#" * 1_000_000, "larger than the limit"),
    ],
    ids=range(5),
)
def test_a_record_that_cannot_begin_is_refused(text, cause):
    Path("deal.txt").write_text(text)
    done = cli("replay", "deal.txt")
    assert (done.exit_code, cause in done.stderr) == (2, True)


@pytest.mark.slow
def test_it_is_reviewed_up_to_a_slip_and_advised_where_it_stops():
    Path("deal.txt").write_text(KITCHEN + "\nthem: draw; discard K\n")
    (found,) = review("deal.txt", worlds=100, seed=1)
    assert [row.turn for row in found.turns] == [0, 2, 4]
    assert (found.turns[0].hand, found.turns[0].drew) == ("3 5 8 8 K JK 2", "7")
    advice = advise("deal.txt", worlds=100, seed=1)
    assert re.search(r'pile = "K. \? 3C K."', advice.position)
    Path("deal.txt").write_text(KITCHEN.replace("discard 3C", "discard 9"))
    done = cli("review", "deal.txt", "--worlds", 100, "--json")
    assert [row["turn"] for row in json.loads(done.stdout)["turns"]] == [0, 2]
    assert (done.exit_code, "line 7" in done.stderr) == (2, True)
