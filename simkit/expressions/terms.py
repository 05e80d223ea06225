"""What an expression's operators and functions mean.

A term is a number, a truth or a text. Every number is a 64-bit float, which holds whole numbers
exactly up to 2^53 and never wraps round. A truth counts as 1 or 0 wherever a number is needed.
"""

import difflib
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import listed

NUMBER, TRUTH, TEXT = pl.Float64(), pl.Boolean(), pl.String()

COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "=": operator.eq, "==": operator.eq, "!=": operator.ne, "<>": operator.ne,
}  # fmt: skip
_LOGIC = {"and": operator.and_, "or": operator.or_}
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide,
    "%": np.fmod, "//": lambda a, b: np.trunc(a / b),  # towards 0, as in SQL
}  # fmt: skip
_OF_NUMBERS: dict[str, np.ufunc] = {
    "abs": np.abs, "ceil": np.ceil, "exp": np.exp, "floor": np.floor, "ln": np.log,
    "pow": np.power, "sign": np.sign, "sqrt": np.sqrt,
}  # fmt: skip
_OF_ANY_VALUES: dict[str, Callable[[list[pl.Expr]], pl.Expr]] = {
    "coalesce": pl.coalesce, "greatest": pl.max_horizontal, "least": pl.min_horizontal,
}  # fmt: skip
_FORMS = {
    **{name: f"{name}(x)" for name in _OF_NUMBERS},
    **{name: f"{name}(x, y)" for name in ("pow", *_OF_ANY_VALUES)},
    "round": "round(x) or round(x, 2)",
}
_MOST_DECIMALS = 15


class Term(NamedTuple):
    """A part of an expression."""

    expr: pl.Expr
    kind: pl.DataType
    text: str = ""
    """As it was typed, for messages."""
    constant: float | str | None = None
    """Its value, if it is a plain number or text."""

    @property
    def is_text(self) -> bool:
        return self.kind not in (NUMBER, TRUTH, pl.Null)

    def number(self) -> pl.Expr:
        if self.is_text:
            raise InputError(f"{self.text} is text, where a number is needed")
        return self.expr.cast(NUMBER)

    def truth(self) -> pl.Expr:
        if self.kind not in (TRUTH, pl.Null):
            form = f"{self.text} = '…'" if self.is_text else f"{self.text} > 0"
            raise InputError(f"{self.text} is not true or false. Compare it, as in: {form}")
        return self.expr.cast(TRUTH)

    def is_set(self) -> pl.Expr:
        """A truth, or whether a number is other than 0."""
        return self.expr != 0 if self.kind == NUMBER else self.truth()


CONSTANTS = {
    "true": Term(pl.lit(True), TRUTH),
    "false": Term(pl.lit(False), TRUTH),
    "null": Term(pl.lit(None), pl.Null()),
}


def operated(sign: str, left: Term, right: Term) -> Term:
    """The result of a binary operator."""
    if sign in _ARITHMETIC:
        return _calculated(_ARITHMETIC[sign], [left, right])
    if sign in COMPARISONS:
        return Term(COMPARISONS[sign](*alike([left, right], compared=True)[0]), TRUTH)
    return Term(_LOGIC[sign](left.truth(), right.truth()), TRUTH)


def among(term: Term, choices: Sequence[Term]) -> Term:
    """Whether a term is one of some constants."""
    (value, *_), kind = alike([term, *choices], compared=True)
    constants = [choice.constant for choice in choices]
    if None in constants or kind == TRUTH:
        raise InputError("`in` takes plain numbers or texts, as in: turns in (9, 10)")
    return Term(value.is_in(constants), TRUTH)


def chosen(conditions: Sequence[pl.Expr], results: Sequence[Term]) -> Term:
    """The result of the first condition that holds, or else the last result."""
    (*values, choice), kind = alike(results)
    for condition, value in reversed(list(zip(conditions, values, strict=True))):
        choice = pl.when(condition).then(value).otherwise(choice)
    return Term(choice, kind)


def called(name: str, terms: Sequence[Term]) -> Term:
    """The result of a function."""
    if name in _OF_NUMBERS and len(terms) == _OF_NUMBERS[name].nin:
        return _calculated(_OF_NUMBERS[name], terms)
    if name in _OF_ANY_VALUES:
        values, kind = alike(terms)
        return Term(_OF_ANY_VALUES[name](values), kind)
    decimals = terms[1].constant if len(terms) == 2 else 0.0
    if name == "round" and len(terms) <= 2 and decimals in range(_MOST_DECIMALS + 1):
        return Term(terms[0].number().round(int(decimals or 0)), NUMBER)
    raise InputError(f"{name}() is written {_FORMS[name]}")


def check_function(name: str) -> None:
    if name not in _FORMS:
        raise InputError(
            f"{name}() can't be used on single rows. These can: {', '.join(sorted(_FORMS))}"
        )


def _calculated(function: Callable[..., Any], terms: Sequence[Term]) -> Term:
    """A function of numbers, worked out by NumPy.

    Polars multiplies by a constant's inverse, which leaves 49 / 49 short of 1.
    """
    numbers = [term.number() for term in terms]
    result = pl.map_batches(numbers, partial(_finite, function), NUMBER, is_elementwise=True)
    return Term(result, NUMBER)


def _finite(function: Callable[..., Any], columns: Sequence[pl.Series]) -> pl.Series:
    """The function's values, with null for 1 / 0 and its like, and wherever an argument is null."""
    arguments = [column.to_numpy() for column in columns]
    with np.errstate(all="ignore"):
        values = function(*arguments)
    for checked in (values, *arguments):
        values = np.where(np.isfinite(checked), values, np.nan)
    return pl.Series(values, nan_to_null=True)


def alike(terms: Sequence[Term], compared: bool = False) -> tuple[list[pl.Expr], pl.DataType]:
    """The terms in one kind, and that kind."""
    if any(term.kind == TRUTH for term in terms):
        terms = [
            CONSTANTS[str(t.constant)] if t.constant in ("true", "false") else t for t in terms
        ]
    kinds = {term.kind for term in terms} - {pl.Null()}
    kind: pl.DataType
    if not any(term.is_text for term in terms):
        kind = TRUTH if kinds == {TRUTH} else NUMBER
    elif other := next((term for term in terms if term.kind in (NUMBER, TRUTH)), None):
        text = next(term for term in terms if term.is_text)
        raise InputError(f"{text.text} is text and {other.text} is not, so they don't go together")
    else:
        varying = {term.kind for term in terms if term.constant is None} - {pl.Null()}
        kind = varying.pop() if len(varying) == 1 else TEXT
    if isinstance(kind, pl.Enum):
        known = kind.categories.to_list()
        strange = [term for term in terms if term.constant not in (None, *known)]
        if strange and compared:
            raise _misspelt(strange[0], known)
        kind = TEXT if strange else kind
    return [term.expr.cast(kind) for term in terms], kind


def _misspelt(term: Term, known: list[str]) -> InputError:
    """The error for a word that no row can have, such as `'stalld'`."""
    value = str(term.constant)
    nearest = difflib.get_close_matches(value.upper() if len(value) < 4 else value, known, 1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"it is {listed(known[:12])}"
    return InputError(f"no row has {term.text}: {hint}")
