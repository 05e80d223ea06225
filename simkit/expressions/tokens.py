"""An expression's text, cut into numbers, words, texts and signs."""

import re
from itertools import pairwise
from typing import NamedTuple

from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_integer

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
