import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from referee import judge
from simkit import InputError
from simkit.cards import all_cards, card_name
from simkit.notation.card_words import parse_card
from simkit.notation.logs import reading
from simkit.notation.logs.reading import parse_log, read_logs
from simkit.notation.model import Play, Turn

TESTS = Path(__file__).parents[1]
PAGE = (TESTS.parent / "docs/data.md").read_text(encoding="utf-8")
PRETTY = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1]
EXAMPLE = json.loads(PRETTY)
LINE = json.dumps(EXAMPLE) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "deals.jsonl").write_bytes(text.encode(encoding))
        return list(read_logs(tmp_path / "deals.jsonl"))

    return read


def names(cards):
    return [card_name(card) for card in cards]


def written(turn):
    plays = [
        {
            "meld": {"meld": names(play.cards)},
            "add": {"add": names(play.cards), "to": play.to},
            "join": {"join": play.source, "to": play.to},
        }[play.kind]
        for play in turn.plays
    ]
    discard = None if turn.discard is None else card_name(turn.discard)
    return {"seat": turn.seat, "take": turn.take, "plays": plays, "discard": discard}


def test_the_manuals_example_is_a_legal_deal():
    assert judge(EXAMPLE).legal


@pytest.mark.parametrize("file", ["legal.jsonl", "illegal.jsonl"])
def test_nothing_of_a_stored_case_is_lost(file):
    path = TESTS / "cases" / file
    cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    for (_, log), case in zip(read_logs(path), cases, strict=True):
        assert [names(hand) for hand in log.hands] == case["hands"]
        assert (names(log.pile), names(log.stock)) == (case["pile"], case["stock"])
        assert (log.reshuffled and names(log.reshuffled)) == case.get("reshuffled")
        assert (log.first, list(log.totals)) == (case.get("first", 0), case.get("totals", [0, 0]))
        assert (log.end, log.scores and list(log.scores)) == (case.get("end"), case.get("scores"))
        for turn, logged in zip(log.turns, case["turns"], strict=True):
            assert written(turn) == {"plays": [], "discard": None} | logged


def test_card_spellings():
    cards = all_cards(1, 1)
    assert [parse_card(name) for name in names(cards)] == cards
    typed = ["ts", "T♠", "10 s", "♠10", "10♠\ufe0f", "10♤", "Joker", "jk", "q♥", "3♦", "3♣"]
    assert names(map(parse_card, typed)) == ["10S"] * 6 + ["JK", "JK", "QH", "3D", "3C"]


@pytest.mark.parametrize("text", ["", "K", "1S", "11H", "JKS", "7X", 7, None, ["7H"]])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(InputError, match="unknown card"):
        parse_card(text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PRETTY, "utf-8"),
        (json.dumps(EXAMPLE, indent=0), "utf-8"),
        (PRETTY.replace("\n", "\r\n"), "utf-16"),
        (LINE.replace("\n", "\r\n"), "utf-8-sig"),
        (LINE.upper(), "utf-8"),
        (LINE.lower(), "utf-8"),
        (LINE.replace('"10', '"T').replace('H"', '♥"').replace("JK", "Joker"), "utf-8"),
        (LINE.replace('["KC", "KD", "KH"]', '"kc kd, kh"'), "utf-8"),
        (LINE.replace('"seat": 1', '"seat": "1", "note": "é } ] \\" {"'), "cp1252"),
        (LINE.replace('"players": 2, "first": 0, "totals": [0, 0]', '"rules": null'), "utf-8"),
        (f"[{PRETTY}]", "utf-8"),
    ],
    ids=lambda _: "",
)
def test_a_log_as_people_type_and_save_it(read, text, encoding):
    assert read(text, encoding) == [(1, parse_log(EXAMPLE))]


def test_each_log_comes_with_its_first_line(read):
    lines = [line for line, _ in read(f"\n{LINE}  \n{PRETTY}{LINE}\n\n")]
    assert lines == [2, 4, 4 + PRETTY.count("\n")]


def test_deals_before_a_bad_line_are_delivered(tmp_path):
    (tmp_path / "deals").write_text(LINE + "oops\n")
    logs = read_logs(tmp_path / "deals")
    assert next(logs) == (1, parse_log(EXAMPLE))
    with pytest.raises(InputError, match=r"line 2: bad JSON.*'oops'"):
        next(logs)


def test_illegal_turns_are_well_formed():
    turns = [{"seat": 9, "take": "top", "plays": [{"meld": []}, {"join": -1, "to": 99}]}]
    log = parse_log(EXAMPLE | {"turns": turns, "stock": []})
    assert log.turns == (Turn(9, "top", (Play("meld"), Play("join", (), 99, -1)), None),)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "format: this version reads format 1, not 2"),
        ('"manzana"', '"examples/manzana-52.toml"', "unknown game"),
        ('"first": 0', '"first": 2', "first: the seats are 0 to 1"),
        ('"first": 0', '"rules": {"jokrs": 0}', "did you mean jokers"),
        ('"first": 0', '"rules": {"decks": 4}', "decks: 4 is out of range"),
        ('"first": 0', '"first": 0, "first": 1', "'first' is given twice"),
        ('"first": 0', '"first": 0, "First": 1', "'First' is given twice"),
        ('"first": 0', '"first": ' + "9" * 5000, "a number is too long"),
        ("[0, 0]", "[0]", "totals: it takes two numbers"),
        ("[0, 0]", "[0, 1e30]", "totals: each must be within"),
        ("[0, 0]", "[" * 9999 + "]" * 9999, "nested too deeply"),
        ('"pile": [], ', "", 'needs the key "pile"'),
        ('"6H"', '"6X"', "the hand of seat 1: unknown card '6X'"),
        ('"take": "pile"', '"take": "pille"', "turn 2: take: .* did you mean pile"),
        (', "to": 1', "", 'turn 4: play 0: a play needs the key "to"'),
        ('"add": ["9D"]', '"add": ["9D"], "meld": []', "exactly one of"),
        ('"out"', '"won"', "end: unknown ending 'won'"),
        (LINE, "[]\n", "must be a JSON object"),
        (LINE, LINE[: LINE.index('{"seat"')] + "\n", "bad JSON"),
        (LINE, LINE[:-2] + "\n", "bad JSON"),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_log_gets_its_line_and_the_cause(read, old, new, cause):
    with pytest.raises(InputError, match=rf"deals\.jsonl, line 2: .*{cause}"):
        read(LINE + LINE.replace(old, new) + LINE)


def test_bad_json_in_a_long_log_is_placed(read):
    with pytest.raises(InputError, match=r"line 2: bad JSON: .* at line 5, column 11"):
        read(LINE + PRETTY.replace('"pile": []', '"pile": [,]'))


def test_an_empty_file_is_no_success(read):
    with pytest.raises(InputError, match="holds no deal log"):
        read("\n")


def test_the_limit_is_on_a_log_and_not_on_the_file(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_LOG_SIZE", len(LINE))
    assert len(read(LINE * 3)) == 3
    for text in (" " + LINE, PRETTY):
        with pytest.raises(InputError, match=f"line 1: .*limit of {len(LINE):,} characters"):
            read(text)


def slots(value):
    """Every (container, key) within a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value))[:3]:
            yield value, key
            yield from slots(value[key])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("10eJK,. -é\0", max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("to"), inner),
    max_leaves=3,
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(JSON)
@pytest.mark.slow
def test_any_value_in_any_place_is_read_or_refused(value):
    log = json.loads(LINE) | {"rules": {"jokers": 2, "runs": False, "opening_points": [30]}}
    for container, key in list(slots(log)):
        container[key], kept = value, container[key]
        with suppress(InputError):
            assert parse_log(log).rules.game == "manzana"
        container[key] = kept


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"plays": [{"join": 1, "to": 0}, {"add": ["JK"], "to": 0}], "discard": None},
        {"plays": [{"meld": ["KC", "ks", "K♦"]}]},
        {"plays": [{"meld": ["KC", "KS", "KD"], "add": ["KH"], "to": 0}]},
        {"plays": [{"add": ["KH"]}]},
        {"plays": [{"join": 1}]},
        {"plays": [{"meld": []}]},
        {"seat": True},
        {"Seat": 1},
        {"discard": "1S"},
    ],
)
def test_the_quick_reading_of_turns_changes_no_log_and_no_error(change, monkeypatch):
    def outcome():
        try:
            return parse_log(EXAMPLE | {"turns": [EXAMPLE["turns"][0] | change]})
        except InputError as error:
            return str(error)

    assert reading._usual_turns(EXAMPLE["turns"])
    quick = outcome()
    monkeypatch.setattr(reading, "_usual_turns", lambda turns: ())
    assert quick == outcome()


@pytest.mark.parametrize("note", ["{[", '"{', "\\", '\\"]}{{'])
def test_brackets_within_text_join_no_lines(read, note):
    line = json.dumps({"note": note} | EXAMPLE) + "\n"
    assert [number for number, _ in read(line * 2)] == [1, 2]
