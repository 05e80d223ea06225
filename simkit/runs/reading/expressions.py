"""The one reader of the expressions and conditions that users type about stored rows.

They are written as SQL, but Polars' own reader of that would take `2k` for 2 under the name k,
`1 < x < 3` for a truth that is below 3, and `pow(10, 10)` for a number of 32 bits.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.runs.reading.expression_grammar import Parser
from simkit.runs.reading.expression_terms import NUMBER, TRUTH
from simkit.runs.reading.expression_tokens import Token, tokens_of


class Expression(NamedTuple):
    text: str
    expr: pl.Expr
    kind: pl.DataType
    """`Float64` for any number, `Boolean`, or a kind of text."""
    steps: list[pl.Expr]
    """Columns that `expr` needs, each of which may need those before it."""

    def add_to(self, rows: pl.LazyFrame, name: str) -> pl.LazyFrame:
        for step in self.steps:
            rows = rows.with_columns(step)
        rows = rows.with_columns(self.expr.alias(name))
        return rows.drop(step.meta.output_name() for step in self.steps)


@contextmanager
def explaining_expression(text: str) -> Iterator[None]:
    """A function that is left to Polars may fail only when it meets the rows."""
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(
            f"Can't use {quoted(text)}: one of its functions can't take the values in these rows"
        ) from error


def columns_in(text: str) -> set[str]:
    """The words that may be columns."""
    with naming(f"Can't use {quoted(text)}"):
        tokens = tokens_of(text)
    words = {
        token.text.strip('"')
        for token, after in zip(tokens, [*tokens[1:], Token("sign", "")], strict=True)
        if token.kind in ("word", "name") and token.is_value and after.key != "("
    }
    keys = [token.key.strip('"') for token in tokens]
    ends = {word for word in words if word.lower() == "end"}  # which also closes each `case`
    return words - ends | ({"end"} if keys.count("end") > keys.count("case") else set())


def read_expression(
    text: str, schema: Mapping[str, pl.DataType], *, row_by_row: bool = False
) -> Expression:
    """`row_by_row` refuses what needs other rows, such as `max`."""
    with naming(f"Can't use {quoted(text)}"):
        parser = Parser(tokens_of(text), schema, row_by_row)
        term = parser.whole()
    kind = NUMBER if term.kind == pl.Null else term.kind
    return Expression(text, term.expr.cast(kind), kind, parser.steps.columns)


def read_condition(
    text: str, schema: Mapping[str, pl.DataType], *, row_by_row: bool = False
) -> Expression:
    condition = read_expression(text, schema, row_by_row=row_by_row)
    if condition.kind != TRUTH:
        raise InputError(
            f"Can't use {quoted(text)}: a condition is true or false, as in: turns > 20"
        )
    return condition
