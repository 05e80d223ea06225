"""What expressions mean, against Python's own arithmetic."""

import math
import random

import polars as pl
import pytest

import simkit
from run_tools import cli
from simkit import InputError
from simkit.expressions.reading import columns_in, read_expression
from simkit_analysis import ask

ROWS = pl.DataFrame(
    {
        "n": pl.Series([-7, 0, 30_000], dtype=pl.Int16),
        "seat": pl.Series([None, 0, 1], dtype=pl.Int8),
        "won": [True, False, True],
        "end": pl.Series(["out", "stock", "out"], dtype=pl.Enum(["out", "stock", "stalled"])),
        "policy": ["club", "a.b", "club"],
    }
)


def values(text, rows=ROWS):
    return rows.with_columns(y=read_expression(text, rows.schema).expr)["y"].to_list()


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return simkit.run("manzana", "club", deals=2000, seed=1, out=tmp_path_factory.mktemp("base"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pow(10, 10)", [1e10] * 3),
        ("pow(2, -1)", [0.5] * 3),
        ("2147483647 + 1", [2**31] * 3),
        ("won * 100000 * 100000", [1e10, 0, 1e10]),
        ("n * n * n", [-343, 0, 27e12]),
        ("n * 1M", [-7e6, 0, 3e10]),
        ("n // 2", [-3, 0, 15_000]),
        ("(n // 1) * (n // 1) * (n // 1) * (n // 1) * (n // 1) > 1e22", [False, False, True]),
        ("pow(seat, 0)", [None, 1, 1]),
        (
            "case n when 0 then 1 else 100000 end * case when won then 100000 else 2 end",
            [1e10, 2, 1e10],
        ),
        ("(n > 0) - (n < 0)", [-1, 0, 1]),
        ("abs(won) + -won * 0.5", [0.5, 0, 0.5]),
        ("n % 4 + n // 4", [-3 - 1, 0, 7500]),
        ("round(n / 3, 1)", [-2.3, 0, 10_000]),
        ("1 / n > 0", [False, None, True]),
        ("n / n > 5", [False, None, False]),
        ("coalesce(sqrt(n), ln(n), 5)", [5, 0, math.sqrt(30_000)]),
        ("pow(n, 100) > pow(n, 99)", [True, False, None]),
        ("not n", [False, True, False]),
        ("not won or n = 0 and seat is null", [False, True, False]),
        ("n not between -7 and 0", [False, False, True]),
        ("n in (-7, 0)", [True, True, False]),
        ("seat is not null", [False, True, True]),
        ("end = 'out' and policy = 'club'", [True, False, True]),
        ("end > 'out' and end not in ('stalled')", [False, True, False]),
        ("case end when 'out' then 'early' else end end", ["early", "stock", "early"]),
    ],
)
def test_an_expression_has_its_plain_value(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("n and seat", "n is not true or false. Compare it, as in: n > 0"),
        ("won & n", "write and"),
        ("end + 1", "end is text, where a number is needed"),
        ("n > 'many'", "'many' is text and n is not"),
        ("least(1, 'x')", "don't go together"),
        ("pow(n)", "is written pow(x, y)"),
        ("round(n, seat)", "round(x, 2)"),
        ("n in (1, seat)", "plain numbers"),
        ("case " * 20 + "n" + " when 1 then 2 when 2 then 1 end" * 20, "over 100 operators"),
        ("sead > 0", "did you mean seat"),
        ("n >", "missing after >"),
        ("case when won then 1", "`end` is missing"),
        ("nosuch(n)", "These can: abs"),
        ("- " * 2000 + "n", "over 100 operators"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_told_in_our_own_words(text, advice):
    with pytest.raises(InputError) as caught:
        values(text)
    assert advice in str(caught.value)


def test_whatever_is_accepted_can_be_worked_out():
    forms = (
        *(f"({{}} {sign} {{}})" for sign in "+ - * / // % and or = <".split()),  # noqa: SIM905
        *(f"{name}({{}}, {{}})" for name in ("pow", "least", "coalesce", "round")),
        *("-{}", "(not {})", "floor({})", "({} in ({}, {}))", "({} is null)"),
        *("case when {} then {} else {} end", "({} between {} and {})"),
    )
    leaves, rng = [*ROWS.columns, "0", "-2", "1e99", "'out'", "'true'", "null"], random.Random(1)

    def text(depth):
        if not depth:
            return rng.choice(leaves)
        return rng.choice(forms).format(*(text(rng.randrange(depth)) for _ in range(3)))

    accepted = 0
    for each in (text(3) for _ in range(600)):
        try:
            found = values(each)
        except InputError:
            continue
        accepted += 1
        assert all(math.isfinite(value) for value in found if isinstance(value, float)), each
    assert accepted > 100


def test_end_is_a_column_unless_it_closes_a_case():
    assert columns_in("case when won then abs(n) end") == {"won", "n"}
    assert columns_in("case when END = 'out' then 1 end") == {"end"}


def test_ask_and_replay_agree_on_large_powers(base):
    condition, high = "pow(score_0,3) > pow(2000,3)", base.deals.filter(pl.col("score_0") > 2000)
    assert ask(base, condition).rows["value"].item() == pytest.approx(0.0555)
    found = [log["deal"] for log in simkit.replay(base, where=condition, limit=3)]
    assert found == high.collect()["deal"].head(3).to_list()


@pytest.mark.parametrize(
    ("large", "by"), [("1e15+score_0", None), ("1e15 * (1 + first * 2) + score_0", "first")]
)
def test_a_large_constant_leaves_the_interval_as_wide(base, large, by):
    plain, moved = (ask(base, text, by=by).rows for text in ("score_0", large))
    widths = [(rows["high"] - rows["low"]).to_list() for rows in (plain, moved)]
    assert widths[1] == pytest.approx(widths[0], abs=0.5)


def test_lost_digits_are_within_the_interval(base):
    low, high = ask(base, "1e25+score_0").rows["low", "high"].row(0)
    assert low < 1e25 < high


def test_no_value_is_not_blamed_on_a_condition(base):
    printed = cli("ask", base.path, "1/0").stdout
    assert "no value, as after a division by zero: 2,000 rows" in printed
    assert "No row meets" not in printed


@pytest.mark.parametrize("divisor", [49, 98, 103])
def test_a_division_that_comes_out_even_is_exact(divisor):
    rows = pl.DataFrame({"n": range(1000)})
    for text in (f"floor(n / {divisor})", f"n // {divisor}", f"n % {divisor}"):
        assert values(text, rows) == [divmod(n, divisor)["%" in text] for n in range(1000)]
