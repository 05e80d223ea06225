"""What an expression's operators and functions mean.

A term is a number, a truth or a text. Every number is a 64-bit float, which holds whole numbers
exactly up to 2^53 and never wraps round. A truth counts as 1 or 0 wherever a number is needed.
"""

import difflib
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.inputs.values import parse_name

NUMBER, TRUTH, TEXT = pl.Float64(), pl.Boolean(), pl.String()

COMPARISONS: dict[str, Callable[[pl.Expr, pl.Expr], pl.Expr]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "=": operator.eq, "==": operator.eq, "!=": operator.ne, "<>": operator.ne,
    "<=>": pl.Expr.eq_missing,
}  # fmt: skip
_LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_BITS = {"&": operator.and_, "|": operator.or_}
_ARITHMETIC: dict[str, Callable[[pl.Expr, pl.Expr], pl.Expr]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / _divisor(b, a),
    "//": lambda a, b: _whole(a / _divisor(b, a)),
    "%": lambda a, b: (
        a.sign() * (a.abs() % _divisor(b, a).abs())
    ),  # with the sign of `a`, as in SQL
    "pow": operator.pow,
    "log": pl.Expr.log,
}
_OF_ONE_NUMBER: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    "abs": pl.Expr.abs, "ceil": pl.Expr.ceil, "exp": pl.Expr.exp, "floor": pl.Expr.floor,
    "ln": pl.Expr.log, "sign": pl.Expr.sign, "sqrt": pl.Expr.sqrt,
}  # fmt: skip
_OF_TWO_NUMBERS = {"pow": "pow", "power": "pow", "mod": "%", "log": "log"}
_OF_ANY_VALUES: dict[str, Callable[[list[pl.Expr]], pl.Expr]] = {
    "coalesce": pl.coalesce, "ifnull": pl.coalesce,
    "greatest": pl.max_horizontal, "least": pl.min_horizontal,
}  # fmt: skip
_FORMS = {
    **{name: f"{name}(x)" for name in _OF_ONE_NUMBER},
    **{name: f"{name}(x, y)" for name in (*_OF_TWO_NUMBERS, *_OF_ANY_VALUES, "nullif")},
    "log": "log(x, base)",
    "if": "if(condition, x, y)",
    "round": "round(x) or round(x, 2)",
    "cast": "cast(x as int)",
}
_TYPES = {
    **dict.fromkeys(("int", "integer", "bigint", "hugeint", "int4", "int8"), "whole"),
    **dict.fromkeys(("double", "float", "real", "float4", "float8", "decimal", "numeric"), "any"),
    **dict.fromkeys(("bool", "boolean"), "truth"),
    **dict.fromkeys(("text", "varchar", "string", "char"), "text"),
}
_MOST_DECIMALS = 15


class Term(NamedTuple):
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


class Steps:
    """The columns that are worked out on the way, so that no part is worked out twice."""

    def __init__(self, schema: Mapping[str, pl.DataType]) -> None:
        self.schema = dict(schema)
        self.columns: list[pl.Expr] = []

    def kept(self, expr: pl.Expr, kind: pl.DataType) -> Term:
        name = f"step {len(self.columns)}"
        self.columns.append(expr.alias(name))
        self.schema[name] = kind
        return Term(pl.col(name), kind)

    def finite(self, expr: pl.Expr) -> Term:
        """Null for 1 / 0 and its like. Polars would take 0 / 0 to be above every number."""
        result = self.kept(expr, NUMBER).expr
        return self.kept(pl.when(result.is_finite()).then(result), NUMBER)

    def operated(self, sign: str, left: Term, right: Term) -> Term:
        if sign in _ARITHMETIC:
            return self.finite(_ARITHMETIC[sign](left.number(), right.number()))
        if sign in COMPARISONS:
            (one, other), _ = alike([left, right], compared=True)
            return self.kept(COMPARISONS[sign](one, other), TRUTH)
        if sign in _BITS and left.kind == right.kind == NUMBER:
            one, other = (term.expr.cast(pl.Int128, strict=False) for term in (left, right))
            return self.kept(_BITS[sign](one, other).cast(NUMBER), NUMBER)
        return self.kept((_LOGIC | _BITS)[sign](left.truth(), right.truth()), TRUTH)

    def among(self, term: Term, choices: Sequence[Term]) -> Term:
        (value, *others), kind = alike([term, *choices], compared=True)
        constants = [choice.constant for choice in choices]
        if None in constants or kind == TRUTH:
            return self.kept(pl.any_horizontal(value == other for other in others), TRUTH)
        return self.kept(value.is_in(constants), TRUTH)

    def chosen(self, conditions: Sequence[pl.Expr], results: Sequence[Term]) -> Term:
        """The result of the first condition that holds, or else the last result."""
        (*values, choice), kind = alike(results)
        for condition, value in reversed(list(zip(conditions, values, strict=True))):
            choice = pl.when(condition).then(value).otherwise(choice)
        return self.kept(choice, kind)

    def cast(self, term: Term, typed: str) -> Term:
        wanted = _TYPES[parse_name(typed, _TYPES, "type")]
        if wanted == "text":
            return self.kept(term.expr.cast(TEXT), TEXT)
        if wanted == "truth":
            return self.kept(term.is_set(), TRUTH)
        number = term.expr.cast(TEXT).cast(NUMBER, strict=False) if term.is_text else term.number()
        return self.finite(_whole(number) if wanted == "whole" else number)

    def called(self, name: str, terms: Sequence[Term], row_by_row: bool) -> Term:
        if name in _OF_ONE_NUMBER and len(terms) == 1:
            return self.finite(_OF_ONE_NUMBER[name](terms[0].number()))
        if name in _OF_TWO_NUMBERS and len(terms) == 2:
            return self.operated(_OF_TWO_NUMBERS[name], *terms)
        if name in _OF_ANY_VALUES and terms:
            values, kind = alike(terms)
            return self.kept(_OF_ANY_VALUES[name](values), kind)
        if name == "if" and len(terms) == 3:
            return self.chosen([terms[0].is_set()], terms[1:])
        if name == "nullif" and len(terms) == 2:
            same = self.operated("=", *terms).expr
            return self.chosen([same], [Term(pl.lit(None), pl.Null()), terms[0]])
        if name == "round" and len(terms) in (1, 2):
            decimals = terms[1].constant if len(terms) == 2 else 0.0
            if isinstance(decimals, float) and decimals in range(_MOST_DECIMALS + 1):
                return self.finite(terms[0].number().round(int(decimals)))
        if name in _FORMS:
            raise InputError(f"{name}() is written {_FORMS[name]}")
        if row_by_row:
            raise InputError(
                f"{name}() can't be used on single rows. These can: {', '.join(sorted(_FORMS))}"
            )
        return self.left_to_polars(name, terms)

    def left_to_polars(self, name: str, terms: Sequence[Term], window: str = "") -> Term:
        """Any other function of SQL's, such as `max`, with any `over (...)` that follows it."""
        arguments = [
            f'"{self.kept(term.expr, term.kind).expr.meta.output_name()}"'
            if term.constant is None
            else term.text
            for term in terms
        ]
        try:
            call = pl.sql_expr(f"{name}({', '.join(arguments)}) {window}")
            kind = pl.DataFrame(schema=self.schema).select(call).dtypes[0]
        except pl.exceptions.PolarsError:
            given = listed((term.text for term in terms), "and") or "nothing"
            raise InputError(f"there is no function {name}() that takes {given}") from None
        return self.finite(call.cast(NUMBER)) if kind.is_numeric() else self.kept(call, kind)


def _divisor(number: pl.Expr, dividend: pl.Expr) -> pl.Expr:
    """As a column. Polars multiplies by a constant's inverse, which leaves 49 / 49 short of 1."""
    return number + 0 * dividend


def _whole(number: pl.Expr) -> pl.Expr:
    """Rounded towards 0."""
    return number.sign() * number.abs().floor()


def alike(terms: Sequence[Term], compared: bool = False) -> tuple[list[pl.Expr], pl.DataType]:
    """The terms in one kind, and that kind."""
    if any(term.kind == TRUTH for term in terms):
        words = {"true": Term(pl.lit(True), TRUTH), "false": Term(pl.lit(False), TRUTH)}
        terms = [words.get(str(term.constant), term) for term in terms]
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
    """`'stalld'` would just never match."""
    value = str(term.constant)
    nearest = difflib.get_close_matches(value.upper() if len(value) < 4 else value, known, 1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"it is {listed(known[:12])}"
    return InputError(f"no row has {term.text}: {hint}")
