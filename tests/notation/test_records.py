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
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.scenes import scenes_of
from simkit.notation.logs.seat_logs import as_seen_by, tables_seen
from simkit.notation.logs.transcript import transcript_of
from simkit.notation.logs.writing import log_data
from simkit.notation.positions.writing import position_text
from simkit.notation.records.reading import numbered_deals, read_deal
from simkit.notation.records.writing import record_text
from simkit_analysis import advise, review
from simkit_analysis.coaching.review_page import review_html
from simkit_analysis.coaching.sources import find_position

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
    for log in seen_deals(game, players, 40 if game == "manzana" else 6):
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
def test_a_deal_of_samba_with_no_suits_at_all_is_read_to_its_end():
    for _, whole in logs_of(cell_of("samba", 2, "club", "club"), 4):
        log = as_seen_by(parse_log(whole), 0)
        found = read(without_suits(record_text(log, 0), lambda line: False))
        assert (found.fault, found.log.scores) == (None, log.scores)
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
    *_, end = scenes_of(log)
    table, position = end.table, end.known()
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
        lambda text: ("Friday: at the club\n" + "# " + "ж" * 5000 + "\n" + text).encode(),
        lambda text: text.replace("manzana", "game = manzana").replace("hand", "hand =").encode(),
        lambda text: text.replace("discard 5", "discard 5  #1 odd choice").encode(),
        lambda text: f"```text\n{text}\n```\n".encode(),
        lambda text: ("\x1b[1m" + text.replace("\n", "\x1b[0m\n\x1b[32m")).encode(),
        lambda text: (
            ("# Четвртак\n" + text.replace("hand", "seats me Бојан\nhand"))
            .replace("them:", "Бојан:")
            .encode("cp1251")
        ),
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
        (KITCHEN.replace("hand", "hand" + " K" * 40_000), "line 2: a line may have 2,000"),
        (KITCHEN.replace("hand", "totals 1200\nhand"), "line 2: totals: it takes two numbers"),
        (KITCHEN.replace("hand", "totals 1,200\nhand"), "line 2: totals: '1,200' may be one"),
        (KITCHEN.replace("hand", "scores 950\nhand"), "line 2: scores: it takes two numbers"),
        (KITCHEN.replace("hand", "scores\nhand"), "line 2: scores: it takes two numbers"),
        (KITCHEN.replace("hand", "red threes them 1\n" * 2 + "hand"), "are given twice"),
        (KITCHEN.replace("hand", "red threes me 1\nhand 3H 3D"), "the hand has 2 red threes"),
    ],
    ids=range(12),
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
    assert (found.turns[0].hand, found.turns[0].drew) == ("3C 5 8 8 K JK 2", "7")
    advice = advise("deal.txt", worlds=100, seed=1)
    assert re.search(r'pile = "K \? 3C K"', advice.position)
    Path("deal.txt").write_text(KITCHEN.replace("discard 3C", "discard 9"))
    done = cli("review", "deal.txt", "--worlds", 100, "--json")
    assert [row["turn"] for row in json.loads(done.stdout)["turns"]] == [0, 2]
    assert (done.exit_code, "line 7" in done.stderr) == (2, True)


START = "manzana\nhand 4 6 9 9 Q A 2\nthem: draw; discard 5\n"
RUNS = """samba
players 2
hand 5 5 6 6 8 9 9 10 J Q K A 2 2 4
pile 7
me: draw 7 7; meld Q K A; meld 9 9 2; discard 4
them: draw; meld 8 9 10, A A A; discard 5
"""
A_SUIT = r"\b(?!3[DH])(?:10|[2-9JQKA])[CDHS]\b"


def test_a_hand_may_hold_more_jokers_than_there_are_decks():
    found = read("manzana\nhand K K Q Q JK JK 4\nme: draw 7; meld K K JK; discard JK")
    assert (found.fault, len(found.log.turns)) == (None, 1)


@pytest.mark.parametrize(
    ("hand", "line", "count"),
    [("3H", "1", 1), ("3H", "3H", 1), ("a red three", "3D", 1), ("3H", "2", 2), ("3H", "3D", 2)],
)
def test_a_red_three_that_is_given_twice_counts_once(hand, line, count):
    log = read(START.replace("A 2", f"A 2, {hand}\nred threes me {line}")).log
    assert len(log.red_threes[0]) == count


@pytest.mark.parametrize("three", ["3D", "3H"])
@pytest.mark.parametrize("later", ["A 2 {}\n", "A 2\nme: draw {} A; discard 4\n"])
def test_a_red_three_with_no_suit_gives_way_to_a_later_one(three, later):
    found = read(
        START.replace("hand", "red threes them 1\nhand").replace("A 2\n", later.format(three))
    )
    assert (found.fault, len(found.log.red_threes[1])) == (None, 1)


@pytest.mark.parametrize("suit", "CDHS")
@pytest.mark.parametrize(
    "later",
    [
        "me: draw 4 8; add J to Q{0}-A{0}; discard 4",
        "me: draw 4 8; add J{0}; discard 4",
        "me: draw 4 8; discard 4\nthem: draw; add J{0} to 8-10; discard 4",
        "me: draw 4 J{0}; discard J{0}\nthem: top onto 8-10; discard 4",
    ],
)
def test_a_run_takes_the_suit_that_a_later_line_names(suit, later):
    found = read(RUNS.replace("samba", "samba-international") + later.format(suit))
    assert found.fault is None
    assert re.search(f"adds J{suit} to (Q{suit}-A|8{suit}-10){suit}", transcript_of(found.log))


@pytest.mark.parametrize(
    "line", ["add 2 to #2; discard 4 #1 odd", "add 2 to the 9s #2 discard 4#3"]
)
def test_a_melds_number_is_no_comment(line):
    found = read(f"{RUNS}me: draw 4 8; {line}")
    assert (found.fault, found.log.turns[-1].plays[0].to) == (None, 1)


def test_headings_above_a_game_belong_to_its_deal():
    text = f"{START}scores 5 5\n\ndeal 2\ntotals 9500 200\nrule jokers=1\n{START}"
    (first, one), (second, two) = numbered_deals(text)
    logs = [read_deal(deal, Path()).log for deal in (one, two)]
    assert (first, second, one.points("scores")) == (0, 2, (5, 5))
    assert [(log.totals, log.rules.changes()) for log in logs] == [
        ((0, 0), {}),
        ((9500, 200), {"jokers": 1}),
    ]


def test_a_deal_is_chosen_by_the_number_that_it_bears():
    deals = (f"deal {n}\n{START.replace('discard 5', f'discard {n + 4}')}" for n in (1, 2, 3))
    Path("deals.txt").write_text("".join(deals))
    for chosen, numbers in (("1", [1]), ("3", [3]), ("1-2", [1, 2]), ("0", [1])):
        lines = cli("replay", "deals.txt", "--deal", chosen, "--json").stdout.splitlines()
        found = [(log["deal"], log["turns"][0]["discard"]) for log in map(json.loads, lines)]
        assert found == [(number, str(number + 4)) for number in numbers]


def test_a_record_may_stop_after_the_draw():
    Path("deal.txt").write_text(START + "me: draw Q")
    question = find_position("deal.txt", None, None, False, False)
    assert "drawn = true" in position_text(question.position, question.rules)
    assert sorted(map(rank_of, cards_of(question.position.hand))) == [2, 4, 6, 9, 9, 12, 12, 14]
    told = cli("replay", "deal.txt")
    assert (told.exit_code, "not finished" in told.stderr) == (0, True)
    assert "line 4" in str(read(START + "me: draw Q; done").fault)


@pytest.mark.parametrize(("game", "players"), [("manzana", 2), ("samba", 4)])
@pytest.mark.slow
def test_scores_that_the_cards_rule_out_are_refused(game, players):
    for log in seen_deals(game, players, 3):
        *turns, scores = record_text(log, 0).splitlines()
        ours, theirs = map(int, scores.split()[1:])
        wrong = [(ours + 1, theirs), (ours, theirs + 5000), (ours - 5000, theirs)]
        for pair in wrong + [(ours + 5, theirs)] * (players == 2):
            found = read("\n".join([*turns, "scores {} {}".format(*pair)]))
            assert re.match(rf"line {len(turns) + 1}: .* can't have scored", str(found.fault))
            assert (len(found.log.turns), found.log.scores) == (len(log.turns), None)
    Path("seat.json").write_text(json.dumps(log_data(log) | {"scores": [9000, 9000]}))
    assert "can't have scored 9,000" in cli("replay", "seat.json").stderr


@pytest.mark.parametrize(
    "text", [KITCHEN.replace("3C", "3"), RUNS + "me: draw 4 8; add J; discard 4"]
)
@pytest.mark.slow
def test_no_suit_is_shown_that_was_not_given(text):
    Path("deal.txt").write_text(text)
    Path("deal.json").write_text(cli("replay", "deal.txt", "--json").stdout)
    Path("again.txt").write_text(cli("replay", "deal.txt", "--record").stdout)
    told = [cli("replay", file).stdout for file in ("deal.txt", "deal.json", "again.txt")]
    assert "discards 5." in told[0] == told[1] == told[2]
    written = re.sub(r'"stand_ins": \[.*?\]', "", Path("deal.json").read_text())
    assert parse_log(json.loads(Path("deal.json").read_text())) == read(text).log
    (found,) = review("deal.json", worlds=100, seed=1)
    page = review_html([found])
    assert found.turns[0].drew.startswith("7")
    assert not re.findall(A_SUIT, told[0] + json.dumps(found.data()) + page)
    assert not re.findall("of (?:clubs|diamonds|hearts|spades)", page)
    assert len(re.findall(A_SUIT, written)) == len(found.log.forgotten)


def test_a_suit_that_was_given_is_shown():
    told = transcript_of(read(RUNS.replace("hand 5 5", "hand 5C 5")).log)
    assert "Seat 0: 4 5C 5 6 6" in told
    assert "melds 8 9 10; melds A A A; discards 5." in told
