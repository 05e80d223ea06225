"""Reading an expression's text: first into tokens, and then into a Polars expression."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from simkit.errors import InputError
from simkit.expressions import terms
from simkit.expressions.terms import COMPARISONS, CONSTANTS, NUMBER, TEXT, TRUTH, Term
from simkit.inputs.messages import naming, quoted
from simkit.inputs.values import parse_integer, parse_name

MAX_LENGTH = 10_000

KEYWORDS = {
    *("and", "or", "not", "between", "in", "is"),
    *("case", "when", "then", "else", "true", "false", "null"),
}
_TOKEN = re.compile(
    r"""\s*+(?:
      (?P<number>(?:\d[\d_]*+(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?[\w.]*+)
    | (?P<word>[A-Za-z_]\w*+)
    | (?P<name>"[^"]*+")
    | (?P<text>'[^']*+')
    | (?P<sign>--|/\*|<=|>=|<>|!=|==|=>|=<|&&|\|\||\*\*|//|\S)
    )""",
    re.VERBOSE | re.ASCII,
)
_AS_TYPED = str.maketrans("\u2212\u2018\u2019\u201c\u201d\u00a0\u00d7", "-''\"\" *")
_SIGNS = {*"+-*/%(),<>=", "//", "<=", ">=", "==", "!=", "<>"}
_MISTAKES = {
    "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "~": "not", "--": "+", "[": "(",
    "=>": ">=", "=<": "<=", "≥": ">=", "≤": "<=", "≠": "!=", "^": "pow(x, 2)", "**": "pow(x, 2)",
}  # fmt: skip

MAX_OPERATORS = 100
MAX_DEPTH = 12

_OR, _AND, _NOT, _COMPARING, _SUM, _PRODUCT, _SIGNED = range(7)
_BINDING = {
    "or": _OR,
    "and": _AND,
    **dict.fromkeys((*COMPARISONS, "is", "not", "between", "in"), _COMPARING),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys(("*", "/", "//", "%"), _PRODUCT),
}
"""How tightly each operator holds what is beside it."""

Schema = Mapping[str, pl.DataType]


class Token(NamedTuple):
    kind: str
    text: str

    @property
    def key(self) -> str:
        return self.text.lower()

    @property
    def is_value(self) -> bool:
        return self.kind != "sign" and self.key not in KEYWORDS


def tokens_of(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    tokens = []
    for match in _TOKEN.finditer(text.translate(_AS_TYPED).rstrip()):
        kind = str(match.lastgroup)
        token = Token(kind, _number(match[kind]) if kind == "number" else match[kind])
        if token.key in _MISTAKES:
            raise InputError(f"in place of {token.text} write {_MISTAKES[token.key]}")
        if (kind == "sign" and token.key not in _SIGNS) or token.key == "select":
            raise InputError(f"{quoted(token.text)} can't be used here")
        tokens.append(token)
    if not tokens:
        raise InputError("it is empty")
    for before, token in pairwise(tokens):
        if before.key == "," and re.fullmatch(r"0\d\d", token.text):
            raise commas_in_a_number()
    return tokens


def commas_in_a_number() -> InputError:
    return InputError("write numbers with no commas in them, as in 1500 or 1.5k")


def _number(text: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}|.*[^\d.eE+-].*", text):
        return str(parse_integer(text))
    if not re.fullmatch(r"(\d{1,18}\.?\d{0,18}|\.\d{1,18})([eE][+-]?\d{1,2})?", text):
        raise InputError(f"{quoted(text)} is not a number, or has too many digits")
    return text


_END = Token("sign", "")


class Expression(NamedTuple):
    """An expression that has been read. It works row by row, and can't fail on any row."""

    text: str
    expr: pl.Expr
    kind: pl.DataType
    """`Float64` for any number, `Boolean`, or a kind of text."""

    @property
    def columns(self) -> list[str]:
        """The columns that it reads."""
        return sorted(set(self.expr.meta.root_names()))


def read_expression(text: str, schema: Schema, noun: str = "column") -> Expression:
    """Read an expression on these columns. An error calls an unknown name an unknown `noun`."""
    with naming(f"Can't use {quoted(text)}"):
        term = _Parser(tokens_of(text), schema, noun).whole()
    kind = NUMBER if term.kind == pl.Null else term.kind
    return Expression(text, term.expr.cast(kind), kind)


def read_condition(text: str, schema: Schema, noun: str = "column") -> Expression:
    """Read an expression that must be true or false."""
    condition = read_expression(text, schema, noun)
    if condition.kind != TRUTH:
        name = next((name for name in condition.columns if schema[name].is_numeric()), "x")
        raise InputError(
            f"Can't use {quoted(text)}: a condition is true or false, as in: {name} > 0"
        )
    return condition


def columns_in(text: str) -> set[str]:
    """The words of an expression that may be columns."""
    with naming(f"Can't use {quoted(text)}"):
        tokens = tokens_of(text)
    words = [
        token.key.strip('"')
        for token, after in pairwise([*tokens, _END])
        if token.kind in ("word", "name") and token.is_value and after.key != "("
    ]
    closes_only = words.count("end") <= sum(token.key == "case" for token in tokens)
    return set(words) - {"end"} if closes_only else set(words)


class _Parser:
    """Reads tokens from left to right, by precedence climbing."""

    def __init__(self, tokens: list[Token], schema: Schema, noun: str) -> None:
        self._tokens, self._schema, self._noun = [*tokens, _END], schema, noun
        self._at = self._depth = self._operators = 0

    def whole(self) -> Term:
        term = self._term()
        if self._next.key == ",":
            raise commas_in_a_number()
        if self._next.key == ")":
            raise InputError("its brackets don't match")
        self._expect(_END.key)
        return term

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self) -> Token:
        if self._next is _END:
            raise InputError(f"something is missing after {self._tokens[-2].text}")
        self._at += 1
        return self._tokens[self._at - 1]

    def _skip(self, key: str) -> bool:
        found = self._next.key == key
        self._at += found
        return found

    def _expect(self, key: str) -> None:
        if self._skip(key):
            return
        before, token = self._tokens[self._at - 1], self._next
        if key == ")" and token is _END:
            raise InputError("a bracket is not closed")
        if key.isalpha() or key == "(":
            raise InputError(f"`{key}` is missing after {before.text}")
        if token.is_value or token.key == "(":
            raise InputError(f"something is missing between {before.text} and {token.text}")
        raise InputError(f"{token.text} can't come after {before.text}")

    def _count_operators(self, number: int = 1) -> None:
        self._operators += number
        if self._operators > MAX_OPERATORS:
            raise InputError(
                f"it has over {MAX_OPERATORS} operators. For a list, write x in (1, 2, 3)"
            )

    @contextmanager
    def _brackets(self) -> Iterator[None]:
        self._expect("(")
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError(f"its brackets go over {MAX_DEPTH} deep")
        yield
        self._expect(")")
        self._depth -= 1

    def _typed(self, term: Term, start: int) -> Term:
        text = " ".join(token.text for token in self._tokens[start : self._at])
        return term._replace(text=re.sub(r"(?<=\() | (?=[,)])", "", text))

    def _term(self, least: int = _OR) -> Term:
        """Read up to the first operator that holds less tightly than `least`."""
        start, compared = self._at, False
        term = self._typed(self._value(), start)
        while (binding := _BINDING.get(self._next.key, -1)) >= least:
            self._count_operators()
            if binding != _COMPARING:
                term = terms.operated(self._take().key, term, self._term(binding + 1))
            elif compared:
                raise InputError(
                    "join comparisons with `and` or `or`, as in: 1500 < score_0 and score_0 < 2000"
                )
            else:
                term, compared = self._comparison(term), True
            term = self._typed(term, start)
        return term

    def _comparison(self, left: Term) -> Term:
        negated = self._skip("not")
        key = self._take().key
        if key == "is" and not negated:
            negated = self._skip("not")
            self._expect("null")
            found = Term(left.expr.is_null(), TRUTH)
        elif key == "between":
            low = self._compared()
            self._expect("and")
            (value, *ends), _ = terms.alike([left, low, self._compared()], compared=True)
            found = Term(value.is_between(ends[0], ends[1]), TRUTH)
        elif key == "in":
            found = terms.among(left, self._list())
        elif key in COMPARISONS and not negated:
            found = terms.operated(key, left, self._compared())
        else:
            raise InputError("put `not` before the condition, as in: not (turns > 20)")
        return Term(~found.expr, TRUTH) if negated else found

    def _compared(self) -> Term:
        term = self._term(_SUM)
        if term.kind == pl.Null:
            raise InputError("nothing equals null: write `is null` or `is not null`")
        return term

    def _list(self) -> list[Term]:
        with self._brackets():
            found = [self._term()]
            while self._skip(","):
                found.append(self._term())
        return found

    def _value(self) -> Term:
        if self._next.key == "(":
            with self._brackets():
                return self._term()
        token = self._take()
        if token.kind == "number":
            return Term(pl.lit(float(token.text), NUMBER), NUMBER, constant=float(token.text))
        if token.kind == "text":
            return Term(pl.lit(token.text[1:-1]), TEXT, constant=token.text[1:-1])
        if token.key in CONSTANTS:
            return CONSTANTS[token.key]
        if token.key in ("-", "+"):
            return self._signed(-1 if token.key == "-" else 1)
        if token.is_value and self._next.key != "(":
            return self._column(token.text.strip('"'))
        self._count_operators()
        if token.key == "not":
            return Term(~self._term(_NOT).is_set(), TRUTH)
        if token.key == "case":
            return self._case()
        if not token.is_value:
            raise InputError(f"something is missing before {token.text}")
        terms.check_function(token.key)
        return terms.called(token.key, self._list())

    def _signed(self, sign: int) -> Term:
        self._count_operators(self._next.kind != "number")
        term = self._term(_SIGNED)
        constant = sign * term.constant if isinstance(term.constant, float) else None
        return Term(sign * term.number(), NUMBER, constant=constant)

    def _column(self, name: str) -> Term:
        column = parse_name(name, self._schema, self._noun)
        if self._schema[column].is_numeric():
            return Term(pl.col(column).cast(NUMBER), NUMBER)
        return Term(pl.col(column), self._schema[column])

    def _case(self) -> Term:
        before = self._operators
        subject = None if self._next.key == "when" else self._term()
        repeated = self._operators - before  # the subject is worked out again for each `when`
        conditions, results = [], list[Term]()
        while not results or self._next.key == "when":
            self._count_operators(1 + repeated)
            self._expect("when")
            test = self._term()
            test = test if subject is None else terms.operated("=", subject, test)
            conditions.append(test.is_set())
            self._expect("then")
            results.append(self._term())
        results.append(self._term() if self._skip("else") else CONSTANTS["null"])
        self._expect("end")
        return terms.chosen(conditions, results)
