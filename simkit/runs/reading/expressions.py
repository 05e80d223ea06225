"""The one reader of the expressions and conditions that users type about stored rows.

Polars reads them as SQL. It is first given only text that can mean nothing but what was meant:
left to itself it takes `2k` for 2 under the name k, and `1 < x < 3` for a truth that is below 3.
"""

import difflib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted
from simkit.inputs.values import parse_integer, parse_name
from simkit.runs.store.files import FolderError

MAX_LENGTH = 10_000
MAX_OPERATORS = 100
MAX_DEPTH = 12

_TOKEN = re.compile(
    r"""\s*+(?:
      (?P<number>(?:\d[\d_]*+(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?[\w.]*+)
    | (?P<word>[A-Za-z_]\w*+)
    | (?P<name>"[^"]*+")
    | (?P<text>'[^']*+')
    | (?P<sign>--|/\*|<=>|<=|>=|<>|!=|==|=>|=<|&&|\|\||\*\*|//|::|\S)
    )""",
    re.VERBOSE | re.ASCII,
)
_AS_TYPED = str.maketrans("\u2212\u2018\u2019\u201c\u201d\u00a0\u00d7", "-''\"\" *")
_COMPARISONS = {"<", "<=", ">", ">=", "=", "==", "!=", "<>", "<=>", "between", "in", "like", "is"}
_DIVIDERS = {"and", "or", ",", "case", "when", "then", "else"}
_SIGNS = {*"+-*/%&|(),", "//", "::", *_COMPARISONS}
_MISTAKES = {
    "&&": "and", "||": "or", "!": "not", "~": "not", "=>": ">=", "=<": "<=", "--": "+",
    "^": "pow(x, 2)", "**": "pow(x, 2)", "[": "(", "≥": ">=", "≤": "<=", "≠": "!=",
}  # fmt: skip
_REFUSED_WORDS = {"select", "tinyint", "smallint", "int1", "int2", "utinyint", "usmallint"}
_ROW_FUNCTIONS = (
    *("abs", "cast", "ceil", "coalesce", "exp", "floor", "greatest", "if", "ifnull", "least"),
    *("ln", "log", "mod", "nullif", "pow", "power", "round", "sign", "sqrt"),
)
_NOT_FUNCTIONS = {"not", *_DIVIDERS, *_COMPARISONS}
_ENDS_A_VALUE = ("number", "name", "text")


class _Token(NamedTuple):
    kind: str
    text: str

    @property
    def key(self) -> str:
        return self.text.lower()


class Expression(NamedTuple):
    """`add_to` first widens the columns that it reads, so that no product overflows."""

    text: str
    expr: pl.Expr
    widened: dict[str, pl.Expr]

    def add_to(self, rows: pl.LazyFrame, name: str) -> pl.LazyFrame:
        return rows.with_columns(**self.widened).with_columns(self.expr.alias(name))

    def kind(self, schema: Mapping[str, pl.DataType]) -> pl.DataType:
        return self.add_to(pl.LazyFrame(schema=dict(schema)), "result").collect()["result"].dtype


def _number(text: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}|.*[^\d.eE+-].*", text):
        return str(parse_integer(text))
    if not re.fullmatch(r"(\d{1,18}\.?\d{0,18}|\.\d{1,18})([eE][+-]?\d{1,2})?", text):
        raise InputError(f"{quoted(text)} is not a number, or has too many digits")
    return text


def _tokens(text: str) -> list[_Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    tokens: list[_Token] = []
    cases = 0
    for match in _TOKEN.finditer(text.translate(_AS_TYPED).rstrip()):
        kind = str(match.lastgroup)
        token = _Token(kind, _number(match[kind]) if kind == "number" else match[kind])
        if token.key in _MISTAKES:
            raise InputError(f"in place of {token.text} write {_MISTAKES[token.key]}")
        if (kind == "sign" and token.key not in _SIGNS) or token.key in _REFUSED_WORDS:
            raise InputError(f"{quoted(token.text)} can't be used here")
        cases += token.key == "case"
        if token.key == "end":  # SQL reserves it, but it is also how a deal ended
            closes = cases and (tokens[-1].kind != "sign" or tokens[-1].key == ")")
            if closes and tokens[-1].key not in _NOT_FUNCTIONS:
                cases -= 1
            else:
                token = _Token("name", '"end"')
        tokens.append(token)
    if not tokens:
        raise InputError("it is empty")
    return tokens


def _check_shape(tokens: list[_Token], row_by_row: bool) -> None:
    """At each depth of brackets, a stretch between `and`s and `or`s may compare only once."""
    compared, lists, operators = [False], [False], 0
    for before, token in zip([_Token("sign", "("), *tokens], tokens, strict=False):
        key = token.key
        operators += key in _SIGNS | _DIVIDERS | {"not"} and key not in "()," and not lists[-1]
        if key == "(":
            is_call = before.kind == "word" and before.key not in _NOT_FUNCTIONS
            if is_call and row_by_row and before.key not in _ROW_FUNCTIONS:
                raise InputError(
                    f"{before.text}() can't be used on single rows. These can: "
                    + ", ".join(_ROW_FUNCTIONS)
                )
            operators += is_call
            compared.append(False)
            lists.append(before.key == "in")
        elif key == ")":
            compared, lists = compared[:-1], lists[:-1]
        elif key in _COMPARISONS and compared[-1]:
            raise InputError(
                "join comparisons with `and` or `or`, as in: 1500 < score_0 and score_0 < 2000"
            )
        elif key in _COMPARISONS | _DIVIDERS:
            compared[-1] = key in _COMPARISONS
        if not 0 < len(compared) <= MAX_DEPTH + 1:
            raise InputError(f"its brackets don't match, or go over {MAX_DEPTH} deep")
        _check_pair(before, token, len(compared) == 1)
    if len(compared) > 1:
        raise InputError("a bracket is not closed")
    if operators > MAX_OPERATORS:
        raise InputError(f"it has over {MAX_OPERATORS} operators. For a list, write x in (1, 2, 3)")


def _check_pair(before: _Token, token: _Token, is_outermost: bool) -> None:
    if token.key == "null" and before.key in _COMPARISONS - {"is", "<=>"}:
        raise InputError("nothing equals null: write `is null` or `is not null`")
    if before.key == "," and (is_outermost or re.fullmatch(r"0\d\d", token.text)):
        raise InputError("write numbers with no commas in them, as in 1500 or 1.5k")
    if before.kind in _ENDS_A_VALUE and token.kind in _ENDS_A_VALUE:
        raise InputError(f"something is missing between {before.text} and {token.text}")


def _check_texts(tokens: list[_Token], kinds: list[pl.DataType]) -> None:
    """A misspelt `'stalld'` would just never match."""
    known = [name for kind in kinds if isinstance(kind, pl.Enum) for name in kind.categories]
    for token in tokens:
        value = token.text[1:-1]
        if token.kind == "text" and known and value not in known and token.key != "'true'":
            nearest = difflib.get_close_matches(
                value.upper() if len(value) < 4 else value, known, 1
            )
            hint = f"did you mean '{nearest[0]}'?" if nearest else f"it is {listed(known[:12])}"
            raise InputError(f"no row has {token.text}: {hint}")


@contextmanager
def explaining_expression(text: str) -> Iterator[None]:
    """Polars finds some faults only when it meets the rows."""
    try:
        yield
    except FolderError:
        raise
    except (InputError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0][:300].rstrip(".")
        hint = (
            ""
            if isinstance(error, InputError)
            else ". Write it as in SQL: end = 'out' and turns < 10"
        )
        raise InputError(f"Can't use {quoted(text)}: {cause}{hint}") from error


def _parsed(tokens: list[_Token]) -> pl.Expr:
    # In brackets, a word that is left over is an error and not a name for the result.
    return pl.sql_expr(f"({' '.join(token.text for token in tokens)})")


def columns_in(text: str) -> set[str]:
    with explaining_expression(text):
        tokens = _tokens(text)
        _check_shape(tokens, row_by_row=False)
        return set(_parsed(tokens).meta.root_names())


def read_expression(
    text: str, schema: Mapping[str, pl.DataType], *, row_by_row: bool = False
) -> Expression:
    """`row_by_row` refuses what needs other rows, such as `max`."""
    with explaining_expression(text):
        tokens = _tokens(text)
        _check_shape(tokens, row_by_row)
        names = set(_parsed(tokens).meta.root_names())
        for name in names:
            if (column := parse_name(name, schema, "column")) != name:
                raise InputError(f"the column {name!r} is spelt {column}")
        compared = [token for last, token in pairwise(tokens) if last.key not in ("then", "else")]
        _check_texts([tokens[0], *compared], [schema[name] for name in names])
        # Floats hold whole numbers exactly up to 2^53, and beyond that they don't wrap round.
        wide = pl.Int128 if any(token.key in "&|" for token in tokens) else pl.Float64
        widened = {n: pl.col(n).cast(wide) for n in names if schema[n].is_integer()}
        return Expression(text, _parsed(tokens), widened)


def read_condition(
    text: str, schema: Mapping[str, pl.DataType], *, row_by_row: bool = False
) -> Expression:
    condition = read_expression(text, schema, row_by_row=row_by_row)
    with explaining_expression(text):
        if condition.kind(schema) != pl.Boolean:
            raise InputError("a condition is true or false, as in: turns > 20")
    return condition
