"""The grammar of expressions, which is SQL's."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import polars as pl

from simkit.errors import InputError
from simkit.inputs.values import parse_name
from simkit.runs.reading.expression_terms import COMPARISONS, NUMBER, TEXT, TRUTH, Steps, Term
from simkit.runs.reading.expression_tokens import Token, commas_in_a_number

MAX_OPERATORS = 100
MAX_DEPTH = 12

_OR, _AND, _NOT, _COMPARING, _BAR, _AMPERSAND, _XOR, _SUM, _PRODUCT, _SIGNED = range(10)
_BINDING = {
    "or": _OR,
    "xor": _XOR,
    "and": _AND,
    "|": _BAR,
    "&": _AMPERSAND,
    **dict.fromkeys((*COMPARISONS, "is", "not", "between", "in", "like", "ilike"), _COMPARING),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys(("*", "/", "//", "%"), _PRODUCT),
}
"""How tightly each operator holds what is beside it."""
_CONSTANTS = {
    "true": Term(pl.lit(True), TRUTH),
    "false": Term(pl.lit(False), TRUTH),
    "null": Term(pl.lit(None), pl.Null()),
}
_END = Token("sign", "")


class Parser:
    """Reads tokens from left to right. `steps` gathers what has to be worked out."""

    def __init__(
        self, tokens: list[Token], schema: Mapping[str, pl.DataType], row_by_row: bool
    ) -> None:
        self.steps = Steps(schema)
        self._tokens, self._schema, self._row_by_row = [*tokens, _END], schema, row_by_row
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
        if found:
            self._at += 1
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

    def _count_operator(self) -> None:
        self._operators += 1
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
        """Up to the first operator that holds less tightly than `least`."""
        start, compared = self._at, False
        term = self._typed(self._value(), start)
        while (binding := _BINDING.get(self._next.key, -1)) >= least:
            self._count_operator()
            if binding != _COMPARING:
                term = self.steps.operated(self._take().key, term, self._term(binding + 1))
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
        if key == "is":
            negated = self._skip("not") != negated
            if self._skip("distinct"):
                self._expect("from")
                negated = not negated
            found = self.steps.operated("<=>", left, self._term(_BAR))
        elif key == "between":
            above = self.steps.operated(">=", left, self._compared())
            self._expect("and")
            below = self.steps.operated("<=", left, self._compared())
            found = self.steps.operated("and", above, below)
        elif key == "in":
            found = self.steps.among(left, self._list())
        elif key in ("like", "ilike"):
            found = self._like(left, self._term(_BAR), any_case=key == "ilike")
        elif key in COMPARISONS and not negated:
            right = self._term(_BAR) if key == "<=>" else self._compared()
            found = self.steps.operated(key, left, right)
        else:
            raise InputError("put `not` before the condition, as in: not (turns > 20)")
        return Term(~found.expr, TRUTH) if negated else found

    def _compared(self) -> Term:
        term = self._term(_BAR)
        if term.kind == pl.Null:
            raise InputError("nothing equals null: write `is null` or `is not null`")
        return term

    def _like(self, term: Term, pattern: Term, any_case: bool) -> Term:
        if not (term.is_text and isinstance(pattern.constant, str)):
            raise InputError("`like` sets text against a pattern, as in: end like 'st%'")
        wildcards = {"%": ".*", "_": "."}
        letters = "".join(wildcards.get(c) or pl.escape_regex(c) for c in pattern.constant)
        flags = "(?is)" if any_case else "(?s)"
        return Term(term.expr.cast(TEXT).str.contains(f"{flags}^{letters}$"), TRUTH)

    def _list(self) -> list[Term]:
        with self._brackets():
            terms = [self._term()]
            while self._skip(","):
                terms.append(self._term())
        return terms

    def _value(self) -> Term:
        start = self._at
        if self._skip("not"):
            self._count_operator()
            return Term(~self._term(_NOT).is_set(), TRUTH)
        if self._next.key in ("-", "+"):
            return self._signed(-1 if self._take().key == "-" else 1)
        term = self._simple()
        while self._next.key == "::":
            term = self._typed(term, start)
            self._take()
            term = self._cast(term)
        return term

    def _signed(self, sign: int) -> Term:
        if self._next.kind != "number":
            self._count_operator()
        term = self._term(_SIGNED)
        constant = sign * term.constant if isinstance(term.constant, float) else None
        return Term(sign * term.number(), NUMBER, constant=constant)

    def _simple(self) -> Term:
        if self._next.key == "(":
            with self._brackets():
                return self._term()
        token = self._take()
        if token.kind == "number":
            return Term(pl.lit(float(token.text), NUMBER), NUMBER, constant=float(token.text))
        if token.kind == "text":
            return Term(pl.lit(token.text[1:-1]), TEXT, constant=token.text[1:-1])
        if token.key in _CONSTANTS:
            return _CONSTANTS[token.key]
        if token.key == "case":
            return self._case()
        if not token.is_value:
            raise InputError(f"something is missing before {token.text}")
        if token.kind == "word" and self._next.key == "(":
            return self._call(token.key)
        return self._column(token.text.strip('"'))

    def _column(self, name: str) -> Term:
        if (column := parse_name(name, self._schema, "column")) != name and column != "end":
            raise InputError(f"the column {name!r} is spelt {column}")
        if self._schema[column].is_numeric():
            return Term(pl.col(column).cast(NUMBER), NUMBER)
        return Term(pl.col(column), self._schema[column])

    def _call(self, name: str) -> Term:
        self._count_operator()
        if name != "cast":
            terms = self._arguments()
            if self._next.key == "over" and not self._row_by_row:
                return self.steps.left_to_polars(name, terms, self._window())
            return self.steps.called(name, terms, self._row_by_row)
        with self._brackets():
            term = self._term()
            self._expect("as")
            return self._cast(term)

    def _window(self) -> str:
        """As in `over (partition by cell)`."""
        start = self._at
        while self._take().key != ")":
            pass
        return " ".join(token.text for token in self._tokens[start : self._at])

    def _arguments(self) -> list[Term]:
        """As in `pi()`, `count(*)` and `least(x, y)`."""
        for keys in (["(", ")"], ["(", "*", ")"]):
            if [token.key for token in self._tokens[self._at : self._at + len(keys)]] == keys:
                self._at += len(keys)
                return [Term(pl.lit("*"), TEXT, "*", "*")] if "*" in keys else []
        return self._list()

    def _cast(self, term: Term) -> Term:
        self._count_operator()
        term = self.steps.cast(term, self._take().text)
        self._skip("precision")
        sizes = self._list() if self._next.key == "(" else []
        if len(sizes) == 2:  # as in decimal(10, 2)
            return self.steps.called("round", [term, sizes[1]], self._row_by_row)
        return term

    def _case(self) -> Term:
        self._count_operator()
        subject = None if self._next.key == "when" else self._term()
        conditions, results = [], list[Term]()
        while not results or self._next.key == "when":
            self._count_operator()
            self._expect("when")
            test = self._term()
            test = test if subject is None else self.steps.operated("=", subject, test)
            conditions.append(test.is_set())
            self._expect("then")
            results.append(self._term())
        results.append(self._term() if self._skip("else") else _CONSTANTS["null"])
        self._expect("end")
        return self.steps.chosen(conditions, results)
