"""Text that is handed to another grammar means what was meant, or is refused. And quickly."""

import random
import tomllib
import tracemalloc
from contextlib import suppress

import polars as pl
import pytest

import simkit
from run_tools import cli
from simkit import InputError
from simkit.expressions.reading import read_expression
from simkit.inputs import values
from simkit.inputs.json_lines import read_json_values
from simkit.inputs.toml import read_toml
from simkit.notation.positions.position_file import parse_position
from simkit.notation.records.reading import numbered_deals, read_deal
from simkit.policies import load_policy
from simkit.store.columns import schema
from simkit_analysis.sweeping.sweep import values_of

SCORE, TURNS = pl.col("score_0"), pl.col("turns")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simkit.run("manzana", "club", deals=400, seed=1, out=tmp_path_factory.mktemp("typed"))


@pytest.mark.parametrize(
    ("where", "meant"),
    [
        ("score_0 > 1k", SCORE > 1000),
        ("score_0 > 1.2k", SCORE > 1200),
        ("score_0>1_200", SCORE > 1200),
        ("score_0 < −50", SCORE < -50),
        ("(score_0 > 900) AND (Turns < 20)", (SCORE > 900) & (TURNS < 20)),
        ("score_0 between 1k and 1.2k", SCORE.is_between(1000, 1200)),
        ("turns in (9, 10) and end = ‘out’", TURNS.is_in([9, 10])),
        ("case when end = 'out' then turns else 99 end < 9", TURNS < 9),
        (
            "score_0 * score_0 * score_0 * score_0 * score_0 * score_0 * score_0 > 1e21",
            SCORE > 1000,
        ),
    ],
)
@pytest.mark.slow
def test_a_condition_means_what_was_meant(run, where, meant):
    expected = run.deals.filter(meant).collect()["deal"].to_list()
    assert 0 < len(expected) < 100
    assert [log["deal"] for log in simkit.replay(run, where=where)] == expected


@pytest.mark.parametrize(
    ("where", "advice"),
    [
        ("1500 < score_0 < 2000", "1500 < score_0 and score_0 < 2000"),
        ("score_0 > 1500 & turns < 10", "write and"),
        ("score_0 > 1500 && turns < 10", "write and"),
        ("score_0 > 1,500", "no commas"),
        ("score_0 in (500, 1,000)", "no commas"),
        ("score_0 > 1 500", "missing between"),
        ("score_0 > 1.500", "write 1500"),
        ("score_0 > 1500 points", "Can't use"),
        ("score_0 > 2x", "not a whole number"),
        ("turns^2 > 100", "pow"),
        ("score_0 > 5 --turns", r"write \+"),
        ("turns > 5; drop table deals", "can't be used"),
        ("turns in (select 1)", "can't be used"),
        ("out_seat = null", "is null"),
        ("end = 'stalld'", "did you mean 'stalled'"),
        ("turns > 1) or (1 = 1", "brackets"),
        (" or ".join(f"deal = {n}" for n in range(600)), "over 100 operators"),
    ],
    ids=lambda text: text[:24],
)
def test_or_it_is_refused_with_the_right_form(run, where, advice):
    with pytest.raises(InputError, match=advice):
        simkit.replay(run, where=where)


def test_a_long_list_is_no_trouble(run):
    where = f"deal in ({', '.join(map(str, range(398, 1900)))})"
    assert len(list(simkit.replay(run, where=where))) == 2


@pytest.mark.parametrize(
    "typed", ["500,1,000", "500,1,500", "1,500,2,500", "500..1,500:500", "900, 1,100"]
)
def test_values_whose_commas_may_mark_thousands_are_refused(typed):
    with pytest.raises(InputError, match="two ways"):
        values_of(typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("0,50,100,500", "0 50 100 500"), ("1k..3k:1k", "1000 2000 3000"), ("500;1,500", "500 1,500")],
)
def test_values_that_are_plain(typed, meant):
    assert values_of(typed) == meant.split()


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        ("run manzana --deals 1e18", "1 to 999,999,999,999"),
        ("run manzana --deals 1e12", "1 to 999,999,999,999"),
        ("sweep manzana --vary target=1..1000000000000", "at most 400 settings"),
    ],
)
def test_a_limit_is_named(words, limit):
    assert limit in cli(*words.split()).stderr


@pytest.mark.parametrize(
    "text", ['a = """\nx = 1\n"""', "b = [[1,2],[3]]", "c = {d = [1, 2]}\n'e f' = true"]
)
def test_valid_toml_reads_as_toml(text):
    assert read_toml(text, dict) == tomllib.loads(text)


def test_a_string_is_left_alone_in_a_file_that_is_not_quite_toml():
    assert read_toml('a = """\nx = 1\n"""\nb = yes', dict) == {"a": "x = 1\n", "b": "yes"}


def test_a_position_with_thousands_marks_still_opens():
    text = 'game = "manzana"\nhand = "4 5 6"\nother_hands = [7]\ntotals = [1,650, 2,100]'
    assert parse_position(text).totals == (1650, 2100)


@pytest.mark.parametrize("form", ["a{} = 1", "[a{}]", "x = {{a{} = 1}}"])
@pytest.mark.parametrize("part", [".a", ' . "a"'])
def test_an_endless_key_is_refused(form, part):
    with pytest.raises(InputError, match="dotted parts"):
        read_toml(form.format(part * 15_000), dict)


PIECES = [
    *"a1.,;:=-_ \n\"'[]{}()#\\k|?",
    "..",
    '"""',
    "000",
    " or ",
    "turns",
    " not ",
    "case ",
    "4H ",
    "e9",
]


def read_json(text, _):
    return list(read_json_values(text.splitlines(keepends=True), "file", 100_000))


PARSERS = {
    "toml": lambda text, _: read_toml(text, dict),
    "hand": lambda text, _: parse_position(f"game='samba'\nother_hands=[9]\nhand='{text}'"),
    "expression": lambda text, _: read_expression(text[:10_000], schema("deals")),
    "values": lambda text, _: values_of(text[:20_000]),
    "integers": lambda text, _: values.parse_integers(text),
    "name": lambda text, _: values.parse_name(text, ["club"], "name"),
    "policy": lambda text, _: load_policy(f"club:{text}"),
    "json": read_json,
    "record": lambda text, folder: [read_deal(deal, folder) for _, deal in numbered_deals(text)],
}
GOOD = {
    "toml": "a = 1",
    "hand": "4H 4H",
    "expression": "turns > 1",
    "values": "1..4",
    "integers": "1, 4",
    "name": "Club",
    "policy": "min_pile=4",
    "json": "[1]",
    "record": "manzana\nhand 4 4 4 5 5 5 6",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PARSERS)
def test_any_text_is_read_or_refused_in_little_memory(name, tmp_path):
    """Long runs of a short pattern are what make a parser's work grow with the square."""
    rng = random.Random(name)
    assert PARSERS[name](GOOD[name], tmp_path) is not None
    tracemalloc.start()
    try:
        for _ in range(80):
            start, pattern, end = (
                "".join(rng.choices(PIECES, k=rng.randint(1, 4))) for _ in range(3)
            )
            with suppress(InputError):
                PARSERS[name](
                    start + pattern * (rng.choice([3, 90_000]) // len(pattern)) + end, tmp_path
                )
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()
